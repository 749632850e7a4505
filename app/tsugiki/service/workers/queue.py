"""The front end's side of the Redis queue.

Jobs go through taskiq's stream broker, on a stream for each set of model versions, and are acknowledged when
answered. Replies and workers' heartbeats come by publication, so they take no memory and need no clocks.
The broker redelivers only while new jobs arrive, and without limit, so the front end looks for lost ones.
"""

import asyncio
import contextlib
import random
import time
import uuid
from typing import Any, NamedTuple

import orjson
from redis.asyncio import Redis
from redis.exceptions import ResponseError
from taskiq import BrokerMessage
from taskiq_redis import RedisStreamBroker

from tsugiki.model.catalog import Catalog
from tsugiki.request.jobs import Job, Outcome, to_json
from tsugiki.service.failures import JobFailed, Unavailable
from tsugiki.service.logs import write_log
from tsugiki.service.redis_link import REDIS_FAULTS, connect
from tsugiki.service.settings import Settings
from tsugiki.service.workers.wire import read_outcome

GROUP = "workers"
BEAT = 0.5  # seconds between heartbeats
SILENCE = 4.0  # seconds without one, after which a worker counts as dead
PATIENCE = 2.0  # seconds for Redis to answer

_STREAM_LENGTH = 4096  # far more than are ever unanswered: a front end sends two for each worker
_NEWLY_TAKEN = 2 * BEAT * 1000  # milliseconds, in which a new worker's first heartbeat may still come
_DOWN = "The queue (Redis) does not answer. Try again shortly."


class Heartbeat(NamedTuple):
    worker: str
    host: str
    stream: str
    versions: list[str]  # none when it leaves
    idle: float  # seconds for which it has waited for a job


class _Sent(NamedTuple):
    stream: str
    when: float
    reply: asyncio.Future[dict[str, Any] | None]  # None asks for it to be sent again


def heartbeat_channel(redis: Redis) -> str:
    """Channels, unlike keys, are shared by a server's databases."""
    return f"tsugiki:heartbeats:{redis.get_connection_kwargs().get('db', 0)}"


