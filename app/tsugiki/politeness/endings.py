"""Finding a sentence's own words, and where its last predicate ends."""

import re
from typing import NamedTuple

from tsugiki.text.japanese.morphemes import STAND_IN, Morphemes, cut

_OPENING, _CLOSING = "「『“（([【〈《", "」』”）)]】〉》"
_ENCLOSURE = re.compile(f'[{re.escape(_OPENING + _CLOSING)}"]')
# A sentence may trail off with one of these, as in 伺いたいのですが.
_TRAILING = frozenset(("が", "けど", "けれど", "から", "し", "も", "って"))


def _without_enclosed(text: str) -> str:
    """Put a name in place of each quotation and blanks in place of each aside, keeping the offsets."""
    opened: list[int] = []
    characters = list(text)
    for mark in _ENCLOSURE.finditer(text):
        if mark[0] in _OPENING or (mark[0] == '"' and not (opened and text[opened[-1]] == '"')):
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            if not opened:
                characters[start : mark.end()] = " " * (mark.start() - start) + (
                    " " if mark[0] in "）)" else STAND_IN
                )
    return "".join(characters)


def read_morphemes(text: str) -> Morphemes:
    """Return the words of a text, but for those in quotes or brackets, which are somebody else's."""
    return cut(_without_enclosed(text) if _ENCLOSURE.search(text) else text)


class Ending(NamedTuple):
    """A sentence's last predicate is followed by its particles, words[core:marks], and by punctuation."""

    core: int
    marks: int


def find_ending(words: Morphemes, end: int) -> Ending:
    """Read backwards from `end`, where a sentence ends."""
    marks = end
    while words.at(marks - 1).is_mark:
        marks -= 1
    core = marks
    while True:
        last, before = words.at(core - 1), words.at(core - 2)
        trails_off = last.text in _TRAILING and (
            before.form in ("終止形", "連体形") or before.text == "けれど"
        )
        if last.text == "で" and before.tag == "助詞-準体助詞" and words.at(core - 3).conjugation:
            core -= 2  # ので
        elif last.tag in ("助詞-終助詞", "助詞-準体助詞") or last.text in ("か", "かしら") or trails_off:
            core -= 1
        else:
            return Ending(core, marks)
