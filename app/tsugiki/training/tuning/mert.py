"""Minimum error rate training (Och 2003): exact line searches along the axes and in random directions."""

import numpy as np

from tsugiki.core.arrays import NONE, Doubles, Flags, Longs
from tsugiki.core.compiled import kernel, routine
from tsugiki.training.tuning.pool import STATISTICS, Pool, dot, objective

_SWEEPS = 3
_RANDOM_DIRECTIONS = 10
_LONGEST_STEP = 1.0  # further away, the lists say little about what the decoder would do


@kernel
def _overtaker(heights: Doubles, slopes: Doubles, first: int, last: int, leader: int) -> tuple[int, float]:
    """Return the line that next rises above the leader, and where; or NONE."""
    found, where = NONE, _LONGEST_STEP
    for row in range(first, last):
        if slopes[row] > slopes[leader]:
            crossing = (heights[leader] - heights[row]) / (slopes[row] - slopes[leader])
            if crossing < where:
                found, where = row, crossing
    return found, where


@routine
def line_search(pool: Pool, heights: Doubles, slopes: Doubles) -> tuple[float, float]:
    """Return the best objective along scores of heights + step * slopes, and the step that gives it."""
    totals = np.zeros(STATISTICS)
    places, changes, count = np.empty(len(heights)), np.empty((len(heights), 2), np.int64), 0
    for sentence in range(len(pool.offsets) - 1):
        first, last = pool.offsets[sentence], pool.offsets[sentence + 1]
        leader = first
        for row in range(first, last):
            if heights[row] - _LONGEST_STEP * slopes[row] > heights[leader] - _LONGEST_STEP * slopes[leader]:
                leader = row
        for column in range(STATISTICS):
            totals[column] += pool.statistics[leader, column]
        while True:
            following, places[count] = _overtaker(heights, slopes, first, last, leader)
            if following == NONE:
                break
            changes[count, 0], changes[count, 1] = leader, following
            leader, count = following, count + 1
    places[count] = _LONGEST_STEP
    order: Longs = np.argsort(places[: count + 1])
    best, best_step, start = -np.inf, 0.0, -_LONGEST_STEP
    for event in order:
        if places[event] - start > 1e-7 and objective(totals, pool.ribes_share) > best:
            best = objective(totals, pool.ribes_share)
            best_step = 0.0 if start < 0 < places[event] else (start + places[event]) / 2
        start = places[event]
        for column in range(STATISTICS if event < count else 0):
            totals[column] += (
                pool.statistics[changes[event, 1], column] - pool.statistics[changes[event, 0], column]
            )
    return best, best_step


@routine
def _project(pool: Pool, direction: Doubles) -> Doubles:
    scores = np.empty(len(pool.features))
    for row in range(len(scores)):
        scores[row] = dot(pool.features, row, direction)
    return scores


def mert(pool: Pool, weights: Doubles, free: Flags, random: np.random.Generator) -> Doubles:
    weights, heights, best = weights.copy(), _project(pool, weights), -np.inf
    for _ in range(_SWEEPS):
        before = best
        randoms = random.normal(size=(_RANDOM_DIRECTIONS, len(weights))) * free / np.sqrt(free.sum())
        for direction in random.permutation(np.concatenate([np.eye(len(weights))[free], randoms])):
            slopes = _project(pool, direction)
            score, step = line_search(pool, heights, slopes)
            if score > best:
                best, weights, heights = score, weights + step * direction, heights + step * slopes
        if best - before < 0.01:
            break
    return weights
