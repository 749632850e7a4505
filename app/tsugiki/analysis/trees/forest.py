"""A packed forest: several trees over one sentence, in which a phrase that they share is stored once.

A node is a span of words with a label. Each of its branches is one way to divide it into two nodes.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Ints, Longs, Records
from tsugiki.core.compiled import kernel, routine

FOREST_NODE = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),
        ("label", np.int32),  # NONE inside a wide node, where no rule may start or stop
        ("first_branch", np.int32),
        ("last_branch", np.int32),
    ]
)
BRANCH = np.dtype([("left", np.int32), ("right", np.int32), ("score", np.float32)])
LOOSE_BRANCH = np.dtype(
    [("parent", np.int64), ("left", np.int64), ("right", np.int64), ("score", np.float32)]
)

_FIELD = 21  # bits
_MASK = (1 << _FIELD) - 1


class Forest(NamedTuple):
    """The nodes are sorted so that children come before their parents, and the root is last.

    The score of a tree in the forest is the sum of its branches' scores.
    """

    nodes: Records
    branches: Records


@kernel
def node_key(start: int, end: int, label: int) -> int:
    """Pack a node's span and label into one integer, such that shorter spans sort first."""
    return (np.int64(end - start) << _FIELD | start) << _FIELD | label + 1  # type: ignore[return-value]


@routine
def pack(root: int, loose: Records, label_symbols: Ints) -> Forest:
    """Make a forest from LOOSE_BRANCH records, which refer to their nodes by `node_key`.

    A branch that comes from several trees is kept once, with the best of its scores.
    """
    named = np.empty(2 * len(loose) + 1, np.int64)
    named[-1] = root
    for number, branch in enumerate(loose):
        named[2 * number], named[2 * number + 1] = branch.left, branch.right
    order: Longs = np.argsort(named)
    nodes, keys = np.zeros(len(named), FOREST_NODE), np.empty(len(named), np.int64)
    numbers, count = np.empty(len(named), np.int64), 0
    for at in order:
        if count == 0 or named[at] != keys[count - 1]:
            node, keys[count], label = nodes[count], named[at], (named[at] & _MASK) - 1
            node.start = named[at] >> _FIELD & _MASK
            node.end = node.start + (named[at] >> 2 * _FIELD)
            node.label = NONE if label == NONE else label_symbols[label]
            count += 1
        numbers[at] = count - 1

    identities = np.empty(len(loose), np.int64)
    for number, branch in enumerate(loose):
        parent = np.searchsorted(keys[:count], branch.parent)
        identities[number] = (parent << _FIELD | numbers[2 * number]) << _FIELD | numbers[2 * number + 1]
    branches, made, previous = np.empty(len(loose), BRANCH), 0, NONE
    for at in np.argsort(identities):
        if identities[at] != previous:
            node, previous = nodes[identities[at] >> 2 * _FIELD], identities[at]
            node.first_branch = node.first_branch if node.last_branch else made
            branches[made].left, branches[made].right = numbers[2 * at], numbers[2 * at + 1]
            branches[made].score = loose[at].score
            node.last_branch = made = made + 1
        branches[made - 1].score = max(branches[made - 1].score, loose[at].score)
    return Forest(nodes[:count], branches[:made])
