"""Which segments the workers get next: in batches, each segment once, and requests in turn."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tsugiki.model.catalog import Entry
from tsugiki.request.jobs import Job, Method, Outcome
from tsugiki.request.segment import Segment
from tsugiki.service.failures import ClientGone, JobFailed, Refusal
from tsugiki.service.logs import describe_fault, write_log
from tsugiki.service.metrics import Metrics

# A job takes some tens of milliseconds, which is as long as a short request waits behind a long one.
JOB_SEGMENTS = 32
JOB_CHARACTERS = 1500

Gone = Callable[[], Awaitable[object]]  # it returns when the client has left
Advance = Callable[[float], None]  # it is told what share of the work is done


class Workers(Protocol):
    """The local pool, or the Redis queue."""

    @property
    def count(self) -> int:
        """How many are ready."""

    @property
    def capacity(self) -> int:
        """How many jobs to hand over at once; at least one."""

    def problem(self, models: Sequence[Entry]) -> str | None:
        """Say why not all of these models can be used now, if so."""

    def take_up(self, model: Entry) -> bool:
        """Say whether jobs for a new model can be sent yet, or raise ModelError. It runs in a thread."""

    async def maintain(self) -> None:
        """Keep the workers going until cancelled. Raise TsugikiError if they cannot start at all."""

    async def run(self, job: Job) -> Outcome:
        """Raise JobFailed or Unavailable if there is no outcome."""


@dataclass(eq=False, slots=True)
class _Wanted:
    """A segment that has no result yet."""

    method: Method
    segment: Segment
    tickets: set["_Ticket"] = field(default_factory=set)  # the requests that wait for it
    since: float = field(default_factory=time.perf_counter)
    taken: bool = False
    result: str = ""


@dataclass(eq=False, slots=True)
class _Ticket:
    """One request's place in the rotation."""

    method: Method
    done: asyncio.Future[None]
    missing: int
    on_result: Callable[[], None] | None
    untaken: deque[_Wanted] = field(default_factory=deque)

    def settle(self, error: Exception | None = None) -> None:
        if self.done.done():
            return
        self.untaken.clear()
        if error:
            self.done.set_exception(error)
        else:
            self.done.set_result(None)


class Scheduler:
    def __init__(self, workers: Workers, metrics: Metrics) -> None:
        self._workers, self._metrics = workers, metrics
        self._wanted: dict[tuple[Method, Segment], _Wanted] = {}
        self._rotation: dict[Method, deque[_Ticket]] = {}  # the methods take turns, and each method's tickets
        self._suspects: deque[_Wanted] = deque()  # from failed jobs; each is tried once more, alone
        self._running: set[asyncio.Task[None]] = set()
        metrics.queue_depth.set_function(lambda: len(self._wanted))

    async def run(self, job: Job, gone: Gone, advance: Advance | None = None) -> list[str]:
        """Return each segment's result. If `gone` returns first, the work that is left is dropped."""
        loop = asyncio.get_running_loop()
        count = len(job.segments)
        on_result = (lambda: advance(1 - ticket.missing / count)) if advance else None
        ticket: _Ticket = _Ticket(job.method, loop.create_future(), count, on_result)
        all_wanted = [
            self._wanted.setdefault((job.method, each), _Wanted(job.method, each)) for each in job.segments
        ]
        for wanted in all_wanted:
            wanted.tickets.add(ticket)
        ticket.untaken.extend(all_wanted)
        self._rotation.setdefault(job.method, deque()).append(ticket)
        loop.call_soon(self._dispatch)  # requests that arrived together go together
        watch = asyncio.ensure_future(gone())
        watch.add_done_callback(lambda _: ticket.settle(ClientGone()))
        try:
            await ticket.done
            return [wanted.result for wanted in all_wanted]
        finally:
            watch.cancel()
            ticket.untaken.clear()
            for wanted in all_wanted:
                wanted.tickets.discard(ticket)
                if not wanted.tickets and not wanted.taken:
                    self._forget(wanted)

    def _forget(self, wanted: _Wanted) -> None:
        del self._wanted[wanted.method, wanted.segment]

    def _next_batch(self, size: int) -> list[_Wanted]:
        method = next(iter(self._rotation))
        tickets = self._rotation.pop(method)
        batch: list[_Wanted] = []
        characters = 0
        while tickets and len(batch) < size and characters < JOB_CHARACTERS:
            ticket = tickets.popleft()
            while ticket.untaken and ticket.untaken[0].taken:
                ticket.untaken.popleft()
            if ticket.untaken:
                batch.append(ticket.untaken.popleft())
                batch[-1].taken = True
                characters += len(batch[-1].segment.text)
            if ticket.untaken:
                tickets.append(ticket)
        if tickets:
            self._rotation[method] = tickets
        return batch

    def _dispatch(self) -> None:
        while len(self._running) < self._workers.capacity and (self._suspects or self._rotation):
            is_retry = bool(self._suspects)
            if not is_retry:
                workers = self._workers.count or self._workers.capacity
                share = -(-len(self._wanted) // workers)  # leaves no worker idle
                if len(self._running) >= workers and share <= JOB_SEGMENTS:
                    return  # a job that would only wait had better go on filling
                batch = self._next_batch(max(1, min(JOB_SEGMENTS, share)))
            elif (suspect := self._suspects.popleft()).tickets:
                batch = [suspect]
            else:
                self._forget(suspect)
                continue
            if batch:
                self._running.add(task := asyncio.create_task(self._work(batch, is_retry)))
                task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled():
            self._dispatch()

    async def _work(self, batch: list[_Wanted], is_retry: bool) -> None:
        try:
            outcome = await self._workers.run(Job(batch[0].method, [wanted.segment for wanted in batch]))
            results = list(zip(batch, outcome.results, strict=True))
        except JobFailed:
            self._metrics.failed_jobs.inc()
            if is_retry:
                message = "Two workers failed on one sentence of this text, so it was not tried again."
                self._fail(batch, Refusal(500, f"{message} Reword it, or send the text in parts to find it."))
            else:
                self._suspects += batch
        except Refusal as refusal:
            self._fail(batch, refusal)
        except Exception as error:
            write_log("A job could not be run.", "error", **describe_fault(error))
            self._fail(batch, Refusal(500, "A worker's reply could not be used. The server's log says why."))
        else:
            for wanted, result in results:
                wanted.result = result
                self._forget(wanted)
                for ticket in wanted.tickets:
                    ticket.missing -= 1
                    if ticket.on_result:
                        ticket.on_result()
                    if not ticket.missing:
                        ticket.settle()
            self._measure(batch, outcome)

    def _fail(self, batch: list[_Wanted], refusal: Refusal) -> None:
        for wanted in batch:
            self._forget(wanted)
            for ticket in wanted.tickets:
                ticket.settle(refusal)

    def _measure(self, batch: list[_Wanted], outcome: Outcome) -> None:
        metrics, labels = self._metrics, (outcome.pair, outcome.backend)
        waited = time.perf_counter() - batch[0].since - sum(outcome.seconds.values())
        for stage, seconds in {"queue": max(0, waited), **outcome.seconds}.items():
            metrics.stage(stage, *labels).observe(seconds)
        metrics.sentences.labels(*labels).inc(len(batch))
        metrics.source_words.labels(*labels).inc(outcome.source_words)
        metrics.unknown_words.labels(*labels).inc(outcome.unknown_words)
        metrics.fallbacks.labels(*labels).inc(outcome.fallbacks)
