"""The network as a model folder holds it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.core.arrays import Bytes, Floats, Ints
from tsugiki.core.vocabulary import symbol
from tsugiki.engine.rescoring.network import Network
from tsugiki.engine.rescoring.questions import FIRST_SYMBOL, HEADS, RARE, SLOTS, Symbols
from tsugiki.model.parts import pack_words, unpack_words

_STEPS_EACH_DEVIATION = 12


class Lexicon(NamedTuple):
    """The entries that have symbols, which count up from FIRST_SYMBOL. Each side has its commonest first."""

    source: Sequence[str]
    target: Sequence[str]

    @property
    def symbol_count(self) -> int:
        return FIRST_SYMBOL + len(self.source) + len(self.target)

    def symbols(
        self, source_words: Sequence[str], target_words: Sequence[str], roles: Iterable[str]
    ) -> Symbols:
        def found(own: Sequence[str], first: int, words: Sequence[str]) -> Ints:
            numbers = {word: number for number, word in enumerate(own, first)}
            return np.array([numbers.get(word, RARE) for word in words], np.int32)

        return Symbols(
            found(self.source, FIRST_SYMBOL, source_words),
            found(self.target, FIRST_SYMBOL + len(self.source), target_words),
            found(self.source, FIRST_SYMBOL, [symbol("role", role) for role in roles]),
        )


class StoredNetwork(NamedTuple):
    """The arrays of a Network, each in whole multiples of its step."""

    embeddings: NDArray[np.int8]
    biases: NDArray[np.int8]
    inward: NDArray[np.int8]
    outward: NDArray[np.int8]
    steps: Floats
    source_words: Bytes
    target_words: Bytes

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(unpack_words(self.source_words), unpack_words(self.target_words))


def store_network(network: Network, lexicon: Lexicon) -> StoredNetwork:
    steps = np.array([max(one.std() / _STEPS_EACH_DEVIATION, np.abs(one).max() / 127) for one in network])
    steps[Network._fields.index("biases")] = np.abs(network.biases).max() / 127
    embeddings, biases, inward, outward = (
        np.rint(weights / step).astype(np.int8) for weights, step in zip(network, steps, strict=True)
    )
    return StoredNetwork(
        embeddings, biases, inward, outward, steps.astype(np.float32), *map(pack_words, lexicon)
    )


def load_network(stored: StoredNetwork) -> Network:
    """Raise ValueError for arrays that do not fit together."""
    count, heads, (_, hidden, width) = stored.lexicon.symbol_count, len(HEADS), stored.outward.shape
    shapes = (count, width), (heads, count), (heads, SLOTS, width, hidden), (heads, hidden, width)
    if tuple(array.shape for array in stored[: len(shapes)]) != shapes:
        raise ValueError("the network's arrays do not fit together")
    return Network(
        *(
            (array * step).astype(np.float32)
            for array, step in zip(stored[: len(shapes)], stored.steps, strict=True)
        )
    )
