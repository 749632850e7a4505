"""What the routes stand on: the models, the cache, the workers, and the limits on using them."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from tsugiki.cache import Cache, MemoryCache
from tsugiki.errors import InputError
from tsugiki.jobs import Job
from tsugiki.model.catalog import Catalog
from tsugiki.service.access import Access
from tsugiki.service.failures import Refusal, Unavailable
from tsugiki.service.metrics import Metrics
from tsugiki.service.pool import LocalPool
from tsugiki.service.scheduler import Scheduler, Workers
from tsugiki.service.settings import Settings
from tsugiki.translation import Request, Translation, Value, translate

_SHORT = 2000  # characters, which take less time to read and write than to hand to a thread and back
_STRING_COST = 20  # in characters
_REQUEST_COST = 1000


class _CountedCache:
    def __init__(self, cache: Cache, metrics: Metrics) -> None:
        self._cache, self._metrics = cache, metrics

    async def get(self, keys: Sequence[bytes]) -> list[str | None]:
        found = await self._cache.get(keys)
        if misses := found.count(None):
            self._metrics.cache_misses.inc(misses)
        self._metrics.cache_hits.inc(len(found) - misses)
        return found

    async def put(self, results: Mapping[bytes, str]) -> None:
        await self._cache.put(results)


class Errand:
    """The workforce of one admitted request."""

    def __init__(self, front: "FrontEnd", is_long: bool, gone: Callable[[], Awaitable[object]]) -> None:
        self._front, self._is_long, self._gone = front, is_long, gone
        self._text_seconds = 0.0

    async def run(self, job: Job) -> list[str]:
        return await self._front.scheduler.run(job, self._gone)

    async def aside(self, work: Callable[[], Value]) -> Value:
        started = time.perf_counter()
        if self._is_long:
            value = await asyncio.get_running_loop().run_in_executor(self._front.threads, work)
        else:
            value = work()
        self._text_seconds += time.perf_counter() - started
        return value

    async def translate(self, request: Request) -> list[Translation]:
        front, started = self._front, time.perf_counter()
        if request.alternatives > front.settings.max_alternatives:
            raise InputError(
                f"The limit is {front.settings.max_alternatives} alternatives (TSUGIKI_MAX_ALTERNATIVES)."
            )
        translations = await translate(request, front.catalog, front.cache, self)
        if translations and (steps := translations[0].steps):
            labels = f"{steps[0].source}-{steps[-1].target}", steps[0].backend
            front.metrics.stages.labels("text", *labels).observe(self._text_seconds)
            front.metrics.stages.labels("total", *labels).observe(time.perf_counter() - started)
        return translations


class FrontEnd:
    def __init__(self, settings: Settings) -> None:
        """Raise ModelError if any model is damaged. No worker starts before `workers.maintain` runs."""
        self.settings, self.metrics = settings, Metrics()
        self.catalog = Catalog(settings.setup)
        self.catalog.verify()
        cache: Cache = MemoryCache(settings.cache_megabytes)
        self.link = None
        if settings.redis_url:
            from tsugiki.service.redis_link import RedisCache, RedisLink

            self.link = RedisLink(settings.redis_url, self.metrics)
            cache = RedisCache(self.link, settings.cache_seconds)
        self.cache = _CountedCache(cache, self.metrics)
        self.access = Access(settings, self.link)
        self.workers = self._workers()
        self.scheduler = Scheduler(self.workers, self.catalog, self.metrics)
        self.threads = ThreadPoolExecutor(2)  # more would only take the interpreter from the event loop
        self._admitted = 0
        self.metrics.workers.set_function(lambda: self.workers.count)
        self.metrics.queue_characters.set_function(lambda: self._admitted)

    def _workers(self) -> Workers:
        if self.settings.queue == "local":
            return LocalPool(self.settings, self.catalog)
        from tsugiki.service.queue import RedisQueue

        return RedisQueue(self.settings, self.catalog)

    @contextlib.contextmanager
    def admit(self, texts: Sequence[str], gone: Callable[[], Awaitable[object]]) -> Iterator[Errand]:
        """Hold room for a request, or refuse it. `gone` returns when its client has left."""
        settings = self.settings
        if len(texts) > settings.max_strings:
            limit = f"{settings.max_strings:,} strings (TSUGIKI_MAX_STRINGS)"
            raise Refusal(400, f"The request has {len(texts):,} strings, but the limit is {limit}. Split it.")
        if (characters := sum(map(len, texts))) > settings.max_characters:
            limit = f"{settings.max_characters:,} characters (TSUGIKI_MAX_CHARACTERS)"
            raise Refusal(
                413, f"The request has {characters:,} characters, but the limit is {limit}. Split it."
            )
        size = characters + _STRING_COST * len(texts)
        cost = size + _REQUEST_COST
        if self._admitted and self._admitted + cost > settings.max_queue:
            raise Unavailable("The server has more work than it can queue. Try again shortly.")
        self._admitted += cost
        try:
            yield Errand(self, size > _SHORT, gone)
        finally:
            self._admitted -= cost

    async def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        if self.link:
            await self.link.close()
