"""Two HMMs, one for each direction, trained to agree (Liang et al. 2006)."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import (
    Bytes,
    Doubles,
    Floats,
    Ints,
    Longs,
    Ragged,
    offsets_of,
    row_count,
    row_numbers,
)
from tsugiki.core.compiled import kernel, routine
from tsugiki.training.alignment.hmm import REACH, Trellis, hmm_posteriors, model_one_posteriors, new_trellis
from tsugiki.training.alignment.symmetrization import symmetrize
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads

_SHARDS = 2  # fixed, so that sums come out the same on any machine
_FLOOR = 1e-9
_SMOOTHING = 1.0  # added to each word's total, so that a rare word cannot claim its whole sentence
_ANCHOR_BONUS = 0.5
_LIKENESS_BONUS = 0.05
_LEXICON_BONUS = 0.3

CERTAIN = 127  # so that two beliefs add up within a byte


class Side(NamedTuple):
    words: Ragged
    anchors: Ints  # for each token, as in Bitext
    spellings: Ragged  # for each word, codes that count as evidence when the other side's word has them too


class Lexicon(NamedTuple):
    """Translations known beforehand."""

    keys: Longs  # source word << 32 | target word, sorted
    probabilities: Floats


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
    """Fill the cells, and count the word pairs. `by_word` lists the source tokens word by word."""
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
    corpus: _Corpus, model: _Parameters, first: int, last: int, counts: _Counts, beliefs: Bytes
) -> None:
    """Add the expected counts of sentences first:last, and note each cell's mean posterior."""
    source, target = corpus.source.words, corpus.target.words
    forward, backward = new_trellis(REACH - 2), new_trellis(REACH - 2)
    for sentence in range(first, last):
        height, width = _infer(corpus, model, sentence, forward, backward, counts.jumps)
        for j in range(width):
            counts.nulls[0, target.values[target.offsets[sentence] + j]] += forward.posteriors[j, 0]
        for i in range(height):
            counts.nulls[1, source.values[source.offsets[sentence] + i]] += backward.posteriors[i, 0]
            for j in range(width):
                cell = corpus.starts[sentence] + i * width + j
                counts.pairs[corpus.cells[cell]] += (
                    forward.posteriors[j, i + 1] * backward.posteriors[i, j + 1]
                )
                beliefs[cell] = (forward.posteriors[j, i + 1] + backward.posteriors[i, j + 1]) * (CERTAIN / 2)


def _index(source: Side, target: Side) -> tuple[_Corpus, Ints]:
    starts = offsets_of(np.diff(source.words.offsets) * np.diff(target.words.offsets))
    corpus = _Corpus(source, target, np.empty(starts[-1], np.int32), starts, np.zeros(0, np.float32))
    count = _number_pairs(corpus, np.argsort(source.words.values, kind="stable"), row_numbers(source.words))
    corpus, words = corpus._replace(likeness=np.empty(count, np.float32)), np.empty((2, count), np.int32)
    _describe_pairs(corpus, words)
    return corpus, words


@routine
def _normalise(words: Ints, counts: Floats, priors: Floats, vocabulary: int) -> Floats:
    translations = np.empty((len(counts), 2), np.float32)
    for direction, given in enumerate(words):
        totals = np.full(vocabulary, _SMOOTHING)
        for pair, word in enumerate(given):
            totals[word] += counts[pair]
        for pair, word in enumerate(given):
            translations[pair, direction] = counts[pair] / totals[word] + priors[pair]
    return translations


def _maximise(words: Ints, counts: _Counts, priors: Floats, positional: bool) -> _Parameters:
    translations = _normalise(words, counts.pairs, priors, counts.nulls.shape[1])
    nulls = counts.nulls / (counts.nulls.sum(axis=1, keepdims=True) + _FLOOR) + _FLOOR
    distances = np.abs(np.arange(2 * REACH) - REACH - 1)
    jumps = counts.jumps + 1 / (1 + distances)
    jumps = jumps / jumps.sum(axis=1, keepdims=True) + 1e-3
    both_ways = np.stack([jumps, jumps[:, ::-1]], axis=1)
    return _Parameters(translations, nulls.astype(np.float32), both_ways.astype(np.float32), positional)


def link_beliefs(
    source: Side, target: Side, iterations: int, advance: Advance, known: Lexicon | None = None
) -> Bytes:
    """Return a grid for each pair of how likely each link is, up to CERTAIN. No sentence may be empty."""
    corpus, words = _index(source, target)
    priors: Floats = _LIKENESS_BONUS * corpus.likeness + _FLOOR
    if known and len(known.keys):
        keys = words[0].astype(np.int64) << 32 | words[1]
        places = np.minimum(np.searchsorted(known.keys, keys), len(known.keys) - 1)
        priors += np.where(known.keys[places] == keys, _LEXICON_BONUS * known.probabilities[places], 0)
    vocabulary = max(row_count(source.spellings), row_count(target.spellings))
    bounds = np.linspace(0, row_count(source.words), _SHARDS + 1).astype(int).tolist()
    beliefs = np.empty(len(corpus.cells), np.uint8)

    def no_counts() -> _Counts:
        return _Counts(
            np.zeros(words.shape[1], np.float32), np.zeros((2, vocabulary)), np.zeros((2, 2 * REACH))
        )

    def sweep(model: _Parameters) -> _Counts:
        shards = [no_counts() for _ in range(_SHARDS)]
        list(
            in_threads(
                lambda n: _sweep(corpus, model, bounds[n], bounds[n + 1], shards[n], beliefs), range(_SHARDS)
            )
        )
        advance(1 / (2 * iterations))
        return _Counts(*map(sum, zip(*shards, strict=True)))  # type: ignore[arg-type]

    model = _maximise(words, no_counts(), priors + np.float32(0.01), positional=False)
    model.nulls[:] = 0.01
    for done in range(1, 2 * iterations):
        model = _maximise(words, sweep(model), priors, positional=done >= iterations)
    sweep(model)
    return beliefs


def align(source: Side, target: Side, iterations: int, threshold: float, advance: Advance) -> Ragged:
    """Return a row of LINK records for each pair."""
    return links_from(link_beliefs(source, target, iterations, advance), source, target, threshold)


def links_from(beliefs: Bytes, source: Side, target: Side, threshold: float) -> Ragged:
    sides = Ragged(source.anchors, source.words.offsets), Ragged(target.anchors, target.words.offsets)
    links: Ragged = symmetrize(beliefs, *sides, threshold * CERTAIN)
    return links
