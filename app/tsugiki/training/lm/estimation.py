"""Interpolated n-gram estimation: modified Kneser-Ney (Chen and Goodman 1998) or Witten-Bell."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import rel_entr

from tsugiki.backends.lm.indexing import StoredLanguageModel
from tsugiki.core.arrays import Doubles, Flags, Floats, Ints, Longs
from tsugiki.core.costs import to_costs
from tsugiki.core.trie import Trie
from tsugiki.core.vocabulary import UNKNOWN
from tsugiki.training.counting.hashes import find_hashes, number_hashes
from tsugiki.training.counting.tally import pair_keys
from tsugiki.training.lm.counting import Counted, Smoothing, count_counts, unigram_hashes

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)

_NO_DISCOUNTS = np.zeros(4)
_MASS_DISCOUNT = 0.7  # an n-gram is met less often in new text than where it was counted


class Estimate(NamedTuple):
    """For each node of the trie, natural logs of its n-gram's probability and of its back-off weight."""

    trie: Trie
    probabilities: Doubles
    backoffs: Doubles


class _Level(NamedTuple):
    """The distinct n-grams of one length, sorted. Prefixes and suffixes index the level below."""

    prefixes: Ints
    suffixes: Ints
    labels: Ints
    counts: Any
    totals: Any
    mass: Floats
    discounts: Doubles


def discounts(counts_of_counts: Longs) -> Doubles:
    """Return what modified Kneser-Ney takes off counts of 0, 1, 2, and 3 or more."""
    seen = counts_of_counts[1:5]
    if seen.all():
        ranks = np.arange(1, 4)
        found = ranks - (ranks + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        if (found > 0).all():
            return np.append(0, found)
    return np.append(0, FALLBACK_DISCOUNTS)


def _linked(counted: Counted, token_count: int, smoothing: Smoothing) -> list[_Level]:
    """Turn the hashes into places. The counted levels are used up, so that they are not held twice."""

    def taken(counts_of_counts: Longs) -> Doubles:
        return discounts(counts_of_counts) if smoothing == "kneser-ney" else _NO_DISCOUNTS

    tokens, nothing = np.arange(token_count), np.zeros(token_count, np.int32)
    counts = counted.unigrams.at(tokens).astype(np.int64)
    totals = np.full(token_count, counts.sum() + np.count_nonzero(counts) * (smoothing == "witten-bell"))
    mass = np.full(token_count, np.inf, np.float32)
    levels = [
        _Level(nothing, nothing, tokens.astype(np.int32), counts, totals, mass, taken(count_counts(counts)))
    ]
    hashes = unigram_hashes(tokens)
    for counts_of_counts in counted.counts_of_counts:
        ngrams, below = counted.levels.pop(0), number_hashes(hashes)[0]
        prefixes, suffixes = (find_hashes(below, ngrams[name].copy()) for name in ("prefix", "suffix"))
        order = np.argsort(pair_keys(prefixes, ngrams["label"]))
        hashes, *columns = (ngrams[name][order] for name in ("hash", "label", "count", "total", "mass"))
        levels.append(_Level._make((prefixes[order], suffixes[order], *columns, taken(counts_of_counts))))
    return levels


def _interpolate(levels: Sequence[_Level], kept: Sequence[Flags]) -> tuple[list[Doubles], list[Doubles]]:
    """Return each level's probabilities, and the back-off weights of its contexts."""
    seen = levels[0].counts
    lower = np.array([1 / (np.count_nonzero(seen) + (seen[UNKNOWN] == 0))])
    probabilities, backoffs = [], list[Any]()
    for level, own in zip(levels, kept, strict=True):
        shares = (level.counts - level.discounts[np.minimum(level.counts, 3)]) / level.totals * own
        backoffs.append(np.maximum(1 - np.bincount(level.prefixes, shares, len(lower)), 1e-9))
        lower = shares + backoffs[-1][level.prefixes] * lower[level.suffixes]
        probabilities.append(lower)
    return probabilities, backoffs


def _most_missed(levels: Sequence[_Level], most: int) -> list[Flags]:
    """Keep the n-grams whose loss would add most entropy (after Stolcke 1998), and their parts."""
    probabilities = _interpolate(levels, [np.ones(len(level.labels), np.bool_) for level in levels])[0]
    worths = [levels[0].mass.copy()]
    for level, own, below in zip(levels[1:], probabilities[1:], probabilities, strict=False):
        lower = np.minimum(below[level.suffixes], own)
        gains = rel_entr(own, lower) + rel_entr(np.maximum(1 - own, 0), np.maximum(1 - lower, 1e-12))
        worths.append(((level.mass - _MASS_DISCOUNT) / own * gains).astype(np.float32))
    for length in range(len(levels) - 1, 1, -1):
        for parts in (levels[length].prefixes, levels[length].suffixes):
            np.maximum.at(worths[length - 1], parts, worths[length])
    floor = np.partition(np.concatenate(worths[1:]), -most - 1)[-most - 1]
    return [worth > floor for worth in worths]


def _with_counts_handed_down(levels: Sequence[_Level], kept: Sequence[Flags]) -> list[_Level]:
    """Kneser-Ney counts an n-gram once for each longer one. Let it count for all of one that was pruned.

    This is the revised Kneser pruning of Siivola et al. (2007).
    """
    revised = list(levels)
    for length in range(len(levels) - 1, 0, -1):
        level, below = revised[length], revised[length - 1]
        added = np.bincount(level.suffixes, (level.counts - 1) * ~kept[length], len(below.labels))
        totals = below.totals + np.bincount(below.prefixes, added)[below.prefixes]
        revised[length - 1] = below._replace(counts=below.counts + added.astype(np.int32), totals=totals)
    return revised


def estimate(counted: Counted, token_count: int, smoothing: Smoothing, most: int) -> Estimate:
    """Estimate a model of tokens below `token_count`, with at most `most` n-grams beside the unigrams."""
    levels = _linked(counted, token_count, smoothing)
    kept = [np.ones(len(level.labels), np.bool_) for level in levels]
    if sum(map(len, kept[1:])) > most:
        kept = _most_missed(levels, most)
        levels = _with_counts_handed_down(levels, kept) if smoothing == "kneser-ney" else levels
    probabilities, backoffs = _interpolate(levels, kept)
    contexts, leaves = [np.ones(1, np.bool_), *kept[:-1]], np.count_nonzero(kept[-1])
    fanout = [
        np.bincount(level.prefixes[own], minlength=len(below))[below]
        for level, own, below in zip(levels, kept, contexts, strict=True)
    ]
    labels = [level.labels[own] for level, own in zip(levels, kept, strict=True)]
    return Estimate(
        Trie(
            np.concatenate([*fanout, np.zeros(leaves, np.int64)]).astype(np.int32),
            np.concatenate([np.zeros(1, np.int32), *labels]),
        ),
        np.log(np.concatenate([np.ones(1), *map(np.compress, kept, probabilities)])),
        np.log(np.concatenate([*map(np.compress, contexts, backoffs), np.ones(leaves)])),
    )


def quantise(model: Estimate, tokens: Ints) -> StoredLanguageModel:
    """Return the stored form of a model that sees each target word as `tokens[word]`."""
    return StoredLanguageModel(*model.trie, to_costs(model.probabilities), to_costs(model.backoffs), tokens)
