"""Telling what kind of text a sentence is, such as a manual or a business letter, and weighing by that.

Each kind has its own language model and its own view of each rule, and the likeliest kind's are used. A
weight named `manual:words` is added to that of `words`, as far as the sentence is likely to be from a manual.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.arrays import Doubles, Ints, Longs, Ragged, mix
from tsugiki.core.compiled import routine
from tsugiki.core.vocabulary import UNKNOWN

CLUE_COUNT = 1 << 16
WEIGHT_STEP = 0.125

_SEPARATOR = ":"
_LEAST_SHARE = 0.05
_LONG = 6  # sentences are told apart by the number of binary digits in their length, up to this


class KindClassifier(NamedTuple):
    """Logistic regression on a sentence's words, pairs of words, and length."""

    weights: NDArray[np.int8]  # [clue, kind], in multiples of WEIGHT_STEP
    known_words: Longs  # one number: words from this id on are all unknown to it


@routine
def find_clues(sentences: Ragged, known_words: int) -> Ragged:
    """Return the clues of each row of TOKEN records. Stored models depend on how these are made."""
    offsets = 2 * sentences.offsets + 2 * np.arange(len(sentences.offsets))
    clues: Ints = np.empty(offsets[-1], np.int32)
    for number in range(len(offsets) - 1):
        tokens = sentences.values[sentences.offsets[number] : sentences.offsets[number + 1]]
        at, previous = offsets[number], mix(1 << 40, 0)
        for token in tokens:
            word = mix(0, token.word if token.word < known_words else UNKNOWN)
            clues[at], clues[at + 1] = word % CLUE_COUNT, mix(previous, word) % CLUE_COUNT
            at, previous = at + 2, word >> 2
        clues[at] = mix(previous, 0) % CLUE_COUNT
        clues[at + 1] = mix(1 << 41, min(int(np.log2(len(tokens) + 1)), _LONG)) % CLUE_COUNT
    return Ragged(clues, offsets)


def kind_shares(classifier: KindClassifier, sentences: Ragged) -> Doubles:
    """Return how likely each row of TOKEN records is to be of each kind. Slight chances count as none."""
    clues, offsets = find_clues(sentences, int(classifier.known_words))
    sums = np.add.reduceat(classifier.weights[clues], offsets[:-1], dtype=np.int64)
    scores = sums * (WEIGHT_STEP / np.sqrt(np.diff(offsets)))[:, np.newaxis]
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares *= shares >= _LEAST_SHARE * shares.sum(axis=1, keepdims=True)
    return shares / shares.sum(axis=1, keepdims=True)


def in_kind(kind: str, feature: str) -> str:
    return f"{kind}{_SEPARATOR}{feature}"


def plain_feature(name: str) -> str:
    return name.rpartition(_SEPARATOR)[2]


class KindFeatures:
    """The decoder's features, followed by those of them that a system also weighs within a kind."""

    def __init__(self, plain: Sequence[str], kinds: Sequence[str], weighed: Iterable[str]) -> None:
        places = {
            in_kind(kind, feature): (number, column)
            for number, kind in enumerate(kinds)
            for column, feature in enumerate(plain)
        }
        added = [name for name in weighed if name in places]
        self.names, self._plain = [*plain, *added], len(plain)
        self._kinds, self._columns = np.array([places[name] for name in added], np.int64).reshape(-1, 2).T

    def weights_for(self, weights: Doubles, shares: Doubles) -> Doubles:
        """Return the decoder's weights for one sentence."""
        added = weights[self._plain :] * shares[self._kinds]
        return weights[: self._plain] + np.bincount(self._columns, added, self._plain)

    def extended(self, features: Doubles, shares: Doubles) -> Doubles:
        """Return rows of the decoder's features with the others added, so that each has a weight."""
        return np.hstack([features, features[:, self._columns] * shares[self._kinds]])

    def of_other_kinds(self, shares: Doubles) -> set[str]:
        return {
            name
            for name, share in zip(self.names[self._plain :], shares[self._kinds], strict=True)
            if not share
        }
