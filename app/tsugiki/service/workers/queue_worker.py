"""`tsugiki worker`: one core's worth of translation, for any front end on the Redis queue."""

import asyncio
import contextlib
import gc
import hashlib
import os
import signal
import socket
import time
import uuid
from collections.abc import Coroutine
from typing import Any

import orjson
from taskiq_redis import RedisStreamBroker

from tsugiki.errors import TsugikiError
from tsugiki.model.catalog import Catalog
from tsugiki.request.engines import Engines
from tsugiki.request.jobs import to_json
from tsugiki.service.logs import capture_logging, write_log
from tsugiki.service.redis_link import REDIS_FAULTS, connect
from tsugiki.service.settings import Settings
from tsugiki.service.workers.queue import BEAT, GROUP, PATIENCE, SILENCE, Heartbeat, heartbeat_channel
from tsugiki.service.workers.wire import answer

_SWEEP = 5.0  # seconds


async def _race(*coroutines: Coroutine[Any, Any, None], patience: float) -> None:
    """Run until one of them ends, and raise its error if it has one."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        # On Python 3.11, redis-py's timeouts can swallow a cancellation, so it is repeated.
        while running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=patience)
        await asyncio.gather(*tasks, return_exceptions=True)
    done.pop().result()


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._url, self._timeout = str(settings.redis_url), settings.job_timeout
        self._redis = connect(self._url)
        self.engines = Engines(Catalog(settings.setup))
        self._versions = sorted(self.engines.catalog.versions)
        # Only workers with the same models share a stream, so none is given a job that it cannot do.
        self._stream = f"tsugiki:jobs:{hashlib.sha256(to_json(self._versions)).hexdigest()[:16]}"
        self._busy = asyncio.Lock()
        self._idle_since = time.monotonic()
        self._name = ""
        self._is_up: bool | None = None

    async def _publish(self, channel: str, message: object) -> None:
        async with asyncio.timeout(PATIENCE):
            await self._redis.publish(channel, to_json(message))

    async def _announce(self, versions: list[str]) -> None:
        idle = 0 if self._busy.locked() else time.monotonic() - self._idle_since
        beat = Heartbeat(self._name, socket.gethostname(), self._stream, versions, idle)
        await self._publish(heartbeat_channel(self._redis), beat)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT)
            await self._announce(self._versions)

    async def _do(self, data: bytes) -> None:
        try:
            message = orjson.loads(data)
            name, channel, job = message["name"], str(message["channel"]), message["job"]
        except (ValueError, TypeError, KeyError):
            write_log("The queue holds something that is not a job.", "warning")
            return
        try:
            reply = await asyncio.wait_for(asyncio.to_thread(answer, self.engines, job), self._timeout)
        except TimeoutError:
            write_log("A job took longer than TSUGIKI_JOB_TIMEOUT. Ending this worker.", "error")
            os._exit(1)  # compiled code cannot be interrupted
        await self._publish(channel, {"name": name, **reply})

    async def _take_jobs(self, broker: RedisStreamBroker) -> None:
        """After each message the broker sweeps for abandoned ones, at a cost. Listening anew skips that."""
        swept = time.monotonic()
        while True:
            async with contextlib.aclosing(broker.listen()) as messages:
                async for message in messages:
                    async with self._busy:
                        await self._do(message.data)
                        await message.ack()  # type: ignore[misc]
                        self._idle_since = time.monotonic()
                    if self._idle_since - swept < _SWEEP:
                        break
                    swept = self._idle_since

    async def _session(self) -> None:
        """Work under a new name, so that whatever the last one left unanswered is seen to be lost."""
        self._name = uuid.uuid4().hex
        broker = RedisStreamBroker(
            self._url,
            queue_name=self._stream,
            consumer_group_name=GROUP,
            consumer_name=self._name,
            consumer_id="0",
            xread_count=1,
            xread_block=int(1000 * PATIENCE),
            unacknowledged_batch_size=1,
            unacknowledged_lock_timeout=PATIENCE,
            socket_timeout=2 * PATIENCE,
            protocol=2,
        )
        try:
            await broker.startup()
            await self._announce(self._versions)
            self._is_up = True
            write_log("The worker is ready.", pid=os.getpid(), models=list(self.engines.catalog.entries))
            await _race(self._beat(), self._take_jobs(broker), patience=0.05)
        finally:
            await broker.shutdown()

    async def _persist(self) -> None:
        while True:
            try:
                await self._session()
            except REDIS_FAULTS as error:
                if self._is_up is not False:
                    write_log("The queue does not answer.", "error", fault=type(error).__name__)
                self._is_up = False
            await asyncio.sleep(BEAT)

    async def _until_stopped(self) -> None:
        """Return after SIGTERM or SIGINT, once the job in hand is answered."""
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await stop.wait()
        await self._busy.acquire()

    async def work(self) -> None:
        await _race(self._persist(), self._until_stopped(), patience=BEAT)
        with contextlib.suppress(*REDIS_FAULTS):
            await self._announce([])
        await self._redis.aclose()


def run_worker(settings: Settings) -> None:
    capture_logging()
    worker = _Worker(settings)
    worker.engines.warm_up(keep_shipped=False)
    gc.freeze()
    asyncio.run(worker.work())


async def _hear_this_host(url: str) -> None:
    async with asyncio.timeout(SILENCE), connect(url) as redis, redis.pubsub() as subscription:
        await subscription.subscribe(heartbeat_channel(redis))
        async for message in subscription.listen():
            if message["type"] == "message":
                beat = Heartbeat(*orjson.loads(message["data"]))
                if beat.versions and beat.host == socket.gethostname():
                    return


def check_worker(settings: Settings) -> None:
    """A container's health check."""
    try:
        asyncio.run(_hear_this_host(str(settings.redis_url)))
    except REDIS_FAULTS:
        raise TsugikiError("No worker of this host is on the queue.") from None
