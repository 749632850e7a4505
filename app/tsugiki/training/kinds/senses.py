"""How much more or less each kind of text likes a rule than the whole corpus does."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.features import NEUTRAL_SENSE, SENSE_STEP
from tsugiki.core.arrays import Bytes, Doubles, Ints, Longs
from tsugiki.training.data.corpus import Corpus

_PRIOR = 3.0  # instances' worth of belief that a kind translates a source side as the whole corpus does
_SHARE_OF_NO_KIND = 0.4  # against that of each kind


class BlockKinds(NamedTuple):
    kind_count: int
    numbers: Longs  # each block's kind, or -1
    weights: Doubles  # each block's weight, relative to the mean of its kind
    demands: Doubles  # how often users' text is like it, since no kind is taken to be commoner than another


def block_kinds(corpus: Corpus, kinds: list[str]) -> BlockKinds:
    numbers, weights, sizes = corpus.kind_numbers(kinds), np.array(corpus.weights), corpus.blocks["tokens"]
    means = (
        np.bincount(numbers + 1, weights * sizes)[numbers + 1] / np.bincount(numbers + 1, sizes)[numbers + 1]
    )
    is_text = ~np.array([standing.is_terms for standing in corpus.standings], bool)
    masses = np.bincount(numbers + 1, weights * sizes * is_text, len(kinds) + 1)
    shares = np.array([_SHARE_OF_NO_KIND, *[1.0] * len(kinds)]) * (masses > 0)
    scales = masses.sum() * shares / shares.sum() / np.maximum(masses, 1)
    demands = weights * np.where(is_text, scales[numbers + 1], 1)
    return BlockKinds(len(kinds), numbers, weights / means, demands)


def kind_scores(
    kinds: BlockKinds, blocks: Ints, rules: Ints, sources: Ints, mass: Doubles, chosen: Longs
) -> Bytes:
    """Return a row for each chosen rule with a score for each kind, coded as features.py describes.

    `blocks` and `rules` are those of each instance, and `sources` and `mass` those of each rule.
    """
    overall = mass[chosen] / np.bincount(sources, mass)[sources[chosen]]
    scores, numbers = np.empty((len(chosen), kinds.kind_count), np.uint8), kinds.numbers[blocks]
    for kind in range(kinds.kind_count):
        own = numbers == kind
        seen = np.bincount(rules[own], kinds.weights[blocks[own]], len(mass))
        likelihood = (seen[chosen] + _PRIOR * overall) / (
            np.bincount(sources, seen)[sources[chosen]] + _PRIOR
        )
        steps = np.clip(np.rint(np.log(likelihood / overall) / SENSE_STEP), -NEUTRAL_SENSE, NEUTRAL_SENSE - 1)
        scores[:, kind] = 2 * (NEUTRAL_SENSE + steps) + (seen[chosen] == 0)
    return scores


def best_sense(scores: Bytes) -> Doubles:
    """Return the most that any kind adds to each rule's log probability."""
    return ((scores >> 1).max(axis=1, initial=NEUTRAL_SENSE) - np.float64(NEUTRAL_SENSE)) * SENSE_STEP
