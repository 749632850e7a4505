"""Minimum Bayes risk selection (Kumar and Byrne 2004): prefer the translation that most others agree with."""

import numpy as np

from tsugiki.arrays import Doubles, Ragged
from tsugiki.compiled import routine
from tsugiki.evaluation.bleu import BLEU_STATISTICS, ORDER, TOTALS, bleu, bleu_statistics


@routine
def expected_bleu(candidates: Ragged, probabilities: Doubles) -> Doubles:
    """Return each row of word ids' smoothed BLEU against the others, averaged by their probabilities."""
    gains, statistics = np.zeros(len(probabilities)), np.empty(BLEU_STATISTICS)
    for one in range(len(gains)):
        words = candidates.values[candidates.offsets[one] : candidates.offsets[one + 1]]
        for other in range(len(gains)):
            if probabilities[other] > 1e-3:
                bleu_statistics(
                    words,
                    candidates.values[candidates.offsets[other] : candidates.offsets[other + 1]],
                    statistics,
                )
                for order in range(ORDER):
                    statistics[order] += 1
                    statistics[TOTALS + order] += 1
                gains[one] += probabilities[other] * bleu(statistics)
    return gains
