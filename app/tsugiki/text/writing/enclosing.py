"""Finding the target words that a source tag, quotation or bracket should enclose."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

Range = tuple[int, int]


@dataclass(slots=True)
class Word:
    """A piece of output, with the ranges of source text that gave it."""

    text: str
    origins: list[Range] = field(default_factory=list)
    verbatim: bool = False
    markup: bool = False
    gap: str = ""  # the space before it
    home: Range = (0, 0)  # its sentence


@dataclass(slots=True)
class Wrapper:
    """`opening` and `closing` stood around the source characters `start:end`."""

    start: int
    end: int
    opening: str
    closing: str
    children: list["Wrapper"] = field(default_factory=list)


class _Placer:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.links = sorted((*origin, at) for at, word in enumerate(words) for origin in word.origins)
        self.starts = [start for start, _, _ in self.links]
        self.reach = list(accumulate((end for _, end, _ in self.links), max))
        self.marks: list[list[tuple[str, bool]]] = [[] for _ in range(len(words) + 1)]

    def place(self, wrappers: list[Wrapper], low: int, high: int) -> None:
        """Give each of these siblings its own stretch of the words `low:high`."""
        taken: dict[int, int] = {}  # each enclosed word, and the end of its stretch
        stretches = []
        for wrapper in wrappers:
            stretch = self._best_stretch(wrapper, low, high, taken)
            taken |= dict.fromkeys(range(*stretch), stretch[1])
            stretches.append(stretch)
        for at, wrapper in enumerate(wrappers):
            if stretches[at][0] == stretches[at][1]:
                place = min(max(self._word_after(wrapper.start), low), high)
                place = taken.get(place - 1, place)
                stretches[at] = (place, place)
        for (first, last), wrapper in sorted(zip(stretches, wrappers, strict=True), key=lambda pair: pair[0]):
            self.marks[first].append((wrapper.opening, True))
            self.place(wrapper.children, first, last)
            self.marks[last].append((wrapper.closing, False))

    def _word_after(self, offset: int) -> int:
        before = bisect_left(self.starts, offset)
        return (
            len(self.words) if before == len(self.links) else self.links[before - 1][2] + 1 if before else 0
        )

    def _best_stretch(self, wrapper: Wrapper, low: int, high: int, taken: dict[int, int]) -> Range:
        """The free stretch with the most words from inside the wrapper, less those from outside it."""
        near = self.links[bisect_right(self.reach, wrapper.start) : bisect_left(self.starts, wrapper.end)]
        inside = {at for _, end, at in near if end > wrapper.start and low <= at < high and at not in taken}
        if not inside or wrapper.start == wrapper.end:
            return low, low
        best, best_score, score, first = (low, low), 0, 0, 0
        for at in range(min(inside), max(inside) + 1):
            if at in inside:
                first, score = (first, score + 2) if score > 0 else (at, 2)
                if score > best_score:
                    best, best_score = (first, at + 1), score
            elif at in taken:
                score = 0
            elif self.words[at].origins:
                score -= 1

        def belongs(at: int) -> bool:
            """Words that came from nowhere go with a sentence that is enclosed whole."""
            start, end = self.words[at].home
            return at not in taken and wrapper.start <= start < end <= wrapper.end

        first, last = best
        while first > low and belongs(first - 1):
            first -= 1
        while last < high and belongs(last):
            last += 1
        return first, last


def enclose(words: Sequence[Word], wrappers: list[Wrapper]) -> list[list[tuple[str, bool]]]:
    """For each word, and for the end, the marks that go before it, and whether each one opens.

    Every wrapper comes out once, inside its parent, and overlaps no other.
    """
    placer = _Placer(words)
    placer.place(wrappers, 0, len(words))
    return placer.marks
