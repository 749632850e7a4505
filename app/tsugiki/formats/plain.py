"""Plain text, such as mail and notes, whose sentences may be hard-wrapped."""

import re
from collections.abc import Iterator

from tsugiki.formats.common.parts import Slot, Text, unless_unchanged
from tsugiki.formats.common.wrapping import unwrap
from tsugiki.formats.format import Contents, File, Task

_STRETCH = 50_000  # characters
_SAFE_CUT = re.compile(r"\n[ \t\r]*+\n|。\r?\n")


def _stretches(text: str) -> Iterator[str]:
    """Cut a long text at line ends, and if possible where no sentence runs on."""
    start = 0
    while start < len(text):
        cut = _SAFE_CUT.search(text, start + _STRETCH, start + 2 * _STRETCH)
        end = cut.end() if cut else text.find("\n", start + 2 * _STRETCH) + 1 or len(text)
        yield text[start:end]
        start = end


def read_plain(file: File, task: Task) -> Contents:
    parts = (
        unless_unchanged(Slot([Text(unwrap(text), "text")], str), text) for text in _stretches(file.text())
    )
    return Contents.of(parts, file.output_encoding)
