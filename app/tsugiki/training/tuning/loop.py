"""Decode, refit, and decode again; then keep the weights that decoded best."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from tsugiki.backends.search.reading import read_list
from tsugiki.backends.search.statistical import StatisticalBackend
from tsugiki.core.arrays import Doubles, Flags
from tsugiki.engine.engine import Engine
from tsugiki.evaluation.bleu import HYPOTHESIS_LENGTH, REFERENCE_LENGTH
from tsugiki.training.data.standing import DevPairs
from tsugiki.training.stages import Advance
from tsugiki.training.systems import is_tuned
from tsugiki.training.threads import in_threads
from tsugiki.training.tuning.dev_set import DevSet, read_dev_set
from tsugiki.training.tuning.mert import mert
from tsugiki.training.tuning.pool import (
    RIBES_SHARES,
    STATISTICS,
    list_statistics,
    mean_of_sets,
    merge,
    new_pool,
    objective,
)
from tsugiki.training.tuning.risk import minimum_risk

_BATCH = 50
_STIFFNESS = 120.0
_MAX_LENGTH_DRIFT = 0.25  # RIBES alone would accept output far too short or too long


class Tuning(NamedTuple):
    tuner: str
    metric: str
    rounds: int
    list_size: int
    seed: int


def _decode(
    decoder: StatisticalBackend,
    weights: Doubles,
    inputs: Sequence[Any],
    dev: DevSet,
    wanted: int,
    with_ribes: bool,
) -> list[Doubles]:
    """Return, for each sentence, rows of features and statistics, best first."""

    def batch(first: int) -> list[Doubles]:
        lists = []
        for source, reference in zip(inputs[first : first + _BATCH], dev.references[first:], strict=False):
            best = decoder.decode(source, weights, decoder.limits, wanted)
            statistics = list_statistics(read_list(best)[0], dev.scored_as, reference, with_ribes)
            lists.append(np.hstack([best.features, statistics]))
        return lists

    return [rows for lists in in_threads(batch, range(0, len(inputs), _BATCH)) for rows in lists]


def _tune(decoder: StatisticalBackend, free: Flags, dev: DevSet, tuning: Tuning, advance: Advance) -> Doubles:
    """Return better weights than the decoder's, changing only the `free` ones."""
    random, share = np.random.default_rng(tuning.seed), RIBES_SHARES[tuning.metric]
    weights = best = decoder.weights
    best_merit = (-np.inf, -np.inf)
    inputs = decoder.prepare(dev.sentences)
    seen = [np.zeros((0, len(weights) + STATISTICS))] * len(inputs)
    for done in range(tuning.rounds + 1):
        lists = _decode(
            decoder, weights, inputs, dev, tuning.list_size if done < tuning.rounds else 1, share > 0
        )
        by_set = np.add.reduceat([rows[0, -STATISTICS:] for rows in lists], dev.sets[:-1])
        totals, objectives = by_set.sum(axis=0), np.array([objective(own, share) for own in by_set])
        drift = abs(totals[HYPOTHESIS_LENGTH] / totals[REFERENCE_LENGTH] - 1)
        merit = (-max(drift, _MAX_LENGTH_DRIFT), mean_of_sets(objectives, dev.sets))
        if merit > best_merit:
            best, best_merit = weights, merit
        if done < tuning.rounds:
            seen = [merge(old, new) for old, new in zip(seen, lists, strict=True)]
            pool = new_pool(seen, share, dev.sets)
            if tuning.tuner == "mert":
                weights = mert(pool, weights, free, random)
            else:
                weights = minimum_risk(pool, weights, free, decoder.weights, _STIFFNESS)
            advance(1 / tuning.rounds)
    return best


def tune_system(
    engine: Engine, name: str, sets: Sequence[DevPairs], tuning: Tuning, advance: Advance
) -> dict[str, float]:
    decoder = cast(StatisticalBackend, engine.backend(name))
    starting = decoder.system.weights
    if not (dev := read_dev_set(engine, sets, [name])):
        return starting
    free = np.array([feature in starting and is_tuned(feature) for feature in decoder.features])
    tuned = dict(zip(decoder.features, _tune(decoder, free, dev, tuning, advance).tolist(), strict=True))
    return {feature: round(tuned[feature], 5) for feature in starting}
