"""RIBES (Isozaki et al. 2010): how far a translation's words are in the same order as its reference's.

Each word of the translation is first matched to one position in the reference. A word that occurs several
times is told from its copies by its neighbours, which is what most of this module does.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.compiled import kernel, routine

ALPHA = 0.25  # the weight of unigram precision
BETA = 0.10  # the weight of the brevity penalty
NONE = -1
NEVER = 1 << 30


class Runs(NamedTuple):
    """Remembers matching stretches, so that their words need not be compared again.

    Entry s is the latest stretch of the hypothesis that equals the other sentence when that is shifted by s.
    """

    start: NDArray[np.int32]
    end: NDArray[np.int32]


class Context(NamedTuple):
    """Of a word's occurrences in a sentence, the one whose neighbours on one side match its own furthest.

    `best` is how many neighbours match there, and `second` how many match at the runner-up.
    """

    position: int
    best: int
    second: int


@kernel
def _offer(context: Context, position: int, shared: int) -> Context:
    """Return the context updated with another occurrence, at which `shared` neighbours match."""
    if shared > context.best:
        return Context(position, shared, context.best)
    return Context(context.position, context.best, max(context.second, shared))


@kernel
def _contexts(
    hypothesis: NDArray[np.int32], at: int, words: NDArray[np.int32], runs: Runs
) -> tuple[Context, Context]:
    """Compare a word's left and right neighbours with those of its occurrences in `words`.

    `runs` starts as zeros, and `at` rises from call to call.
    """
    left = right = Context(NONE, NONE, NONE)
    word = hypothesis[at]
    for position in range(len(words)):
        if words[position] != word:
            continue
        shift = position - at + len(hypothesis)
        if runs.end[shift] <= at:
            longest = min(len(hypothesis) - at, len(words) - position)
            length = 1
            while length < longest and hypothesis[at + length] == words[position + length]:
                length += 1
            runs.start[shift], runs.end[shift] = at, at + length
        left = _offer(left, position, at - runs.start[shift])
        right = _offer(right, position, runs.end[shift] - at - 1)
    return left, right


@kernel
def _window(in_reference: Context, in_hypothesis: Context) -> int:
    """Return the fewest neighbours with which a word occurs just once in each sentence, or NEVER."""
    needed = max(in_reference.second, in_hypothesis.second) + 1
    return needed if needed <= in_reference.best else NEVER


@kernel
def kendall_tau(positions: NDArray[np.int32]) -> float:
    """Return Kendall's tau, from -1 to 1. Ties count as out of order; fewer than two positions give 1."""
    count = len(positions)
    if count < 2:
        return 1.0
    ascending = 0
    for later in range(count):
        for earlier in range(later):
            ascending += positions[earlier] < positions[later]
    return 4 * ascending / (count * (count - 1)) - 1


@routine
def ribes(hypothesis: NDArray[np.int32], reference: NDArray[np.int32]) -> float:
    """Return one sentence's RIBES, from 0 to 1. A corpus's is the mean of its sentences'."""
    scratch = np.zeros((5, len(hypothesis) + max(len(hypothesis), len(reference))), np.int32)
    reference_runs, own_runs = Runs(scratch[0], scratch[1]), Runs(scratch[2], scratch[3])
    positions = scratch[4]
    aligned = 0
    for at in range(len(hypothesis)):
        left, right = _contexts(hypothesis, at, reference, reference_runs)
        if left.position == NONE:
            continue
        own_left, own_right = _contexts(hypothesis, at, hypothesis, own_runs)
        left_window, right_window = _window(left, own_left), _window(right, own_right)
        if min(left_window, right_window) < NEVER:
            positions[aligned] = left.position if left_window <= right_window else right.position
            aligned += 1
    if aligned == 0 or aligned < min(2, len(reference)):
        return 0.0
    order = (kendall_tau(positions[:aligned]) + 1) / 2
    shortfall = max(0.0, len(reference) / len(hypothesis) - 1)
    return order * (aligned / len(hypothesis)) ** ALPHA * math.exp(-BETA * shortfall)
