"""Tuning the weights by which the statistical backends' lists are ranked."""

from collections.abc import Sequence

import numpy as np

from tsugiki.core.arrays import Doubles
from tsugiki.engine.engine import Engine
from tsugiki.request.results import Options
from tsugiki.training.data.standing import DevPairs
from tsugiki.training.stages import Advance
from tsugiki.training.systems import is_tuned
from tsugiki.training.tuning.dev_set import read_dev_set
from tsugiki.training.tuning.loop import Tuning
from tsugiki.training.tuning.pool import RIBES_SHARES, list_statistics, new_pool
from tsugiki.training.tuning.risk import minimum_risk

_STIFFNESS = 40.0


def tune_rescoring(
    engine: Engine, sets: Sequence[DevPairs], tuning: Tuning, advance: Advance
) -> dict[str, float]:
    """The lists do not depend on these weights, so the dev set is decoded once."""
    options = Options(engine.manifest.choose(quality="best"), quality="best")
    panel, rescorer = engine.panel(options).faithful(), engine.rescorer
    weights, share = rescorer.weights, RIBES_SHARES[tuning.metric]
    if dev := read_dev_set(engine, sets, options.systems):
        lists: list[Doubles] = []
        for number, case in enumerate(panel.prepare(dev.sentences)):
            features, words = rescorer.describe(panel.listings(case, panel.search))
            statistics = list_statistics(words, dev.scored_as, dev.references[number], share > 0)
            lists.append(np.hstack([features, statistics]))
            advance(1 / len(dev.references))
        free = np.array([is_tuned(feature) for feature in rescorer.features])
        weights = minimum_risk(new_pool(lists, share, dev.sets), weights, free, weights, _STIFFNESS)
    return dict(zip(rescorer.features, weights.round(5).tolist(), strict=True))
