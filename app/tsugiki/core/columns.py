"""Read-only columns of whole numbers, packed as tightly as their values allow.

A kernel finds a column by its address. So one compiled decoder serves any number of tables and language
models, each of them mapped from a file of its own that several models can share.
"""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from tsugiki.core.arrays import Longs, Record, Records
from tsugiki.core.compiled import kernel, routine

COLUMN = np.dtype([("address", np.int64), ("length", np.int64), ("width", np.int64), ("mask", np.int64)])

_HEADER = 2  # a packed column starts with its length and its width in bits
_WIDEST_PACKED = 57  # the bits that eight bytes hold wherever in the first byte a value starts
_CHECKS_BOUNDS = bool(numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]


def pack(values: NDArray[Any]) -> Longs:
    """Return a column of the values. Raise ValueError unless they are whole numbers from zero up."""
    if values.dtype.kind not in "iub" or values.min(initial=0) < 0:
        raise ValueError("it has a negative or fractional number")
    values, width = values.astype(np.int64, order="C").ravel(), int(values.max(initial=0)).bit_length()
    if width > _WIDEST_PACKED:
        return pack_wide(values)
    packed = np.zeros(_HEADER + len(values) * width // 64 + 2, np.int64)
    packed[:_HEADER] = len(values), width
    _write_bits(values, width, packed[_HEADER:])
    return packed


def pack_wide(values: Longs) -> Longs:
    """Return a column that gives each value 64 bits, so that `wide_cell` can read it."""
    return np.concatenate([[len(values), 64], values], dtype=np.int64)


@routine
def _write_bits(values: Longs, width: int, out: Longs) -> None:
    for index in range(len(values)):
        at, shift = index * width >> 6, index * width & 63
        out[at] |= values[index] << shift
        if shift + width > 64:
            out[at + 1] |= values[index] >> (64 - shift)


class _Holder(bytearray):
    """The memory of a directory, which keeps the columns that it points to alive."""

    held: object


def directory(parts: Sequence[Any], dtype: np.dtype[Any]) -> Records:
    """Return a record for each named tuple of columns, whose COLUMN fields point to those of the same name.

    The records are valid in this process only, and a copy of them only for as long as the original lives.
    """
    holder = _Holder(len(parts) * dtype.itemsize)
    holder.held = tuple(parts)
    records: Records = np.frombuffer(holder, dtype)
    for record, part in zip(records, parts, strict=True):
        for name in (name for name in records.dtype.names if dtype[name] == COLUMN):
            packed = getattr(part, name)
            length, width = packed[:_HEADER].tolist()
            record[name] = packed[_HEADER:].ctypes.data, length, width, (1 << width) - 1 if width < 64 else -1
    return records


@intrinsic
def _eight_bytes(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], context.get_value_type(numba.int64).as_pointer())
        return builder.load(pointer, align=1)

    return numba.int64(numba.int64), generate


@kernel
def cell(column: Record, index: int) -> int:
    """Return a column's value at `index`, which must lie within it."""
    if _CHECKS_BOUNDS and not 0 <= index < column.length:
        raise IndexError("index is out of bounds")
    bit = index * column.width
    return (_eight_bytes(column.address + (bit >> 3)) >> (bit & 7)) & column.mask  # type: ignore[call-arg]


@kernel
def wide_cell(column: Record, index: int) -> int:
    """Return the value at `index` of a column from `pack_wide`, which needs no shifting."""
    if _CHECKS_BOUNDS and not 0 <= index < column.length:
        raise IndexError("index is out of bounds")
    return _eight_bytes(column.address + 8 * index)  # type: ignore[call-arg]


@kernel
def find_sorted(column: Record, start: int, end: int, value: int) -> int:
    """Return the index of `value` among the ascending values at start:end, or -1."""
    size = end - start
    while size > 1:
        half = size >> 1
        start += half * (cell(column, start + half) <= value)
        size -= half
    return start if size and cell(column, start) == value else -1
