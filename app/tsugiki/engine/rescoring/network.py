"""A feed-forward network that says how likely a symbol is, given a row of others (after Devlin et al. 2014).

Its heads answer different questions, and share one table of embeddings for what they read and predict. It is
trained to give probabilities that add up to one, so scoring a symbol needs no sum over the vocabulary.
"""

from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from tsugiki.core.arrays import Floats, Ints
from tsugiki.core.compiled import routine


class Network(NamedTuple):
    embeddings: Floats  # [symbol, width]
    biases: Floats  # [head, symbol]
    inward: Floats  # [head, slot, width, hidden]
    outward: Floats  # [head, hidden, width]


class Pass(NamedTuple):
    """What the network computed for a batch of rows.

    The rows are about translations of one sentence, so a slot holds the same symbol in many of them. The
    first layer's product is therefore computed once for each distinct symbol of a slot, and then reused.
    """

    symbols: Ints  # those of slot s are symbols[bounds[s]:bounds[s + 1]]
    bounds: Ints
    places: Ints  # [row, slot]: where its symbol is among them
    vectors: Floats  # their embeddings
    hidden: Floats
    predictions: Floats  # [row, width]; times an embedding, plus its bias, they give its log probability


_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """The products are too small to share out: further BLAS threads would only spin."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


@routine
def distinct_by_slot(rows: Ints, symbol_count: int) -> tuple[Ints, Ints, Ints]:
    symbols, places = np.empty(rows.size, np.int32), np.empty(rows.shape, np.int32)
    bounds, latest = np.zeros(rows.shape[1] + 1, np.int32), np.full(symbol_count, -1, np.int32)
    count = 0
    for slot in range(rows.shape[1]):
        for number in range(len(rows)):
            symbol = rows[number, slot]
            if latest[symbol] < bounds[slot]:
                symbols[count], latest[symbol] = symbol, count
                count += 1
            places[number, slot] = latest[symbol]
        bounds[slot + 1] = count
    return symbols[:count], bounds, places


@routine
def _rectified_sums(parts: Floats, places: Ints) -> Floats:
    sums = np.zeros((len(places), parts.shape[1]), np.float32)
    for number in range(len(places)):
        total = sums[number]
        for place in places[number]:
            part = parts[place]
            for unit in range(len(total)):
                total[unit] += part[unit]
        for unit in range(len(total)):
            total[unit] = max(total[unit], np.float32(0))
    return sums


def forward(network: Network, head: int, rows: Ints) -> Pass:
    symbols, bounds, places = distinct_by_slot(rows, len(network.embeddings))
    vectors = network.embeddings[symbols]
    parts = np.empty((len(symbols), network.inward.shape[-1]), np.float32)
    for weights, first, last in zip(network.inward[head], bounds.tolist(), bounds[1:].tolist(), strict=False):
        np.dot(vectors[first:last], weights, out=parts[first:last])
    hidden = _rectified_sums(parts, places)
    return Pass(symbols, bounds, places, vectors, hidden, hidden @ network.outward[head])


def log_probabilities(network: Network, head: int, rows: Ints, answers: Ints) -> Floats:
    predictions = forward(network, head, rows).predictions
    scores: Floats = np.einsum("ij,ij->i", predictions, network.embeddings[answers])
    return scores + network.biases[head, answers]
