"""The translations seen so far for each dev sentence, and what tuning maximises over them."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Doubles, Ints, Longs, Ragged, offsets_of
from tsugiki.core.compiled import kernel, routine
from tsugiki.evaluation.bleu import BLEU_STATISTICS, bleu, bleu_statistics
from tsugiki.evaluation.ribes import ribes

RIBES_SUM, SENTENCES = BLEU_STATISTICS, BLEU_STATISTICS + 1
STATISTICS = BLEU_STATISTICS + 2
LEAST_OBJECTIVE = 0.01
RIBES_SHARES = {"bleu": 0.0, "both": 0.5, "ribes": 1.0}


class Pool(NamedTuple):
    """Sentence s has the rows offsets[s]:offsets[s + 1]."""

    features: Doubles
    statistics: Doubles
    offsets: Longs
    ribes_share: float
    sets: Longs  # dev set d has the sentences sets[d]:sets[d + 1]


def mean_of_sets(objectives: Doubles, sets: Longs) -> float:
    """Each dev set is scored alone, so that output too long in one cannot hide output too short in another.

    The mean is geometric, or sets that are easy and score high would decide the weights.
    """
    return float(np.exp(np.average(np.log(objectives + LEAST_OBJECTIVE), weights=np.diff(sets))))


@kernel
def objective(statistics: Doubles, ribes_share: float) -> float:
    return (1 - ribes_share) * bleu(statistics) + ribes_share * 100 * statistics[RIBES_SUM] / statistics[
        SENTENCES
    ]


@kernel
def dot(features: Doubles, row: int, weights: Doubles) -> float:
    total = 0.0
    for feature in range(len(weights)):
        total += features[row, feature] * weights[feature]
    return total


@routine
def list_statistics(translations: Ragged, scored_as: Ints, reference: Ints, with_ribes: bool) -> Doubles:
    """Return a row of statistics for each translation. `scored_as` maps its words to the reference's ids."""
    statistics = np.zeros((len(translations.offsets) - 1, STATISTICS))
    for number in range(len(statistics)):
        words = scored_as[
            translations.values[translations.offsets[number] : translations.offsets[number + 1]]
        ]
        bleu_statistics(words, reference, statistics[number])
        statistics[number, RIBES_SUM] = ribes(words, reference) if with_ribes else 0.0
        statistics[number, SENTENCES] = 1
    return statistics


def merge(old: Doubles, new: Doubles) -> Doubles:
    """Add rows of features and statistics to a sentence's, leaving out those that it has."""
    rows = np.concatenate([old, new])
    prints = (rows * np.sqrt(np.arange(2, rows.shape[1] + 2))).sum(axis=1)
    return rows[np.sort(np.unique(prints, return_index=True)[1])]


def new_pool(lists: list[Doubles], ribes_share: float, sets: Longs | None = None) -> Pool:
    """Without `sets`, the sentences are all of one dev set."""
    features = np.concatenate([rows[:, :-STATISTICS] for rows in lists])
    statistics = np.concatenate([rows[:, -STATISTICS:] for rows in lists])
    offsets = offsets_of([len(rows) for rows in lists])
    return Pool(
        features, statistics, offsets, ribes_share, offsets_of([len(lists)]) if sets is None else sets
    )
