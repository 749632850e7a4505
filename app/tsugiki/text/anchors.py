"""The tokens of a training sentence that must find their like on the other side."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tsugiki.text.markers import LITERAL, MARKERS, NUMBER, YEAR
from tsugiki.text.quantities import english_numbers, han_numbers
from tsugiki.text.quantities.amounts import LARGEST_WORD
from tsugiki.text.quantities.times import MONTHS
from tsugiki.text.reading.edits import Span


class Anchor(NamedTuple):
    """Tokens with equal keys are the same thing. No rule may hold a strict one without its like."""

    key: str
    strict: bool


_OTHER_WORDS = {
    0: "ゼロ",
    1: "once single ひとつ ひとり 独り 一日 ついたち 元日",
    2: "twice double both couple ふたつ ふたり 俩 倆",
    3: "thrice triple みっつ 仨",
    4: "よっつ",
    10: "decade",
    12: "dozen",
}


def _known_words() -> dict[str, Anchor]:
    values = english_numbers.CARDINALS | english_numbers.ORDINALS
    for value, month in enumerate(map(str.lower, MONTHS), 1):
        values |= {month: value, month[:3]: value, month[:3] + ".": value}
    values |= {word: value for value, words in _OTHER_WORDS.items() for word in words.split()}
    numerals = han_numbers.DIGITS | {"十": 10, "十一": 11, "十二": 12}
    for numeral, value in numerals.items():
        values["第" + numeral] = value
        # Tokenisers keep some counters in one word with their numeral.
        values |= {numeral + counter: value for counter in ["", *"つ人日月个個年天点點次岁歲度回時"]}
    small = {word: Anchor(str(value), False) for word, value in values.items() if value <= LARGEST_WORD}
    return small | {form: small[word] for word in small for form in (word.title(), word.upper())}


_WORDS = _known_words()
_FIGURES = re.compile("[0-9]+")
_NOTABLE = re.compile(f"[0-9{MARKERS}]")


def anchors(words: list[str], spans: Sequence[Span]) -> list[Anchor | None]:
    """Return an anchor or None for each token of a protected sentence.

    A marker's key starts with that marker, so it can only ever match a marker of its own kind. Quantities
    of one kind match by their values alone, since each is written by rule whatever it was linked to.
    """
    found = list(map(_WORDS.get, words))
    if not _NOTABLE.search("".join(words)):
        return found
    remaining = iter(spans)
    for at, word in enumerate(words):
        if len(word) == 1 and word in MARKERS:
            span = next(remaining, None)
            key = "" if not span else span.key if word == LITERAL else span.key.partition(" ")[0]
            found[at] = Anchor((NUMBER if word == YEAR else word) + key, True)
        elif figures := _FIGURES.search(word):
            found[at] = Anchor(figures[0], True)
    return found
