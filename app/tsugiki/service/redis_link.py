"""Redis where it may be done without: as the cache, for the rate limit and to share downloads."""

import asyncio
import contextlib
import hashlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from redis import Redis as BlockingRedis
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError
from redis.retry import Retry as BlockingRetry

from tsugiki.errors import InputError
from tsugiki.service.logs import write_log
from tsugiki.service.metrics import Metrics

Value = TypeVar("Value")

REDIS_FAULTS = (RedisError, OSError)  # TimeoutError is one of the latter

_PATIENCE = 0.5  # seconds
_FILE_PATIENCE = 5.0
_KEYS_A_COMMAND = 250
_SEAL_BYTES = 8
_WRONG_URL = "TSUGIKI_REDIS_URL is wrong. Its form is redis://:PASSWORD@HOST:PORT/DB."
_SET_ALL = "for at, name in ipairs(KEYS) do redis.call('SET', name, ARGV[at], 'EX', ARGV[#ARGV]) end"


def connect(url: str) -> Redis:
    """The one retry replaces a connection that a restart has left dead. Callers set their own deadlines."""
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=64,
            timeout=None,
            socket_timeout=None,
            retry=Retry(NoBackoff(), 1),
            protocol=2,
        )
    except ValueError:
        raise InputError(_WRONG_URL) from None
    return Redis.from_pool(pool)


def connect_blocking(url: str, patience: float) -> BlockingRedis:
    """For code that has no event loop. No command is tried again, or takes more than `patience` seconds."""
    retry = BlockingRetry(NoBackoff(), 0)
    try:
        return BlockingRedis.from_url(
            url, socket_timeout=patience, socket_connect_timeout=patience, retry=retry, protocol=2
        )
    except ValueError:
        raise InputError(_WRONG_URL) from None


class RedisLink:
    """After one failure, nobody waits for Redis until a probe in the background finds it well."""

    def __init__(self, url: str, metrics: Metrics) -> None:
        self._redis, self._metrics = connect(url), metrics
        self.connections = self._redis.connection_pool
        self._probe: asyncio.Task[None] | None = None

    async def ask(
        self, command: Callable[[Redis], Awaitable[Value]], patience: float = _PATIENCE
    ) -> Value | None:
        """Return None if Redis cannot answer now."""
        if self._probe:
            return None
        try:
            async with asyncio.timeout(patience):
                return await command(self._redis)
        except REDIS_FAULTS as error:
            self._metrics.redis_errors.inc()
            # A Redis that is full refuses writes promptly, and can still be read.
            if not isinstance(error, ResponseError) and not self._probe:
                write_log(
                    "Redis does not answer. Going on without it.", "warning", fault=type(error).__name__
                )
                self._probe = asyncio.create_task(self._wait_for_recovery())
            return None

    async def _wait_for_recovery(self) -> None:
        while self._probe:
            await asyncio.sleep(_PATIENCE)
            with contextlib.suppress(*REDIS_FAULTS):
                async with asyncio.timeout(_PATIENCE):
                    await self._redis.execute_command("PING")
                self._probe = None
        write_log("Redis answers again.")

    async def close(self) -> None:
        if self._probe:
            self._probe.cancel()
        await self._redis.aclose()


def _name(key: bytes, kind: str = "cache") -> str:
    return f"tsugiki:{kind}:{key.hex()}"


def _seal(key: bytes, content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=_SEAL_BYTES, key=key).digest()


def _unseal(key: bytes, value: bytes | None) -> bytes | None:
    """Whatever was not written whole under this very key is a miss."""
    if value and value[:_SEAL_BYTES] == _seal(key, value[_SEAL_BYTES:]):
        return value[_SEAL_BYTES:]
    return None


class _BatchedCommand:
    """Sends as one command all that is asked while the last is on its way, since each command is costly."""

    def __init__(self, link: RedisLink, command: Callable[[list[Any], Redis], Awaitable[Any]]) -> None:
        self._link, self._command = link, command
        self._items: list[Any] = []
        self._sending: asyncio.Task[list[Any]] | None = None
        self._turn = asyncio.Lock()

    async def _send(self, items: list[Any]) -> list[Any]:
        async with self._turn:
            if items is self._items:
                self._sending = None
            return await self._link.ask(partial(self._command, items)) or [None] * len(items)

    async def ask(self, items: Sequence[Any]) -> list[Any]:
        """Return an answer for each item, which is None if Redis gave none."""
        answers = []
        for start in range(0, len(items), _KEYS_A_COMMAND):
            if self._sending is None or len(self._items) >= _KEYS_A_COMMAND:
                self._items = []
                self._sending = asyncio.create_task(self._send(self._items))
            before = len(self._items)
            self._items += items[start : start + _KEYS_A_COMMAND]
            ours = slice(before, len(self._items))
            answers += (await asyncio.shield(self._sending))[ours]
        return answers


class RedisCache:
    """The cache that front ends share. Its keys expire, so Redis may evict them under `volatile-lru`."""

    def __init__(self, link: RedisLink, seconds: int) -> None:
        self._reads, self._writes = _BatchedCommand(link, self._read), _BatchedCommand(link, self._write)
        self._seconds = seconds

    async def get(self, keys: Sequence[bytes]) -> list[str | None]:
        found = map(_unseal, keys, await self._reads.ask(keys))
        return [result.decode() if result else None for result in found]

    async def put(self, results: Mapping[bytes, str]) -> None:
        await self._writes.ask(list(results.items()))

    async def _read(self, keys: list[bytes], redis: Redis) -> Any:
        return await redis.mget(list(map(_name, keys)))

    async def _write(self, entries: list[tuple[bytes, str]], redis: Redis) -> None:
        contents = [(key, result.encode()) for key, result in entries]
        names, values = [_name(key) for key, _ in contents], [_seal(key, c) + c for key, c in contents]
        await redis.execute_command("EVAL", _SET_ALL, len(names), *names, *values, self._seconds)


class RedisFiles:
    def __init__(self, link: RedisLink, seconds: int) -> None:
        self._link, self._seconds = link, seconds

    async def get(self, key: bytes) -> bytes | None:
        found: Any = await self._link.ask(lambda redis: redis.get(_name(key, "file")), _FILE_PATIENCE)
        return _unseal(key, found)

    async def put(self, key: bytes, content: bytes, dropped: Sequence[bytes]) -> None:
        async def write(redis: Redis) -> None:
            if dropped:
                await redis.delete(*(_name(old, "file") for old in dropped))
            await redis.set(_name(key, "file"), _seal(key, content) + content, ex=self._seconds)

        await self._link.ask(write, _FILE_PATIENCE)
