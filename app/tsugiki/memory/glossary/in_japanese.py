"""A Japanese term in the place of other words: conjugated as they were, or with する or な added."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from tsugiki.memory.glossary.placement import Placement, Use, already_there, own_words
from tsugiki.text.japanese.conjugation import DO, Forms, verb_forms
from tsugiki.text.japanese.honorifics import with_honorifics
from tsugiki.text.japanese.morphemes import NOTHING, Morpheme, cut
from tsugiki.text.markers import LITERAL

_GRAMMAR_TAGS = ("助詞", "助動詞", "補助記号", "空白")
_LIGHT_WORDS = frozenset(
    (
        "する",
        "できる",
        "出来る",
        "いる",
        "ある",
        "なる",
        "くださる",
        "下さる",
        "いたす",
        "ない",
        "こと",
        "お",
        "ご",
        "たち",
    )
)
_ABLE, _CAN = re.compile(r"(?i)\b(?:can|cannot|could|(?:un)?able)\b|能|可以|无法"), ("こと", "られる")
_VOICED = dict(zip("たてちと", "だでじど", strict=True))
_UNVOICED = {voiced: plain for plain, voiced in _VOICED.items()}

Inflected = tuple[str, int]  # a word, and how many of the words after the old one it also replaces


@lru_cache(maxsize=1024)
def _head(term: str) -> Morpheme:
    """Return a term's last word, with the whole term as its base."""
    words = cut(term)
    last = words[-1] if words else NOTHING
    # A name may happen to end like a verb, so only a dictionary form counts.
    return last._replace(base=term) if last.text == last.base else last._replace(base=term, conjugation="")


def _conjugated(verb: Forms, old: Morpheme, following: Morpheme) -> Inflected | None:
    """Give a verb the form of the `old` one, and mend the ending that follows it."""
    ending, before_negative = following.text, verb.negative.removesuffix("ない")
    if old.form == "連用形":
        first = _UNVOICED.get(ending[:1], ending[:1])
        if first in _VOICED and following.tag.startswith(("助詞", "助動詞")) and not following.is_adjective:
            return verb.te[:-1] + (first if verb.te[-1] == "て" else _VOICED[first]) + ending[1:], 1
        return verb.stem, 0
    if old.form == "未然形":
        if following.base in ("れる", "られる", "せる", "させる"):
            voice = verb.passive if following.base.endswith("れる") else verb.causative
            return voice[:-1] + ending[len(following.base) - 1 :], 1
        if ending in ("ず", "ぬ", "ん") and verb.plain.endswith("する"):
            return f"{verb.plain[:-2]}せ", 0
        return (
            (before_negative, 0) if before_negative and ending.startswith(("な", "ず", "ぬ", "ん")) else None
        )
    forms = {
        "終止形": verb.plain,
        "連体形": verb.plain,
        "意志推量形": verb.volitional,
        "仮定形": verb.conditional,
    }
    return (forms[old.form], 0) if old.form in forms else None


def _copula_for(old: Morpheme, following: Morpheme, term: Morpheme) -> Inflected:
    """Return what a noun needs in order to stand where the adjective `old` did."""
    if old.text.endswith("かっ"):
        return "だっ", 0
    if old.form == "連用形":
        return (
            ("で", 1)
            if following.text == "て"
            else (
                "では"
                if following.base in ("ない", "ある")
                else "で"
                if following.text in ("は", "も", "、")
                else "に",
                0,
            )
        )
    if old.form == "仮定形":
        return "であれ", 0
    if following.tag.startswith(("名詞", "代名詞", "形状詞", "接頭辞")):
        return "な" if "形状詞" in term.tag else "の", 0
    if following.tag == "助詞-準体助詞":
        return "な", 0
    return "" if following.base in ("です", "だ", "か") else "だ", 0


def _adjective_for(term: str, following: Morpheme, after: Morpheme) -> Inflected:
    """Return the form in which an adjective stands where a noun did, before the noun's copula or particle."""
    stem = term[:-1]
    if following.text in ("だっ", "でし"):
        return (f"{stem}かったです", 2) if following.text == "でし" else (f"{stem}かっ", 1)
    if following.text in ("で", "じゃ") and after.base != "ある":
        return (f"{stem}く" if after.text in ("は", "も") or after.base == "ない" else f"{stem}くて"), 1
    if following.text == "で":  # である
        return (term, 2) if after.text == "ある" else (f"{stem}く", 1)
    return (f"{stem}く", 1) if following.text == "に" else (term, int(following.text in ("な", "の", "だ")))


class JapaneseWords:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        morphemes = cut("".join(words))
        ends = [morpheme.end for morpheme in morphemes]
        # Each word has the tags of the morpheme in which it ends, since MeCab may now cut otherwise.
        self._tagged = [morphemes.at(bisect_left(ends, end)) for end in accumulate(map(len, words))]

    def _at(self, at: int) -> Morpheme:
        return self._tagged[at] if at < len(self._tagged) else NOTHING

    def _has_meaning(self, at: int) -> bool:
        return not (self._tagged[at].tag.startswith(_GRAMMAR_TAGS) or self._tagged[at].base in _LIGHT_WORDS)

    def place(self, use: Use) -> Placement | None:
        term = _head(use.translation)
        # The model's own verb stays as words, so that its politeness can still be changed.
        if not term.conjugation and (found := already_there(self._words, use)):
            return found
        if (found := own_words(use, self._has_meaning)) is None:
            return None
        verb = verb_forms(term.base, term.conjugation) if term.is_verb else None
        if verb and self._at(found.end).base == "する":  # the term takes the place of 保存 and し together
            found = found._replace(end=found.end + 1)
        old, following = self._at(found.end - 1), self._at(found.end)
        if old.conjugation and old.text != self._words[found.end - 1]:
            return None
        if (
            old.conjugation.startswith("下一段")
            and _ABLE.search(use.preceding)
            and following.base not in _CAN
        ):
            return None  # 消せる may say "can" too, which another verb would lose
        if verb and not old.is_verb:
            if old.is_adjective or following.conjugation:
                return None
            return found._replace(ending=["こと"] * following.tag.startswith(("助詞-格助詞", "助詞-係助詞")))
        inflected: Inflected | None
        if old.is_verb:
            inflected = None if term.is_adjective else _conjugated(verb or DO, old, following)
        elif term.is_adjective and old.is_adjective:
            inflected = term.base[:-1] + old.text[len(old.base) - 1 :], 0
        elif term.is_adjective:
            inflected = (
                None if following.is_verb else _adjective_for(term.base, following, self._at(found.end + 1))
            )
        elif term.text == "な" and (old.is_adjective or following.base == "だ" or following.base == "です"):
            copula, more = (
                _copula_for(old, following, term._replace(tag="形状詞")) if old.is_adjective else ("", 0)
            )
            return Placement(found.start, found.end + more, term.base[:-1] + copula)
        elif old.is_adjective:
            inflected = _copula_for(old, following, term)
        elif old.tag == "連体詞":  # 大きな
            inflected = "" if term.text in ("な", "の") else "な" if "形状詞" in term.tag else "の", 0
        else:
            inflected = "", int(term.text in ("な", "の") and following.text in ("な", "の"))
        if inflected is None:
            return None
        word, end = inflected[0], min(found.end + inflected[1], len(self._words))
        if verb or term.is_adjective:
            return Placement(found.start, end, word)
        if word:
            return Placement(found.start, end, LITERAL, [word])
        return Placement(*with_honorifics(self._words, found.start, end, use.translation))
