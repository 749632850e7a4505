"""Changing one collection, inside one transaction."""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import orjson
from sqlalchemy import Connection, Table, delete, func, insert, select, text, update
from sqlalchemy.dialects import postgresql, sqlite

from tsugiki.errors import InputError
from tsugiki.memory.store import records
from tsugiki.memory.store.keys import keys_of, own_key
from tsugiki.memory.store.queries import KEYED_UNITS, UNIT_COLUMNS, is_named, no_collection
from tsugiki.memory.store.records import Direction, Draft, Kind, MissingError, Unit
from tsugiki.memory.store.schema import collections, directions, removals, unit_keys, units

_BATCH = 1000
_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff]")


class Editor:
    """It holds the collection's lock until the transaction ends. Call `finish` before that."""

    def __init__(self, connection: Connection, owner: str, kind: Kind, name: str, may_create: bool) -> None:
        self._connection, self._owner, self._kind, self._name = connection, owner, kind, name
        self._now = datetime.now(UTC).replace(tzinfo=None)
        self._new_uuid = str(uuid.uuid4())
        locking = select(*collections.c["id", "revision", "uuid"]).where(is_named(owner, kind, name))
        while not (found := connection.execute(locking.with_for_update()).first()):
            if not may_create:
                raise no_collection(kind, name)
            self._create()
        self._id, self._revision, found_uuid = found
        self.is_new = found_uuid == self._new_uuid
        self._first_revision = self._revision
        self._sizes: Counter[Direction] = Counter()
        for source, target, size in connection.execute(
            select(directions.c.source, directions.c.target, directions.c.size).where(self._mine(directions))
        ):
            self._sizes[source, target] = size
        held = connection.scalar(
            select(func.sum(directions.c.size)).join(collections).where(self._of_owner())
        )
        self._room = records.MOST_UNITS[kind] - int(held or 0) + self._sizes.total()

    def _of_owner(self) -> Any:
        return (collections.c.owner == self._owner) & (collections.c.kind == self._kind)

    def _mine(self, table: Table) -> Any:
        return table.c.collection == self._id

    def _create(self) -> None:
        count = self._connection.execute(select(func.count()).where(self._of_owner())).scalar_one()
        if count >= records.MOST_COLLECTIONS:
            raise InputError(f"An owner may have {records.MOST_COLLECTIONS:,} of these. Delete one first.")
        dialect: Any = sqlite if self._connection.dialect.name == "sqlite" else postgresql
        row = {"uuid": self._new_uuid, "owner": self._owner, "kind": self._kind, "name": self._name}
        row_times = {"created": self._now, "updated": self._now, "revision": 0}
        # Another process may be creating it too.
        self._connection.execute(dialect.insert(collections).on_conflict_do_nothing(), row | row_times)

    def _insert(self, table: Table, rows: Sequence[dict[str, Any]]) -> None:
        if not (rows := [{"collection": self._id, **row} for row in rows]):
            return
        if self._connection.dialect.name == "sqlite":
            self._connection.execute(insert(table), rows)
            return
        # The driver handles each parameter in Python, so all the rows go as one.
        given = f"json_populate_recordset(CAST(NULL AS {table.name}), CAST(CAST(:rows AS text) AS json))"
        statement = text(f"INSERT INTO {table.name} SELECT * FROM {given}")
        self._connection.execute(statement, {"rows": orjson.dumps(rows).decode()})

    def add(self, drafts: Iterable[Draft], renews: bool) -> Iterable[tuple[Unit, bool]]:
        """Store checked drafts, later ones as newer. Yield each one's unit, and whether that is new.

        A text's newest translation is left as it is, unless `renews` makes it the newest unit of all.
        """
        drafts = iter(drafts)
        while batch := list(islice(drafts, _BATCH)):
            yield from self._add_batch(batch, renews)
            if self._sizes.total() > self._room:
                limit = f"{records.MOST_UNITS[self._kind]:,} {self._kind} units"
                raise InputError(f"An owner may store {limit}, so nothing was added. Delete some first.")

    def _add_batch(self, drafts: list[Draft], renews: bool) -> list[tuple[Unit, bool]]:
        keys = [own_key(draft) for draft in drafts]
        known: defaultdict[int, list[Unit]] = defaultdict(list)  # each text's translations, oldest first
        query = select(unit_keys.c.key, *UNIT_COLUMNS).select_from(KEYED_UNITS)
        query = query.where(self._mine(unit_keys), unit_keys.c.key.in_(set(keys)), unit_keys.c.whole)
        for key, *columns in sorted(self._connection.execute(query), key=tuple):
            known[key].append(Unit(*columns))
        added: dict[int, Unit] = {}
        replaced, results = [], []
        for key, draft in zip(keys, drafts, strict=True):
            rivals = known[key]
            if rivals and rivals[-1][1:5] == draft and not renews:
                results.append((rivals[-1], False))
                continue
            # A term has one translation. A memory keeps older ones, which return if the newest is deleted.
            alike = 3 if self._kind == "glossary" else 4
            for rival in [rival for rival in rivals if rival[1 : 1 + alike] == draft[:alike]]:
                rivals.remove(rival)
                if not added.pop(rival.id, None):
                    replaced.append(rival)
            self._revision += 1
            added[self._revision] = unit = Unit(self._revision, *draft, self._now)
            rivals.append(unit)
            results.append((unit, True))
        self._remove(replaced)
        self._insert(units, [unit._asdict() for unit in added.values()])
        self._insert(
            unit_keys,
            [
                {"key": key, "whole": whole, "unit": unit.id}
                for unit in added.values()
                for key, whole in keys_of(Draft(*unit[1:5]), self._kind).items()
            ],
        )
        self._sizes.update((unit.source, unit.target) for unit in added.values())
        return results

    def remove(self, id: int) -> None:
        query = select(*UNIT_COLUMNS).where(self._mine(units), units.c.id == id)
        if not (0 < id <= self._revision and (found := self._connection.execute(query).first())):
            raise MissingError(f"The {self._kind} {self._name!r} has no unit {id}.")
        self._remove([Unit(*found)])

    def clear(self, source: str, target: str) -> None:
        """Remove all the units of one direction."""
        query = select(*UNIT_COLUMNS).where(
            self._mine(units), units.c.source == source, units.c.target == target
        )
        while rows := self._connection.execute(query.limit(_BATCH)).all():
            self._remove(list(map(Unit._make, rows)))

    def entitle(self, title: str) -> None:
        if _UNWRITABLE.search(title):
            raise InputError("A name cannot hold a line break or a control character.")
        self._connection.execute(update(collections).where(collections.c.id == self._id), {"title": title})

    def _remove(self, removed: list[Unit]) -> None:
        if not (ids := [unit.id for unit in removed]):
            return
        self._connection.execute(delete(unit_keys).where(self._mine(unit_keys), unit_keys.c.unit.in_(ids)))
        self._connection.execute(delete(units).where(self._mine(units), units.c.id.in_(ids)))
        self._insert(
            removals, [{"revision": at, "unit": id} for at, id in enumerate(ids, self._revision + 1)]
        )
        self._revision += len(ids)
        self._sizes.subtract((unit.source, unit.target) for unit in removed)

    def drop(self) -> None:
        """Delete the collection, with all that it holds."""
        for table in (unit_keys, units, removals, directions):
            self._connection.execute(delete(table).where(self._mine(table)))
        self._connection.execute(delete(collections).where(collections.c.id == self._id))

    def finish(self) -> None:
        if self._revision == self._first_revision:
            return
        self._connection.execute(delete(directions).where(self._mine(directions)))
        sizes = (+self._sizes).items()
        self._insert(directions, [{"source": s, "target": t, "size": size} for (s, t), size in sizes])
        changed = {"revision": self._revision, "updated": self._now}
        self._connection.execute(update(collections).where(collections.c.id == self._id), changed)
