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
from tsugiki.training.counting.tally import Sums, pair_keys
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads

_SLICES = 2  # fixed, so that sums come out the same on any machine
_FLOOR = 1e-9
_SMOOTHING = 1.0  # added to each word's total, so that a rare word cannot claim its whole sentence
_NEGLIGIBLE_COUNT = 0.002
_NOVELTY = 0.02  # the count that a word pair is lent while other sentences than its own are all that is known
_ANCHOR_BONUS = 0.5
_LIKENESS_BONUS = 0.05
_LEXICON_BONUS = 0.3

CERTAIN = 127  # so that two beliefs add up within a byte


class Side(NamedTuple):
    words: Ragged
    anchors: Ints  # for each token, as in Bitext
    spellings: Ragged  # for each word, codes that count as evidence when the other side's word has them too


class Knowledge(NamedTuple):
    """Expected counts, from which the models' parameters follow. A pair's key is source << 32 | target."""

    pairs: Sums  # only those that are worth remembering
    totals: Doubles  # [source or target, word]: of all of each word's pairs
    nulls: Doubles
    jumps: Doubles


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
def _totals(words: Ints, counts: Floats, vocabulary: int) -> Doubles:
    totals = np.zeros((2, vocabulary))
    for side, given in enumerate(words):
        for pair, word in enumerate(given):
            totals[side, word] += counts[pair]
    return totals


@routine
def _normalise(words: Ints, counts: Floats, totals: Doubles, priors: Floats) -> Floats:
    translations = np.empty((len(counts), 2), np.float32)
    for direction, given in enumerate(words):
        for pair, word in enumerate(given):
            translations[pair, direction] = (
                counts[pair] / (totals[direction, word] + _SMOOTHING) + priors[pair]
            )
    return translations


class Aligner:
    """Some sentence pairs, ready to be aligned. No sentence may be empty."""

    def __init__(self, source: Side, target: Side, lexicon: Sums | None = None) -> None:
        """`lexicon` has the probabilities of translations that are known beforehand."""
        self._corpus, self._words = _index(source, target)
        self._keys = pair_keys(*self._words)
        self._vocabulary = max(row_count(source.spellings), row_count(target.spellings))
        self._priors: Floats = _LIKENESS_BONUS * self._corpus.likeness + _FLOOR
        if lexicon is not None:
            self._priors += _LEXICON_BONUS * lexicon.at(self._keys)
        self._beliefs = np.empty(len(self._corpus.cells), np.uint8)

    def _no_counts(self) -> _Counts:
        pairs = np.zeros(len(self._keys), np.float32)
        return _Counts(pairs, np.zeros((2, self._vocabulary)), np.zeros((2, 2 * REACH)))

    def _maximise(self, counts: _Counts, totals: Doubles, positional: bool) -> _Parameters:
        translations = _normalise(self._words, counts.pairs, totals, self._priors)
        nulls = counts.nulls / (counts.nulls.sum(axis=1, keepdims=True) + _FLOOR) + _FLOOR
        distances = np.abs(np.arange(2 * REACH) - REACH - 1)
        jumps = counts.jumps + 1 / (1 + distances)
        jumps = jumps / jumps.sum(axis=1, keepdims=True) + 1e-3
        both_ways = np.stack([jumps, jumps[:, ::-1]], axis=1)
        return _Parameters(translations, nulls.astype(np.float32), both_ways.astype(np.float32), positional)

    def _expect(self, model: _Parameters, slices: int = 1) -> tuple[_Counts, Doubles]:
        bounds = np.linspace(0, len(self._corpus.starts) - 1, slices + 1).astype(int).tolist()

        def count(number: int) -> _Counts:
            counts = self._no_counts()
            _sweep(self._corpus, model, bounds[number], bounds[number + 1], counts, self._beliefs)
            return counts

        counts = _Counts._make(map(sum, zip(*in_threads(count, range(slices)), strict=True)))
        return counts, _totals(self._words, counts.pairs, self._vocabulary)

    def _worth_remembering(self, counts: _Counts, totals: Doubles) -> Knowledge:
        kept = np.flatnonzero(counts.pairs > _NEGLIGIBLE_COUNT)
        kept = kept[np.argsort(self._keys[kept])]
        return Knowledge(Sums(self._keys[kept], counts.pairs[kept].astype(np.float64)), totals, *counts[1:])

    def _model(self, known: Knowledge, novelty: float) -> _Parameters:
        pairs = (known.pairs.at(self._keys) + novelty).astype(np.float32)
        return self._maximise(_Counts(pairs, known.nulls, known.jumps), known.totals, positional=True)

    def learn(self, iterations: int, advance: Advance) -> Knowledge:
        """Train from nothing: first IBM Model 1, and then the HMMs."""
        model = self._maximise(self._no_counts(), np.zeros((2, self._vocabulary)), positional=False)
        model.translations[:] += 0.01
        model.nulls[:] = 0.01
        for done in range(1, 2 * iterations):
            counts, totals = self._expect(model, _SLICES)
            model = self._maximise(counts, totals, positional=done >= iterations)
            advance(1 / (2 * iterations - 1))
        return self._worth_remembering(counts, totals)

    def recount(self, known: Knowledge) -> Knowledge:
        """Return what these pairs teach, given what others did. Word pairs that are new get a fair chance."""
        return self._worth_remembering(*self._expect(self._model(known, _NOVELTY)))

    def beliefs(self, known: Knowledge) -> Bytes:
        """Return a grid for each pair of how likely each link is, up to CERTAIN."""
        self._expect(self._model(known, 0))
        return self._beliefs


def align(source: Side, target: Side, iterations: int, threshold: float, advance: Advance) -> Ragged:
    """Align sentences that fit in memory, with one model."""
    aligner = Aligner(source, target)
    return links_from(aligner.beliefs(aligner.learn(iterations, advance)), source, target, threshold)


def links_from(beliefs: Bytes, source: Side, target: Side, threshold: float) -> Ragged:
    """Return a row of LINK records for each pair."""
    sides = Ragged(source.anchors, source.words.offsets), Ragged(target.anchors, target.words.offsets)
    links: Ragged = symmetrize(beliefs, *sides, threshold * CERTAIN)
    return links
