"""Sentences that were translated before."""

import hashlib
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Protocol

from cachetools import LRUCache

from tsugiki.request.jobs import Kind, to_json

_ENTRY_BYTES = 300  # the key, and the entry's place in the cache's tables


def cache_key(kind: Kind, sentence: str) -> bytes:
    return hashlib.blake2b(to_json((kind.version, kind.options, sentence)), digest_size=20).digest()


class Cache(Protocol):
    """It may forget anything, but never fails."""

    async def get(self, keys: Sequence[bytes]) -> list[str | None]: ...

    async def put(self, results: Mapping[bytes, str]) -> None: ...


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
