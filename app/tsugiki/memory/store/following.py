"""Keeping the index of a stored memory in step with the database's log of changes."""

import threading

from cachetools import LRUCache, cached

from tsugiki.memory.fuzzy.index import UnitIndex
from tsugiki.memory.store.address import Address
from tsugiki.memory.store.database import open_database
from tsugiki.memory.store.queries import changes
from tsugiki.memory.store.records import Collection, Direction

_KEPT_INDEXES = 64  # in one process; one that is let go is built again when it is next wanted


class _Follower:
    def __init__(self, direction: Direction) -> None:
        self._direction, self._index, self._revision = direction, UnitIndex(), 0
        self._lock = threading.Lock()

    def caught_up(self, address: Address, collection: Collection) -> UnitIndex:
        with self._lock:
            if self._revision < collection.revision:
                for revision, id, unit in changes(open_database(address), collection, self._revision):
                    if unit is None:
                        self._index.remove(id)
                    elif (unit.source, unit.target) == self._direction:
                        self._index.add(id, unit.text, unit.translation)
                    self._revision = revision
        return self._index


@cached(LRUCache(_KEPT_INDEXES), condition=threading.Condition())
def _follower(address: Address, uuid: str, direction: Direction) -> _Follower:
    return _Follower(direction)


def stored_index(address: Address, collection: Collection, source: str, target: str) -> UnitIndex:
    """Return an index that holds at least the changes up to the collection's revision."""
    return _follower(address, collection.uuid, (source, target)).caught_up(address, collection)
