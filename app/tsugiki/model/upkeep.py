"""What leaves the cache, and when: parts of deleted models, and the least recently used once it is full."""

import contextlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import IO, NamedTuple

from tsugiki.errors import InputError
from tsugiki.paths import KERNELS, PARTS, cache_folder

if sys.platform != "win32":  # Windows itself refuses to delete a file that is open or mapped
    import fcntl

LIMIT_SETTING = "TSUGIKI_CACHE_DIR_MEGABYTES"
UNFINISHED = ".unfinished"

_DEFAULT_MEGABYTES = 2000
_SOURCES = ".sources"  # beside a part: a line for each model's file that it was used for
# No process holds a kernel's file, and many file systems do not note reads. So the newest kernels, a few
# times as many as one release has, count as in use.
_KERNEL_BYTES_IN_USE = 100_000_000
_OURS = re.compile(rf"(.*-)?[0-9a-f]{{20}}|tmp\w{{8}}({UNFINISHED})?")


class _Entry(NamedTuple):
    used: float
    size: int
    path: Path


def _limit() -> int:
    setting = os.environ.get(LIMIT_SETTING, "").strip() or str(_DEFAULT_MEGABYTES)
    if not setting.isdecimal():
        raise InputError(f"{LIMIT_SETTING} must be a whole number of megabytes, not {setting!r}.")
    return int(setting) * 1_000_000


def hold(file: IO[bytes]) -> None:
    """Keep every process from evicting a file for as long as it is open or mapped here."""
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_SH)


def note_use(part: Path, source: Path) -> None:
    """Record that a part was used just now, and that it may stay for as long as `source` does."""
    record = part.with_suffix(_SOURCES)
    with contextlib.suppress(OSError), record.open("a+b") as file:
        line = json.dumps([str(source.absolute()), source.stat().st_size]).encode()
        file.seek(0)
        if line not in file.read().splitlines():
            file.write(line + b"\n")
        os.utime(record)


def _has_source(part: Path) -> bool:
    with contextlib.suppress(OSError):
        for line in reversed(part.with_suffix(_SOURCES).read_bytes().splitlines()):
            with contextlib.suppress(OSError, ValueError, TypeError):
                name, size = json.loads(line)
                if Path(name).stat().st_size == size:
                    return True
    return False


def _entries(folder: Path) -> Iterator[_Entry]:
    for path in folder.iterdir():
        if _OURS.fullmatch(path.name):
            with contextlib.suppress(OSError):  # another process may be tidying too
                # The first release kept a folder of files for each module's kernels.
                files = [file.stat() for file in (path, *(path.rglob("*") if path.is_dir() else ()))]
                used = files[0].st_mtime if path.is_dir() else max(files[0].st_mtime, files[0].st_atime)
                if folder.name == PARTS and path.with_suffix(_SOURCES).exists():
                    used = path.with_suffix(_SOURCES).stat().st_mtime
                yield _Entry(used, sum(file.st_size for file in files), path)


def _evict(path: Path) -> bool:
    """Remove an entry unless some process holds it. Return whether it is gone."""
    try:
        if path.is_dir():
            shutil.rmtree(path)
        elif sys.platform == "win32":
            path.unlink()
        else:
            with path.open("rb+") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                path.unlink()
        path.with_suffix(_SOURCES).unlink(missing_ok=True)
    except OSError:
        return not path.exists()
    return True


def tidy() -> None:
    """Remove what no model needs any more, then the least recently used until the cache fits."""
    limit = _limit()
    with contextlib.suppress(OSError):
        parts = [
            one for one in _entries(cache_folder() / PARTS) if _has_source(one.path) or not _evict(one.path)
        ]
        kernels = sorted(_entries(cache_folder() / KERNELS), reverse=True)
        newer = accumulate(one.size for one in kernels)
        stale = [
            one
            for one, size in zip(kernels, newer, strict=True)
            if size > _KERNEL_BYTES_IN_USE or one.path.is_dir()
        ]
        total = sum(one.size for one in parts + kernels)
        for entry in sorted(parts + stale):
            if total > limit and _evict(entry.path):
                total -= entry.size


@cache
def tidy_once() -> None:
    tidy()
