"""The best dependency tree under given arc scores (Chu and Liu 1965; Edmonds 1967)."""

import numpy as np
from numpy.typing import NDArray


def best_trees(arcs: NDArray[np.float32]) -> NDArray[np.int64]:
    """Return each word's head in the best tree with one root, for sentences of one length.

    `arcs[sentence, word, head]` counts heads from 1, with 0 for the root, and so does the result.
    """
    heads = arcs.argmax(2)
    # Nearly always the best heads form a tree already: then repeated doubling leads every word to the root.
    ancestors = np.concatenate([np.zeros_like(heads[:, :1]), heads], 1)
    rows = np.arange(len(heads))[:, None]
    for _ in range(heads.shape[1].bit_length()):
        ancestors = ancestors[rows, ancestors]
    for sentence in np.flatnonzero(ancestors.any(1) | ((heads == 0).sum(1) != 1)):
        scores = np.full((arcs.shape[2], arcs.shape[2]), -np.inf)
        scores[1:] = arcs[sentence]
        np.fill_diagonal(scores, -np.inf)
        heads[sentence] = _contract(scores)[1:]
    return heads


def _contract(scores: NDArray[np.float64]) -> list[int]:
    """Merge cycles until the best heads form a tree, then undo the merges. Overwrites `scores`.

    While several nodes want the root, all arcs from it are lowered until one node takes another head.
    """
    size = len(scores)
    best = scores.argmax(1).tolist()
    alive = set(range(1, size))
    merges = []
    while True:
        cycle = _find_cycle(best, alive)
        if cycle:
            # The cycle's first node now stands for all of it.
            merged = cycle[0]
            inner = [best[node] for node in cycle]
            entering = scores[cycle] - scores[cycle, inner][:, None]
            leaving = scores[:, cycle]
            merges.append((cycle, inner, entering.argmax(0).tolist(), leaving.argmax(1).tolist()))
            scores[merged] = entering.max(0)
            scores[:, cycle] = -np.inf
            scores[:, merged] = leaving.max(1)
            scores[merged, merged] = -np.inf
            alive.difference_update(cycle[1:])
            best = [merged if head in cycle else head for head in best]
            best[merged] = int(scores[merged].argmax())
            continue
        roots = [node for node in sorted(alive) if best[node] == 0]
        if len(roots) == 1:
            break
        margins = scores[roots, 0] - scores[roots, 1:].max(1)
        scores[:, 0] -= margins.min()
        node = roots[margins.argmin()]
        best[node] = 1 + int(scores[node, 1:].argmax())

    for cycle, inner, entered_from, left_for in reversed(merges):
        outer = best[cycle[0]]
        for node in alive:
            if best[node] == cycle[0]:
                best[node] = cycle[left_for[node]]
        for node, head in zip(cycle, inner, strict=True):
            best[node] = head
        best[cycle[entered_from[outer]]] = outer
        alive.update(cycle)
    return best


def _find_cycle(heads: list[int], nodes: set[int]) -> list[int]:
    reached_from = {0: 0}
    for start in nodes:
        path, node = [], start
        while node not in reached_from:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if reached_from[node] == start:
            return path[path.index(node) :]
    return []
