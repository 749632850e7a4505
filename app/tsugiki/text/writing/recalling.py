"""Fitting a memory's translation to the place that it was asked for: its terms, code and tags."""

import re
from collections.abc import Iterator, Sequence

from tsugiki.text.reading.edits import Role, Span
from tsugiki.text.reading.marked import MarkedText
from tsugiki.text.wording import ExactMatch, Units
from tsugiki.text.writing.enclosing import Range, Word, Wrapper

_STAND_IN = re.compile(r"\{\ue000([0-9]+)\}")  # for an element that is copied whole
_TAG = re.compile(r"(</?[A-Za-z][^<>]*+>)")


def _places(piece: str, text: str) -> list[Range]:
    """Where `piece` stands in `text`, other than inside a Latin word or a number."""
    pattern = rf"(?!(?<=[A-Za-z0-9])[A-Za-z0-9]){re.escape(piece)}(?!(?<=[A-Za-z0-9])[A-Za-z0-9])"
    return [found.span() for found in re.finditer(pattern, text)]


def obeys(match: ExactMatch, spans: Sequence[Span]) -> bool:
    """Whether the translation holds each glossary term among `spans`."""
    return all(_places(span.output, match.translation) for span in spans if span.role is Role.TERM)


def as_markup(match: ExactMatch) -> str | None:
    """Write a unit that was stored with its tags. None unless it has just the tags that were asked for."""
    pieces = _TAG.split(match.translation)
    if sorted(pieces[1::2]) != sorted(_TAG.findall(match.text)):
        return None
    pieces[::2] = [text.replace("<", "&lt;") for text in pieces[::2]]
    return "".join(pieces)


def _inside(wrappers: Sequence[Wrapper], start: int, end: int) -> Iterator[Range]:
    """What is enclosed by each wrapper that holds only a part of `start:end`."""
    for wrapper in wrappers:
        if wrapper.start < end and start < wrapper.end:
            if wrapper.start < wrapper.end and (start < wrapper.start or wrapper.end < end):
                yield max(start, wrapper.start), min(end, wrapper.end)
            yield from _inside(wrapper.children, start, end)


class Recaller:
    """Looks up stretches of one passage. Offsets are in its marked text."""

    def __init__(self, raw: str, marked: MarkedText, memory: Units) -> None:
        self._raw, self._marked, self._memory = raw, marked, memory

    def _query(self, start: int, end: int, spans: dict[int, Span]) -> str:
        to_raw, pieces = self._marked.to_raw, []
        for at, span in spans.items():
            if span.markup and start <= at < end:
                pieces += [self._raw[to_raw(start) : to_raw(at)], f"{{\ue000{at}}}"]
                start = at + 1
        return "".join(pieces) + self._raw[to_raw(start) : to_raw(end)]

    def _enclosed(self, inner: Range, spans: dict[int, Span], translation: str) -> list[Range]:
        """A unit has no word alignment, so a tag's words must be found by their own translation."""
        text = self._query(*inner, spans).strip()
        own = self._memory.find(text)
        term = spans.get(inner[0]) if inner[1] - inner[0] == 1 else None
        choices = [text, own.translation if own else "", term.output if term else ""]
        return next(filter(None, (_places(choice, translation) for choice in choices if choice)), [])

    def recall(
        self, start: int, end: int, wrappers: Sequence[Wrapper]
    ) -> tuple[ExactMatch, list[Word]] | None:
        """Return the match of `start:end` and its words; None if it has none that keeps all that it must."""
        spans = {at: self._marked.spans[at] for at in range(start, end) if at in self._marked.spans}
        match = self._memory.find(self._query(start, end, spans))
        if not match or not obeys(match, list(spans.values())):
            return None
        text = match.translation
        origins = {found.span(): (int(found[1]), int(found[1]) + 1) for found in _STAND_IN.finditer(text)}
        elements = {place: spans[at].output for place, (at, _) in origins.items() if at in spans}
        if len(origins) != len(elements):
            return None
        for inner in _inside(wrappers, start, end):
            places = self._enclosed(inner, spans, text)
            if len(places) != 1 or origins.setdefault(places[0], inner) != inner:
                return None
        words, done = [], 0
        for (first, last), origin in sorted(origins.items()):
            if first < done:
                return None
            words.append(Word(text[done:first]))
            is_element = (first, last) in elements
            words.append(Word(elements.get((first, last), text[first:last]), [origin], markup=is_element))
            done = last
        words = [word for word in [*words, Word(text[done:])] if word.text]
        for word in words:
            word.origins = word.origins or ([] if origins else [(start, end)])
            word.verbatim, word.home = True, (start, end)
        if elements:
            match = match._replace(text=_STAND_IN.sub(lambda found: spans[int(found[1])].output, match.text))
        return match, words
