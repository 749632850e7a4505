"""An inverted index from keywords to the units whose sources hold them."""

import math
import threading
from array import array
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from tsugiki.text.likeness import keywords_of

LONGEST_SOURCE = 1000  # characters; a longer unit serves exact matches only

# These bound a search's time, whatever the memory's size. Of a common keyword's units, the newest are read.
_MOST_READ = 24_000
_MOST_KEYWORDS = 40
_BEST_OVERALL, _BEST_FOR_EACH_KEYWORD = 30, 4
_COMMON = 1000  # units; a keyword that so many hold says little


class UnitIndex:
    """The units of one direction. Each change takes effect at once, and threads may share it."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        """`pairs` are the first units, oldest first. Their ids count from 0."""
        self._ids = array("q")  # ascending; a unit's place here is its slot
        self._keyword_counts = array("H")
        self._text = bytearray()
        self._offsets = array("q", [0])  # of each slot's source, and then of its target
        self._slots: dict[str, array[int]] = {}
        self._lock = threading.Lock()
        for id, (source, target) in enumerate(pairs):
            self.add(id, source, target)

    @property
    def size(self) -> int:
        """How many units were ever added."""
        return len(self._ids)

    def add(self, id: int, source: str, target: str) -> None:
        """Add a unit, whose id must be higher than all before it."""
        if len(source) > LONGEST_SOURCE or not (keywords := keywords_of(source)):
            return
        with self._lock:
            slot = len(self._ids)
            self._ids.append(id)
            self._keyword_counts.append(len(keywords))
            for side in (source, target):
                self._text += side.encode(errors="replace")
                self._offsets.append(len(self._text))
            for keyword in keywords:
                if slots := self._slots.get(keyword):
                    slots.append(slot)
                else:
                    self._slots[keyword] = array("i", [slot])

    def remove(self, id: int) -> None:
        """Forget a unit and its text, if the index holds it."""
        with self._lock:
            slot = bisect_left(self._ids, id)
            if slot == len(self._ids) or self._ids[slot] != id or not self._keyword_counts[slot]:
                return
            for keyword in keywords_of(self._unit(slot)[0]):
                slots = self._slots[keyword]
                del slots[bisect_left(slots, slot)]
                if not slots:
                    del self._slots[keyword]
            start, end = self._offsets[2 * slot], self._offsets[2 * slot + 2]
            self._text[start:end], self._keyword_counts[slot] = bytes(end - start), 0

    def _unit(self, slot: int) -> tuple[str, str]:
        start, middle, end = self._offsets[2 * slot : 2 * slot + 3]
        return self._text[start:middle].decode(), self._text[middle:end].decode()

    def candidates(self, sentence: str) -> list[tuple[str, str]]:
        """Return, newest first, the units that share most with a sentence, and a few for each keyword.

        The answer depends only on the units that share a keyword with the sentence.
        """
        keywords = sorted(keywords_of(sentence))
        with self._lock:
            lists = sorted(filter(None, map(self._slots.get, keywords)), key=len)[:_MOST_KEYWORDS]
            if not lists:
                return []
            rarities, left, read = [math.log(2 + _COMMON / len(slots)) for slots in lists], _MOST_READ, []
            for at, slots in enumerate(lists):
                read.append(np.frombuffer(slots[-(left // (len(lists) - at)) :], np.int32))
                left -= len(read[-1])
            sizes = list(map(len, read))
            found, places = np.unique(np.concatenate(read), return_inverse=True)
            lengths = np.frombuffer(self._keyword_counts, np.uint16)[found]
            scores = np.bincount(places, np.repeat(rarities, sizes)) / (lengths + 2.0 * len(keywords))
            scores += np.arange(len(found)) * 1e-12  # of equals, the newer wins
            chosen = set(_highest(scores, _BEST_OVERALL).tolist())
            for own in np.split(places, np.cumsum(sizes)[:-1]):
                chosen.update(own[_highest(scores[own], _BEST_FOR_EACH_KEYWORD)].tolist())
            return [self._unit(slot) for slot in found[sorted(chosen, reverse=True)].tolist()]


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
