"""`tsugiki worker`: one core's worth of translation, for any front end on the Redis queue.

The main thread takes jobs and does them. A second one sends the heartbeats, and ends the process if a job
takes too long.
"""

import contextlib
import hashlib
import os
import signal
import socket
import threading
import time
import uuid
from typing import Any

import orjson
from redis.exceptions import ResponseError

from tsugiki.errors import TsugikiError
from tsugiki.model.catalog import Entry, find_models
from tsugiki.request.jobs import to_json
from tsugiki.service.logs import capture_logging, log_changes, write_log
from tsugiki.service.redis_link import REDIS_FAULTS, connect_blocking
from tsugiki.service.settings import Settings
from tsugiki.service.workers.queue import BEAT, GROUP, PATIENCE, SILENCE, Heartbeat, heartbeat_channel
from tsugiki.service.workers.warming import warm_engines, warm_up
from tsugiki.service.workers.wire import answer


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.job_timeout
        self._redis: Any = connect_blocking(str(settings.redis_url), PATIENCE)
        self._engines = warm_engines(settings.setup, settings.max_loaded_models)
        for name, problem in self._engines.catalog.problems.items():
            write_log("A model cannot be taken up.", "error", model=name, problem=problem)
        self._place: Heartbeat | None = None  # while it is on the queue
        self._announcing = threading.Lock()  # so that no heartbeat arrives after a newer one
        self._idle_since: float | None = None
        self._job_since: float | None = None
        self._is_up: bool | None = None
        self._is_stopping = False

    def _announce(self) -> None:
        with self._announcing:
            if place := self._place:
                idle = time.monotonic() - (self._idle_since or time.monotonic())
                self._redis.publish(heartbeat_channel(self._redis), to_json(place._replace(idle=idle)))

    def _beat(self) -> None:
        while True:
            time.sleep(BEAT)
            if (since := self._job_since) and time.monotonic() - since > self._timeout:
                write_log("A job took longer than TSUGIKI_JOB_TIMEOUT. Ending this worker.", "error")
                os._exit(1)  # compiled code cannot be interrupted
            with contextlib.suppress(*REDIS_FAULTS):
                self._announce()

    def _join(self, name: str) -> Heartbeat:
        """Only workers with the same models share a stream, so none is given a job that it cannot do."""
        versions = sorted(self._engines.versions)
        stream = f"tsugiki:jobs:{hashlib.sha256(to_json(versions)).hexdigest()[:16]}"
        try:
            self._redis.xgroup_create(stream, GROUP, "0", mkstream=True)
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):  # another worker made it
                raise
        self._place = place = Heartbeat(name, socket.gethostname(), stream, versions, 0)
        self._idle_since = time.monotonic()
        self._announce()
        return place

    def _take_up(self, entry: Entry) -> bool:
        self._idle_since = None
        try:
            return warm_up(self._engines, entry)
        finally:
            self._idle_since = time.monotonic()

    def _do(self, stream: str, entry: bytes, fields: dict[bytes, bytes]) -> None:
        commands = self._redis.pipeline(transaction=False).xack(stream, GROUP, entry).xdel(stream, entry)
        key, channel = fields.get(b"job", b"").decode(errors="replace"), fields.get(b"reply_to")
        if key.startswith("tsugiki:job:") and channel:
            job = self._redis.getdel(key)
            self._idle_since, self._job_since = None, time.monotonic()
            reply = answer(self._engines, job) if job else {"expired": True}
            self._idle_since, self._job_since = time.monotonic(), None
            commands.publish(channel, to_json({"job": key, **reply}))
        else:
            write_log("The queue holds something that is not a job.", "warning")
        commands.execute()

    def _session(self) -> None:
        """Work under a new name, so that whatever the last one left unanswered is seen to be lost."""
        place = self._join(uuid.uuid4().hex)
        self._is_up = True
        write_log("The worker is ready.", pid=os.getpid(), models=list(self._engines.catalog.entries))
        catalog = self._engines.catalog
        while not self._is_stopping:
            taken = self._redis.xreadgroup(GROUP, place.worker, {place.stream: ">"}, 1, int(1000 * BEAT))
            for _, entries in taken:
                self._do(place.stream, *entries[0])
            self._engines.refresh_if_due(self._take_up)
            if self._engines.catalog is not catalog:
                log_changes(catalog, catalog := self._engines.catalog)
            if self._engines.versions != frozenset(place.versions):
                left, place = place, self._join(place.worker)
                self._redis.xgroup_delconsumer(left.stream, GROUP, left.worker)
        self._place = place._replace(versions=[])
        self._announce()
        self._redis.xgroup_delconsumer(place.stream, GROUP, place.worker)

    def work(self) -> None:
        """Return after SIGTERM or SIGINT, once the job in hand is answered."""

        def stop(*_: object) -> None:
            self._is_stopping = True

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        threading.Thread(target=self._beat, daemon=True).start()
        while not self._is_stopping:
            try:
                self._session()
            except REDIS_FAULTS as error:
                if self._is_up is not False:
                    write_log("The queue does not answer.", "error", fault=type(error).__name__)
                self._is_up, self._place = False, None
                time.sleep(BEAT)


def run_worker(settings: Settings) -> None:
    capture_logging()
    find_models(settings.setup)  # a folder that is not there is a mistake, and is refused
    _Worker(settings).work()


def check_worker(settings: Settings) -> None:
    """A container's health check: listen for the heartbeat of a worker on this host."""
    redis, deadline = connect_blocking(str(settings.redis_url), PATIENCE), time.monotonic() + SILENCE
    with contextlib.suppress(*REDIS_FAULTS), redis.pubsub(ignore_subscribe_messages=True) as subscription:
        subscription.subscribe(heartbeat_channel(redis))
        while time.monotonic() < deadline:
            if message := subscription.get_message(timeout=BEAT):
                beat = Heartbeat(*orjson.loads(message["data"]))
                if beat.versions and beat.host == socket.gethostname():
                    return
    raise TsugikiError("No worker of this host is on the queue.")
