"""Two HMMs, one for each direction, trained to agree (Liang et al. 2006)."""

from typing import NamedTuple

import numpy as np

from tsugiki.arrays import (
    Doubles,
    Floats,
    Ints,
    Longs,
    Ragged,
    concatenate,
    offsets_of,
    row_count,
    row_numbers,
)
from tsugiki.compiled import kernel, routine
from tsugiki.training.alignment.hmm import REACH, Trellis, hmm_posteriors, model_one_posteriors, new_trellis
from tsugiki.training.alignment.symmetrization import LINK, symmetrize
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads

_SHARDS = 2  # fixed, so that sums come out the same on any machine
_FLOOR = 1e-9
_SMOOTHING = 1.0  # added to each word's total, so that a rare word cannot claim its whole sentence
_ANCHOR_BONUS = 0.5
_LIKENESS_BONUS = 0.05


class Side(NamedTuple):
    words: Ragged
    anchors: Ints  # for each token, as in Bitext
    spellings: Ragged  # for each word, codes that count as evidence when the other side's word has them too


class _Corpus(NamedTuple):
    """cells[starts[s] + i * target length + j] numbers the word pair of tokens i and j of sentence s."""

    source: Side
    target: Side
    cells: Ints
    starts: Longs
    likeness: Floats  # for each word pair


class _Parameters(NamedTuple):
    """The first axis is the direction: 0 explains target words by source words, and 1 the reverse."""

    translations: Floats  # [word pair, direction]
    nulls: Floats
    jumps: Floats  # [direction, as it is or reversed, jump]
    positional: bool  # false for Model 1


class _Counts(NamedTuple):
    pairs: Floats
    nulls: Doubles
    jumps: Doubles


@kernel
def _likeness(first: Ragged, first_word: int, second: Ragged, second_word: int) -> float:
    start, end = second.offsets[second_word], second.offsets[second_word + 1]
    shared = 0
    for at in range(first.offsets[first_word], first.offsets[first_word + 1]):
        for other in range(start, end):
            if first.values[at] == second.values[other]:
                shared += 1
                break
    return 2 * shared / max(1, first.offsets[first_word + 1] - first.offsets[first_word] + end - start)


@routine
def _number_pairs(corpus: _Corpus, by_word: Longs, sentences: Longs) -> int:
    """Fill the cells. `by_word` lists the source tokens word by word. Return how many word pairs there are."""
    source, target = corpus.source.words, corpus.target.words
    owners = np.full(len(corpus.target.spellings.offsets), -1, np.int32)
    numbers, count = np.empty(len(owners), np.int32), 0
    for token in by_word:
        sentence, word = sentences[token], source.values[token]
        first, last = target.offsets[sentence], target.offsets[sentence + 1]
        cell = corpus.starts[sentence] + (token - source.offsets[sentence]) * (last - first)
        for at in range(last - first):
            other = target.values[first + at]
            if owners[other] != word:
                owners[other], numbers[other] = word, count
                count += 1
            corpus.cells[cell + at] = numbers[other]
    return count


@routine
def _describe_pairs(corpus: _Corpus, words: Ints) -> None:
    source, target = corpus.source.words, corpus.target.words
    cell = 0
    for sentence in range(len(corpus.starts) - 1):
        for word in source.values[source.offsets[sentence] : source.offsets[sentence + 1]]:
            for other in target.values[target.offsets[sentence] : target.offsets[sentence + 1]]:
                words[0, corpus.cells[cell]], words[1, corpus.cells[cell]] = word, other
                cell += 1
    for pair in range(len(corpus.likeness)):
        corpus.likeness[pair] = _likeness(
            corpus.source.spellings, words[0, pair], corpus.target.spellings, words[1, pair]
        )


@kernel
def _infer(
    corpus: _Corpus,
    model: _Parameters,
    sentence: int,
    forward: Trellis,
    backward: Trellis,
    jump_counts: Doubles,
) -> tuple[int, int]:
    """Fill both directions' posteriors. Return the two lengths."""
    source, target = corpus.source.words.offsets[sentence], corpus.target.words.offsets[sentence]
    height, width = (
        corpus.source.words.offsets[sentence + 1] - source,
        corpus.target.words.offsets[sentence + 1] - target,
    )
    for j in range(width):
        forward.emissions[j, 0] = model.nulls[0, corpus.target.words.values[target + j]]
    for i in range(height):
        backward.emissions[i, 0] = model.nulls[1, corpus.source.words.values[source + i]]
        anchor = abs(corpus.source.anchors[source + i])
        for j in range(width):
            pair = corpus.cells[corpus.starts[sentence] + i * width + j]
            bonus = _ANCHOR_BONUS if anchor and anchor == abs(corpus.target.anchors[target + j]) else 0.0
            forward.emissions[j, i + 1] = model.translations[pair, 0] + bonus
            backward.emissions[i, j + 1] = model.translations[pair, 1] + bonus
    if model.positional:
        hmm_posteriors(forward, width, height, model.jumps[0], jump_counts[0])
        hmm_posteriors(backward, height, width, model.jumps[1], jump_counts[1])
    else:
        model_one_posteriors(forward, width, height)
        model_one_posteriors(backward, height, width)
    return height, width


