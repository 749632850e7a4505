"""Tries of integer labels, as models store them. A node's children are in the order of their labels."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Ints, Longs, Ragged, row_count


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
    if ((np.diff(parents) == 0) & (trie.labels[1:] <= trie.labels[:-1])).any():
        raise ValueError("its trie has labels out of order")
    return parents.astype(np.int32)
