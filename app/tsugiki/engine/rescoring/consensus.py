"""Minimum Bayes risk selection (Kumar and Byrne 2004): prefer the translation that the others agree with."""

import numpy as np

from tsugiki.core.arrays import Doubles, Ragged
from tsugiki.core.compiled import routine
from tsugiki.evaluation.bleu import BLEU_STATISTICS, ORDER, TOTALS, bleu, bleu_statistics


@routine
def expected_bleu(candidates: Ragged, probabilities: Doubles) -> Doubles:
    """Return each row's BLEU against all rows, weighted by their probabilities."""
    gains, statistics = np.zeros(len(probabilities)), np.empty(BLEU_STATISTICS)
    for one in range(len(gains)):
        words = candidates.values[candidates.offsets[one] : candidates.offsets[one + 1]]
        for other in range(len(gains)):
            reference = candidates.values[candidates.offsets[other] : candidates.offsets[other + 1]]
            bleu_statistics(words, reference, statistics)
            for order in range(ORDER):  # smoothed, as one sentence often has no matching 4-gram
                statistics[order] += 1
                statistics[TOTALS + order] += 1
            gains[one] += probabilities[other] * bleu(statistics)
    return gains
