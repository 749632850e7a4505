"""Changes to a sentence's characters, and making them in a translation's words."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import NamedTuple

from tsugiki.text.japanese.conjugation import Forms, verb_forms
from tsugiki.text.japanese.morphemes import STAND_IN, Morphemes
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Rendering

_WORD = re.compile(f"[{MARKERS}]|[^{MARKERS}]+")  # a marker must stay a word of its own


class Change(NamedTuple):
    start: int
    end: int
    text: str


def replacing(words: Morphemes, start: int, end: int, text: str) -> Change | None:
    """Put `text` in place of words[start:end], unless a marker or an aside stands among them."""
    old = "".join(word.text for word in words[start:end])
    first = words[start].start if old else words[start - 1].end
    if old and (words[end - 1].end != first + len(old) or STAND_IN in old):
        return None
    same = len(commonprefix([old, text]))  # noqa: RUF071
    return Change(first + same, first + len(old), text[same:])


def forms_at(words: Morphemes, at: int) -> Forms | None:
    """Return the forms of a word, if it is a verb."""
    verb = words.at(at)
    if verb.text == "行っ" and words.at(at - 1).text == "を":  # 行く and 行う are spelt alike here
        return verb_forms("行う", "五段")
    return verb_forms(verb.base, verb.conjugation) if verb.is_verb else None


def changed(rendering: Rendering, changes: Iterable[Change]) -> Rendering:
    """Change the joined words. A word that goes leaves its links to the one before."""
    characters = [character for word in rendering.words for character in word]
    for start, end, text in changes:
        characters[start:end] = [""] * (end - start)
        # The new text joins the word that it replaces or follows, so it stays inside its verb's markup.
        characters[start if start < end else start - 1] += text
    bounds = [0, *accumulate(map(len, rendering.words))]
    words: list[str] = []
    places = []
    for start, end in pairwise(bounds):
        pieces = _WORD.findall("".join(characters[start:end]))
        places.append(len(words) if pieces else len(words) - 1)
        words += pieces
    links = dict.fromkeys(
        link._replace(target=places[link.target]) for link in rendering.links if places[link.target] >= 0
    )
    return rendering._replace(words=words, links=list(links))
