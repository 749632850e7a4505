"""The strings that a network has a vector or an output for."""

from collections.abc import Iterable
from functools import lru_cache

from tsugiki.analysis.languages import Keys

RESERVED = ["<PAD>", "<UNK>", "<EMPTY>", "<ROOT>"]  # Stanza starts every vocabulary with these
UNKNOWN_ID, ROOT_ID = 1, 3
_LONGEST_REMEMBERED = 40


class Vocabulary:
    """A string that is not listed takes the number of the first of its keys that is."""

    def __init__(self, entries: list[str], keys: Keys = lambda string: [string]) -> None:
        self.entries = entries
        self._numbers = {entry: number for number, entry in enumerate(entries) if entry not in RESERVED}
        self._keys = keys
        self._remembered = lru_cache(maxsize=1 << 15)(self._number)

    def first_of(self, keys: Iterable[str]) -> int:
        return next((self._numbers[key] for key in keys if key in self._numbers), UNKNOWN_ID)

    def _number(self, string: str) -> int:
        return self.first_of(self._keys(string))

    def numbers(self, strings: Iterable[str]) -> list[int]:
        return [self._remembered(s) if len(s) <= _LONGEST_REMEMBERED else self._number(s) for s in strings]
