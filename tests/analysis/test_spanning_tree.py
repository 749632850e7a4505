from itertools import product

import numpy as np
import pytest

from tsugiki.analysis.parsing.spanning_tree import best_trees


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word - 1] if word else 0
        return word == 0

    return heads.count(0) == 1 and all(reaches_root(word) for word in range(1, len(heads) + 1))


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5, 6])
def test_the_tree_is_the_best_of_all_trees(length):
    trees = np.array([heads for heads in product(range(length + 1), repeat=length) if is_tree(heads)])
    arcs = np.random.default_rng(length).normal(size=(300, length, length + 1)).astype(np.float32)
    arcs[:100, :, 0] += 1.5  # several words want the root
    arcs[100:200, :, 0] -= 3  # none does
    best = arcs[:, np.arange(length), trees].sum(2).argmax(1)
    assert best_trees(arcs).tolist() == trees[best].tolist()


def test_equal_scores_still_give_a_tree():
    assert is_tree(best_trees(np.zeros((1, 40, 41), np.float32))[0].tolist())
