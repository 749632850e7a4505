"""A translation memory as plain arrays."""

from array import array
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsugiki.memory.lookup import key_of, key_texts
from tsugiki.memory.sentences import sentence_pairs


def stored_pairs(
    text: NDArray[Any], offsets: NDArray[Any], source: str, target: str
) -> list[tuple[str, str]]:
    """Return the pairs that a memory was built from, oldest first, without the sentences cut out of them."""
    sides = [text[start:end].tobytes().decode() for start, end in pairwise(offsets.tolist())]
    units = list(zip(sides[::2], sides[1::2], strict=True))
    cut = {pair for unit in units for pair in sentence_pairs(*unit, source, target)}
    return [unit for unit in reversed(units) if unit not in cut]


def build_memory(pairs: Iterable[tuple[str, str]], source: str, target: str) -> dict[str, NDArray[Any]]:
    """Return the arrays that `Memory` opens. Of a source's translations, the last in `pairs` wins."""
    whole: dict[str, str] = {}
    for original, translation in pairs:
        if (original := original.strip()) and translation.strip():
            whole.pop(original, None)
            whole[original] = translation.strip()
    # What a translator wrote for a sentence itself beats what was cut out of a longer unit.
    units: dict[str, str] = {}
    for unit in whole.items():
        units.update(pair for pair in sentence_pairs(*unit, source, target) if pair[0] not in whole)
    units |= whole

    text, offsets, keys, numbers = bytearray(), array("q", [0]), array("Q"), array("i")
    for number, (original, translation) in enumerate(reversed(units.items())):
        for side in (original, translation):
            text += side.encode(errors="replace")
            offsets.append(len(text))
        for key_text in key_texts(original):
            keys.append(key_of(key_text))
            numbers.append(number)
    order = np.argsort(np.array(keys, np.uint64), kind="stable")
    return {
        "text": np.frombuffer(text, np.uint8),
        "offsets": np.array(offsets, np.int64),
        "keys": np.array(keys, np.uint64)[order],
        "units": np.array(numbers, np.int32)[order],
        "language": np.frombuffer(target.encode(), np.uint8),
        "longest": np.array([max(map(len, units), default=0)], np.int64),
    }
