"""Finding a review's sentences in the text that they came from, or went into.

A review gives each sentence without its tags, and the text has them. So both are reduced to an *outline*:
the characters that a reader sees, without spaces, and with one marker for each element that is copied whole.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from tsugiki.text.icu.finding import with_messages
from tsugiki.text.icu.syntax import HEAD
from tsugiki.text.markers import LITERAL
from tsugiki.text.reading.literals import TAG
from tsugiki.text.reading.markup import Run, split_markup
from tsugiki.text.reading.plain_text import split_layout

_MARKS = {"html": rf"<!--.*?-->|{TAG}", "text": rf"{TAG}|\]\([^\s()]{{1,2000}}\)|[*~\[\]]"}
_ENTITY = r"&#?\w{1,30};"
_FOLDED = str.maketrans(ascii_uppercase + "“”‘’'「」『』", ascii_lowercase + '"' * 9)
_IN_WORD = re.compile(r"[A-Za-z0-9_]{2}")
_OPENINGS = re.compile(r"(?:<(?![/!])[^<>]{1,2000}>|[*~\[])\Z")
_CLOSING = re.compile(r"</[^<>]{1,100}>|\]\([^\s()]{1,2000}\)|[*~\]]")
_PAIRED_TAG = re.compile(r"<(/?)(?!br|img|input|wbr)\w[^<>]*(?<!/)>")


class Place(NamedTuple):
    """A stretch of an outline."""

    start: int
    end: int


def _pieces(text: str, format: str, max_depth: int) -> Iterator[str | Run]:
    if format == "html":
        return split_markup(text, max_depth)
    return (Run(piece, piece, [], []) if is_content else piece for piece, is_content in split_layout(text))


class Outline:
    """Nothing is found inside a source's ICU messages, whose translations have other branches."""

    def __init__(self, text: str, format: str, max_depth: int, is_source: bool) -> None:
        self._text, self._format = text, format
        read = list(_pieces(text, format, max_depth))
        runs = [piece for piece in read if isinstance(piece, Run)]
        copied = {edit.span.output for run in runs for edit in run.fixed if edit.span}
        codes = sorted((code for code in copied if "<" in code), key=len, reverse=True)
        self._unseen = re.compile(
            f"(?P<code>{'|'.join(map(re.escape, codes)) or '(?!)'})|{_MARKS[format]}|\\s+"
            + (f"|(?P<entity>{_ENTITY})" if format == "html" else ""),
            re.S,
        )
        self._starts: list[int] = []  # of each stretch of the outline
        self._origins: list[tuple[int, int, int]] = []  # its length, and its start and end in the text
        self.passages: list[int] = []  # where each line or paragraph starts
        seen: list[str] = []
        at = length = 0
        for piece in with_messages(text, read) if is_source and HEAD.search(text) else read:
            raw = piece if isinstance(piece, str) else piece[0]
            if not isinstance(piece, str):
                self.passages.append(length)
                stretches = self._stretches(raw) if isinstance(piece, Run) else [("\0", 0, len(raw))]
                for visible, start, end in stretches:
                    self._starts.append(length)
                    self._origins.append((len(visible), at + start, at + end))
                    seen.append(visible)
                    length += len(visible)
                seen.append("\n")
                length += 1
            at += len(raw)
        self._outline = "".join(seen).translate(_FOLDED)

    def _stretches(self, raw: str) -> Iterator[tuple[str, int, int]]:
        at = 0
        for found in self._unseen.finditer(raw):
            if at < found.start():
                yield raw[at : found.start()], at, found.start()
            at = found.end()
            if found.lastgroup == "code":
                yield LITERAL, *found.span()
            elif found.lastgroup == "entity" and (character := html.unescape(found[0]).strip()):
                yield character, *found.span()
        if at < len(raw):
            yield raw[at:], at, len(raw)

    def _outline_of(self, sentence: str) -> str:
        return "".join([visible for visible, _, _ in self._stretches(sentence)]).translate(_FOLDED)

    def passage_of(self, place: Place) -> int:
        return bisect_right(self.passages, place.start) - 1

    def holds(self, place: Place, sentence: str) -> bool:
        return self._outline_of(sentence).rstrip("。") in self._outline[place.start : place.end]

    def between(self, start: int, end: int | None = None) -> Place | None:
        """Return what stands from `start` to `end`, if anything does."""
        gap = self._outline[start:end]
        first = start + len(gap) - len(gap.lstrip("\n"))
        return Place(first, first + len(gap.strip("\n"))) if gap.strip("\n") else None

    def has_words(self, start: int, end: int) -> bool:
        return any(map(str.isalpha, self._outline[start:end]))

    def find(self, sentence: str, start: int) -> Place | None:
        """Return the sentence's first place from `start` on, other than inside a word."""
        wanted = self._outline_of(sentence)
        # Japanese leaves out the stop before a closing quote.
        forms = filter(None, dict.fromkeys([wanted, re.sub(r"(?<=.)。\Z", '"', wanted)]))
        places: list[Place] = []
        for form in forms:
            limit = places[0].end if places else None
            at = start - 1
            while (at := self._outline.find(form, at + 1, limit)) >= 0:
                place = Place(at, at + len(form) - (form != wanted))
                if not any(edge and _IN_WORD.match(self._text, edge - 1) for edge in self._bare_range(place)):
                    places.append(place)
                    break
        return min(places, default=None)

    def _bare_range(self, place: Place) -> tuple[int, int]:
        first, last = (bisect_right(self._starts, at) - 1 for at in (place.start, place.end - 1))
        length, start, end = self._origins[last]
        taken = place.end - self._starts[last]
        return (
            self._origins[first][1] + place.start - self._starts[first],
            end if taken == length else start + taken,
        )

    def range_of(self, place: Place, earliest: int = 0) -> tuple[int, int]:
        """Return the offsets in the text, with the marks at the edges whose partners are inside."""
        text, (start, end) = self._text, self._bare_range(place)
        opened = unopened = 0
        for closes in _PAIRED_TAG.findall(text, start, end):
            unopened += bool(closes and not opened)
            opened = max(0, opened + (-1 if closes else 1))
        is_plain = self._format == "text"  # where a reviewer sees every mark as it is
        while (is_plain or unopened) and (mark := _OPENINGS.search(text, max(earliest, start - 2000), start)):
            start, unopened = mark.start(), unopened - 1
        while (is_plain or opened) and (mark := _CLOSING.match(text, end)):
            end, opened = mark.end(), opened - 1
        return max(start, earliest), max(end, earliest)
