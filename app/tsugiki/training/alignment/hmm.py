"""The posteriors of one sentence pair under one direction's HMM (Vogel et al. 1996; Och and Ney 2003)."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Doubles, Floats
from tsugiki.core.compiled import kernel, routine

REACH = 700  # jumps are indexed from -REACH; no sentence is that long, pseudo-particles included
NULL_PROBABILITY = 0.2
_NEGLIGIBLE = 1e-5  # most states are less likely than this, and the jumps from them are not worked out


class Trellis(NamedTuple):
    """Words of one side are observed, and those of the other are states 1 to n. State 0 is the start."""

    emissions: Floats  # [observation, state]; column 0 is for coming from no word
    posteriors: Floats  # laid out the same
    reached: Floats  # [observations so far, last state that emitted]
    scales: Floats
    norms: Floats
    ahead: Floats
    work: Floats
    jump_sums: Floats


@routine
def new_trellis(longest: int) -> Trellis:
    size = longest + 2
    return Trellis(
        np.empty((size, size), np.float32),
        np.empty((size, size), np.float32),
        np.empty((size, size), np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.float32),
        np.empty(2 * REACH, np.float32),
    )


@kernel
def _add_scaled(into: Floats, at: int, values: Floats, start: int, count: int, scale: float) -> None:
    for step in range(np.uint64(count)):  # unsigned, so it vectorises
        into[np.uint64(at) + step] += scale * values[np.uint64(start) + step]


@kernel
def model_one_posteriors(trellis: Trellis, observations: int, states: int) -> None:
    """IBM Model 1: the HMM with all jumps alike."""
    for at in range(observations):
        total = np.float32(0)
        for state in range(states + 1):
            total += trellis.emissions[at, state]
        scale = np.float32(1) / total
        for state in range(states + 1):
            trellis.posteriors[at, state] = trellis.emissions[at, state] * scale


@kernel
def _forward(trellis: Trellis, observations: int, states: int, jumps: Floats) -> None:
    emissions, reached, work = trellis.emissions, trellis.reached, trellis.work
    for state in range(states + 1):
        total = np.float32(0)
        for following in range(1, states + 1):
            total += jumps[REACH + following - state]
        trellis.norms[state], reached[0, state] = (1 - NULL_PROBABILITY) / total, state == 0
    for at in range(observations):
        for state in range(states + 1):
            work[state] = 0
        for state in range(states + 1):
            if reached[at, state] > _NEGLIGIBLE:
                _add_scaled(
                    work, 1, jumps, REACH + 1 - state, states, reached[at, state] * trellis.norms[state]
                )
        null, total = np.float32(NULL_PROBABILITY) * emissions[at, 0], np.float32(0)
        for state in range(states + 1):
            trellis.posteriors[at, state] = work[state] * emissions[at, state]
            reached[at + 1, state] = trellis.posteriors[at, state] + null * reached[at, state]
            total += reached[at + 1, state]
        trellis.scales[at] = 1 / total
        for state in range(states + 1):
            reached[at + 1, state] *= trellis.scales[at]


@kernel
def hmm_posteriors(trellis: Trellis, observations: int, states: int, jumps: Floats, counts: Doubles) -> None:
    """Fill the posteriors, and add the expected jumps to `counts`. jumps[1] is jumps[0] reversed."""
    _forward(trellis, observations, states, jumps[0])
    ahead, work, sums = trellis.ahead, trellis.work, trellis.jump_sums
    total = np.float32(0)
    for state in range(states + 1):
        ahead[state] = jumps[0, REACH + states + 1 - state]
        total += ahead[state] * trellis.reached[observations, state]
    for state in range(states + 1):
        ahead[state] /= total
    for jump in range(REACH - states, REACH + states + 1):
        sums[jump] = 0
    for at in range(observations - 1, -1, -1):
        scale, linked = trellis.scales[at], np.float32(0)
        null = np.float32(NULL_PROBABILITY) * trellis.emissions[at, 0] * scale
        for state in range(1, states + 1):
            trellis.posteriors[at, state] *= ahead[state] * scale
            linked += trellis.posteriors[at, state]
            work[state] = trellis.emissions[at, state] * ahead[state] * scale
        trellis.posteriors[at, 0] = 1 - linked if linked < 1 else 0
        for state in range(states + 1):
            ahead[state] *= null / trellis.norms[state]
        for state in range(1, states + 1):
            if trellis.posteriors[at, state] > _NEGLIGIBLE:
                _add_scaled(ahead, 0, jumps[1], REACH - 1 - state, states + 1, work[state])
        for state in range(states + 1):
            ahead[state] *= trellis.norms[state]
            here = trellis.reached[at, state]
            if here * ahead[state] > _NEGLIGIBLE:
                _add_scaled(sums, REACH + 1 - state, work, 1, states, here * trellis.norms[state])
    for jump in range(REACH - states, REACH + states + 1):
        counts[jump] += sums[jump] * jumps[0, jump]
