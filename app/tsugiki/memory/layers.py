"""A user's memory, laid over the memories of the models that translate a text."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tsugiki.memory.sentences import sentence_pairs
from tsugiki.text.document import split_sentences
from tsugiki.text.wording import ExactMatch, Units


class Ranked(NamedTuple):
    match: ExactMatch
    rank: int  # higher for a newer unit; 0 for what corrects nothing


class Layers:
    """It serves one request, and keeps that request's look-ups, since the text layer repeats them."""

    def __init__(
        self, find_own: Callable[[str], Ranked | None], older: Units | None, source: str, target: str
    ) -> None:
        self._find_own, self._older, self._source, self._target = cache(find_own), older, source, target

    def find(self, text: str) -> ExactMatch | None:
        match, rank = self._find_own(text) or (self._older.find(text) if self._older else None, 0)
        return None if match and self._is_outdated(match, rank) else match

    def _is_outdated(self, match: ExactMatch, rank: int) -> bool:
        """A paragraph gives way to a later correction of one of its sentences, if the rest match alone."""
        if not sentence_pairs(match.source, match.target, self._source, self._target):
            return False
        corrections = filter(None, map(self._find_own, split_sentences(match.text, self._source)))
        return any(own.rank > rank and own.match.translation not in match.translation for own in corrections)


class _Finder:
    def __init__(self, find: Callable[[str], ExactMatch | None]) -> None:
        self._find = find

    def find(self, text: str) -> ExactMatch | None:
        return self._find(text)


def through_pivot(direct: Units, first: Units | None, second: Units | None) -> list[Units | None]:
    """Return the memories for the two models of a pivot, given one that goes straight to the target.

    What `direct` translates passes the first model in the target language, and the second leaves it so.
    """
    finished: dict[str, ExactMatch] = {}

    def find_first(text: str) -> ExactMatch | None:
        if match := direct.find(text):
            finished[match.translation] = match
        return match or (first.find(text) if first else None)

    def find_second(text: str) -> ExactMatch | None:
        if match := finished.get(text):
            return match._replace(text=text)
        return second.find(text) if second else None

    return [_Finder(find_first), _Finder(find_second)]