@routine
def _sweep(
    corpus: _Corpus, model: _Parameters, first: int, last: int, counts: _Counts, threshold: float
) -> Ragged:
    """Add the expected counts of sentences first:last. If `threshold` is above zero, return their links too."""
    source, target = corpus.source.words, corpus.target.words
    forward, backward = new_trellis(REACH - 2), new_trellis(REACH - 2)
    room = source.offsets[last] - source.offsets[first] + target.offsets[last] - target.offsets[first]
    links, offsets = np.empty(room if threshold else 0, LINK), np.zeros(last - first + 1, np.int64)
    for sentence in range(first, last):
        height, width = _infer(corpus, model, sentence, forward, backward, counts.jumps)
        for j in range(width):
            counts.nulls[0, target.values[target.offsets[sentence] + j]] += forward.posteriors[j, 0]
        for i in range(height):
            counts.nulls[1, source.values[source.offsets[sentence] + i]] += backward.posteriors[i, 0]
            for j in range(width):
                pair = corpus.cells[corpus.starts[sentence] + i * width + j]
                counts.pairs[pair] += forward.posteriors[j, i + 1] * backward.posteriors[i, j + 1]
        if threshold:
            done = offsets[sentence - first]
            offsets[sentence - first + 1] = done + symmetrize(
                forward.posteriors,
                backward.posteriors,
                corpus.source.anchors[source.offsets[sentence] : source.offsets[sentence + 1]],
                corpus.target.anchors[target.offsets[sentence] : target.offsets[sentence + 1]],
                threshold,
                links[done:],
            )
    return Ragged(links[: offsets[-1]], offsets)


def _index(source: Side, target: Side) -> tuple[_Corpus, Ints]:
    starts = offsets_of(np.diff(source.words.offsets) * np.diff(target.words.offsets))
    corpus = _Corpus(source, target, np.empty(starts[-1], np.int32), starts, np.zeros(0, np.float32))
    count = _number_pairs(corpus, np.argsort(source.words.values, kind="stable"), row_numbers(source.words))
    corpus, words = corpus._replace(likeness=np.empty(count, np.float32)), np.empty((2, count), np.int32)
    _describe_pairs(corpus, words)
    return corpus, words


def _maximise(corpus: _Corpus, words: Ints, counts: _Counts, positional: bool) -> _Parameters:
    translations = np.empty((len(counts.pairs), 2), np.float32)
    for direction, given in enumerate(words):
        totals = np.bincount(given, counts.pairs) + _SMOOTHING
        translations[:, direction] = counts.pairs / totals[given] + _LIKENESS_BONUS * corpus.likeness + _FLOOR
    nulls = counts.nulls / (counts.nulls.sum(axis=1, keepdims=True) + _FLOOR) + _FLOOR
    distances = np.abs(np.arange(2 * REACH) - REACH - 1)
    jumps = counts.jumps + 1 / (1 + distances)
    jumps = jumps / jumps.sum(axis=1, keepdims=True) + 1e-3
    both_ways = np.stack([jumps, jumps[:, ::-1]], axis=1)
    return _Parameters(translations, nulls.astype(np.float32), both_ways.astype(np.float32), positional)


def align(source: Side, target: Side, iterations: int, threshold: float, advance: Advance) -> Ragged:
    """Return a row of LINK records for each pair. No sentence may be empty."""
    corpus, words = _index(source, target)
    vocabulary = max(row_count(source.spellings), row_count(target.spellings))
    bounds = np.linspace(0, row_count(source.words), _SHARDS + 1).astype(int).tolist()

    def no_counts() -> _Counts:
        return _Counts(
            np.zeros(words.shape[1], np.float32), np.zeros((2, vocabulary)), np.zeros((2, 2 * REACH))
        )

    def sweep(model: _Parameters, threshold: float) -> tuple[_Counts, Ragged]:
        shards = [no_counts() for _ in range(_SHARDS)]
        links = list(
            in_threads(
                lambda n: _sweep(corpus, model, bounds[n], bounds[n + 1], shards[n], threshold),
                range(_SHARDS),
            )
        )
        advance(1 / (2 * iterations + 1))
        return _Counts(*map(sum, zip(*shards, strict=True))), concatenate(links)  # type: ignore[arg-type]

    model = _maximise(corpus, words, no_counts(), positional=False)
    model.translations[:] += 0.01
    model.nulls[:] = 0.01
    for done in range(1, 2 * iterations + 1):
        model = _maximise(corpus, words, sweep(model, 0.0)[0], positional=done >= iterations)
    return sweep(model, threshold)[1]
