"""Finding terms in English, word by word."""

import re
from collections.abc import Iterable, Iterator

from tsugiki.memory.glossary.inflection import bases, singulars
from tsugiki.text.markers import LITERAL
from tsugiki.text.scripts import CJK

_ROOT = 0
# E-mail and can't are single words. Any other hyphen between words counts as a space.
_TOKEN = re.compile(rf"(?:\b[a-z]-(?=[a-z]))?[^\W{CJK}]++(?:'t\b)?|(?!(?<=\w)-\w)\S")
_BEFORE_VERB = re.compile(
    r"(?:\b(?:(?P<subject>i|we|they|he|she)|please|let's|cannot|must|should|could|would|can't|won't"
    r"|(?:i|we|you|they|he|she|it)(?: can| will| may|'ll)|"
    r"(?:do|does|did|will|must|should|could|would)(?: not|n't)"
    r"|(?:want|wants|need|needs|have|has|how|try|unable|failed) to)) \Z"
)
_OBJECT = re.compile(r" (?:the|an?|this|these|those|my|your|our|their|his|her|it|them)\b")


def _stand_in(text: str, start: int, end: int, base: str) -> str:
    """A term is parsed as a noun, so where it is surely a verb, "do" is put in to bear tense and negation."""
    before = _BEFORE_VERB.search(text, max(0, start - 16), start)
    if not before:
        return LITERAL
    word = text[start:end].split()[0]
    is_present = word.partition("-")[0] == base
    verb = "do" if is_present or not before["subject"] else "does" if word.endswith("s") else "did"
    return f"{verb} {LITERAL}" + (" of" if _OBJECT.match(text, end) else "")


class EnglishIndex:
    def __init__(self, keys: Iterable[str], may_be_plural: Iterable[str]) -> None:
        """`keys` are folded terms. Those in `may_be_plural` are found in the singular too."""
        self._children: dict[tuple[int, str], int] = {}  # a trie of words, by node and word
        self._keys: dict[int, list[str]] = {}  # by the node of their last word
        for key in keys:
            self._keys.setdefault(self._add(_TOKEN.findall(key)), []).append(key)
        for key in may_be_plural:
            *others, last = _TOKEN.findall(key)
            for singular in singulars(last):
                self._keys.setdefault(self._add([*others, singular]), [key])

    def _add(self, words: list[str]) -> int:
        node = _ROOT
        for word in words:
            node = self._children.setdefault((node, word), len(self._children) + 1)
        return node

    def find(self, text: str) -> Iterator[tuple[int, int, str, str]]:
        """Yield each match's start, end and key, and what the decoders see. Uninflected ones come first."""
        growing: list[tuple[int, str, int]] = []  # each one's start, the base of its first word, and its node
        for token in _TOKEN.finditer(text):
            forms = dict.fromkeys(bases(token[0]))
            growing = [
                (start, first or form, child)
                for start, first, node in [*growing, (token.start(), "", _ROOT)]
                for form in forms
                if (child := self._children.get((node, form)))
            ]
            for start, first, node in growing:
                for key in sorted(self._keys.get(node, ()), key=lambda key: key != text[start : token.end()]):
                    yield start, token.end(), key, _stand_in(text, start, token.end(), first)
