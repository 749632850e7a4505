"""Connections, transactions and upgrades, for SQLite and PostgreSQL alike."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, inspect, make_url
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from tsugiki.errors import DatabaseError, InputError
from tsugiki.memory.store.address import Address, is_unmade
from tsugiki.memory.store.schema import VERSION
from tsugiki.paths import PRIVATE_FILE, PRIVATE_FOLDER

_READ_SECONDS = 10  # for which a silent server is waited for
_WRITE_SECONDS = 120  # a write may have to wait for another's import
_UPGRADE_LOCK = int.from_bytes(b"tsugiki")
_SQLITE_SETTINGS = (
    "synchronous = FULL",  # a commit is on the disk before it returns
    "secure_delete = ON",  # deleted text does not stay in the file
    "journal_size_limit = 4000000",  # the log shrinks again after an import
    "cache_size = -32000",  # kB
)


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for setting in _SQLITE_SETTINGS:
        connection.execute(f"PRAGMA {setting}")


def _engine(address: Address, seconds: int, **options: Any) -> Engine:
    options |= {"hide_parameters": True, "max_overflow": -1}
    if isinstance(address, Path):
        url = URL.create("sqlite", database=str(address))
        engine = create_engine(url, connect_args={"timeout": seconds}, **options)
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    try:
        url = make_url(address)
        is_bundled = url.get_driver_name() == "pg8000"
        engine = create_engine(url, connect_args={"timeout": seconds} if is_bundled else {}, **options)
    except (SQLAlchemyError, ValueError, ImportError):
        raise InputError("TSUGIKI_DATABASE_URL is malformed, or its driver is not installed.") from None
    if is_bundled and url.query.keys() - {"unix_sock", "application_name"}:
        raise InputError(
            "For options such as sslmode in TSUGIKI_DATABASE_URL, install psycopg and begin the URL with "
            "postgresql+psycopg://."
        )
    return engine


def _cause(error: Exception) -> str:
    """Give the driver's own words, without the details in which it may quote a user's text."""
    cause = getattr(error, "orig", None) or error
    fields = cause.args[0] if cause.args else None  # pg8000 passes on the server's fields; M is the message
    return str(fields.get("M") if isinstance(fields, dict) else cause).partition("\n")[0].rstrip(".")


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _run_migrations(connection: Connection) -> None:
    from alembic import command, config, script

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", f"{__package__}:migrations")
    known = {step.revision for step in script.ScriptDirectory.from_config(settings).walk_revisions()}
    if _version(connection) not in {None, *known}:
        raise DatabaseError(
            "The database was written by a newer release of Tsugiki, or by another program. "
            "Upgrade Tsugiki, or check TSUGIKI_DATABASE_URL."
        )
    command.upgrade(settings, "head")


class Database:
    """Threads may share one. Its tables are made or upgraded when it is first used."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._reader = _engine(
            address, _READ_SECONDS, isolation_level="AUTOCOMMIT", pool_reset_on_return=None
        )
        self._writer = _engine(address, _WRITE_SECONDS, pool_pre_ping=True)
        self._is_current = False

    def rows(self, query: Executable, values: dict[str, Any] | None = None) -> Sequence[Any]:
        """Run one query. A database that has not been made yet has no rows, and stays unmade."""
        if not self._is_current and is_unmade(self._address):
            return []
        with self._explaining():
            self._upgrade()
            try:
                return self._rows(query, values)
            except (DBAPIError, ConnectionError):  # a restart of the server leaves dead connections
                self._reader.dispose()
                return self._rows(query, values)

    def _rows(self, query: Executable, values: dict[str, Any] | None) -> Sequence[Any]:
        with self._reader.connect() as connection:
            return connection.execute(query, values).all()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Connection]:
        """What is written in the block is on the disk when the block ends, or else none of it is."""
        with self._explaining():
            self._upgrade()
            with self._begin() as connection:
                yield connection

    @contextlib.contextmanager
    def _begin(self) -> Iterator[Connection]:
        with self._writer.begin() as connection:
            if isinstance(self._address, Path):
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would not, before a read or DDL
            yield connection

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, OSError) as error:
            place = self._address if isinstance(self._address, Path) else "at TSUGIKI_DATABASE_URL"
            raise DatabaseError(f"The database {place} cannot be used: {_cause(error)}.") from error

    def _upgrade(self) -> None:
        if self._is_current:
            return
        if isinstance(path := self._address, Path):
            with _making:  # closing a file would release the locks that another thread's SQLite has on it
                if is_unmade(path):
                    path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
                    path.touch(PRIVATE_FILE)  # SQLite gives its log the same mode
        with self._reader.connect() as connection:
            if _version(connection) != VERSION:
                with _migrating, self._alone(connection) as alone:
                    _run_migrations(alone)
        self._is_current = True

    @contextlib.contextmanager
    def _alone(self, reader: Connection) -> Iterator[Connection]:
        """Begin a transaction while other processes that want to upgrade the database wait."""
        if isinstance(self._address, Path):
            with FileLock(f"{self._address}.lock", mode=PRIVATE_FILE):
                reader.exec_driver_sql("PRAGMA journal_mode = WAL").all()  # readers never wait for a writer
                with self._begin() as connection:
                    yield connection
        else:
            with self._begin() as connection:
                connection.exec_driver_sql(f"SELECT CAST(pg_advisory_xact_lock({_UPGRADE_LOCK}) AS TEXT)")
                yield connection


_making = threading.Lock()
_migrating = threading.Lock()  # Alembic keeps its state in a module


@cache
def open_database(address: Address) -> Database:
    """Return this process's connections to a database."""
    return Database(address)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=open_database.cache_clear)  # a connection serves one process
