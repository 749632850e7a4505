"""Interpolated n-gram estimation: modified Kneser-Ney (Chen and Goodman 1998) or Witten-Bell."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from tsugiki.backends.lm.query import StoredLanguageModel
from tsugiki.core.arrays import Bytes, Doubles, Flags, Ints, Longs, Ragged, offsets_of, row_numbers
from tsugiki.core.costs import to_costs
from tsugiki.core.trie import Trie
from tsugiki.core.vocabulary import BEGIN, END, UNKNOWN

Smoothing = Literal["kneser-ney", "witten-bell"]

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


class Estimate(NamedTuple):
    """For each node of the trie, natural logs of its n-gram's probability and of its back-off weight."""

    trie: Trie
    probabilities: Doubles
    backoffs: Doubles


class _Level(NamedTuple):
    """The distinct n-grams of one length, sorted. Prefixes and suffixes index the level below."""

    prefixes: Longs
    suffixes: Longs
    labels: Longs
    counts: Longs
    mass: Any  # the counts, weighted
    opens_sentence: Flags


def discounts(counts: Ints | Longs) -> Doubles:
    """Return what modified Kneser-Ney takes off counts of 0, 1, 2, and 3 or more."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if seen.all():
        ranks = np.arange(1, 4)
        found = ranks - (ranks + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        if (found > 0).all():
            return np.append(0, found)
    return np.append(0, FALLBACK_DISCOUNTS)


def _count(sentences: Ragged, token_count: int, order: int, weights: Bytes | None) -> list[_Level]:
    offsets = offsets_of(np.diff(sentences.offsets) + 2)
    text = np.full(offsets[-1], END, np.int64)
    text[offsets[:-1]] = BEGIN
    text[np.arange(len(sentences.values)) + 2 * row_numbers(sentences) + 1] = sentences.values

    tokens, nothing = np.arange(token_count), np.zeros(token_count, np.int64)
    counts = np.bincount(text[text != BEGIN], minlength=token_count)
    levels = [_Level(nothing, nothing, tokens, counts, counts, tokens == BEGIN)]
    weights = None if weights is None or weights.max() == 1 else np.repeat(weights, np.diff(offsets))
    numbers, starts = text.copy(), np.arange(len(text))  # numbers[i] is the n-gram that starts at i
    for length in range(1, order):
        starts = starts[text[starts + length - 1] != END]
        keys = numbers[starts] << 32 | text[starts + length]
        keys, found, counts = np.unique(keys, return_inverse=True, return_counts=True)
        suffixes = np.zeros(len(keys), np.int64)
        suffixes[found] = numbers[starts + 1]
        numbers[starts] = found
        prefixes, mass = keys >> 32, counts if weights is None else np.bincount(found, weights[starts])
        levels.append(
            _Level(prefixes, suffixes, keys & 0xFFFFFFFF, counts, mass, levels[-1].opens_sentence[prefixes])
        )
    return levels


def _own_shares(level: _Level, above: _Level | None, smoothing: Smoothing) -> Doubles:
    """Return the part of each n-gram's probability that does not come from the shorter context."""
    counts = level.counts
    if smoothing == "witten-bell":
        return counts / np.bincount(level.prefixes, counts + (counts > 0))[level.prefixes]
    if above is not None:
        continuations = np.bincount(above.suffixes, minlength=len(counts))
        counts = np.where(level.opens_sentence, counts, continuations)
    totals = np.bincount(level.prefixes, counts)[level.prefixes]
    return (counts - discounts(counts)[np.minimum(counts, 3)]) / totals


def estimate(
    sentences: Ragged,
    token_count: int,
    order: int,
    smoothing: Smoothing = "kneser-ney",
    min_counts: Sequence[int] = (1,),
    weights: Bytes | None = None,
) -> Estimate:
    """Estimate a model of tokens below `token_count`.

    `min_counts` are for bigrams, trigrams and so on, and the last serves the remaining lengths. They must
    not fall, so that every kept n-gram has its prefix and its suffix. `weights` say how many times each
    sentence counts towards them.
    """
    levels = _count(sentences, token_count, order, weights)
    lower = np.array([1 / (np.count_nonzero(levels[0].counts) + (levels[0].counts[UNKNOWN] == 0))])
    kept_below = np.ones(1, bool)
    fanout, labels, probabilities = [], [np.zeros(1, np.int64)], [np.ones(1)]
    backoffs: list[Any] = []
    for length, (level, above) in enumerate(zip(levels, [*levels[1:], None], strict=True)):
        kept = level.mass >= (min_counts[min(length, len(min_counts)) - 1] if length else 0)
        shares = _own_shares(level, above, smoothing) * kept
        left_over = 1 - np.bincount(level.prefixes, shares, len(lower))
        lower = shares + left_over[level.prefixes] * lower[level.suffixes]
        fanout.append(np.bincount(level.prefixes[kept], minlength=len(kept_below))[kept_below])
        backoffs.append(left_over[kept_below])
        labels.append(level.labels[kept])
        probabilities.append(lower[kept])
        kept_below = kept
    fanout.append(np.zeros(len(labels[-1]), np.int64))
    backoffs.append(np.ones(len(labels[-1])))
    trie = Trie(np.concatenate(fanout).astype(np.int32), np.concatenate(labels).astype(np.int32))
    return Estimate(trie, np.log(np.concatenate(probabilities)), np.log(np.concatenate(backoffs)))


def quantise(model: Estimate, tokens: Ints) -> StoredLanguageModel:
    """Return the stored form of a model that sees each target word as `tokens[word]`."""
    return StoredLanguageModel(*model.trie, to_costs(model.probabilities), to_costs(model.backoffs), tokens)
