"""The memory that a model's folder holds."""

from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from tsugiki.errors import ModelError
from tsugiki.memory.lookup import ARRAYS, Memory
from tsugiki.model.manifest import Manifest, damaged, file_checksum, part_path
from tsugiki.model.parts import MEMORY, read_part
from tsugiki.model.unpacking import unpacked


class _Arrays(NamedTuple):
    text: NDArray[Any]
    offsets: NDArray[Any]
    keys: NDArray[Any]
    units: NDArray[Any]
    language: NDArray[Any]
    longest: NDArray[Any]


def open_memory(folder: Path, manifest: Manifest) -> Memory | None:
    """Return it memory-mapped, or None if the model has none."""
    if MEMORY not in manifest.checksums:
        return None
    path, checksum = part_path(folder, MEMORY), manifest.checksums[MEMORY]

    def unpack() -> _Arrays:
        stored = dict(zip(ARRAYS, read_part(path, list(ARRAYS)), strict=True))
        if file_checksum(path) != checksum:
            raise damaged(path, "it does not match its checksum")
        # A part holds each array in the narrowest type that will do.
        return _Arrays(**{name: stored[name].astype(dtype, copy=False) for name, dtype in ARRAYS.items()})

    arrays = unpacked(f"{MEMORY}-{checksum[:20]}", _Arrays, unpack)
    try:
        return Memory(arrays._asdict())
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error
