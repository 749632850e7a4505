"""Packed forests of binary trees."""

from typing import NamedTuple

import numpy as np

from tsugiki.arrays import NONE, Ints, Records
from tsugiki.compiled import routine

FOREST_NODE = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),
        ("label", np.int32),  # NONE inside a wide node, where no rule may start or stop
        ("first_branch", np.int32),  # a leaf has no branches
        ("last_branch", np.int32),
    ]
)
BRANCH = np.dtype([("left", np.int32), ("right", np.int32), ("score", np.float32)])


class Forest(NamedTuple):
    """Children come before their parents, and the root is last. A tree's score is the sum of its branches'."""

    nodes: Records
    branches: Records


@routine
def tree_forest(tree: Records, label_symbols: Ints) -> Forest:
    nodes, branches = np.empty(len(tree), FOREST_NODE), np.zeros(len(tree) // 2, BRANCH)
    count = 0
    for number in range(len(tree)):
        old, new = tree[number], nodes[number]
        new.start, new.end, new.first_branch = old.start, old.end, count
        new.label = NONE if old.label == NONE else label_symbols[old.label]
        if old.left != NONE:
            branches[count].left, branches[count].right = old.left, old.right
            count += 1
        new.last_branch = count
    return Forest(nodes, branches)
