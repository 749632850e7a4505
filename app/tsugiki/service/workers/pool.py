"""Worker processes on this machine, each replaced when it dies."""

import asyncio
import contextlib
import os
import subprocess
from asyncio.subprocess import Process
from collections.abc import Sequence

import orjson

from tsugiki.errors import ModelError, TsugikiError
from tsugiki.executors import ONE_THREAD
from tsugiki.model.catalog import Entry
from tsugiki.request.jobs import Job, Outcome
from tsugiki.service.children import child_command, kill, start_child
from tsugiki.service.failures import JobFailed, Unavailable
from tsugiki.service.logs import write_log
from tsugiki.service.settings import Settings
from tsugiki.service.workers import pool_worker
from tsugiki.service.workers.pool_worker import ORDERS, Orders
from tsugiki.service.workers.wire import read_outcome, to_line

_LONGEST_TRIAL = 600  # seconds in which a new model must load, with compiling if it needs any
_LONGEST_PAUSE = 30  # seconds between tries at starting a worker


class _StartFailed(TsugikiError):
    def __init__(self, message: str, is_lasting: bool) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting


async def _exchange(process: Process, line: bytes) -> bytes:
    """Send a line and read one. Return nothing if the process has died."""
    assert process.stdin and process.stdout
    try:
        process.stdin.write(line)
        reply = await process.stdout.readline()
    except (OSError, RuntimeError):  # uvloop raises the latter for a closed pipe
        return b""
    return reply if reply.endswith(b"\n") else b""


class LocalPool:
    def __init__(self, settings: Settings) -> None:
        self.capacity = settings.workers
        self._timeout = settings.job_timeout
        self._orders = Orders(settings.setup, settings.max_loaded_models)
        self._ready: set[Process] = set()
        self._idle: asyncio.Queue[Process] = asyncio.Queue()
        self._has_started = False
        self._is_failing = False

    @property
    def count(self) -> int:
        return len(self._ready)

    def problem(self, models: Sequence[Entry] = ()) -> str | None:
        if self._ready:
            return None
        if self._is_failing:
            return "No worker can start. The server's log says why."
        return (
            "The workers are starting. The first start on a machine takes a minute, to compile the decoders."
        )

    def take_up(self, model: Entry) -> bool:
        """Load it first in a process of its own, so that no worker is held up while it is unpacked."""
        trial = self._orders._replace(setup=model.setup._replace(folders=(model.folder,)), is_trial=True)
        try:
            done = subprocess.run(
                child_command(pool_worker.__name__),
                input=ORDERS.dump_json(trial),
                stdout=subprocess.PIPE,
                env=os.environ | ONE_THREAD,
                timeout=_LONGEST_TRIAL,
            )
        except subprocess.TimeoutExpired:
            raise ModelError(f"{model.folder} did not load within {_LONGEST_TRIAL} s.") from None
        if not done.stdout:
            raise ModelError(f"The process that was loading {model.folder} ended with {done.returncode}.")
        said = orjson.loads(done.stdout)
        if problem := said.get("error") or " ".join(said["problems"]):
            raise ModelError(problem)
        return True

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
        process = await start_child(pool_worker.__name__)
        try:
            if not (greeting := await _exchange(process, ORDERS.dump_json(self._orders) + b"\n")):
                raise _StartFailed(f"A worker ended with status {await process.wait()} as it started.", False)
            said = orjson.loads(greeting)
            if "error" in said:
                raise _StartFailed(said["error"], True)
            if said["problems"] and not self._has_started:  # later, the other models must still be served
                raise _StartFailed(said["problems"][0], True)
            self._has_started, self._is_failing = True, False
            self._ready.add(process)
            self._idle.put_nowait(process)
            write_log("A worker is ready.", pid=process.pid)
            write_log("A worker died.", "error", pid=process.pid, status=await process.wait())
        finally:
            self._ready.discard(process)
            kill(process)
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
                reply = await _exchange(process, to_line(job))
        except TimeoutError:
            write_log("A worker took longer than TSUGIKI_JOB_TIMEOUT.", "error", pid=process.pid)
        if not reply:
            self._ready.discard(process)
            kill(process)
            raise JobFailed
        self._idle.put_nowait(process)
        return read_outcome(job, orjson.loads(reply))
