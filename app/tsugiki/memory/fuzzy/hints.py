"""Choosing the few units that go along with a sentence."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from tsugiki.memory.fuzzy.index import LONGEST_SOURCE, UnitIndex
from tsugiki.memory.sentences import sentence_pairs
from tsugiki.request.segment import CLOSE, Hint
from tsugiki.text.likeness import keywords_of, tokens_of

MOST_HINTS = 12
_FADING = 0.4  # what a keyword or a pair of neighbours is still worth once a hint has shown it
_LIKENESS_WEIGHT = 3.0
_WELL_LEARNT = 1000  # units


def _percent(ours: list[str], theirs: list[str]) -> int:
    """Only an exact match is 100, and those never come here."""
    return min(99, int(100 * Levenshtein.normalized_similarity(ours, theirs)))


def _varied(
    sentence: str, ours: list[str], units: list[tuple[list[str], Hint]], pair_weight: float
) -> list[Hint]:
    """Take the closest unit, and then each time the one that shows most of what the others have not."""
    keywords, pairs = keywords_of(sentence), set(pairwise(ours))
    worth: dict[object, float] = {**dict.fromkeys(keywords, 1.0), **dict.fromkeys(pairs, pair_weight)}
    shown = [
        [*sorted(keywords & keywords_of(hint.source)), *sorted(pairs.intersection(pairwise(theirs)))]
        for theirs, hint in units
    ]

    def loss(at: int) -> float:
        return -sum(map(worth.__getitem__, shown[at])) * (1 + _LIKENESS_WEIGHT * units[at][1].percent / 100)

    closest = max(range(len(units)), key=lambda at: units[at][1].percent)
    waiting = [(loss(at), at) for at in range(len(units)) if at != closest]
    heapify(waiting)
    chosen = [closest]
    while waiting and len(chosen) < MOST_HINTS:
        for feature in shown[chosen[-1]]:
            worth[feature] *= _FADING
        # A unit's worth only falls, so one that is still first when it is weighed again is the best.
        while (now := loss(at := waiting[0][1])) > waiting[0][0]:
            heappop(waiting)
            heappush(waiting, (now, at))
        chosen.append(heappop(waiting)[1])
    return [units[at][1] for at in sorted(chosen)]


def find_hints(
    sentence: str, indexes: Sequence[UnitIndex], source: str, target: str, learnt: UnitIndex | None = None
) -> tuple[Hint, ...]:
    """Return a sentence's hints, newest first. The units of an earlier index count as newer.

    `learnt` is the oldest: the memory that the model was trained on. If that is large, the model knows its
    wording better than a few units can tell it, so it gives only close matches.
    """
    if len(sentence) > LONGEST_SOURCE:
        return ()
    ours, units = tokens_of(sentence), dict[tuple[str, ...], tuple[list[str], Hint]]()
    for index in [*indexes, learnt] if learnt else indexes:
        least = CLOSE if index is learnt and index.size >= _WELL_LEARNT else 0
        for original, translation in index.candidates(sentence):
            if (percent := _percent(ours, theirs := tokens_of(original))) >= least:
                # A correction hides what it mends.
                units.setdefault(tuple(theirs), (theirs, Hint(original, translation, percent)))
    if not units:
        return ()
    keywords, hints = keywords_of(sentence), []
    for hint in _varied(sentence, ours, list(units.values()), 1.0 if source == "en" else 0.5):
        parts = [
            Hint(original, translation, _percent(ours, tokens_of(original)))
            for original, translation in sentence_pairs(hint.source, hint.target, source, target)
            if not keywords.isdisjoint(keywords_of(original))
        ]
        hints.append(max([hint, *parts], key=lambda one: one.percent))
    return tuple(hints)
