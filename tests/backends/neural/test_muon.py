import importlib.util

import pytest


@pytest.mark.parametrize("shape", [(24, 8), (8, 24), (16, 16)])
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_steps_agree_with_pytorchs_own(require, shape, precision):
    require(importlib.util.find_spec("torch"), "PyTorch")
    import torch

    from tsugiki.training.neural.muon import Muon

    torch.manual_seed(1)
    start = torch.randn(shape)
    ours, theirs = start.clone().requires_grad_(), start.clone().requires_grad_()
    optimizers = (
        Muon([ours], 0.5, getattr(torch, precision)),
        torch.optim.Muon([theirs], weight_decay=0.5, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(4):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimizer in optimizers:
            optimizer.step()
    assert (ours - theirs).norm() < 0.03 * (theirs - start).norm()
