"""All that can be done to one owner's memories, or to their glossaries."""

import contextlib
import re
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from tsugiki.corpus.reading import one_line
from tsugiki.memory.store import queries
from tsugiki.memory.store.database import Database
from tsugiki.memory.store.drafts import drafts_of
from tsugiki.memory.store.editing import Editor
from tsugiki.memory.store.records import (
    DEFAULT,
    NAME,
    NONE,
    Change,
    Collection,
    Direction,
    Draft,
    Kind,
    Unit,
    check_name,
)
from tsugiki.text.document import check_unicode


class Shelf:
    """Every method finds its collection by the owner and a name, so none can reach another owner's.

    A method that writes returns once its change is on the disk, or raises and changes nothing.
    """

    def __init__(self, database: Database, owner: str, kind: Kind, on_change: Callable[[], None]) -> None:
        self._database, self._owner, self.kind, self._on_change = database, owner, kind, on_change

    def collections(self) -> list[Collection]:
        return queries.find_collections(self._database, self._owner, self.kind, None)

    def find(self, name: str) -> Collection | None:
        if not NAME.fullmatch(name):
            return None
        return next(iter(queries.find_collections(self._database, self._owner, self.kind, name)), None)

    def named(self, name: str) -> Collection:
        if not (collection := self.find(name)):
            raise queries.no_collection(self.kind, name)
        return collection

    def search(
        self,
        name: str,
        words: str = "",
        source: str | None = None,
        target: str | None = None,
        before: int | None = None,
        limit: int = 50,
    ) -> list[Unit]:
        """Return the newest units that hold `words` on either side, and whose ids are less than `before`."""
        check_unicode(words)
        collection = self.named(name)
        return queries.search_units(
            self._database, collection, one_line(words), source, target, before, limit
        )

    def units(self, name: str, source: str | None = None, target: str | None = None) -> Iterator[Unit]:
        """Return all the units, oldest first."""
        return queries.all_units(self._database, self.named(name), source, target)

    def changes(self, name: str, after: int = 0) -> Iterator[Change]:
        """Return the log of changes since a revision. `queries.changes` says how to follow it."""
        return queries.changes(self._database, self.named(name), after)

    @contextlib.contextmanager
    def _editing(self, name: str, may_create: bool) -> Iterator[Editor]:
        if may_create:
            check_name(name, self.kind)
        else:
            self.named(name)  # so that no database is made for nothing
        try:
            with self._database.transaction() as connection:
                yield (editor := Editor(connection, self._owner, self.kind, name, may_create))
                editor.finish()
        finally:
            self._on_change()

    def create(self, name: str) -> Collection:
        """Make an empty collection, unless there is one of this name."""
        with self._editing(name, may_create=True):
            pass
        return self.named(name)

    def create_titled(self, title: str, drafts: Sequence[Draft]) -> Collection:
        """Make a new collection of checked drafts. It is named after its title, which others may have too."""
        stem = re.sub(r"\W+", "-", title).strip("-")[:50] or self.kind
        name = title if NAME.fullmatch(title) and title not in (DEFAULT, NONE) else None
        while True:
            name = name or f"{stem}-{secrets.token_hex(4)}"
            with self._editing(name, may_create=True) as editor:
                if editor.is_new:
                    editor.entitle(title)
                    deque(editor.add(drafts, renews=False), 0)
                    break
            name = None
        return self.named(name)

    def revise(
        self, name: str, drafts: Sequence[Draft], clears: Direction | None = None, title: str | None = None
    ) -> Collection:
        """In one step, remove the units of a direction, add checked drafts, and change the title."""
        with self._editing(name, may_create=False) as editor:
            if clears:
                editor.clear(*clears)
            if title:
                editor.entitle(title)
            deque(editor.add(drafts, renews=False), 0)
        return self.named(name)

    def add(self, name: str, given: Draft, replaces: int | None = None) -> list[Unit]:
        """Store a text and its translation as the newest, a unit for each line. It may replace a unit."""
        drafts = drafts_of(given, self.kind)
        with self._editing(name, may_create=replaces is None) as editor:
            if replaces is not None:
                editor.remove(replaces)
            return [unit for unit, _ in editor.add(dict.fromkeys(drafts), renews=True)]

    def add_all(self, name: str, drafts: Iterable[Draft]) -> tuple[int, int]:
        """Store checked drafts. Return how many were added, and how many were there already."""
        drafts, added, unchanged = iter(drafts), 0, 0
        if not (
            first := next(drafts, None)
        ):  # a file that cannot be read fails here, before any lock is taken
            return 0, 0
        with self._editing(name, may_create=True) as editor:
            for _, is_new in editor.add(chain([first], drafts), renews=False):
                added, unchanged = added + is_new, unchanged + (not is_new)
        return added, unchanged

    def remove(self, name: str, ids: Iterable[int]) -> None:
        with self._editing(name, may_create=False) as editor:
            for id in dict.fromkeys(ids):
                editor.remove(id)

    def delete(self, name: str) -> None:
        """Delete a collection, with all its units."""
        with self._editing(name, may_create=False) as editor:
            editor.drop()
