"""Log probabilities as they are stored: one byte each, in tenths of a nat below zero."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.arrays import Bytes

COST_STEP = 0.1


def to_costs(log_probabilities: NDArray[Any]) -> Bytes:
    return np.clip(np.rint(log_probabilities / -COST_STEP), 0, 255).astype(np.uint8)
