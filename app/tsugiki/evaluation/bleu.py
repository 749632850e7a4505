"""BLEU (Papineni et al. 2002): how many runs of one to four words a translation shares with its reference.

Words are integer ids. A length of run with no match at all is smoothed as sacreBLEU does by default.
"""

import math

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.compiled import kernel

ORDER = 4
TOTALS = ORDER  # the statistics are ORDER counts of matches, ORDER totals, then the two lengths
HYPOTHESIS_LENGTH = 2 * ORDER
REFERENCE_LENGTH = HYPOTHESIS_LENGTH + 1
BLEU_STATISTICS = REFERENCE_LENGTH + 1


@kernel
def _occurrences(
    hypothesis: NDArray[np.int32], start: int, words: NDArray[np.int32], before: int
) -> tuple[int, int, int, int]:
    """Count the copies of the hypothesis's 1- to 4-grams at `start` that begin in words[:before]."""
    unigrams = bigrams = trigrams = fourgrams = 0
    first = hypothesis[start]
    for at in range(before):
        if words[at] == first:
            longest = min(ORDER, len(hypothesis) - start, len(words) - at)
            shared = 1
            while shared < longest and words[at + shared] == hypothesis[start + shared]:
                shared += 1
            unigrams += 1
            bigrams += shared >= 2
            trigrams += shared >= 3
            fourgrams += shared >= 4
    return unigrams, bigrams, trigrams, fourgrams


@kernel
def bleu_statistics(
    hypothesis: NDArray[np.int32], reference: NDArray[np.int32], out: NDArray[np.float64]
) -> None:
    """Overwrite the first BLEU_STATISTICS entries of `out` with one sentence's statistics."""
    for n in range(ORDER):
        out[n] = 0
        out[TOTALS + n] = max(0, len(hypothesis) - n)
    out[HYPOTHESIS_LENGTH] = len(hypothesis)
    out[REFERENCE_LENGTH] = len(reference)
    for start in range(len(hypothesis)):
        available = _occurrences(hypothesis, start, reference, len(reference))
        if available[0]:
            # Clipping: an n-gram matches unless its earlier copies have used up the reference's.
            used = _occurrences(hypothesis, start, hypothesis, start)
            for n in range(ORDER):
                out[n] += used[n] < available[n]


@kernel
def bleu(statistics: NDArray[np.float64]) -> float:
    """Return BLEU, from 0 to 100, for statistics summed over sentences."""
    if statistics[0] <= 0 or statistics[TOTALS + ORDER - 1] <= 0:
        return 0.0
    precisions = 1.0
    smoothed = 1.0
    for n in range(ORDER):
        matches = statistics[n]
        if matches <= 0:
            smoothed /= 2
            matches = smoothed
        precisions *= matches / statistics[TOTALS + n]
    shortfall = max(0.0, statistics[REFERENCE_LENGTH] / statistics[HYPOTHESIS_LENGTH] - 1)
    return 100 * math.exp(math.log(precisions) / ORDER - shortfall)
