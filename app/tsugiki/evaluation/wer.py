"""The edit distance behind word error rate."""

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.compiled import routine


@routine
def word_errors(hypothesis: NDArray[np.int32], reference: NDArray[np.int32]) -> int:
    """Return the fewest insertions, deletions and substitutions that turn one into the other."""
    costs = np.arange(len(reference) + 1)
    for word in hypothesis:
        diagonal = costs[0]
        costs[0] += 1
        for at in range(len(reference)):
            substituted = diagonal + (word != reference[at])
            diagonal = costs[at + 1]
            costs[at + 1] = min(substituted, diagonal + 1, costs[at] + 1)
    return costs[-1]
