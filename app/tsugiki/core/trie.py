"""Tries of integer labels: compact for storing, and as a hash table of arcs for searching."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Ints, Longs, Ragged, Records, mix, row_count
from tsugiki.core.compiled import kernel, routine

ARC = np.dtype([("key", np.int64), ("node", np.int32), ("score", np.float32)])


class Trie(NamedTuple):
    """Nodes in breadth-first order, the root first: how many children each has, and what leads to it."""

    fanout: Ints
    labels: Ints


def build_trie(sequences: Ragged) -> tuple[Trie, Longs]:
    """Return the trie of the sequences, and the node at which each of them ends."""
    lengths = np.diff(sequences.offsets)
    nodes = np.zeros(row_count(sequences), np.int64)
    levels, size = [np.zeros(0, np.int64)], 1
    for depth in range(lengths.max(initial=0)):
        going = np.flatnonzero(lengths > depth)
        keys = nodes[going] << 32 | sequences.values[sequences.offsets[going] + depth]
        level, numbers = np.unique(keys, return_inverse=True)
        nodes[going] = size + numbers
        size += len(level)
        levels.append(level)
    arcs = np.concatenate(levels)
    fanout = np.bincount(arcs >> 32, minlength=size)
    return Trie(fanout.astype(np.int32), np.append(0, arcs & 0xFFFFFFFF).astype(np.int32)), nodes


def parents_of(trie: Trie) -> Ints:
    """Return each node's parent, NONE for the root. Raise ValueError if the arrays are no trie."""
    size = len(trie.labels)
    if len(trie.fanout) != size or trie.fanout.sum(dtype=np.int64) != size - 1 or trie.labels.min() < 0:
        raise ValueError("its trie has the wrong number of nodes")
    parents = np.append(NONE, np.repeat(np.arange(size), trie.fanout))
    if (parents >= np.arange(size)).any():
        raise ValueError("its trie has a cycle")
    return parents.astype(np.int32)


def index_tries(tries: list[Trie]) -> tuple[Records, Ints, Ints]:
    """Number the nodes of several tries in one run. Return their arcs, parents and labels."""
    shifted, size = [], 0
    for trie in tries:
        parents = parents_of(trie)
        shifted.append(np.where(parents == NONE, NONE, parents + size).astype(np.int32))
        size += len(parents)
    parents, labels = np.concatenate(shifted), np.concatenate([trie.labels for trie in tries], dtype=np.int32)
    arcs = np.zeros(2 * size + 1, ARC)
    arcs["key"] = NONE
    _fill(arcs, parents, labels)
    return arcs, parents, labels


@kernel
def _probe(arcs: Records, key: int) -> int:
    """Return the slot that holds the key, or the empty one where it belongs."""
    slot = (((mix(0, key) >> 32) & 0xFFFFFFFF) * len(arcs)) >> 32
    while arcs[slot].key != key and arcs[slot].key != NONE:
        slot = slot + 1 if slot + 1 < len(arcs) else 0
    return slot


@routine
def _fill(arcs: Records, parents: Ints, labels: Ints) -> None:
    for node in range(len(parents)):
        if parents[node] != NONE:
            key = np.int64(parents[node]) << 32 | labels[node]
            arc = arcs[_probe(arcs, key)]
            arc.key, arc.node = key, node


@kernel
def find_arc(arcs: Records, node: int, label: int) -> int:
    """Return the slot of the arc from `node` along `label`, or NONE."""
    slot = _probe(arcs, np.int64(node) << 32 | np.int64(label))  # type: ignore[arg-type]
    return slot if arcs[slot].key != NONE else NONE
