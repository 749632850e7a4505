"""Matching rules to a forest.

A rule's source side is the frontier of a tree fragment: its words and labelled variables, without the
brackets between them. One rule therefore fits every way in which the parser may group that frontier.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.analysis.trees.forest import Forest
from tsugiki.backends.search.matching import PIECE, Lattice
from tsugiki.core.arrays import NONE, Floats, Ints, Longs, Record, Records
from tsugiki.core.compiled import kernel, routine


class Covering(NamedTuple):
    """Room for `cover_score`. An entry counts only if its stamp is that of the current call."""

    clock: Longs
    node_stamps: Longs
    scores: Floats
    choices: Ints  # each node's best branch
    position_stamps: Longs
    piece_at: Ints
    stack: Ints


@routine
def forest_lattice(forest: Forest, words: Records) -> Lattice:
    """Lay out the words, and the constituents that may stand as variables, by where they start."""
    first = np.zeros(forest.nodes[-1].end + 2, np.int64)
    for word in words:
        first[word.start + 2] += 1
    for node in forest.nodes:
        first[node.start + 2] += node.label != NONE
    for position in range(2, len(first)):
        first[position] += first[position - 1]
    pieces = np.empty(first[-1], PIECE)
    for number in range(len(words)):
        pieces[first[words[number].start + 1]] = words[number]
        first[words[number].start + 1] += 1
    for number, node in enumerate(forest.nodes):
        if node.label != NONE:
            piece = pieces[first[node.start + 1]]
            piece.start, piece.end, piece.node, piece.token, piece.copy = (
                node.start,
                node.end,
                number,
                NONE,
                NONE,
            )
            for factor in range(len(piece.symbols)):
                piece.symbols[factor] = node.label
            first[node.start + 1] += 1
    return Lattice(pieces, first[:-1], True)


@routine
def new_covering(forest: Forest) -> Covering:
    nodes, positions = len(forest.nodes), forest.nodes[-1].end + 1
    return Covering(
        np.zeros(1, np.int64),
        np.zeros(nodes, np.int64),
        np.empty(nodes, np.float32),
        np.empty(nodes, np.int32),
        np.zeros(positions, np.int64),
        np.empty(positions, np.int32),
        np.empty(2 * len(forest.branches) + 1, np.int32),
    )


@kernel
def cover_score(forest: Forest, pieces: Records, match: Record, top: int, work: Covering) -> float:
    """Return the parse score of the best fragment under `top` whose frontier is the match, or -inf."""
    work.clock[0] += 1
    stamp = work.clock[0]
    for at in range(match.size):
        start = pieces[match.pieces[at]].start
        work.position_stamps[start], work.piece_at[start] = stamp, match.pieces[at]
    depth, work.stack[0] = 1, top
    while depth:
        number = work.stack[depth - 1]
        node, best, waiting = forest.nodes[number], -np.inf, depth
        piece = pieces[work.piece_at[node.start]]
        if piece.end == node.end:
            if piece.node < 0 or piece.node == number:
                best = 0.0
        elif work.node_stamps[number] == stamp:
            best = work.scores[number]
        else:
            for at in range(node.first_branch, node.last_branch):
                branch = forest.branches[at]
                if work.position_stamps[forest.nodes[branch.right].start] != stamp:
                    continue
                for child in (branch.left, branch.right):
                    if work.node_stamps[child] != stamp:
                        work.stack[depth] = child
                        depth += 1
                score = branch.score + work.scores[branch.left] + work.scores[branch.right]
                if depth == waiting and score > best:
                    best, work.choices[number] = score, at
        if depth == waiting:
            work.node_stamps[number], work.scores[number] = stamp, best
            depth -= 1
    return work.scores[top]
