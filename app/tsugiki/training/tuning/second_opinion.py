"""Tuning the weights by which statistical and neural translations are ranked together."""

from collections.abc import Sequence
from functools import partial
from itertools import islice, pairwise

import numpy as np

from tsugiki.core.arrays import Doubles, ragged
from tsugiki.engine.engine import Engine
from tsugiki.engine.rescoring.second_opinion import RULES_FIRST, STARTING_WEIGHTS, ask_network, describe
from tsugiki.request.results import Options
from tsugiki.training.data.standing import DevPairs
from tsugiki.training.stages import Advance
from tsugiki.training.tuning.dev_set import read_dev_set
from tsugiki.training.tuning.loop import Tuning
from tsugiki.training.tuning.pool import RIBES_SHARES, Pool, list_statistics, new_pool, objective
from tsugiki.training.tuning.risk import minimum_risk

_STIFFNESS = 20.0
_CLEAR_GAIN = 1.0  # in BLEU
# The first sets the scale. BLEU would forgive the others, where a reader would not.
_FIXED = ["neural_score", "omitted", "invented", "command_lost"]


def _score(pool: Pool, weights: Doubles) -> float:
    totals = pool.features @ weights
    winners = [first + totals[first:last].argmax() for first, last in pairwise(pool.offsets.tolist())]
    return objective(pool.statistics[winners].sum(axis=0), pool.ribes_share)


def _tuned(pool: Pool, held: Doubles, is_adapted: bool) -> Doubles:
    """A team's wording is worth more than a small gain, which so few pairs may show by chance."""
    start, free = np.array(list(STARTING_WEIGHTS.values())), ~np.isin(list(STARTING_WEIGHTS), _FIXED)
    tuned = minimum_risk(pool, start, free, start, _STIFFNESS)
    return held if is_adapted and _score(pool, tuned) < _score(pool, held) + _CLEAR_GAIN else tuned


def tune_second_opinion(
    engine: Engine, sets: Sequence[DevPairs], tuning: Tuning, advance: Advance
) -> dict[str, float]:
    options = Options(engine.manifest.choose(quality="default"), quality="default")
    panel, share = engine.panel(options), RIBES_SHARES[tuning.metric]
    assert panel.rescorer and panel.scorer
    is_adapted = engine.manifest.statistics["adapted"]
    weights = np.array(list((RULES_FIRST if is_adapted else STARTING_WEIGHTS).values()))
    if dev := read_dev_set(engine, sets, options.systems):
        lists: list[Doubles] = []
        same = np.arange(len(dev.words), dtype=np.int32)
        for case, reference in zip(panel.prepare(dev.sentences), dev.references, strict=True):
            listings = panel.listings(case, panel.search)
            ranked = panel.rescorer.rank([one for one in listings if not one.can_invent])
            by_network = [one for one in listings if one.can_invent]
            finalists = describe(case.analysed.sentence, list(islice(ranked, panel.finalists)), by_network)
            ask_network(
                finalists,
                partial(panel.scorer.score, case.prepared[panel.scorer]),
                range(len(finalists.places)),
            )
            words = ragged([[dev.number(word) for word in one.words] for one in finalists.renderings])
            lists.append(np.hstack([finalists.features, list_statistics(words, same, reference, share > 0)]))
            advance(1 / len(dev.references))
        weights = _tuned(new_pool(lists, share, dev.sets), weights, is_adapted)
    return dict(zip(STARTING_WEIGHTS, weights.round(5).tolist(), strict=True))
