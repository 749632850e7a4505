"""Translated files, held for a while under names that cannot be guessed."""

import asyncio
import hashlib
import secrets
from pathlib import PurePath, PureWindowsPath
from typing import TYPE_CHECKING, Any, NamedTuple

from cachetools import TTLCache

from tsugiki.formats.apps.locales import named_language, translated_path
from tsugiki.service.failures import Refusal
from tsugiki.service.settings import Settings

if TYPE_CHECKING:
    from tsugiki.service.redis_link import RedisFiles

_ENTRY_BYTES = 1000


class Download(NamedTuple):
    filename: str
    content: bytes


def file_name(given: str) -> str:
    """Some clients send a whole path, with either kind of slash."""
    return PureWindowsPath("".join(filter(str.isprintable, given[-200:]))).name


def translated_name(name: str, target: str) -> str:
    """guide.md and guide.en.md become guide.ja.md."""
    path = PurePath(file_name(name) or "file")
    return translated_path(path, target, must_differ=named_language(path) != target).name


class _Held(TTLCache[bytes, bytes]):
    """Notes what it drops for lack of room."""

    dropped: list[bytes]

    def popitem(self) -> Any:
        key, value = super().popitem()
        self.dropped.append(key)
        return key, value


def _key(name: str) -> bytes:
    return hashlib.sha256(name.encode(errors="replace")).digest()


def _size(packed: bytes) -> int:
    return len(packed) + _ENTRY_BYTES


class Downloads:
    """Redis has a copy of each for the other front ends. It goes when ours does, which bounds both."""

    def __init__(self, settings: Settings, shared: "RedisFiles | None") -> None:
        room = settings.download_megabytes * 2**20
        self._held = _Held(room, settings.download_seconds, getsizeof=_size)
        self._shared, self._seconds = shared, settings.download_seconds

    async def put(self, download: Download) -> str:
        """Return the name to fetch it by."""
        name = secrets.token_hex(16) + PurePath(download.filename).suffix
        packed = download.filename.encode() + b"\0" + download.content
        if self._held.getsizeof(packed) > self._held.maxsize:
            raise Refusal(413, "The translated file is too large to hold (TSUGIKI_DOWNLOAD_MEGABYTES).")
        self._held.dropped = []
        self._held[_key(name)] = packed
        asyncio.get_running_loop().call_later(self._seconds + 1, self._held.expire)
        if self._shared:
            await self._shared.put(_key(name), packed, self._held.dropped)
        return name

    async def get(self, name: str) -> Download:
        packed = self._held.get(_key(name)) or (self._shared and await self._shared.get(_key(name)))
        if not packed:
            raise Refusal(404, "There is no such file, or it has expired. Translate it again.")
        filename, _, content = packed.partition(b"\0")
        return Download(filename.decode(), content)
