"""The Muon optimiser (Jordan et al. 2024), in a precision that the caller chooses.

PyTorch's own always works in bfloat16. Where a processor must emulate that, it takes most of a run's time.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_POLYNOMIAL = 3.4445, -4.775, 2.0315  # of x, x³ and x⁵: it drives every singular value to about 1
_ROUNDS = 5
_ADAM_SIZE = 0.2  # the root mean square of AdamW's steps, so that both can share a rate (Liu et al. 2025)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = matrix.addmm(square.addmm(square, square, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, precision: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 1e-3})
        self._weight_decay, self._precision = weight_decay, precision

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            if "mean" not in (state := self.state[matrix]):
                state["mean"] = torch.zeros_like(matrix)
            ahead = matrix.grad.lerp(state["mean"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            size = _ADAM_SIZE * math.sqrt(max(matrix.shape))
            matrix.mul_(1 - group["lr"] * self._weight_decay)
            matrix.sub_(_orthogonal(ahead.to(self._precision)), alpha=group["lr"] * size)
