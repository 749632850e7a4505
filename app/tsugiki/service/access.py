"""API keys: the owner of each, what it may do, and its rate limit."""

import hashlib
import math
import time
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter

from tsugiki.memory.store.records import LOCAL
from tsugiki.service.failures import KeyMissing, Refusal
from tsugiki.service.settings import Settings

if TYPE_CHECKING:
    from tsugiki.service.redis_link import RedisLink


class Caller(NamedTuple):
    """Who sent a request. All that is stored or cached for it belongs to its owner."""

    owner: str
    may_write: bool = True


_ANYONE = Caller(LOCAL)


@cache
def _owner_by_itself(key: str) -> str:
    """Name the owner of a key that has no named one. Databases hold these names, so this must not change.

    The hash is a slow one, so that a short key cannot easily be found from a copy of the database.
    """
    return "key-" + hashlib.pbkdf2_hmac("sha256", key.encode(errors="replace"), b"tsugiki", 50_000, 16).hex()


def _digest(key: str) -> str:
    """Comparing digests tells a stopwatch nothing about the keys, and keeps them out of Redis."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Access:
    """Front ends that share a Redis share each key's count. While it is away, each counts for itself."""

    def __init__(self, settings: Settings, link: "RedisLink | None") -> None:
        self._digests = frozenset(map(_digest, settings.api_keys))
        self._owners, self._read_only = settings.owners, frozenset(settings.read_only_keys)
        self._limit, self._link = RateLimitItemPerMinute(settings.rate_limit), link
        self._own = self._shared = FixedWindowRateLimiter(MemoryStorage())
        if link:
            storage = RedisStorage(
                "async+redis://",  # the pool holds the address
                implementation="redispy",
                key_prefix="tsugiki:rate",
                connection_pool=link.connections,  # type: ignore[arg-type]
            )
            self._shared = FixedWindowRateLimiter(storage)

    async def check(self, key: str) -> Caller:
        """Admit a request by the key that its protocol found in it, which may be empty, or raise Refusal."""
        if not self._digests:
            return _ANYONE
        if not key:
            raise KeyMissing
        if (digest := _digest(key)) not in self._digests:
            raise Refusal(403, "The API key is not valid.")
        if self._limit.amount:
            await self._check_rate(digest)
        return Caller(self._owners.get(key) or _owner_by_itself(key), key not in self._read_only)

    async def _check_rate(self, digest: str) -> None:
        wait = await self._link.ask(lambda _: self._count(self._shared, digest)) if self._link else None
        if wait is None:
            wait = await self._count(self._own, digest)
        if wait:
            limit = f"{self._limit.amount:,} requests a minute (TSUGIKI_RATE_LIMIT)"
            raise Refusal(429, f"This key is over its limit of {limit}. Wait {wait} s.", wait)

    async def _count(self, limiter: FixedWindowRateLimiter, digest: str) -> int:
        """Count a request. Return 0 if it is within the limit, or else the seconds to wait."""
        if await limiter.hit(self._limit, digest):
            return 0
        window = await limiter.get_window_stats(self._limit, digest)
        return max(1, math.ceil(window.reset_time - time.time()))
