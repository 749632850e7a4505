"""Minimum risk training (Smith and Eisner 2006): maximise the expected objective, which is smooth."""

from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

from tsugiki.core.arrays import Doubles, Flags
from tsugiki.evaluation.bleu import HYPOTHESIS_LENGTH, ORDER, REFERENCE_LENGTH, TOTALS
from tsugiki.training.tuning.pool import LEAST_OBJECTIVE, RIBES_SUM, SENTENCES, STATISTICS, Pool, mean_of_sets

_STEPS = 35
_SHARPNESS = 0.7
_BREVITY_SOFTNESS = 0.01


def _smooth_objective(totals: Doubles, ribes_share: float) -> tuple[float, Doubles]:
    """Return the objective, with the brevity penalty's corner rounded, and its gradient."""
    matches, lengths = totals[:ORDER] + 0.5, totals[TOTALS : TOTALS + ORDER] + 0.5
    produced = totals[HYPOTHESIS_LENGTH] + 0.5
    shortfall = (totals[REFERENCE_LENGTH] / produced - 1) / _BREVITY_SOFTNESS
    penalty = np.logaddexp(0, shortfall)
    bleu = (1 - ribes_share) * 100 * np.exp(np.log(matches / lengths).mean() - _BREVITY_SOFTNESS * penalty)
    gradient = np.zeros(STATISTICS)
    gradient[:ORDER], gradient[TOTALS : TOTALS + ORDER] = bleu / ORDER / matches, -bleu / ORDER / lengths
    gradient[HYPOTHESIS_LENGTH] = bleu * np.exp(shortfall - penalty) * totals[REFERENCE_LENGTH] / produced**2
    gradient[RIBES_SUM] = ribes_share * 100 / totals[SENTENCES]
    return bleu + gradient[RIBES_SUM] * totals[RIBES_SUM], gradient


def _mean_objective(totals: Doubles, pool: Pool) -> tuple[float, Doubles]:
    """Return the geometric mean of the sets' objectives, and its gradient for each set's statistics."""
    values, gradients = map(
        np.array, zip(*(_smooth_objective(own, pool.ribes_share) for own in totals), strict=True)
    )
    mean = mean_of_sets(values, pool.sets)
    return mean, gradients * (mean * np.diff(pool.sets) / pool.sets[-1] / (values + LEAST_OBJECTIVE))[
        :, np.newaxis
    ]


def minimum_risk(pool: Pool, weights: Doubles, free: Flags, prior: Doubles, stiffness: float) -> Doubles:
    """Each squared unit that a weight moves from `prior` costs `stiffness` points of BLEU times sentences."""
    starts, sizes = pool.offsets[:-1], np.diff(pool.offsets)
    stiffness /= len(sizes)
    sets = [slice(*rows) for rows in pairwise(pool.offsets[pool.sets].tolist())]

    def loss(moved: Doubles) -> tuple[float, Doubles]:
        scores = pool.features @ (prior + moved) * _SHARPNESS
        shares = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        shares /= np.repeat(np.add.reduceat(shares, starts), sizes)
        value, by_statistic = _mean_objective(
            np.array([shares[rows] @ pool.statistics[rows] for rows in sets]), pool
        )
        gains = np.concatenate(
            [pool.statistics[rows] @ own for rows, own in zip(sets, by_statistic, strict=True)]
        )
        gains -= np.repeat(np.add.reduceat(shares * gains, starts), sizes)
        gradient = (shares * gains) @ pool.features * _SHARPNESS
        return float(stiffness * moved @ moved - value), (2 * stiffness * moved - gradient) * free

    found = minimize(loss, weights - prior, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return np.where(free, prior + found.x, weights)
