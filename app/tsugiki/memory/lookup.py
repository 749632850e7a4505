"""Looking sentences up in a memory, be it a model's arrays or a database."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsugiki.errors import ModelError
from tsugiki.memory.fuzzy.index import UnitIndex
from tsugiki.memory.variables import carry_over, normal, template, variables
from tsugiki.text.reading.sentences import LETTER
from tsugiki.text.wording import ExactMatch

MOST_TRIED = 32  # units that share a key

# Unit i has its source at text[offsets[2i]:offsets[2i + 1]], and its target from there to offsets[2i + 2].
# `keys` are sorted hashes of normal sources and of their templates; `units` has each one's unit, best first.
ARRAYS = {
    "text": np.uint8,
    "offsets": np.int64,
    "keys": np.uint64,
    "units": np.int32,
    "language": np.uint8,  # the target's code
    "longest": np.int64,  # the characters of the longest source
}


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


def key_texts(source: str) -> tuple[str, ...]:
    """Return what a unit is found by: its normal source, and its template if that differs and has words."""
    wanted = normal(source)
    shape = template(wanted, variables(wanted))
    return (wanted, shape) if shape != wanted and LETTER.search(shape) else (wanted,)


def find_match(
    text: str, stored_under: Callable[[str], Iterable[tuple[str, str]]], language: str, longest: int
) -> ExactMatch | None:
    """Return the translation of `text`, if it is a source but for its numbers and placeholders.

    `stored_under` gives the units that may have one of `key_texts`, best first. `language` is their
    target's, and `longest` bounds the length of their sources.
    """
    wanted = normal(text)
    if len(wanted) > 2 * longest + 2000:
        return None
    if same := [unit for unit in stored_under(wanted) if normal(unit[0]) == wanted]:
        source, target = min(same, key=lambda unit: unit[0] != text)
        return ExactMatch(text, target, source, target)
    if not (new := variables(wanted)):
        return None
    shape, as_written = template(wanted, new), variables(text)
    if [variable.key for variable in as_written] == [variable.key for variable in new]:
        new = as_written
    for source, target in stored_under(shape):
        old = variables(stored := normal(source))
        if len(old) == len(new) and template(stored, old) == shape:
            translation = carry_over(old, new, target, language)
            if translation is not None:
                return ExactMatch(text, translation, source, target)
    return None


class Memory:
    """The arrays are searched as they are, so nothing has to be built when a memory is opened."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        opened = {name: np.asarray(arrays[name]) for name in ARRAYS if name in arrays}
        for name, dtype in ARRAYS.items():
            if name not in opened or opened[name].dtype != dtype or opened[name].ndim != 1:
                raise ModelError(
                    f"The model's memory is damaged: its '{name}' is missing or wrong. Train it again."
                )
        self._text, self._offsets, self._keys, self._units, language, longest = opened.values()
        if len(self._keys) != len(self._units) or self._offsets[-1:].tolist() != [len(self._text)]:
            raise ModelError("The model's memory is damaged: its arrays do not fit together. Train it again.")
        self._language, self._longest = language.tobytes().decode(errors="replace"), int(longest.sum())

    def _stored(self, key_text: str) -> Iterator[tuple[str, str]]:
        key = np.uint64(key_of(key_text))
        first = int(self._keys.searchsorted(key))
        for at in range(first, min(first + MOST_TRIED, len(self._keys))):
            if self._keys[at] != key:
                return
            unit = int(self._units[at])
            start, middle, end = self._offsets[2 * unit : 2 * unit + 3]
            yield self._text[start:middle].tobytes().decode(), self._text[middle:end].tobytes().decode()

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Yield the units, oldest first."""
        text, offsets = self._text.data, self._offsets.tolist()
        for at in range(len(offsets) - 3, -1, -2):
            yield (
                str(text[offsets[at] : offsets[at + 1]], "utf-8"),
                str(text[offsets[at + 1] : offsets[at + 2]], "utf-8"),
            )

    @cached_property
    def index(self) -> UnitIndex:
        """The index of similar units. It is built when a sentence first has no exact match."""
        return UnitIndex(self.pairs())

    def find(self, text: str) -> ExactMatch | None:
        return find_match(text, self._stored, self._language, self._longest)
