"""Fitting the Transformer, in a run that can be stopped at any moment and resumed."""

import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tsugiki.core.arrays import Longs
from tsugiki.training.neural.examples import BEGIN, Examples
from tsugiki.training.neural.transformer import Transformer

_WARM_UP = 100  # steps
_SMOOTHING = 0.1
_ALIGNMENT_WEIGHT = 0.05  # as in Garg et al. 2019
_WEIGHT_DECAY = 0.05
_LOSS_ROWS = 256  # at a time, so that their scores for every piece stay in the processor's cache
_SAVING_SECONDS = 300


class Schedule(NamedTuple):
    passes: float
    batch_pieces: int
    rate: float
    seed: int


def _device() -> tuple[torch.device, bool]:
    """Return where to train, and whether bfloat16 is fast there."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.cuda.is_bf16_supported()
    return torch.device("cpu"), torch.cpu._is_avx512_bf16_supported()


class Fitting:
    def __init__(self, network: Transformer, schedule: Schedule, checkpoint: Path) -> None:
        self._device, self._is_half = _device()
        self.network, self._schedule, self._checkpoint = network.to(self._device), schedule, checkpoint
        named = list(network.named_parameters())
        matrices = [value for name, value in named if value.ndim == 2 and "embeddings" not in name]
        others = [value for name, value in named if value.ndim < 2 or "embeddings" in name]
        self._optimizers = (
            torch.optim.Muon(matrices, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
        )
        self._step = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, self._device, weights_only=True)
            self._step = saved["step"]
            network.load_state_dict(saved["states"][0])
            for optimizer, state in zip(self._optimizers, saved["states"][1:], strict=True):
                optimizer.load_state_dict(state)

    def _save(self) -> None:
        states = [part.state_dict() for part in (self.network, *self._optimizers)]
        aside = self._checkpoint.with_suffix(".part")
        aside.touch(0o600)
        torch.save({"step": self._step, "states": states}, aside)
        aside.replace(self._checkpoint)

    def _loss(self, examples: Examples, rows: Longs) -> tuple[float, int]:
        """Return a batch's loss in nats, and its number of pieces. While training, also find the gradient."""
        network, learns = self.network, self.network.training
        (source, is_source), (target, is_target) = examples.arrays(rows)

        def tensor(array: np.ndarray) -> Tensor:
            return torch.from_numpy(array if array.dtype == bool else array.astype(np.int64)).to(self._device)

        pieces, real, size = tensor(target["piece"]), tensor(is_target), int(is_target.sum())
        precision = torch.autocast(self._device.type, torch.bfloat16, enabled=self._is_half)
        with precision:
            earlier = functional.pad(pieces[:, :-1], (1, 0), value=BEGIN)
            states, attention = network(tensor(source), tensor(is_source), earlier)
        states, answers, total = states[real], pieces[real], torch.zeros((), device=self._device)
        kind = torch.bfloat16 if self._is_half else torch.float32
        outputs, gradients = network.output_weights.detach().to(kind).requires_grad_(learns), []
        output_gradient = torch.zeros_like(network.output_weights)
        at_once = _LOSS_ROWS if self._device.type == "cpu" else size
        for part, wanted in zip(states.detach().split(at_once), answers.split(at_once), strict=True):
            scores = (part.requires_grad_(learns).to(kind) @ outputs.T).float()
            loss = functional.cross_entropy(
                scores, wanted, reduction="sum", label_smoothing=_SMOOTHING * learns
            )
            total += loss.detach()
            if learns:
                own, shared = torch.autograd.grad(loss / size, (part, outputs))
                gradients.append(own)
                output_gradient += shared
        if learns:
            first, last = tensor(target["first"])[..., None], tensor(target["last"])[..., None]
            places = torch.arange(source.shape[1], device=self._device)
            on_link = (attention * ((first <= places) & (places < last))).sum(2)[
                real & (first < last)[..., 0]
            ]
            network.output_weights.grad = output_gradient
            misalignment = -_ALIGNMENT_WEIGHT * (on_link + 1e-6).log().sum() / size
            torch.autograd.backward((states, misalignment), (torch.cat(gradients), None))
        return float(total), size

    def dev_loss(self, dev: Examples) -> float:
        """Return the nats for each piece."""
        self.network.eval()
        with torch.no_grad():
            losses = [self._loss(dev, rows) for rows in dev.batches(self._schedule.batch_pieces, [0])]
        self.network.train()
        return sum(loss for loss, _ in losses) / max(1, sum(size for _, size in losses))

    def _batches(self, examples: Examples) -> Iterator[Longs]:
        for number in count():
            yield from examples.batches(self._schedule.batch_pieces, [self._schedule.seed, number])

    def run(
        self, examples: Examples, dev: Examples, say: Callable[[str], None], advance: Callable[[float], None]
    ) -> None:
        """Train to the end of the schedule, from wherever the checkpoint stands."""
        schedule, rows = self._schedule, examples.rows
        steps = max(
            1, round(schedule.passes * float(rows["weight"] @ rows["sizes"][:, 1]) / schedule.batch_pieces)
        )
        if self._step:
            say(f"Resuming the neural network at step {self._step:,} of {steps:,}.")
        advance(self._step / steps)
        saved_at, pieces = time.monotonic(), 0
        for batch in islice(self._batches(examples), self._step, steps):
            torch.manual_seed(schedule.seed + self._step)  # so that a resumed run drops the same units
            self.network.zero_grad()
            pieces += self._loss(examples, batch)[1]
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            # The rate rises, holds for the first half of the run, and then falls to nothing.
            share = min((self._step + 1) / min(_WARM_UP, steps / 4), 1.0, 2 * (steps - self._step) / steps)
            for optimizer in self._optimizers:
                optimizer.param_groups[0]["lr"] = schedule.rate * share
                optimizer.step()
            self._step += 1
            advance(1 / steps)
            if (seconds := time.monotonic() - saved_at) >= _SAVING_SECONDS or self._step == steps:
                self._save()
                loss = f", dev loss {self.dev_loss(dev):.3f}" if len(dev.rows) else ""
                say(f"Step {self._step:,} of {steps:,}: {pieces / seconds:,.0f} pieces a second{loss}")
                saved_at, pieces = time.monotonic(), 0
