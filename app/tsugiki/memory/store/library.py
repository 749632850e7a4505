"""A process's view of the database: which memory and glossary a request gets."""

import time
from typing import TYPE_CHECKING, NamedTuple

from tsugiki.errors import InputError
from tsugiki.memory.store.address import Address, is_unmade
from tsugiki.memory.store.records import DEFAULT, NONE, Collection, Kind

if TYPE_CHECKING:
    from tsugiki.memory.fuzzy.index import UnitIndex
    from tsugiki.memory.glossary.terms import Glossary
    from tsugiki.memory.store.shelf import Shelf
    from tsugiki.text.wording import Units

_FRESH_SECONDS = 0.5  # for which another process's change may go unseen


class Stored(NamedTuple):
    """A collection at one revision. It can be a cache's key, and be sent to another process."""

    address: Address
    collection: Collection

    def memory(self, source: str, target: str, older: "Units | None") -> "Units | None":
        """Return the exact matches for one request, which win over those of `older`."""
        if not self.collection.has(source, target):
            return older
        from tsugiki.memory.store.matching import stored_memory

        return stored_memory(self.address, self.collection, source, target, older)

    def similar_units(self, source: str, target: str) -> "UnitIndex | None":
        """Return the index of similar units."""
        if not self.collection.has(source, target):
            return None
        from tsugiki.memory.store.following import stored_index

        return stored_index(self.address, self.collection, source, target)

    def glossary(self, source: str, target: str) -> "Glossary | None":
        if not self.collection.has(source, target):
            return None
        from tsugiki.memory.store.matching import stored_glossary

        return stored_glossary(self.address, self.collection, source, target)


class Library:
    """Threads may share one. What is written through its shelves takes effect here at once."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._forget()

    def _forget(self) -> None:
        # A new dictionary, so that a look-up that began before a change cannot put its answer in.
        self._recent: dict[tuple[str, Kind, str], tuple[float, Stored | None]] = {}

    def shelf(self, owner: str, kind: Kind) -> "Shelf":
        from tsugiki.memory.store.database import open_database
        from tsugiki.memory.store.shelf import Shelf

        return Shelf(open_database(self._address), owner, kind, self._forget)

    def recent(self, owner: str, kind: Kind, name: str | None) -> Stored | None:
        """Answer as `choose` does, or raise KeyError if that would mean asking the database."""
        if name == NONE:
            return None
        until, stored = self._recent[owner, kind, name or DEFAULT]
        if time.monotonic() > until:
            raise KeyError(name)
        return stored

    def choose(self, owner: str, kind: Kind, name: str | None) -> Stored | None:
        """Return the collection of this name or, for no name, the default one if there is one."""
        try:
            return self.recent(owner, kind, name)
        except KeyError:
            name, recent, until = name or DEFAULT, self._recent, time.monotonic() + _FRESH_SECONDS
        found = None if is_unmade(self._address) else self.shelf(owner, kind).find(name)
        if not found and name != DEFAULT:
            remedy = " If it is a file, there is none by that path." if "." in name else ""
            raise InputError(f"There is no stored {kind} {name[:80]!r}.{remedy}")
        stored = Stored(self._address, found) if found else None
        recent[owner, kind, name] = until, stored
        return stored
