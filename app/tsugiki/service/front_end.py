"""What the routes stand on: the models, the cache, the workers, and the limits on using them."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from typing import Any, NamedTuple

from cachetools import LRUCache

from tsugiki.errors import InputError
from tsugiki.memory.glossary.terms import Glossary
from tsugiki.model.catalog import Catalog
from tsugiki.request.cache import Cache, Found, MemoryCache, find_results
from tsugiki.request.jobs import Job
from tsugiki.request.translation import Request, Translating, Translation, Value, translate
from tsugiki.service.access import Access
from tsugiki.service.downloads import Downloads
from tsugiki.service.failures import Refusal, Unavailable
from tsugiki.service.metrics import Metrics
from tsugiki.service.protocols.libretranslate.schemas import Choices
from tsugiki.service.settings import Settings
from tsugiki.service.workers.pool import LocalPool
from tsugiki.service.workers.scheduler import Scheduler, Workers

_SHORT = 2000  # characters, which take less time to read and write than to hand to a thread and back
_STRING_COST = 20  # in characters
_REQUEST_COST = 1000
_KEY_COST = 30
_REPEATED_CHARACTERS = 4_000_000

Gone = Callable[[], Awaitable[object]]  # returns when the client has left


class _Answer(NamedTuple):
    translations: list[Translation]
    keys: list[bytes]  # of its sentences in the cache
    characters: int


@lru_cache(maxsize=8)
def _known_glossary(terms: tuple[tuple[str, str], ...]) -> Glossary:
    return Glossary(dict(terms))


def _glossary(terms: dict[str, Any]) -> Glossary:
    """Clients send the same terms with every request."""
    if all(isinstance(translation, str) for translation in terms.values()):
        return _known_glossary(tuple(terms.items()))
    return Glossary(terms)  # it names the entry that is wrong


class Errand:
    """One admitted request: its way to the workers, and its view of the cache."""

    def __init__(self, front: "FrontEnd", size: int, gone: Gone) -> None:
        self._front, self._size, self._gone = front, size, gone
        self._text_seconds = 0.0
        self._keys: list[bytes] = []

    async def get(self, keys: Sequence[bytes]) -> list[str | None]:
        found = await self._front.cache.get(keys)
        misses = found.count(None)
        self._front.metrics.cache_misses.inc(misses)
        self._front.metrics.cache_hits.inc(len(found) - misses)
        self._keys += keys
        return found

    async def put(self, results: Mapping[bytes, str]) -> None:
        await self._front.cache.put(results)

    async def run(self, job: Job) -> list[str]:
        return await self._front.scheduler.run(job, self._gone)

    async def aside(self, work: Callable[[], Value]) -> Value:
        started = time.perf_counter()
        if self._size > _SHORT:
            value = await asyncio.get_running_loop().run_in_executor(self._front.threads, work)
        else:
            value = work()
        self._text_seconds += time.perf_counter() - started
        return value

    async def finish(self, translating: Translating[Value]) -> Value:
        def advance(found: Any) -> Job | StopIteration:
            try:
                return translating.send(found)
            except StopIteration as finished:
                return finished

        found: Found | None = None
        while isinstance(step := await self.aside(partial(advance, found)), Job):
            found = await find_results(step, self, self.run)
        return step.value

    async def request(
        self,
        texts: Sequence[str],
        asked: Choices,
        format: str = "text",
        alternatives: int = 0,
        explain: bool = False,
    ) -> Request:
        terms = asked.glossary
        return Request(
            texts,
            asked.source,
            asked.target,
            format=format,
            backend=asked.backend,
            preorder=asked.preorder,
            model=asked.model,
            alternatives=alternatives,
            explain=explain,
            quality=asked.quality,
            glossary=await self.aside(lambda: _glossary(terms)) if terms else None,
            exact_matches=asked.exact_matches,
            max_depth=self._front.settings.max_depth,
        )

    async def translate(self, request: Request) -> list[Translation]:
        """The request must be hashable, and the result must not be changed."""
        front, started = self._front, time.perf_counter()
        if request.alternatives > front.settings.max_alternatives:
            raise InputError(
                f"The limit is {front.settings.max_alternatives} alternatives (TSUGIKI_MAX_ALTERNATIVES)."
            )
        answer = front.repeated.get(request)
        if answer and (not front.link or None not in await front.cache.get(answer.keys)):
            front.metrics.cache_hits.inc(len(answer.keys))
            return answer.translations
        self._keys = []
        found = await self.finish(translate(request, front.catalog))
        if found and (steps := found[0].steps):
            labels = f"{steps[0].source}-{steps[-1].target}", steps[0].backend
            front.metrics.stages.labels("text", *labels).observe(self._text_seconds)
            front.metrics.stages.labels("total", *labels).observe(time.perf_counter() - started)
        is_small = self._size <= _SHORT and not (request.explain or request.alternatives or request.glossary)
        if is_small and all(each.cached for each in found):
            characters = _REQUEST_COST + self._size + sum(len(each.text) for each in found)
            characters += _KEY_COST * len(self._keys)
            front.repeated[request] = _Answer(found, self._keys, characters)
        return found


class FrontEnd:
    def __init__(self, settings: Settings) -> None:
        """Raise ModelError if any model is damaged. No worker starts before `workers.maintain` runs."""
        self.settings, self.metrics = settings, Metrics()
        self.catalog = Catalog(settings.setup)
        self.catalog.verify()
        self.cache: Cache = MemoryCache(settings.cache_megabytes)
        self.link = shared_files = None
        if settings.redis_url:
            from tsugiki.service.redis_link import RedisCache, RedisFiles, RedisLink

            self.link = RedisLink(settings.redis_url, self.metrics)
            self.cache = RedisCache(self.link, settings.cache_seconds)
            shared_files = RedisFiles(self.link, settings.download_seconds)
        self.downloads = Downloads(settings, shared_files)
        # Short requests that keep coming skip the text handling, for as long as Redis, if set, has them.
        self.repeated: LRUCache[Request, _Answer] = LRUCache(
            _REPEATED_CHARACTERS, lambda answer: answer.characters
        )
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
        from tsugiki.service.workers.queue import RedisQueue

        return RedisQueue(self.settings, self.catalog)

    def admit(self, texts: Sequence[str], terms: Sized | None, gone: Gone) -> AbstractContextManager[Errand]:
        """Hold room for a request, or refuse it."""
        settings = self.settings
        if len(texts) > settings.max_strings:
            limit = f"{settings.max_strings:,} strings (TSUGIKI_MAX_STRINGS)"
            raise Refusal(400, f"The request has {len(texts):,} strings, but the limit is {limit}. Split it.")
        if (characters := sum(map(len, texts))) > settings.max_characters:
            limit = f"{settings.max_characters:,} characters (TSUGIKI_MAX_CHARACTERS)"
            raise Refusal(
                413, f"The request has {characters:,} characters, but the limit is {limit}. Split it."
            )
        return self._hold(characters + _STRING_COST * len(texts), terms, gone)

    def admit_file(self, size: int, terms: Sized | None, gone: Gone) -> AbstractContextManager[Errand]:
        """A file is translated a stretch at a time, so even the largest leaves room for other requests."""
        return self._hold(_SHORT + min(size, self.settings.max_queue // 4), terms, gone)

    @contextlib.contextmanager
    def _hold(self, size: int, terms: Sized | None, gone: Gone) -> Iterator[Errand]:
        settings = self.settings
        if terms:
            if len(terms) > settings.max_glossary_terms:
                limit = f"{settings.max_glossary_terms:,} terms (TSUGIKI_MAX_GLOSSARY_TERMS)"
                raise Refusal(400, f"The glossary has {len(terms):,} terms, but the limit is {limit}.")
            size += _STRING_COST * len(terms)
        cost = size + _REQUEST_COST
        if self._admitted and self._admitted + cost > settings.max_queue:
            raise Unavailable("The server has more work than it can queue. Try again shortly.")
        self._admitted += cost
        try:
            yield Errand(self, size, gone)
        finally:
            self._admitted -= cost

    async def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        if self.link:
            await self.link.close()
