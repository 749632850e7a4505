"""Open a user's file, whatever its compression and encoding."""

import gzip
import lzma
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from tsugiki.errors import InputError

_COMPRESSED = {".gz": gzip.GzipFile, ".xz": lzma.LZMAFile}
# With every encoding allowed, short Shift_JIS files pass for Korean or Cyrillic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp932", "euc_jp", "gb18030", "cp1252"]
_DECLARED = {
    **dict.fromkeys(["shift_jis", "shift-jis", "sjis", "x-sjis", "windows-31j", "cp932"], "cp932"),
    **dict.fromkeys(["gb2312", "gbk", "gb18030"], "gb18030"),
    **dict.fromkeys(["iso-8859-1", "windows-1252"], "cp1252"),
    "euc-jp": "euc_jp",
    "big5": "cp950",
}
_MESSY = 0.2  # charset-normalizer's own threshold
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def unpacked_name(path: Path) -> Path:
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


def _is_utf_8(match: CharsetMatch) -> bool:
    """English in UTF-16 is valid UTF-8 too, but half of it is NUL."""
    return "utf_8" in match.could_be_from_charset and 4 * match.raw.count(0) <= len(match.raw)


def decode_text(content: bytes, name: str, declared: str = "") -> str:
    """`declared` is the encoding that the file names for itself, which rules out its look-alikes."""
    allowed = ["utf_8", _DECLARED[declared.lower()]] if declared.lower() in _DECLARED else _ENCODINGS
    readings = from_bytes(content, threshold=math.inf, cp_isolation=allowed, preemptive_behaviour=False)
    # Short UTF-8 with many symbols looks messier than the Chinese that its bytes also spell.
    clean = (m for m in readings if m.chaos < _MESSY or _is_utf_8(m))
    match = max(clean, key=_is_utf_8, default=None)
    if match is None:
        raise InputError(f"{name} is not text in a known encoding, or is damaged. Save it as UTF-8.")
    return str(match)


def read_text(path: Path) -> str:
    with open_bytes(path) as stream:
        return decode_text(stream.read(), str(path))


def lines(text: str) -> Iterator[str]:
    """Yield lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    return (line[0] for line in _LINE.finditer(text))
