"""Array types that compiled code passes around."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.compiled import kernel

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Records = Any  # an array with a structured dtype, whose elements Numba lets us read by attribute
Record = Any

NONE = -1


class Ragged(NamedTuple):
    """Row i is values[offsets[i]:offsets[i + 1]]."""

    values: Any
    offsets: Longs


def offsets_of(lengths: Sequence[int] | NDArray[Any]) -> Longs:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def ragged(rows: Sequence[Sequence[int]]) -> Ragged:
    offsets = offsets_of([len(row) for row in rows])
    return Ragged(np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]), offsets)


def row(rows: Ragged, index: int) -> Any:
    return rows.values[rows.offsets[index] : rows.offsets[index + 1]]


def row_count(rows: Ragged) -> int:
    return len(rows.offsets) - 1


def row_numbers(rows: Ragged) -> Longs:
    """Return, for each value, the row that holds it."""
    return np.repeat(np.arange(row_count(rows)), np.diff(rows.offsets))


def take(rows: Ragged, indices: NDArray[Any]) -> Ragged:
    starts = rows.offsets[indices]
    lengths = rows.offsets[indices + 1] - starts
    offsets = offsets_of(lengths)
    return Ragged(rows.values[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])], offsets)


def select(rows: Ragged, kept: Flags) -> Ragged:
    return Ragged(rows.values[kept], offsets_of(kept)[rows.offsets])


def concatenate(parts: Sequence[Ragged]) -> Ragged:
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    return Ragged(np.concatenate([part.values for part in parts]), offsets_of(lengths))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Give an array the type of a memory map, so that a kernel compiles once for both."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@kernel
def mix(digest: int, value: int) -> int:
    """Fold a value into a 64-bit hash."""
    # The product must be unsigned: Numba tells the optimiser that signed arithmetic never overflows.
    product = np.uint64(digest ^ value ^ 0x2545F4914F6CDD1D) * np.uint64(0x9E3779B97F4A7C15)
    digest = np.int64(product)  # type: ignore[assignment]
    return digest ^ ((digest >> 32) & 0xFFFFFFFF)
