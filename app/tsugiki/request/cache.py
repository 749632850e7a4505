"""Segments that were translated before."""

import hashlib
import sys
import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from cachetools import LRUCache

from tsugiki.request.jobs import Job, to_json

_ENTRY_BYTES = 300  # the key, and the entry's place in the cache's tables


class Found(NamedTuple):
    """The answer to a job, with an item in each list for each of its segments."""

    results: list[str]
    cached: list[bool]


def cache_keys(job: Job, owner: str = "") -> list[bytes]:
    """Owners share no entry, since a hit would tell one what another has translated."""
    method = to_json((owner, job.method.version, job.method.options))
    return [hashlib.blake2b(method + to_json(tuple(each)), digest_size=20).digest() for each in job.segments]


class Cache(Protocol):
    """It may forget anything, but never fails."""

    async def get(self, keys: Sequence[bytes]) -> list[str | None]: ...

    async def put(self, results: Mapping[bytes, str]) -> None: ...


async def find_results(
    job: Job, cache: Cache, run: Callable[[Job], Awaitable[list[str]]], owner: str = ""
) -> Found:
    """Take from the cache the results that it has, and `run` a job for the rest."""
    keys = cache_keys(job, owner)
    known = await cache.get(keys)
    found = Found([result or "" for result in known], [result is not None for result in known])
    if missing := [at for at, result in enumerate(known) if result is None]:
        results = await run(Job(job.method, [job.segments[at] for at in missing]))
        for at, result in zip(missing, results, strict=True):
            found.results[at] = result
        await cache.put({keys[at]: found.results[at] for at in missing})
    return found


class MemoryCache:
    def __init__(self, megabytes: float) -> None:
        self._results: LRUCache[bytes, str] = LRUCache(megabytes * 2**20, self._size)
        self._lock = threading.Lock()

    @staticmethod
    def _size(result: str) -> int:
        return sys.getsizeof(result) + _ENTRY_BYTES

    async def get(self, keys: Sequence[bytes]) -> list[str | None]:
        with self._lock:
            return [self._results.get(key) for key in keys]

    async def put(self, results: Mapping[bytes, str]) -> None:
        with self._lock:
            for key, result in results.items():
                if self._size(result) <= self._results.maxsize:
                    self._results[key] = result
