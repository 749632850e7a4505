"""Worker processes on this machine, each replaced when it dies."""

import asyncio
import contextlib
import os
import sys
from asyncio.subprocess import PIPE, Process

import orjson

from tsugiki.errors import TsugikiError
from tsugiki.executors import ONE_THREAD
from tsugiki.model.catalog import Catalog
from tsugiki.request.jobs import Job, Outcome
from tsugiki.service.failures import JobFailed, Unavailable
from tsugiki.service.logs import write_log
from tsugiki.service.settings import Settings
from tsugiki.service.workers.wire import read_outcome, to_line

_LONGEST_REPLY = 2**30
_LONGEST_PAUSE = 30  # seconds between tries at starting a worker


class _StartFailed(TsugikiError):
    def __init__(self, message: str, is_lasting: bool) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting


async def _exchange(process: Process, message: object) -> bytes:
    """Send a line and read one. Return nothing if the process has died."""
    assert process.stdin and process.stdout
    try:
        process.stdin.write(to_line(message))
        reply = await process.stdout.readline()
    except (OSError, RuntimeError):  # uvloop raises the latter for a closed pipe
        return b""
    return reply if reply.endswith(b"\n") else b""


def _kill(process: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()


class LocalPool:
    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self.capacity = settings.workers
        self._timeout = settings.job_timeout
        self._versions = catalog.versions
        # Folders that appear later are no concern of a replacement worker's.
        folders = [str(entry.folder) for entry in catalog.entries.values() if not entry.shipped]
        self._setup = [folders, catalog.setup.analyzer, catalog.setup.parsers and str(catalog.setup.parsers)]
        self._ready: set[Process] = set()
        self._idle: asyncio.Queue[Process] = asyncio.Queue()
        self._has_started = False
        self._is_failing = False

    @property
    def count(self) -> int:
        return len(self._ready)

    def problem(self) -> str | None:
        if self._ready:
            return None
        if self._is_failing:
            return "No worker can start. The server's log says why."
        return (
            "The workers are starting. The first start on a machine takes a minute, to compile the decoders."
        )

    async def maintain(self) -> None:
        places = [asyncio.create_task(self._keep_one()) for _ in range(self.capacity)]
        try:
            await asyncio.gather(*places)
        finally:
            for place in places:
                place.cancel()
            await asyncio.gather(*places, return_exceptions=True)

    async def _keep_one(self) -> None:
        failures = 0
        while True:
            try:
                await self._live()
                failures = 0
            except (_StartFailed, OSError) as error:
                failures += 1
                self._is_failing = failures > 1 or getattr(error, "is_lasting", True)
                if self._is_failing and not self._has_started:
                    raise TsugikiError(str(error)) from error
                write_log(f"A worker could not start. {error}", "error")
                await asyncio.sleep(min(2 ** (failures - 1), _LONGEST_PAUSE))

    async def _live(self) -> None:
        """Start a worker, and return when it has died."""
        command = sys.executable, "-P", "-m", "tsugiki.service.workers.pool_worker"
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_REPLY, env=os.environ | ONE_THREAD
        )
        try:
            if not (greeting := await _exchange(process, self._setup)):
                raise _StartFailed(f"A worker ended with status {await process.wait()} as it started.", False)
            said = orjson.loads(greeting)
            if "error" in said:
                raise _StartFailed(said["error"], True)
            if not self._versions <= set(said["versions"]):
                raise _StartFailed("A model has changed on disk. Restart the server to serve it.", True)
            self._has_started, self._is_failing = True, False
            self._ready.add(process)
            self._idle.put_nowait(process)
            write_log("A worker is ready.", pid=process.pid)
            write_log("A worker died.", "error", pid=process.pid, status=await process.wait())
        finally:
            self._ready.discard(process)
            _kill(process)
            await process.wait()

    async def _take(self) -> Process:
        while self._ready or not self._is_failing:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1):
                    process = await self._idle.get()
                if process in self._ready:
                    return process
        raise Unavailable(str(self.problem()))

    async def run(self, job: Job) -> Outcome:
        process, reply = await self._take(), b""
        try:
            async with asyncio.timeout(self._timeout):
                reply = await _exchange(process, job)
        except TimeoutError:
            write_log("A worker took longer than TSUGIKI_JOB_TIMEOUT.", "error", pid=process.pid)
        if not reply:
            self._ready.discard(process)
            _kill(process)
            raise JobFailed
        self._idle.put_nowait(process)
        return read_outcome(orjson.loads(reply))
