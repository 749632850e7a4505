"""The models that a front end offers, kept in step with their folders while it runs."""

import asyncio
import time

from tsugiki.model.catalog import LOOK_INTERVAL, Catalog, Entry, Setup, Stamp
from tsugiki.service.logs import describe_fault, log_changes, write_log
from tsugiki.service.workers.scheduler import Workers

_PATIENCE = 30  # seconds for which a request waits for the workers to take up a newer model


class ServedModels:
    """`catalog` is replaced, never changed, so a request sees one set of models from start to end."""

    def __init__(self, setup: Setup, workers: Workers) -> None:
        """Raise ModelError if any model is damaged. One that is damaged later is only logged."""
        self.catalog = Catalog(setup)
        for entry in self.catalog.entries.values():
            entry.verify()
        self._workers = workers
        self._waiting: dict[str, Stamp] = {}  # sound models that no worker has taken up yet
        self._turn = asyncio.Lock()

    def _accept(self, entry: Entry) -> bool:
        is_new = self._waiting.get(entry.name) != entry.stamp
        if is_new:
            self._waiting.pop(entry.name, None)
            entry.verify()
        if self._workers.take_up(entry):
            self._waiting.pop(entry.name, None)
            return True
        if is_new:
            write_log("A model waits for a worker to take it up.", model=entry.name, version=entry.version)
            self._waiting[entry.name] = entry.stamp
        return False

    async def _refresh(self, outdated: Catalog) -> None:
        async with self._turn:
            if self.catalog is outdated:
                self.catalog = await asyncio.to_thread(outdated.refreshed, self._accept)
                log_changes(outdated, self.catalog)

    async def watch(self) -> None:
        """Follow the folders until cancelled."""
        while True:
            await asyncio.sleep(LOOK_INTERVAL)
            try:
                await self._refresh(self.catalog)
            except Exception as error:  # the models that are served now must go on being served
                write_log("The models' folder could not be read.", "error", **describe_fault(error))

    async def move_on(self, outdated: Catalog, model: str) -> bool:
        """After `model` could not be used, say whether there is a newer catalog to try."""
        deadline = time.monotonic() + _PATIENCE
        await self._refresh(outdated)
        while self.catalog is outdated and model in self._waiting and time.monotonic() < deadline:
            await asyncio.sleep(0.1)
        return self.catalog is not outdated

    def problem(self) -> str | None:
        """Say why the service is not ready, if so. A change to one model must not take the others away."""
        changing = self.catalog.problems.keys() | self._waiting.copy().keys()
        return self._workers.problem([e for e in self.catalog.entries.values() if e.name not in changing])
