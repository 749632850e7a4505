"""The files of a model: .npz archives of plain arrays, the same bytes for the same content."""

import lzma
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsugiki.model.manifest import Manifest, damaged

Bytes = NDArray[np.uint8]  # not from tsugiki.core.arrays, which would bring Numba into the front end
Arrays = dict[str, NDArray[Any]]

SOURCE_WORDS, TARGET_WORDS = "source-words", "target-words"
DICTIONARY, KINDS, MEMORY, NETWORK = "dictionary", "kinds", "memory", "network"
NEURAL = "neural"  # the name of that backend, of its system and of its part
ADDED = "own"  # how the name of each table and language model that adapting adds begins


def is_private(manifest: Manifest, part: str) -> bool:
    """Whether adapting made this table or language model, so that no copy of it may be kept in the cache.

    Such a part holds only the numbers of words, but anyone who has the base can turn most back into text.
    """
    tables = {
        table.name: table.part
        for system in manifest.systems.values()
        for table in system.tables
        if table.part == part
    }
    return any(
        name.startswith(ADDED) and own == part for name, own in (manifest.language_models | tables).items()
    )


def pack_files(files: Mapping[str, bytes]) -> Arrays:
    return {name: np.frombuffer(content, np.uint8) for name, content in files.items()}


def pack_words(words: Sequence[str]) -> Bytes:
    return np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)


def unpack_words(packed: Bytes) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


def write_part(path: Path, arrays: Mapping[str, NDArray[Any]], compression: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            if array.dtype.kind in "iu" and array.min(initial=0) >= 0:
                array = array.astype(np.min_scalar_type(array.max(initial=0)))
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = compression
            with archive.open(member, "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, allow_pickle=False)


def read_part(path: Path, names: Sequence[str]) -> list[NDArray[Any]]:
    try:
        with np.load(path, allow_pickle=False) as archive:
            return [archive[name] for name in names]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise damaged(path, f"its arrays cannot be read ({error})") from error
