"""Reading collections and their units."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import Select, bindparam, cast, null, select, union_all

from tsugiki.memory.lookup import MOST_TRIED
from tsugiki.memory.store.database import Database
from tsugiki.memory.store.records import Change, Collection, Kind, MissingError, Unit
from tsugiki.memory.store.schema import collections, directions, removals, unit_keys, units

_PAGE = 5000

UNIT_COLUMNS = [units.c[name] for name in Unit._fields]
KEYED_UNITS = unit_keys.join(
    units, (units.c.collection == unit_keys.c.collection) & (units.c.id == unit_keys.c.unit)
)

_UNDER_KEY = (
    select(units.c.id, unit_keys.c.whole, units.c.text, units.c.translation)
    .select_from(KEYED_UNITS)
    .where(unit_keys.c.collection == bindparam("collection"), unit_keys.c.key == bindparam("key"))
    .order_by(unit_keys.c.whole.desc(), unit_keys.c.unit.desc())
    .limit(MOST_TRIED)
)
_HAS_KEY = (
    select(unit_keys.c.unit)
    .where(unit_keys.c.collection == bindparam("collection"), unit_keys.c.key == bindparam("key"))
    .order_by(unit_keys.c.whole, unit_keys.c.unit)  # so that PostgreSQL uses the index, however common a key
    .limit(1)
)


def is_named(owner: str, kind: Kind, name: str | None) -> Any:
    """A collection also answers to its uuid."""
    owned = (collections.c.owner == owner) & (collections.c.kind == kind)
    return owned if name is None else owned & ((collections.c.name == name) | (collections.c.uuid == name))


def no_collection(kind: Kind, name: str) -> MissingError:
    return MissingError(f"There is no stored {kind} {name[:80]!r}.")


def has_collections(database: Database) -> bool:
    return bool(database.rows(select(collections.c.id).limit(1)))


def find_collections(database: Database, owner: str, kind: Kind, name: str | None) -> list[Collection]:
    """Return all of an owner's collections of a kind, or only the one of this name."""
    columns = [collections.c[field] for field in Collection._fields[:-1]]
    query = select(*columns, directions.c.source, directions.c.target, directions.c.size)
    query = query.select_from(collections.outerjoin(directions)).where(is_named(owner, kind, name))
    rows = database.rows(query.order_by(collections.c.name, directions.c.source, directions.c.target))
    return [
        Collection._make([*head, tuple(((row.source, row.target), row.size) for row in group if row.size)])
        for head, group in groupby(rows, lambda row: row[: len(columns)])
    ]


def under_key(database: Database, collection: Collection, key: int) -> Sequence[Any]:
    """Return the id, wholeness, text and translation of the best units under a key, best first."""
    return database.rows(_UNDER_KEY, {"collection": collection.id, "key": key})


def has_key(database: Database, collection: Collection, key: int) -> bool:
    return bool(database.rows(_HAS_KEY, {"collection": collection.id, "key": key}))


def _units_of(collection: Collection, source: str | None, target: str | None) -> Select[Any]:
    named = {"collection": collection.id, "source": source, "target": target}
    return select(*UNIT_COLUMNS).where(*(units.c[name] == value for name, value in named.items() if value))


def search_units(
    database: Database,
    collection: Collection,
    words: str,
    source: str | None,
    target: str | None,
    before: int | None,
    limit: int,
) -> list[Unit]:
    query = _units_of(collection, source, target)
    if words:
        sides = (side.icontains(words, autoescape=True) for side in (units.c.text, units.c.translation))
        query = query.where(next(sides) | next(sides))
    if before is not None and before <= collection.revision:
        query = query.where(units.c.id < max(0, before))
    return [Unit(*row) for row in database.rows(query.order_by(units.c.id.desc()).limit(limit))]


def all_units(
    database: Database, collection: Collection, source: str | None = None, target: str | None = None
) -> Iterator[Unit]:
    """Yield the units, oldest first. No connection is held between pages of them."""
    query, last = _units_of(collection, source, target).order_by(units.c.id).limit(_PAGE), 0
    while True:
        rows = database.rows(query.where(units.c.id > last))
        yield from map(Unit._make, rows)
        if len(rows) < _PAGE:
            return
        last = rows[-1].id


def changes(database: Database, collection: Collection, after: int) -> Iterator[Change]:
    """Yield, in order, what has happened to a collection since the revision `after`.

    An index starts from 0, applies each change, and asks again from the last one's revision whenever the
    collection's is higher. A unit that has come and gone since then appears only as its removal. The log
    belongs to one `uuid`: a collection that is deleted and made again has another.
    """
    blanks = [cast(null(), column.type) for column in UNIT_COLUMNS[1:]]
    added = select(units.c.id.label("revision"), *UNIT_COLUMNS).where(units.c.collection == collection.id)
    removed = select(removals.c.revision, removals.c.unit, *blanks)
    removed = removed.where(removals.c.collection == collection.id)
    while True:
        both = union_all(added.where(units.c.id > after), removed.where(removals.c.revision > after))
        rows = database.rows(both.order_by("revision").limit(_PAGE))
        yield from (Change(row[0], row[1], Unit(*row[1:]) if row.source else None) for row in rows)
        if len(rows) < _PAGE:
            return
        after = rows[-1].revision
