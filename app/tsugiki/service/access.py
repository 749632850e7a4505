"""API keys, and the rate limit of each."""

import hashlib
import math
import time
from typing import TYPE_CHECKING, Any

from tsugiki.service.failures import Refusal
from tsugiki.service.settings import Settings

if TYPE_CHECKING:
    from redis.asyncio import Redis

    from tsugiki.service.redis_link import RedisLink

WINDOW = 60  # seconds, from a key's first request

# Whatever else is under the name, or has lost its expiry, is replaced.
_COUNT = """
local used = redis.pcall('INCR', KEYS[1])
if type(used) ~= 'number' or redis.call('TTL', KEYS[1]) < 0 then
    used = 1
    redis.call('SET', KEYS[1], used, 'EX', ARGV[1])
end
return {used, redis.call('PTTL', KEYS[1])}
"""


def _digest(key: str) -> str:
    """Comparing digests tells a stopwatch nothing about the keys, and keeps them out of Redis."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Access:
    def __init__(self, settings: Settings, link: "RedisLink | None") -> None:
        self._digests = frozenset(map(_digest, settings.api_keys))
        self._limit, self._link = settings.rate_limit, link
        self._windows: dict[str, tuple[int, float]] = {}

    async def check(self, field: object, authorization: str) -> None:
        """Admit a request by its `api_key` field or its Authorization header, or raise Refusal."""
        if not self._digests:
            return
        scheme, _, token = authorization.partition(" ")
        key = str(field or (token.strip() if scheme.lower() == "bearer" else ""))
        if not key:
            raise Refusal(
                400, "An API key is needed. Send it as 'api_key', or as 'Authorization: Bearer KEY'."
            )
        if (digest := _digest(key)) not in self._digests:
            raise Refusal(403, "The API key is not valid.")
        if self._limit:
            used, left = await self._count(digest)
            if used > self._limit:
                wait = max(1, math.ceil(left))
                limit = f"{self._limit:,} requests a minute (TSUGIKI_RATE_LIMIT)"
                raise Refusal(429, f"This key is over its limit of {limit}. Wait {wait} s.", wait)

    async def _count(self, digest: str) -> tuple[int, float]:
        """Return the requests in the key's window, and its seconds left. Without Redis, count our own."""
        now = time.monotonic()
        used, end = self._windows.get(digest, (0, now))
        used, end = self._windows[digest] = (used + 1, end) if now < end else (1, now + WINDOW)

        async def count(redis: "Redis") -> Any:
            return await redis.execute_command("EVAL", _COUNT, 1, f"tsugiki:rate:{digest}", WINDOW)

        shared = await self._link.ask(count) if self._link else None
        return (shared[0], shared[1] / 1000) if shared else (used, end - now)
