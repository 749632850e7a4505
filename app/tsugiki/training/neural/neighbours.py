"""Finding, for some of a corpus's pairs, an earlier one that is similar, as a memory's unit would be."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from cachetools import FIFOCache
from rapidfuzz.distance import Indel

from tsugiki.training.neural.examples import Example

_REMEMBERED = 200_000  # sentences
_LEAST_LIKENESS = 0.55
_SHORTEST = 4  # words
_ONE_IN = 3  # of the pairs that have such a neighbour. The rest must teach to translate with no help.


def _key(words: Sequence[str]) -> int:
    """Sentences get one key as often as they share their pairs of words (Broder 1997)."""
    return min(crc32(f"{one} {other}".encode()) for one, other in pairwise(words))


def with_neighbours(examples: Iterable[Example]) -> Iterator[Example]:
    earlier: FIFOCache[int, Example] = FIFOCache(_REMEMBERED)
    found = 0
    for example in examples:
        if len(example.source) >= _SHORTEST:
            other, earlier[key] = earlier.get(key := _key(example.source)), example._replace(lemmas=())
            if other and _LEAST_LIKENESS <= Indel.normalized_similarity(example.source, other.source) < 1:
                found += 1
                example = example if found % _ONE_IN else example._replace(similar=other)
        yield example
