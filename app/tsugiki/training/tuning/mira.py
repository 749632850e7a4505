"""Batch k-best MIRA (Cherry and Foster 2012), with a sentence's gain taken against the rest of the corpus."""

import numpy as np

from tsugiki.arrays import Doubles, Flags, Longs
from tsugiki.compiled import routine
from tsugiki.training.tuning.pool import STATISTICS, Pool, dot, objective

_EPOCHS = 12
_STEP_LIMIT = 0.01
_GAIN_SCALE = 0.1  # about one for each word that a sentence gets right


@routine
def _choices(pool: Pool, weights: Doubles) -> Longs:
    chosen = pool.offsets[:-1].copy()
    for sentence in range(len(chosen)):
        best = -np.inf
        for row in range(pool.offsets[sentence], pool.offsets[sentence + 1]):
            if dot(pool.features, row, weights) > best:
                best, chosen[sentence] = dot(pool.features, row, weights), row
    return chosen


@routine
def _gains(pool: Pool, chosen: Longs, totals: Doubles) -> Doubles:
    """Return what the corpus would score with each row in place of its sentence's chosen one."""
    gains, changed = np.empty(len(pool.features)), np.empty(STATISTICS)
    for sentence in range(len(chosen)):
        for row in range(pool.offsets[sentence], pool.offsets[sentence + 1]):
            for column in range(STATISTICS):
                changed[column] = (
                    totals[column] + pool.statistics[row, column] - pool.statistics[chosen[sentence], column]
                )
            gains[row] = objective(changed, pool.ribes_share) * len(chosen) * _GAIN_SCALE
    return gains


@routine
def _epoch(pool: Pool, gains: Doubles, order: Longs, free: Flags, weights: Doubles, summed: Doubles) -> None:
    for sentence in order:
        hope = fear = pool.offsets[sentence]
        best_hope = best_fear = -np.inf
        for row in range(pool.offsets[sentence], pool.offsets[sentence + 1]):
            score = dot(pool.features, row, weights)
            if score + gains[row] > best_hope:
                hope, best_hope = row, score + gains[row]
            if score - gains[row] > best_fear:
                fear, best_fear = row, score - gains[row]
        loss = (
            gains[hope] - gains[fear] - dot(pool.features, hope, weights) + dot(pool.features, fear, weights)
        )
        norm = 1e-9
        for feature in range(len(weights)):
            norm += free[feature] * (pool.features[hope, feature] - pool.features[fear, feature]) ** 2
        step = min(_STEP_LIMIT, max(loss, 0.0) / norm)
        for feature in range(len(weights)):
            weights[feature] += (
                step * free[feature] * (pool.features[hope, feature] - pool.features[fear, feature])
            )
            summed[feature] += weights[feature]


def mira(pool: Pool, weights: Doubles, free: Flags, random: np.random.Generator) -> Doubles:
    """Return the averaged weights of the epoch that scores best on the pool."""
    sentences = len(pool.offsets) - 1
    weights, summed, best, best_score = weights.copy(), np.zeros_like(weights), weights, -np.inf
    chosen = _choices(pool, weights)
    for epoch in range(1, _EPOCHS + 1):
        gains = _gains(pool, chosen, pool.statistics[chosen].sum(axis=0))
        _epoch(pool, gains, random.permutation(sentences), free, weights, summed)
        average = summed / (epoch * sentences)
        chosen = _choices(pool, average)
        score = objective(pool.statistics[chosen].sum(axis=0), pool.ribes_share)
        if score > best_score:
            best, best_score = average, score
    return best
