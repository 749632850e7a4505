"""The front end's side of the Redis queue.

Workers that hold the same model versions read one stream, as a consumer group. An entry there only names a
job. The job itself, which holds users' sentences, is under a key of its own, which the worker deletes as it
takes it and which expires if none does. So no text outlasts its job, whoever dies.

Replies and workers' heartbeats come by publication, so they take no memory and need no clocks. The front end
looks for its own lost jobs, since only it knows whether they are still wanted.
"""

import asyncio
import contextlib
import random
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
from redis.exceptions import ResponseError

from tsugiki.model.catalog import Entry
from tsugiki.request.jobs import Job, Outcome, to_json
from tsugiki.service.failures import JobFailed, ModelUnavailable, Unavailable
from tsugiki.service.logs import write_log
from tsugiki.service.redis_link import REDIS_FAULTS, connect
from tsugiki.service.settings import Settings
from tsugiki.service.workers.wire import read_outcome

GROUP = "workers"
BEAT = 0.5  # seconds between heartbeats
SILENCE = 4.0  # seconds without one, after which a worker counts as dead
PATIENCE = 2.0  # seconds for Redis to answer
JOB_SECONDS = 5  # for which Redis keeps a job that no worker takes. If it is still wanted, it is sent again.

_STREAM_LENGTH = 4096  # far more than are ever unanswered: a front end sends two for each worker
_NEWLY_TAKEN = 2 * BEAT * 1000  # milliseconds, in which a new worker's first heartbeat may still come
_DOWN = "The queue (Redis) does not answer. Try again shortly."
_ENQUEUE = f"""
redis.call('SET', KEYS[2], ARGV[1], 'EX', {JOB_SECONDS})
return redis.call('XADD', KEYS[1], 'MAXLEN', '~', {_STREAM_LENGTH}, '*', 'job', KEYS[2], 'reply_to', ARGV[2])
"""


class Heartbeat(NamedTuple):
    worker: str
    host: str
    stream: str
    versions: list[str]  # none when it leaves
    idle: float  # seconds for which it has waited for a job


@dataclass(slots=True)
class _Sent:
    stream: str
    when: float
    reply: asyncio.Future[dict[str, Any] | None]  # None asks for it to be sent again
    entry: bytes = b""  # its id in the stream
    is_answered: bool = False  # if so, the worker has removed it from Redis


def heartbeat_channel(redis: Any) -> str:
    """Channels, unlike keys, are shared by a server's databases."""
    return f"tsugiki:heartbeats:{redis.get_connection_kwargs().get('db', 0)}"


