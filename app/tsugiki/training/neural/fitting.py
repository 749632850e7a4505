"""Fitting the Transformer, in a run that can be stopped at any moment and resumed."""

import time
from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tsugiki.core.arrays import Longs
from tsugiki.training.neural.examples import BEGIN, Examples
from tsugiki.training.neural.muon import Muon
from tsugiki.training.neural.transformer import Transformer

_WARM_UP = 100  # steps
_SMOOTHING = 0.1
_ALIGNMENT_WEIGHT = 0.05  # as in Garg et al. 2019
_WEIGHT_DECAY = 0.05
_CPU_PIECES = 1500  # at a time, so that their states stay in the cache. A step adds several such batches.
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
        self._precision = torch.bfloat16 if self._is_half else torch.float32
        self.network, self._schedule, self._checkpoint = network.to(self._device), schedule, checkpoint
        named = list(network.named_parameters())
        matrices = [value for name, value in named if value.ndim == 2 and "embeddings" not in name]
        others = [value for name, value in named if value.ndim < 2 or "embeddings" in name]
        self._optimizers = (
            Muon(matrices, _WEIGHT_DECAY, self._precision),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
        )
        self._parts = 1 if self._device.type != "cpu" else -(-schedule.batch_pieces // _CPU_PIECES)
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

    def _answer(self, states: Tensor, answers: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
        """Return the nats of the answers, and the gradient of the smoothed loss with respect to the scores.

        Autograd would take several more passes over the scores, which are the largest array of all.
        """
        chances = (states @ outputs.T).softmax(1)
        rows = torch.arange(len(answers), device=self._device)
        own = chances[rows, answers].float()
        # `scatter_` would copy all of a bfloat16 array to float32 and back.
        chances[rows, answers] = (own - (1 - _SMOOTHING)).to(chances.dtype)
        return -own.clamp_min(1e-30).log().sum(), chances.sub_(_SMOOTHING / len(outputs))

    def _loss(self, examples: Examples, rows: Longs) -> tuple[float, int]:
        """Return a batch's loss in nats, and its number of pieces. While training, also add its gradient."""
        network = self.network
        (source, is_source), (target, is_target) = examples.arrays(rows)

        def tensor(array: np.ndarray) -> Tensor:
            return torch.from_numpy(array if array.dtype == bool else array.astype(np.int64)).to(self._device)

        pieces, real = tensor(target["piece"]), tensor(is_target)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._is_half):
            earlier = functional.pad(pieces[:, :-1], (1, 0), value=BEGIN)
            states, attention = network(tensor(source), tensor(is_source), earlier)
        states, outputs = states[real].to(self._precision), network.output_weights.to(self._precision)
        with torch.no_grad():
            loss, gradient = self._answer(states, pieces[real], outputs)
            gradients = (gradient @ outputs, gradient.T @ states, None) if network.training else None
        if gradients:
            first, last = tensor(target["first"])[..., None], tensor(target["last"])[..., None]
            places = torch.arange(source.shape[1], device=self._device)
            on_link = (attention * ((first <= places) & (places < last))).sum(2)[
                real & (first < last)[..., 0]
            ]
            misalignment = -_ALIGNMENT_WEIGHT * (on_link + 1e-6).log().sum()
            torch.autograd.backward((states, outputs, misalignment), gradients)
        return float(loss), len(states)

    def dev_loss(self, dev: Examples) -> float:
        """Return the nats for each piece."""
        self.network.eval()
        with torch.no_grad():
            losses = [self._loss(dev, rows) for rows in dev.batches(_CPU_PIECES, [0])]
        self.network.train()
        return sum(loss for loss, _ in losses) / max(1, sum(size for _, size in losses))

    def _batches(self, examples: Examples) -> Iterator[tuple[Longs, ...]]:
        """Yield the batches of each step."""
        size, seed = self._schedule.batch_pieces // self._parts, self._schedule.seed
        batches = chain.from_iterable(examples.batches(size, [seed, number]) for number in count())
        return zip(*[batches] * self._parts, strict=False)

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
        for batches in islice(self._batches(examples), self._step, steps):
            torch.manual_seed(schedule.seed + self._step)  # so that a resumed run drops the same units
            self.network.zero_grad()
            pieces += sum(self._loss(examples, batch)[1] for batch in batches)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), schedule.batch_pieces)  # it is a sum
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
