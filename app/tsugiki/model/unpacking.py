"""Searchable forms of a model's parts: built once, kept in the cache, and memory-mapped by every process."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tsugiki.paths import cache_folder

Searchable = TypeVar("Searchable", bound=tuple[Any, ...])

_KEPT = 48  # unpacked parts; the least recently used go


def unpacked(key: str, kind: type[Searchable], build: Callable[[], Searchable]) -> Searchable:
    """Return the named tuple of read-only arrays that `build` makes. `key` must change when they would."""
    folder = cache_folder() / "unpacked" / key
    with contextlib.suppress(OSError, ValueError, EOFError):
        return _open(folder, kind)
    built = build()
    # The cache is a saving only: if it cannot be written, this process keeps its own copy.
    with contextlib.suppress(OSError):
        _store(folder, built)
        return _open(folder, kind)
    return built


def _open(folder: Path, kind: Any) -> Any:
    arrays = [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in kind._fields]
    with contextlib.suppress(OSError):
        os.utime(folder)
    return kind(*arrays)


def _store(folder: Path, built: Any) -> None:
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as aside:
        whole = Path(aside, "whole")
        whole.mkdir()
        for name, array in built._asdict().items():
            with (whole / f"{name}.npy").open("wb") as file:
                np.save(file, array)
                file.flush()
                os.fsync(file.fileno())
        shutil.rmtree(folder, ignore_errors=True)
        whole.rename(folder)
    for stale in sorted(folder.parent.iterdir(), key=lambda entry: entry.stat().st_mtime)[:-_KEPT]:
        shutil.rmtree(stale, ignore_errors=True)
