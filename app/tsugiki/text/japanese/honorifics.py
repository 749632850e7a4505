"""The honorifics around a word, which may not suit another that takes its place."""

from collections.abc import Sequence

_PREFIXES, _SUFFIXES = ("お", "ご", "御"), ("様", "さま", "さん")
_HUMBLE_VERBS = (
    "くださ",
    "下さ",
    "いただ",
    "頂",
    "いた",
    "致",
    "し",
    "する",
    "申し",
    "でき",
    "願",
    "になる",
    "になり",
    "になっ",
)


def with_honorifics(words: Sequence[str], start: int, end: int, term: str) -> tuple[int, int]:
    """Widen words[start:end] by those that must go when `term` replaces it.

    The 客 of お客様 becomes neither お顧客様 nor おお得意様様.
    A name keeps its さん, and ご確認ください its ご.
    """
    has_prefix = start > 0 and words[start - 1] in _PREFIXES
    has_suffix = end < len(words) and words[end] in _SUFFIXES
    needs_prefix = term.endswith(_SUFFIXES) or "".join(words[end : end + 3]).startswith(_HUMBLE_VERBS)
    return (
        start - (has_prefix and (term.startswith(_PREFIXES) or not needs_prefix)),
        end + (has_suffix and (has_prefix or term.endswith(_SUFFIXES))),
    )
