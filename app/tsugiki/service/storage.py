"""A front end's use of the database. It happens in threads, so that the event loop never waits for it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from tsugiki.memory.store.address import database_address, is_unmade
from tsugiki.memory.store.library import Library, Stored
from tsugiki.memory.store.records import Kind
from tsugiki.request.steps import Value
from tsugiki.request.stored import with_stored
from tsugiki.request.translation import Request
from tsugiki.service.access import Caller
from tsugiki.service.settings import Settings

if TYPE_CHECKING:
    from tsugiki.memory.store.database import Database
    from tsugiki.memory.store.shelf import Shelf


class Storage:
    """Each kind of work has its own threads, so an import holds up only other writes."""

    def __init__(self, settings: Settings) -> None:
        self._address = address = database_address(settings.database_url)
        self._library = Library(address)
        if not is_unmade(address):
            self.database()  # it connects to nothing yet, but refuses a malformed address now
        self._threads = [ThreadPoolExecutor(4) for _ in range(4)]
        self._translating, self._browsing, self._writing, self._documents = self._threads

    def database(self) -> "Database":
        from tsugiki.memory.store.database import open_database

        return open_database(self._address)

    def exists(self) -> bool:
        """SQLite's file is made only when something is first stored."""
        return not is_unmade(self._address)

    async def has_collections(self) -> bool:
        """Whether anyone has a memory or a glossary."""
        if not self.exists():
            return False
        from tsugiki.memory.store.queries import has_collections

        return await self.look_up(lambda: has_collections(self.database()))

    async def complete(self, request: Request, owner: str) -> Request:
        """Give a request the stored memory and glossary that apply to it."""
        try:
            return with_stored(request, owner, self._library.recent)
        except KeyError:
            pass
        return await self.look_up(lambda: with_stored(request, owner, self._library.choose))

    async def choose(self, owner: str, kind: Kind, name: str) -> Stored | None:
        try:
            return self._library.recent(owner, kind, name)
        except KeyError:
            pass
        return await self.look_up(lambda: self._library.choose(owner, kind, name))

    async def look_up(self, work: Callable[[], Value]) -> Value:
        """Do a part of a translation that may read the database."""
        return await asyncio.wrap_future(self._translating.submit(work))

    async def keep_documents(self, work: Callable[[], Value]) -> Value:
        return await asyncio.wrap_future(self._documents.submit(work))

    async def read(self, caller: Caller, kind: Kind, work: "Callable[[Shelf], Value]") -> Value:
        return await self._on_shelf(self._browsing, caller, kind, work)

    async def write(self, caller: Caller, kind: Kind, work: "Callable[[Shelf], Value]") -> Value:
        """The caller must have passed `permissions.check_writer`."""
        return await self._on_shelf(self._writing, caller, kind, work)

    async def _on_shelf(
        self, threads: ThreadPoolExecutor, caller: Caller, kind: Kind, work: "Callable[[Shelf], Value]"
    ) -> Value:
        return await asyncio.wrap_future(
            threads.submit(lambda: work(self._library.shelf(caller.owner, kind)))
        )

    def close(self) -> None:
        for threads in self._threads:
            threads.shutdown(wait=False, cancel_futures=True)
