"""The documents' rows in the database.

A front end holds a document by writing its own name in the row, with a time until which that stands, and
keeps renewing the time. It holds those that were sent to it, since another may serve other models. If it dies
the time passes, and another takes them.
"""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

import orjson
from sqlalchemy import Connection, delete, func, insert, select, update

from tsugiki.formats.translating import Report
from tsugiki.memory.store.database import Database
from tsugiki.memory.store.schema import document_parts, documents
from tsugiki.service.documents.records import Document, NoSuchDocument, Order, Parts, now
from tsugiki.service.failures import Refusal
from tsugiki.service.settings import Settings

HOLD = timedelta(seconds=10)
_MOST_ATTEMPTS = 3  # so that a document which kills its front end cannot do so for ever
_ROW_BYTES = 10_000  # counted for each document, which bounds their number too

_COLUMNS = [documents.c[name] for name in Document._fields]


def _document(row: Any) -> Document:
    return Document(*row)._replace(report=row.report and Report(**orjson.loads(row.report)))


def _add_parts(connection: Connection, id: str, parts: Parts) -> None:
    for part, content in parts.items():
        connection.execute(insert(document_parts), {"document": id, "part": part, "content": content})


def _remove(connection: Connection, which: Any) -> int:
    # The lock keeps a front end that is just finishing one of these from adding its result.
    ids = connection.scalars(select(documents.c.id).where(which).with_for_update()).all()
    for id in ids:
        connection.execute(delete(document_parts).where(document_parts.c.document == id))
        connection.execute(delete(documents).where(documents.c.id == id))
    return len(ids)


def _owned(owner: str, id: str) -> Any:
    if not (id.isascii() and id.isalnum()):  # PostgreSQL refuses some characters outright
        raise NoSuchDocument
    return (documents.c.id == id.upper()) & (documents.c.owner == owner) & (documents.c.expires > now())


def _waits_for(runner: str) -> Any:
    return (documents.c.runner == runner) & (documents.c.status == "queued")


class Ledger:
    """Its methods wait for the database, so they are called in threads."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._lifetime = timedelta(seconds=settings.document_seconds)

    def add(self, runner: str, owner: str, order: Order, name: str) -> Document:
        parts, created = order.parts(), now()
        size, megabytes = _ROW_BYTES + sum(map(len, parts.values())), self._settings.document_megabytes
        id = secrets.token_hex(16).upper()
        document = Document(id, owner, name, "queued", 0, created, created + self._lifetime, None, None, None)
        with self._database.transaction() as connection:
            held = connection.scalar(select(func.sum(documents.c.size)).where(documents.c.owner == owner))
            if int(held or 0) + size > megabytes * 2**20:
                limit = f"{megabytes:g} MB (TSUGIKI_DOCUMENT_MEGABYTES)"
                raise Refusal(507, f"Your documents would be over {limit}. Delete some, or let them expire.")
            waiting = {"runner": runner, "held_until": created + HOLD, "attempts": 0, "size": size}
            connection.execute(insert(documents), document._asdict() | waiting)
            _add_parts(connection, id, parts)
        return document

    def find(self, owner: str, id: str) -> Document:
        if not (rows := self._database.rows(select(*_COLUMNS).where(_owned(owner, id)))):
            raise NoSuchDocument
        return _document(rows[0])

    def parts(self, document: Document, names: Collection[str]) -> Parts:
        """Return those of the named parts that it has."""
        query = select(document_parts.c.part, document_parts.c.content).where(
            document_parts.c.document == document.id, document_parts.c.part.in_(names)
        )
        if not (rows := self._database.rows(query)):
            raise NoSuchDocument
        return {part: bytes(content) for part, content in rows}

    def delete(self, owner: str, id: str) -> None:
        """If it is being translated, its front end stops at its next report."""
        self.find(owner, id)  # so that no database is made for nothing
        with self._database.transaction() as connection:
            _remove(connection, _owned(owner, id))

    def expire_within(self, document: Document, seconds: int) -> None:
        expires = min(document.expires, now() + timedelta(seconds=seconds))
        with self._database.transaction() as connection:
            connection.execute(update(documents).where(documents.c.id == document.id), {"expires": expires})

    def remove_expired(self) -> None:
        is_expired = documents.c.expires <= now()
        if self._database.rows(select(documents.c.id).where(is_expired).limit(1)):
            with self._database.transaction() as connection:
                _remove(connection, is_expired)

    def keep_waiting(self, runner: str) -> None:
        """Go on holding the documents that wait their turn."""
        is_lapsing = _waits_for(runner) & (documents.c.held_until < now() + HOLD / 2)
        if self._database.rows(select(documents.c.id).where(is_lapsing).limit(1)):
            with self._database.transaction() as connection:
                connection.execute(update(documents).where(is_lapsing), {"held_until": now() + HOLD})

    def take(self, runner: str, besides: Collection[str]) -> Document | None:
        """Begin the next document. Owners take turns, so that none waits for another's pile."""
        is_free = ((documents.c.held_until <= now()) | _waits_for(runner)) & documents.c.id.not_in(besides)
        others = documents.alias()
        running = select(func.count()).where(
            others.c.owner == documents.c.owner, others.c.status == "translating"
        )
        query = select(*_COLUMNS, documents.c.attempts).where(is_free)
        query = query.order_by(running.scalar_subquery(), documents.c.created).limit(1)
        while rows := self._database.rows(query):
            *fields, attempts = rows[0]
            document = Document(*fields)
            changes = {"runner": runner, "attempts": attempts + 1, "status": "translating", "progress": 0}
            changes |= {"started": now(), "held_until": now() + HOLD}
            with self._database.transaction() as connection:
                taking = update(documents).where(documents.c.id == document.id, is_free)
                if not connection.execute(taking, changes).rowcount:
                    continue
            if attempts < _MOST_ATTEMPTS:
                return document
            self.fail(runner, document, "The server stopped each time that it translated this. Split it.")
        return None

    def _change(self, runner: str, document: Document, parts: Parts, /, **changes: Any) -> bool:
        """Say whether the runner still had it."""
        held = update(documents).where(documents.c.id == document.id, documents.c.runner == runner)
        size = documents.c.size + sum(map(len, parts.values()))
        with self._database.transaction() as connection:
            if is_held := bool(connection.execute(held.values(size=size, **changes)).rowcount):
                _add_parts(connection, document.id, parts)
        return is_held

    def renew(self, runner: str, document: Document, progress: float) -> bool:
        return self._change(runner, document, {}, progress=progress, held_until=now() + HOLD)

    def put_back(self, runner: str, document: Document, seconds: float = 0) -> None:
        """Let any front end take it after a while. That does not count against it."""
        changes = {"status": "queued", "progress": 0, "runner": None, "attempts": documents.c.attempts - 1}
        self._change(runner, document, {}, held_until=now() + timedelta(seconds=seconds), **changes)

    def _end(self, runner: str, document: Document, parts: Parts, **changes: Any) -> None:
        expires = now() + self._lifetime
        self._change(runner, document, parts, runner=None, held_until=None, expires=expires, **changes)

    def finish(self, runner: str, document: Document, parts: Parts, report: Report) -> None:
        self._end(runner, document, parts, status="done", progress=1, report=orjson.dumps(report).decode())

    def fail(self, runner: str, document: Document, message: str) -> None:
        self._end(runner, document, {}, status="error", error="".join(filter(str.isprintable, message)))
