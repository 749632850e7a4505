"""Open a user's file, whatever its compression and encoding."""

import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePath

from tsugiki.errors import InputError
from tsugiki.formats.files.encodings import decode_text

_COMPRESSED = {".gz": gzip.GzipFile, ".xz": lzma.LZMAFile}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def unpacked_name(path: PurePath) -> Path:
    """Return the file's name without .gz or .xz."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name)


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    opener = _COMPRESSED.get(path.suffix.lower())
    try:
        with opener(path) if opener else path.open("rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_text(path: Path) -> str:
    with open_bytes(path) as stream:
        return decode_text(stream.read(), str(path))


def lines(text: str) -> Iterator[str]:
    """Yield lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    return (line[0] for line in _LINE.finditer(text))
