"""Plain text, such as mail and notes, whose sentences may be hard-wrapped."""

from tsugiki.formats.common.parts import Slot, Text
from tsugiki.formats.common.wrapping import unwrap
from tsugiki.formats.format import Contents, File, Task
from tsugiki.text.reading.plain_text import stretches

_STRETCH = 50_000  # characters


def read_plain(file: File, task: Task) -> Contents:
    parts = (Slot([Text(stretch, "text")], str) for stretch in stretches(unwrap(file.text()), _STRETCH))
    return Contents.of(parts, file.output_encoding)
