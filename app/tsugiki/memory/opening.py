"""The memory that a model's folder holds."""

from pathlib import Path

from tsugiki.errors import ModelError
from tsugiki.memory.lookup import ARRAYS, Memory
from tsugiki.model.manifest import Manifest, damaged, file_checksum, part_path
from tsugiki.model.parts import MEMORY, read_part


def open_memory(folder: Path, manifest: Manifest) -> Memory | None:
    """Read a model's memory, or return None if it has none. Its text is never copied to the cache."""
    if MEMORY not in manifest.checksums:
        return None
    path = part_path(folder, MEMORY)
    stored = dict(zip(ARRAYS, read_part(path, list(ARRAYS)), strict=True))
    if file_checksum(path) != manifest.checksums[MEMORY]:
        raise damaged(path, "it does not match its checksum")
    try:
        # A part holds each array in the narrowest type that will do.
        return Memory({name: stored[name].astype(dtype, copy=False) for name, dtype in ARRAYS.items()})
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error
