"""Words as integer ids. A vocabulary grows only in training."""

from collections.abc import Iterable

UNKNOWN, BEGIN, END, COPY = range(4)
VARIABLE = 4  # the first of MAX_VARIABLES ids for the gaps in a rule's target side
MAX_VARIABLES = 3
FIRST_WORD = VARIABLE + MAX_VARIABLES


def symbol(kind: str, name: str) -> str:
    """Spell an entry that is not a word. No token holds a space, so no text can be mistaken for it."""
    return f"{kind} {name}"


def symbol_name(entry: str) -> str:
    return entry.rpartition(" ")[2]


_RESERVED = [symbol("reserved", str(number)) for number in range(FIRST_WORD)]


class Vocabulary:
    def __init__(self, words: Iterable[str] = _RESERVED) -> None:
        self.words = list(words)
        self._ids = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def find(self, word: str) -> int:
        return self._ids.get(word, UNKNOWN)

    def add(self, word: str) -> int:
        number = self._ids.setdefault(word, len(self.words))
        if number == len(self.words):
            self.words.append(word)
        return number