class RedisQueue:
    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        assert settings.redis_url
        self._catalog, self._timeout = catalog, settings.job_timeout
        self._redis = connect(settings.redis_url)
        self._broker = RedisStreamBroker(settings.redis_url, maxlen=_STREAM_LENGTH)
        self._broker.connection_pool = self._redis.connection_pool  # type: ignore[assignment]
        self._channel = f"tsugiki:replies:{uuid.uuid4().hex}"
        self._workers: dict[str, tuple[Heartbeat, float]] = {}
        self._sent: dict[str, _Sent] = {}
        self._is_up: bool | None = None

    @property
    def count(self) -> int:
        return len(self._workers)

    @property
    def capacity(self) -> int:
        """One at work and one waiting, for each. The rest stay here, to take turns or be dropped."""
        return max(1, 2 * self.count)

    def _streams(self, version: str) -> list[str]:
        return [beat.stream for beat, _ in self._workers.values() if version in beat.versions]

    def _problem_with(self, model: str) -> str | None:
        if not self._is_up:
            return _DOWN
        if not self._workers:
            return "No worker is running. Start one with `tsugiki worker`."
        if not self._streams(self._catalog.entries[model].version):
            return f"No worker holds this version of the model '{model}'. Start one with the same files."
        return None

    def problem(self) -> str | None:
        return next(filter(None, map(self._problem_with, self._catalog.entries)), None)

    async def run(self, job: Job) -> Outcome:
        while not (problem := self._problem_with(job.method.model)):
            reply = await self._send(job, random.choice(self._streams(job.method.version)))
            if reply is not None:
                return read_outcome(reply)
        raise Unavailable(problem)

    async def _send(self, job: Job, stream: str) -> dict[str, Any] | None:
        name = uuid.uuid4().hex
        sent = self._sent[name] = _Sent(stream, time.monotonic(), asyncio.get_running_loop().create_future())
        content = to_json({"name": name, "channel": self._channel, "job": job})
        message = BrokerMessage(
            task_id=name, task_name="translate", message=content, labels={"queue_name": stream}
        )
        try:
            async with asyncio.timeout(PATIENCE):
                await self._broker.kick(message)
            async with asyncio.timeout(3 * self._timeout + SILENCE):
                return await sent.reply
        except REDIS_FAULTS as error:
            is_full = isinstance(error, ResponseError)
            raise Unavailable("The queue (Redis) is full or refuses work." if is_full else _DOWN) from error
        finally:
            del self._sent[name]

    def _settle(self, name: str, reply: dict[str, Any] | None) -> None:
        if name in self._sent and not self._sent[name].reply.done():
            self._sent[name].reply.set_result(reply)

    async def maintain(self) -> None:
        try:
            while True:
                try:
                    await self._listen()
                except REDIS_FAULTS as error:
                    if self._is_up is not False:
                        write_log("The queue does not answer.", "error", fault=type(error).__name__)
                self._is_up = False
                self._workers.clear()
                for name in self._sent:
                    self._settle(name, None)
                await asyncio.sleep(BEAT)
        finally:
            await self._redis.aclose()

    async def _listen(self) -> None:
        async with self._redis.pubsub() as subscription:
            async with asyncio.timeout(PATIENCE):
                await subscription.subscribe(self._channel, heartbeat_channel(self._redis))
                await subscription.ping()
            checked = heard = time.monotonic()
            while True:
                async with asyncio.timeout(BEAT + PATIENCE):
                    if message := await subscription.get_message(timeout=BEAT):
                        heard = time.monotonic()
                        self._hear(message)
                    if time.monotonic() - heard > BEAT + PATIENCE:
                        raise TimeoutError
                    if time.monotonic() - checked >= BEAT:
                        await subscription.ping()
                        await self._find_lost_jobs()
                        checked = time.monotonic()

    def _hear(self, message: dict[str, Any]) -> None:
        if not self._is_up:
            write_log("The queue answers.")
            self._is_up = True
        if message["type"] != "message":
            return
        with contextlib.suppress(ValueError, TypeError, KeyError):  # not from a worker
            content = orjson.loads(message["data"])
            if message["channel"].decode() == self._channel:
                self._settle(content["name"], content)
            elif (beat := Heartbeat(*content)).versions:
                self._workers[beat.worker] = beat, time.monotonic()
            else:
                del self._workers[beat.worker]

    async def _find_lost_jobs(self) -> None:
        now = time.monotonic()
        self._workers = {name: seen for name, seen in self._workers.items() if now - seen[1] < SILENCE}
        for stream in {sent.stream for sent in self._sent.values() if now - sent.when > BEAT}:
            with contextlib.suppress(ResponseError):  # the stream is gone, which the next step deals with
                await self._reclaim(stream)
        for name, sent in self._sent.items():
            # Its stream has lost it, or has no workers left.
            readers = [beat for beat, _ in self._workers.values() if beat.stream == sent.stream]
            if all(min(beat.idle, now - sent.when) > SILENCE + 2 * BEAT for beat in readers):
                self._settle(name, None)

    async def _reclaim(self, stream: str) -> None:
        """Fail our jobs that a dead worker took and never acknowledged."""
        for taken in await self._redis.xpending_range(stream, GROUP, "-", "+", _STREAM_LENGTH):
            entry: Any = taken
            if entry["consumer"].decode() in self._workers or entry["time_since_delivered"] < _NEWLY_TAKEN:
                continue
            found: Any = await self._redis.xrange(stream, entry["message_id"], entry["message_id"])
            for number, fields in found:
                with contextlib.suppress(ValueError, TypeError, KeyError):
                    sent = self._sent[orjson.loads(fields[b"data"])["name"]]
                    if not sent.reply.done():
                        sent.reply.set_exception(JobFailed())
                    await self._redis.xack(stream, GROUP, number)
