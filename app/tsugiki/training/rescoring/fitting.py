"""Fitting the rescoring network to the aligned corpus."""

from functools import partial
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Floats, Ints, Longs, take
from tsugiki.core.compiled import routine
from tsugiki.engine.rescoring.network import Network, distinct_by_slot, forward, one_thread
from tsugiki.engine.rescoring.questions import HEADS, SLOTS, Symbols, Translations, ask
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads

_HIDDEN = 128
_BATCH = 1024  # target words
_RATE = 0.002
_EMBEDDING_RATE = 0.02
_EMBEDDING_SCALE = 0.2
_LARGEST_LOG = 60
_WARM_UP = 30  # batches
_SAMPLE = 20_000  # pairs, to count the answers in
_DECAY = 0.3  # of the layers' weights, for each unit of rate
_NORMALISING = 0.15  # the loss for each squared nat by which the probabilities miss a sum of one


class NetworkPlan(NamedTuple):
    width: int
    vocabulary: int  # the most entries of each language
    passes: float
    most_words: int  # target words to read in all
    seed: int


class _Gradients(NamedTuple):
    symbols: Ints
    embeddings: Floats  # for those symbols
    answers: Ints
    biases: Floats
    inward: Floats
    outward: Floats


class _Learnt(NamedTuple):
    """A matrix with Adam's running means: of its gradient, and of each row's squared gradient."""

    values: Floats
    means: Floats
    squares: Floats


def _learnt(values: Floats) -> _Learnt:
    values = values.reshape(-1, values.shape[-1])
    return _Learnt(values, np.zeros_like(values), np.zeros(len(values), np.float32))


@routine
def _descend(
    learnt: _Learnt, rows: Ints, gradients: Floats, sizes: Floats, rate: float, decay: float
) -> None:
    for number, at in enumerate(rows):
        values, means, gradient = learnt.values[at], learnt.means[at], gradients[number]
        learnt.squares[at] += 0.01 * (sizes[number] / len(values) - learnt.squares[at])
        step, keep = np.float32(rate / np.sqrt(learnt.squares[at] + 1e-8)), np.float32(1 - rate * decay)
        for unit in range(len(values)):
            means[unit] += np.float32(0.2) * (gradient[unit] - means[unit])
            values[unit] = keep * values[unit] - step * means[unit]


def _update(
    learnt: _Learnt, gradients: Floats, rate: float, rows: Ints | None = None, decay: float = 0.0
) -> None:
    gradients = gradients.reshape(-1, learnt.values.shape[1])
    rows = np.arange(len(gradients), dtype=np.int32) if rows is None else rows
    _descend(learnt, rows, gradients, np.einsum("ij,ij->i", gradients, gradients), rate, decay)


@routine
def _spread(rows: Floats, places: Ints, count: int) -> Floats:
    """Add each row to the sums that its row of `places` names."""
    sums = np.zeros((count, rows.shape[1]), np.float32)
    for number in range(len(places)):
        values = rows[number]
        for place in places[number]:
            total = sums[place]
            for unit in range(len(total)):
                total[unit] += values[unit]
    return sums


