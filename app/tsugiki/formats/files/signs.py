"""What the start of a file, or the list of a zip's members, shows of its format."""

import codecs
import io
import re
import zipfile
from typing import NamedTuple

HEAD = 2**16  # the bytes that are looked at
ZIP = b"PK\3\4"

_ROOT = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]++|\[.*?\])*+>)*+<(?:[\w.-]++:)?([\w.-]++)", re.S
)


class Signs(NamedTuple):
    opening: str  # the start of the text; only its ASCII can be relied on
    root: str  # the name of XML's first element, without a prefix
    members: frozenset[str]  # of a zip container


def _members(content: bytes) -> frozenset[str]:
    try:
        return frozenset(zipfile.ZipFile(io.BytesIO(content)).namelist())
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return frozenset()  # the reader that its name chooses will say what is wrong


def read_signs(content: bytes) -> Signs:
    if content.startswith(ZIP):
        return Signs("", "", _members(content))
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    opening = content[:HEAD].decode("utf-16" if is_wide else "utf-8-sig", "replace")
    root = _ROOT.match(opening)
    return Signs(opening, root[1] if root else "", frozenset())
