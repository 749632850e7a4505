"""Sums by key that are added to piece by piece, and take room only for the distinct keys."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.arrays import Doubles, Longs

_FEWEST_TO_MERGE = 1 << 20


class Sums(NamedTuple):
    keys: Longs  # sorted
    values: Doubles

    def at(self, keys: Longs) -> Doubles:
        """Return the sum of each key, which is 0 for one that was never added."""
        if not len(self.keys):
            return np.zeros(len(keys))
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], 0)


def count_keys(keys: Longs, weight: float = 1.0) -> Sums:
    distinct, counts = np.unique(keys, return_counts=True)
    return Sums(distinct, counts * np.float64(weight))


def pair_keys(firsts: NDArray[Any], seconds: NDArray[Any]) -> Longs:
    return firsts.astype(np.int64) << 32 | seconds


class Tally:
    def __init__(self, most: int | None = None) -> None:
        """With `most`, only that many keys are remembered: those with the largest sums so far."""
        self._most, self._pieces = most, [Sums(np.zeros(0, np.int64), np.zeros(0))]

    def add(self, piece: Sums) -> None:
        self._pieces.append(piece)
        merged, *waiting = (len(piece.keys) for piece in self._pieces)
        if sum(waiting) > max(merged // 2, _FEWEST_TO_MERGE):
            self.sums()

    def sums(self) -> Sums:
        keys, values = map(np.concatenate, zip(*self._pieces, strict=True))
        order = np.argsort(keys, kind="stable")  # which merges sorted runs in linear time
        keys, values = keys[order], values[order]
        starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
        keys, values = keys[starts], np.add.reduceat(values, starts)
        if self._most is not None and len(keys) > self._most:
            kept = values > np.partition(values, -self._most - 1)[-self._most - 1]
            keys, values = keys[kept], values[kept]
        self._pieces = [Sums(keys, values)]
        return self._pieces[0]