class RedisQueue:
    def __init__(self, settings: Settings) -> None:
        assert settings.redis_url
        self._timeout = settings.job_timeout
        self._redis = connect(settings.redis_url)
        self._channel = f"tsugiki:replies:{uuid.uuid4().hex}"
        self._workers: dict[str, tuple[Heartbeat, float]] = {}
        self._sent: dict[str, _Sent] = {}  # by the job's key
        self._is_up: bool | None = None

    @property
    def count(self) -> int:
        return len(self._workers)

    @property
    def capacity(self) -> int:
        """One at work and one waiting, for each. The rest stay here, to take turns or be dropped."""
        return max(1, 2 * self.count)

    def _streams(self, version: str) -> list[str]:
        return [beat.stream for beat, _ in self._workers.copy().values() if version in beat.versions]

    def _obstacle(self, model: str | None, version: str) -> Unavailable | None:
        if not self._is_up:
            return Unavailable(_DOWN)
        if not self._workers:
            return Unavailable("No worker is running. Start one with `tsugiki worker`.")
        if model and not self._streams(version):
            message = f"No worker holds this version of the model '{model}'. Start one with the same files."
            return ModelUnavailable(model, message)
        return None

    def problem(self, models: Sequence[Entry]) -> str | None:
        obstacles = [self._obstacle(None, ""), *(self._obstacle(m.name, m.version) for m in models)]
        return next((str(obstacle) for obstacle in obstacles if obstacle), None)

    def take_up(self, model: Entry) -> bool:
        """Each worker follows its own folder of models, and says what it holds."""
        return bool(self._streams(model.version))

    async def run(self, job: Job) -> Outcome:
        while not (obstacle := self._obstacle(job.method.model, job.method.version)):
            reply = await self._send(job, random.choice(self._streams(job.method.version)))
            if reply is not None:
                return read_outcome(job, reply)
        raise obstacle

    async def _send(self, job: Job, stream: str) -> dict[str, Any] | None:
        key = f"tsugiki:job:{uuid.uuid4().hex}"
        sent = self._sent[key] = _Sent(stream, time.monotonic(), asyncio.get_running_loop().create_future())
        try:
            async with asyncio.timeout(PATIENCE):
                sent.entry = await self._redis.execute_command(
                    "EVAL", _ENQUEUE, 2, stream, key, to_json(job), self._channel
                )
            async with asyncio.timeout(3 * self._timeout + SILENCE):
                return await sent.reply
        except REDIS_FAULTS as error:
            is_full = isinstance(error, ResponseError)
            raise Unavailable("The queue (Redis) is full or refuses work." if is_full else _DOWN) from error
        finally:
            del self._sent[key]
            if sent.entry and not sent.is_answered and self._is_up:
                await self._withdraw(key, sent)

    async def _withdraw(self, key: str, sent: _Sent) -> None:
        with contextlib.suppress(*REDIS_FAULTS):  # then the job expires by itself
            async with asyncio.timeout(PATIENCE), self._redis.pipeline(transaction=False) as commands:
                commands.delete(key)
                commands.xack(sent.stream, GROUP, sent.entry)
                commands.xdel(sent.stream, sent.entry)
                await commands.execute()

    def _settle(self, key: str, reply: dict[str, Any] | None) -> None:
        if key in self._sent and not self._sent[key].reply.done():
            self._sent[key].reply.set_result(reply)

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
                for key in self._sent:
                    self._settle(key, None)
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
        with contextlib.suppress(ValueError, TypeError, KeyError):  # not from a worker, or no longer wanted
            content = orjson.loads(message["data"])
            if message["channel"].decode() == self._channel:
                self._sent[content["job"]].is_answered = True
                self._settle(content["job"], None if "expired" in content else content)
            elif (beat := Heartbeat(*content)).versions:
                self._workers[beat.worker] = beat, time.monotonic()
            else:
                del self._workers[beat.worker]

    async def _find_lost_jobs(self) -> None:
        now = time.monotonic()
        self._workers = {name: seen for name, seen in self._workers.items() if now - seen[1] < SILENCE}
        for stream in {sent.stream for sent in self._sent.values() if now - sent.when > BEAT}:
            with contextlib.suppress(ResponseError):  # the stream is gone, which the next step deals with
                await self._fail_orphans(stream)
        for key, sent in self._sent.items():
            # Its stream has lost it, or has no workers left.
            readers = [beat for beat, _ in self._workers.values() if beat.stream == sent.stream]
            if all(min(beat.idle, now - sent.when) > SILENCE + 2 * BEAT for beat in readers):
                self._settle(key, None)

    async def _fail_orphans(self, stream: str) -> None:
        """Fail our jobs that a dead worker took and never acknowledged."""
        pending: Any = await self._redis.xpending_range(stream, GROUP, "-", "+", _STREAM_LENGTH)
        orphans = {
            taken["message_id"]
            for taken in pending
            if taken["consumer"].decode() not in self._workers
            and taken["time_since_delivered"] >= _NEWLY_TAKEN
        }
        for sent in self._sent.values():
            if sent.stream == stream and sent.entry in orphans and not sent.reply.done():
                sent.reply.set_exception(JobFailed())