def _gradients(
    network: Network, symbols: Symbols, shares: Floats, batch: Translations, head: int
) -> _Gradients:
    """A sampled softmax: the wrong answers to a question are the right ones to the batch's others."""
    rows, answers, _ = ask(head, symbols, batch)
    done = forward(network, head, rows)
    answers, _, right = distinct_by_slot(answers[:, np.newaxis], len(network.embeddings))
    vectors = network.embeddings[answers]
    chances = -np.expm1(-len(rows) * shares[head, answers])  # of being in a batch
    errors = done.predictions @ vectors.T
    errors += network.biases[head, answers] - np.log(chances)
    own = np.arange(len(rows)), right[:, 0]
    np.exp(np.minimum(errors, _LARGEST_LOG, out=errors), out=errors)
    totals = errors.sum(axis=1)
    # Each wrong answer stands for others like it that the batch lacks. The right one stands for itself.
    sums = np.maximum(totals - errors[own] * (1 - chances[own[1]]), 1e-9)
    errors *= ((1 + 2 * _NORMALISING * np.log(sums)) / totals)[:, np.newaxis]
    errors[own] -= 1

    by_prediction = errors @ vectors
    by_hidden = by_prediction @ network.outward[head].T
    by_hidden *= done.hidden > 0
    by_part = _spread(by_hidden, done.places, len(done.symbols))
    inward, by_vector = np.empty_like(network.inward[head]), np.empty_like(done.vectors)
    for slot, weights in enumerate(network.inward[head]):
        first, last = done.bounds[slot : slot + 2].tolist()
        np.dot(done.vectors[first:last].T, by_part[first:last], out=inward[slot])
        np.dot(by_part[first:last], weights.T, out=by_vector[first:last])
    return _Gradients(
        np.concatenate([done.symbols, answers]),
        np.concatenate([by_vector, errors.T @ done.predictions]),
        answers,
        errors.sum(axis=0),
        inward,
        done.hidden.T @ by_prediction,
    )


def _part_of(corpus: Translations, rows: Longs) -> Translations:
    return Translations(
        corpus.sources, corpus.originals[rows], take(corpus.targets, rows), take(corpus.links, rows)
    )


def fit_network(corpus: Translations, symbols: Symbols, plan: NetworkPlan, advance: Advance) -> Network:
    random, size = np.random.default_rng(plan.seed), len(corpus.originals)
    count = max(int(table.max()) for table in symbols) + 1

    def drawn(scale: float, *shape: int) -> Floats:
        return random.standard_normal(shape, np.float32) * np.float32(scale)

    sample = _part_of(corpus, random.permutation(size)[:_SAMPLE])
    counts = np.stack(
        [np.bincount(ask(head, symbols, sample).answers, minlength=count) for head in range(len(HEADS))]
    )
    shares = ((counts + 0.3) / counts.sum(axis=1, keepdims=True)).astype(np.float32)
    network = Network(
        drawn(_EMBEDDING_SCALE, count, plan.width),
        np.log(shares),
        drawn((SLOTS * plan.width) ** -0.5, len(HEADS), SLOTS, plan.width, _HIDDEN),
        drawn(_HIDDEN**-0.5, len(HEADS), _HIDDEN, plan.width),
    )
    embeddings = _learnt(network.embeddings)
    layers = [
        (_learnt(biases[:, np.newaxis]), _learnt(inward), _learnt(outward))
        for biases, inward, outward in zip(*network[1:], strict=True)
    ]
    words = min(plan.most_words, int(plan.passes * len(corpus.targets.values)))
    passes = words / len(corpus.targets.values)
    order = np.concatenate([random.permutation(size) for _ in range(int(passes) + 1)])[
        : int(passes * size) + 1
    ]
    batches = np.array_split(order, max(1, min(words // _BATCH, len(order))))
    with one_thread():
        for done, rows in enumerate(batches):
            pace = min((done + 1) / _WARM_UP, 1 - done / len(batches))
            learn = partial(_gradients, network, symbols, shares, _part_of(corpus, rows))
            found = list(in_threads(learn, range(len(HEADS))))
            for (biases, inward, outward), gradients in zip(layers, found, strict=True):
                _update(biases, gradients.biases, pace * _EMBEDDING_RATE, gradients.answers)
                _update(inward, gradients.inward, pace * _RATE, None, _DECAY)
                _update(outward, gradients.outward, pace * _RATE, None, _DECAY)
            touched = np.concatenate([gradients.symbols for gradients in found])
            touched, _, places = distinct_by_slot(touched[:, np.newaxis], count)
            sums = _spread(
                np.concatenate([gradients.embeddings for gradients in found]), places, len(touched)
            )
            _update(embeddings, sums, pace * _EMBEDDING_RATE, touched)
            advance(1 / len(batches))
    return network
