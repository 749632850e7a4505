"""API keys, and the rate limit of each."""

import hashlib
import math
import time
from typing import TYPE_CHECKING

from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter

from tsugiki.service.failures import KeyMissing, Refusal
from tsugiki.service.settings import Settings

if TYPE_CHECKING:
    from tsugiki.service.redis_link import RedisLink


def _digest(key: str) -> str:
    """Comparing digests tells a stopwatch nothing about the keys, and keeps them out of Redis."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Access:
    """Front ends that share a Redis share each key's count. While it is away, each counts for itself."""

    def __init__(self, settings: Settings, link: "RedisLink | None") -> None:
        self._digests = frozenset(map(_digest, settings.api_keys))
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

    async def check(self, key: str) -> None:
        """Admit a request by the key that its protocol found in it, which may be empty, or raise Refusal."""
        if not self._digests:
            return
        if not key:
            raise KeyMissing
        if (digest := _digest(key)) not in self._digests:
            raise Refusal(403, "The API key is not valid.")
        if not self._limit.amount:
            return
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
