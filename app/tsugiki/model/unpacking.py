"""Searchable forms of a model's parts: built once, kept in the cache, and memory-mapped by every process.

A file holds a named tuple's arrays in NumPy's format, one after another, and ends with their checksum.
"""

import contextlib
import logging
import math
import mmap
import os
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
import xxhash

from tsugiki.model import upkeep
from tsugiki.paths import PARTS, cache_folder

Searchable = TypeVar("Searchable", bound=tuple[Any, ...])

log = logging.getLogger("tsugiki")

_ALIGNMENT = 64
_CHECKSUM_BYTES = 8
_BLOCK_BYTES = 1 << 18


class _Mapping(mmap.mmap):
    """A checked file. No process evicts it until the last array that points into it is gone."""

    layout: list[tuple[np.dtype[Any], tuple[int, ...], int]]  # each array's type, shape and offset
    path: Path
    checked: os.stat_result

    def is_overwritten(self) -> bool:
        try:
            now = self.path.stat()
        except OSError:  # a deleted file stays mapped as it was
            return False
        return os.path.samestat(now, self.checked) and now.st_mtime_ns != self.checked.st_mtime_ns


_mappings: weakref.WeakValueDictionary[Path, _Mapping] = weakref.WeakValueDictionary()


def unpacked(key: str, source: Path, kind: type[Searchable], build: Callable[[], Searchable]) -> Searchable:
    """Return the named tuple of read-only arrays that `build` makes from the model's file `source`.

    `key` must change whenever the arrays would. Models that hold the same part share it under the same key.
    """
    path = cache_folder() / PARTS / key
    mapping = _mappings.get(path)
    if mapping is None or mapping.is_overwritten():
        mapping = _open(path)
    is_new = mapping is None
    if mapping is None:
        built = build()
        try:
            mapping = _store(path, built)
        except OSError:  # the cache is a saving only, so this process keeps its own copy
            return built
    _mappings[path] = mapping
    upkeep.note_use(path, source)
    if is_new:
        upkeep.tidy()
    else:
        upkeep.tidy_once()
    return kind(
        *(
            np.frombuffer(mapping, dtype, math.prod(shape), at).reshape(shape)
            for dtype, shape, at in mapping.layout
        )
    )


def is_overwritten(part: tuple[Any, ...]) -> bool:
    """Whether something has written to the file behind a result of `unpacked` since it was checked."""
    base = part[0]
    while isinstance(base, np.ndarray):
        base = base.base
    return isinstance(base, memoryview) and isinstance(base.obj, _Mapping) and base.obj.is_overwritten()


def _checksum(file: IO[bytes], size: int) -> bytes:
    """Reading in blocks, and not through the mapping, keeps unused pages out of the process's memory."""
    digest = xxhash.xxh3_64()
    file.seek(0)
    for start in range(0, size, _BLOCK_BYTES):
        digest.update(file.read(min(_BLOCK_BYTES, size - start)))
    return digest.digest()


def _open(path: Path) -> _Mapping | None:
    with contextlib.suppress(OSError), path.open("rb") as file:
        upkeep.hold(file)
        size = os.fstat(file.fileno()).st_size - _CHECKSUM_BYTES
        if _checksum(file, size) == file.read():
            return _map(file, path)
        log.warning("The cache's file %s is damaged. It is being built again from the model.", path)
    return None


def _map(file: IO[bytes], path: Path) -> _Mapping:
    mapping = _Mapping(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapping.layout, mapping.path, mapping.checked = [], path, os.fstat(file.fileno())
    file.seek(0)
    while file.tell() < len(mapping) - _CHECKSUM_BYTES:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        mapping.layout.append((dtype, shape, file.tell()))
        end = file.tell() + math.prod(shape) * dtype.itemsize
        file.seek(end + -end % _ALIGNMENT)
    return mapping


def _store(path: Path, built: tuple[Any, ...]) -> _Mapping:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    handle, aside = tempfile.mkstemp(upkeep.UNFINISHED, dir=path.parent)
    try:
        with os.fdopen(handle, "w+b") as file:
            upkeep.hold(file)
            for array in built:
                np.lib.format.write_array(file, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
                file.write(bytes(-file.tell() % _ALIGNMENT))
            file.write(_checksum(file, file.tell()))
            file.flush()  # the checksum finds a file that a crash cut short, so it need not be synced
            Path(aside).replace(path)
            return _map(file, path)
    finally:
        Path(aside).unlink(missing_ok=True)
