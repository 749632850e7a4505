"""A job is what a worker is given at one time: some segments, and the method of translating them."""

from typing import NamedTuple

import orjson

from tsugiki.request.results import Options, Review, SentenceResult
from tsugiki.request.segment import Hint, Segment
from tsugiki.text.rendering import Link, Rendering


class Method(NamedTuple):
    """Which model translates, and how. Segments that have one method can share a job."""

    model: str
    version: str
    options: Options


class Job(NamedTuple):
    method: Method
    segments: list[Segment]  # all different
    stretch: tuple[float, float] = 0, 1  # how much of its request is done before it, and after it

    def split(self, size: int) -> list["Job"]:
        count = len(self.segments)
        return [
            Job(
                self.method,
                self.segments[start : start + size],
                (self.done_at(start / count), self.done_at(min(1, (start + size) / count))),
            )
            for start in range(0, count, size)
        ]

    def done_at(self, share: float) -> float:
        """Return how much of the request is done when this share of the job is."""
        before, after = self.stretch
        return before + share * (after - before)


class Outcome(NamedTuple):
    """What a worker reports of a job."""

    results: list[str]  # each segment's, as JSON: the form in which it is also cached
    seconds: dict[str, float]  # by stage
    source_words: int
    unknown_words: int
    fallbacks: int
    pair: str  # such as en-ja
    backend: str  # several are joined by +


def to_json(value: object) -> bytes:
    """Named tuples become arrays."""
    return orjson.dumps(value, default=tuple, option=orjson.OPT_SERIALIZE_NUMPY)


def read_result(encoded: str) -> SentenceResult:
    renderings, *rest = orjson.loads(encoded)
    result = SentenceResult(
        [Rendering(words, list(map(Link._make, links))) for words, links, *_ in renderings], *rest
    )
    if result.match or result.review:
        match, review = result.match, result.review
        return result._replace(match=match and Hint._make(match), review=review and Review._make(review))
    return result
