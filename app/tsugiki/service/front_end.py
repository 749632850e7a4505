"""What every protocol stands on: it takes a `Request` within the limits, and has it translated."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial

from tsugiki.errors import ModelError
from tsugiki.formats.format import File
from tsugiki.formats.translating import TranslatedFile, translate_file
from tsugiki.memory.store.library import Stored
from tsugiki.model.catalog import Catalog
from tsugiki.request.cache import Cache, Found, MemoryCache, find_results
from tsugiki.request.jobs import Job
from tsugiki.request.steps import Finished, Translating, Value, advance
from tsugiki.request.translation import Request, Translation, translate
from tsugiki.service.access import Access, Caller
from tsugiki.service.admission import Admission, file_size
from tsugiki.service.documents.desk import Desk
from tsugiki.service.downloads import Downloads
from tsugiki.service.failures import ModelUnavailable, Unavailable
from tsugiki.service.logs import write_log
from tsugiki.service.metrics import Metrics
from tsugiki.service.repeats import Repeats, is_repeatable
from tsugiki.service.served_models import ServedModels
from tsugiki.service.settings import Settings
from tsugiki.service.storage import Storage
from tsugiki.service.text_process import in_text_process
from tsugiki.service.workers.pool import LocalPool
from tsugiki.service.workers.scheduler import Advance, Gone, Scheduler, Workers
from tsugiki.text.detection import detect_language, detect_languages

# A request's size decides where its text is handled. Up to _SHORT, that takes less time than handing it to a
# thread and back. Past _LARGE, it takes long enough to be worth a process, which starts in half a second.
_SHORT = 2000
_LARGE = 250_000


@dataclass(slots=True)
class _Record:
    """What one request used."""

    owner: str
    catalog: Catalog
    advance: Advance | None
    text_seconds: float = 0.0
    jobs: list[Job] = field(default_factory=list)  # of a short request only


def _workers(settings: Settings) -> Workers:
    if settings.queue == "local":
        return LocalPool(settings)
    from tsugiki.service.workers.queue import RedisQueue

    return RedisQueue(settings)


class FrontEnd:
    def __init__(self, settings: Settings) -> None:
        """Raise ModelError if any model is damaged. No worker starts before `maintain` runs."""
        self.settings, self.metrics = settings, Metrics()
        self._workers = _workers(settings)
        self.models = ServedModels(settings.setup, self._workers)
        self._cache: Cache = MemoryCache(settings.cache_megabytes)
        self._link = shared_files = None
        if settings.redis_url:
            from tsugiki.service.redis_link import RedisCache, RedisFiles, RedisLink

            self._link = RedisLink(settings.redis_url, self.metrics)
            self._cache = RedisCache(self._link, settings.cache_seconds)
            shared_files = RedisFiles(self._link, settings.download_seconds)
        self.downloads = Downloads(settings, shared_files)
        self.access = Access(settings, self._link)
        self.storage = Storage(settings)
        self.documents = Desk(self)
        self.characters: Counter[str] = Counter()  # that each owner has sent since this process started
        self._admission = Admission(settings)
        self._repeats = Repeats(self._cache if self._link else None)
        self._scheduler = Scheduler(self._workers, self.metrics)
        self._threads = ThreadPoolExecutor(2)  # more would only take the interpreter from the event loop
        self.metrics.workers.set_function(lambda: self._workers.count)
        self.metrics.queue_characters.set_function(lambda: self._admission.held)

    async def maintain(self) -> None:
        """Keep the workers and the models going until cancelled. Raise TsugikiError if no worker starts."""
        watch = asyncio.create_task(self.models.watch())
        documents = asyncio.create_task(self.documents.maintain())
        workers = asyncio.create_task(self._workers.maintain())
        try:
            await asyncio.shield(workers)
        finally:
            for task in (watch, documents, workers):  # in turn, so that no document fails for lack of workers
                task.cancel()
                await asyncio.wait([task])
            self._threads.shutdown(wait=False, cancel_futures=True)
            self.storage.close()
            if self._link:
                await self._link.close()

    async def translate(
        self,
        caller: Caller,
        request: Request,
        gone: Gone,
        write: Callable[[list[Translation]], Value],
        sent: Sequence[str] | None = None,
    ) -> Value:
        """Return what `write` makes of the translations, which it must not change. `texts` is a tuple.

        If a protocol has rewritten the texts, the limits apply to those that were `sent`.
        """
        started = time.perf_counter()
        sent = sent or request.texts
        size = self._admission.check_texts(sent) + self._admission.check_options(request)
        request = await self.storage.complete(request, caller.owner)
        self.characters[caller.owner] += sum(map(len, sent))
        may_repeat = size <= _SHORT and is_repeatable(request)
        if may_repeat and (answer := await self._repeats.get(caller.owner, request, self.models.catalog)):
            self.metrics.cache_hits.inc(len(answer.keys))
            return write(answer.translations)
        with self._admission.holding(size):
            found, record = await self._carry_out(translate, caller, request, size, gone)
            if may_repeat:
                self._repeats.put(caller.owner, request, record.catalog, found, record.jobs)
            if found and (steps := found[0].steps):
                labels = f"{steps[0].source}-{steps[-1].target}", steps[0].backend
                self.metrics.stage("text", *labels).observe(record.text_seconds)
                self.metrics.stage("total", *labels).observe(time.perf_counter() - started)
            return await self._aside(partial(write, found), size)

    async def prepare(self, texts: Sequence[str], work: Callable[[], Value]) -> Value:
        """Do a protocol's own work on some texts, if they are within the limits."""
        return await self._aside(work, self._admission.check_texts(texts))

    async def translate_file(
        self,
        caller: Caller,
        name: str,
        content: bytes,
        request: Request,
        gone: Gone,
        previous: File | None = None,
        advance: Advance | None = None,
    ) -> TranslatedFile:
        """Translate a file as `request` says, but for its texts and format."""
        self._admission.check_file(content + previous.content if previous else content)
        size = _SHORT + self._admission.check_options(request)
        size += await self._aside(partial(file_size, content), len(content))
        request = await self.storage.complete(request, caller.owner)
        # A file is translated a stretch at a time, so even the largest leaves room for other requests.
        with self._admission.holding(min(size, self.settings.max_queue // 4)):
            start = partial(translate_file, name, content, previous=previous)
            translated, _ = await self._carry_out(start, caller, request, size, gone, advance)
        self.characters[caller.owner] += translated.report.characters
        return translated

    def holding_file(self, content: bytes) -> AbstractContextManager[None]:
        """Hold room for a file that is being imported or stored, or refuse it."""
        self._admission.check_file(content)
        return self._admission.holding(min(len(content), self.settings.max_queue // 4))

    async def detect(self, text: str | Sequence[str]) -> list[tuple[str, int]]:
        """Name the likely languages of a text, or of a list taken together, best first."""
        size = self._admission.check_texts([text] if isinstance(text, str) else text)
        work = partial(detect_language, text) if isinstance(text, str) else partial(detect_languages, text)
        with self._admission.holding(size):
            return await self._aside(work, size)

    def _limited(self, request: Request) -> Request:
        depth = self.settings.max_depth
        return request if request.max_depth == depth else request._replace(max_depth=depth)

    async def _aside(self, work: Callable[[], Value], size: int) -> Value:
        if size <= _SHORT:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def _advance_here(
        self, translating: Translating[Value], request: Request, size: int, found: Found | None
    ) -> Job | Finished[Value]:
        work = partial(advance, translating, found)
        if isinstance(request.memory, Stored) or isinstance(request.glossary, Stored):
            return await self.storage.look_up(work)  # reading the text may wait for the database
        return await self._aside(work, size)

    async def _carry_out(
        self,
        way: Callable[[Request, Catalog], Translating[Value]],
        caller: Caller,
        request: Request,
        size: int,
        gone: Gone,
        advance: Advance | None = None,
    ) -> tuple[Value, _Record]:
        """Run a request's generator. If a model is replaced under it, begin again with the new one."""
        start = partial(way, self._limited(request))
        while True:
            record = _Record(caller.owner, self.models.catalog, advance)
            try:
                if size <= _LARGE:
                    step = partial(self._advance_here, start(record.catalog), request, size)
                    return await self._do_jobs(step, size, gone, record), record
                async with in_text_process(partial(start, record.catalog)) as step_there:
                    return await self._do_jobs(step_there, size, gone, record), record
            except ModelUnavailable as error:
                if not await self.models.move_on(record.catalog, error.model):
                    raise
            except ModelError as error:  # from a model's memory, which is opened where the text is handled
                if not await self.models.move_on(record.catalog, ""):
                    write_log(str(error), "error")
                    raise Unavailable("A model cannot be used. The server's log says why.") from error

    async def _do_jobs(
        self,
        step: Callable[[Found | None], Awaitable[Job | Finished[Value]]],
        size: int,
        gone: Gone,
        record: _Record,
    ) -> Value:
        async def run(whole: Job, missing: Job) -> list[str]:
            self.metrics.cache_misses.inc(len(missing.segments))
            tell = record.advance
            return await self._scheduler.run(
                missing, gone, (lambda at: tell(whole.done_at(at))) if tell else None
            )

        found = None
        while True:
            started = time.perf_counter()
            job = await step(found)
            record.text_seconds += time.perf_counter() - started
            if isinstance(job, Finished):
                return job.value
            found = await find_results(job, self._cache, partial(run, job), record.owner)
            if hits := sum(found.cached):
                self.metrics.cache_hits.inc(hits)
            if size <= _SHORT:
                record.jobs.append(job)
