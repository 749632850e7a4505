"""A candidate's place in a ranking."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tsugiki.backends.backend import Listing
from tsugiki.core.arrays import Doubles


class Place(NamedTuple):
    listing: Listing
    number: int
    rescoring: Callable[[], dict[str, Any]] | None = None  # explains a rank that its backend did not give it
    score: float = 0.0  # by the rescorer


def as_listed(listings: Sequence[Listing]) -> Iterator[Place]:
    return (Place(listing, number) for listing in listings for number in range(len(listing)))


def explain_rank(names: Sequence[str], features: Doubles, weights: Doubles) -> dict[str, Any]:
    return {
        "score": round(float(features @ weights), 4),
        "features": dict(zip(names, features.round(4).tolist(), strict=True)),
        "weights": dict(zip(names, weights.tolist(), strict=True)),
    }
