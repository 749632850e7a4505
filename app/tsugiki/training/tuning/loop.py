"""Decode, refit, and decode again; then keep the weights that decoded best."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tsugiki.arrays import Doubles, Flags, Ints
from tsugiki.evaluation.bleu import HYPOTHESIS_LENGTH, REFERENCE_LENGTH
from tsugiki.model.loading import Decoder
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads
from tsugiki.training.tuning.mert import mert
from tsugiki.training.tuning.pool import RIBES_SHARES, STATISTICS, list_statistics, merge, new_pool, objective
from tsugiki.training.tuning.risk import minimum_risk

_BATCH = 50
_MAX_LENGTH_DRIFT = 0.25  # RIBES alone would accept output far too short or too long


class Tuning(NamedTuple):
    tuner: str
    metric: str
    rounds: int
    list_size: int
    seed: int


class DevSet(NamedTuple):
    inputs: Sequence[Any]  # as the backend prepared them
    references: Sequence[Ints]
    scored_as: Ints  # for each target word, its id among the references' words


def _decode(decoder: Decoder, weights: Doubles, dev: DevSet, wanted: int, with_ribes: bool) -> list[Doubles]:
    """Return, for each sentence, rows of features and statistics, best first."""

    def batch(first: int) -> list[Doubles]:
        lists = []
        for source, reference in zip(
            dev.inputs[first : first + _BATCH], dev.references[first:], strict=False
        ):
            best = decoder.backend.decode(source, weights, decoder.limits, wanted)
            statistics = list_statistics(
                best.outputs, best.lengths[: len(best.scores)], dev.scored_as, reference, with_ribes
            )
            lists.append(np.hstack([best.features, statistics]))
        return lists

    return [rows for lists in in_threads(batch, range(0, len(dev.inputs), _BATCH)) for rows in lists]


def tune(decoder: Decoder, free: Flags, dev: DevSet, tuning: Tuning, advance: Advance) -> Doubles:
    """Return better weights than the decoder's, changing only the `free` ones."""
    random, share = np.random.default_rng(tuning.seed), RIBES_SHARES[tuning.metric]
    weights = best = decoder.weights
    best_merit = (-np.inf, -np.inf)
    seen = [np.zeros((0, len(weights) + STATISTICS))] * len(dev.inputs)
    for done in range(tuning.rounds + 1):
        lists = _decode(decoder, weights, dev, tuning.list_size if done < tuning.rounds else 1, share > 0)
        totals = np.sum([rows[0, -STATISTICS:] for rows in lists], axis=0)
        drift = abs(totals[HYPOTHESIS_LENGTH] / totals[REFERENCE_LENGTH] - 1)
        merit = (-max(drift, _MAX_LENGTH_DRIFT), objective(totals, share))
        if merit > best_merit:
            best, best_merit = weights, merit
        if done < tuning.rounds:
            seen = [merge(old, new) for old, new in zip(seen, lists, strict=True)]
            pool = new_pool(seen, share)
            if tuning.tuner == "mert":
                weights = mert(pool, weights, free, random)
            else:
                weights = minimum_risk(pool, weights, free, decoder.weights)
            advance(1 / tuning.rounds)
    return best
