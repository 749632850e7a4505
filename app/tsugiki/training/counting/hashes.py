"""Numbering 64-bit hashes, which stand for n-grams and for the sides of rules while they are counted."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Ints, Longs, mix
from tsugiki.core.compiled import kernel, routine


class HashIndex(NamedTuple):
    """The distinct hashes, numbered in the order in which they first came."""

    hashes: Longs
    slots: Ints  # an open-addressed table of those numbers, whose size is a power of two


@routine
def mixed(digests: Longs, values: Ints | Longs) -> Longs:
    """Fold each value into its digest."""
    out = np.empty(len(digests), np.int64)
    for at in range(len(out)):
        out[at] = mix(digests[at], values[at])
    return out


@kernel
def _slot(index: HashIndex, wanted: int) -> int:
    mask = len(index.slots) - 1
    slot = mix(0, wanted) & mask
    while index.slots[slot] != NONE and index.hashes[index.slots[slot]] != wanted:
        slot = (slot + 1) & mask
    return slot


@kernel
def find_hash(index: HashIndex, wanted: int) -> int:
    """Return the number of a hash, or NONE."""
    return index.slots[_slot(index, wanted)]


@routine
def number_hashes(hashes: Longs) -> tuple[HashIndex, Ints]:
    """Return the index of the hashes, and the number of each."""
    size = 2
    while size < 2 * len(hashes):
        size *= 2
    index = HashIndex(np.empty(len(hashes), np.int64), np.full(size, NONE, np.int32))
    numbers, count = np.empty(len(hashes), np.int32), 0
    for at, one in enumerate(hashes):
        slot = _slot(index, one)
        if index.slots[slot] == NONE:
            index.slots[slot], index.hashes[count] = count, one
            count += 1
        numbers[at] = index.slots[slot]
    return HashIndex(index.hashes[:count], index.slots), numbers


@routine
def find_hashes(index: HashIndex, hashes: Longs) -> Ints:
    numbers = np.empty(len(hashes), np.int32)
    for at, one in enumerate(hashes):
        numbers[at] = find_hash(index, one)
    return numbers
