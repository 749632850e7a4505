"""A memory that is read from a user's files, with no training and no database."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tsugiki.memory.building import build_memory
from tsugiki.memory.fuzzy.index import UnitIndex
from tsugiki.memory.layers import Layers, Ranked
from tsugiki.memory.lookup import Memory
from tsugiki.memory.store.importing import read_drafts
from tsugiki.text.wording import Units


class FileMemory:
    """Threads may share one."""

    def __init__(self, paths: Sequence[Path], source: str, target: str) -> None:
        drafts = read_drafts(paths, "memory", (source, target), Counter())
        self._memory = Memory(build_memory(((d.text, d.translation) for d in drafts), source, target))
        self._direction = source, target

    def _find(self, text: str) -> Ranked | None:
        return Ranked(match, 1) if (match := self._memory.find(text)) else None

    def memory(self, source: str, target: str, older: Units | None) -> Units | None:
        """Return the exact matches for one request, which win over those of `older`."""
        return Layers(self._find, older, source, target) if (source, target) == self._direction else older

    def similar_units(self, source: str, target: str) -> UnitIndex | None:
        """Return the index of similar units."""
        return self._memory.index if (source, target) == self._direction else None

    def pairs(self) -> Iterator[tuple[str, str]]:
        return self._memory.pairs()
