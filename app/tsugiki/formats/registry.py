"""The list of formats, and the choice of one by a file's name and content.

To add a format, write the readers that `Format` describes, and give it an entry here.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from tsugiki.formats.files.opening import open_bytes
from tsugiki.formats.files.signs import HEAD, Signs, read_signs
from tsugiki.formats.format import File, Format

FORMATS = (
    Format("plain text", (".txt",), "tsugiki.formats.plain:read_plain"),
    Format("Markdown", (".md", ".markdown"), "tsugiki.formats.markdown.blocks:read_markdown"),
    Format("HTML", (".html", ".htm"), "tsugiki.formats.web_pages:read_page"),
    Format("subtitles", (".srt", ".vtt"), "tsugiki.formats.subtitles.cues:read_subtitles"),
    Format(
        "PO",
        (".po", ".pot"),
        "tsugiki.formats.po.filling:read_catalogue",
        pairs="tsugiki.formats.po.pairs:po_units",
    ),
    Format(
        "XLIFF",
        (".xliff", ".xlf", ".sdlxliff", ".mqxliff", ".mxliff"),
        "tsugiki.formats.xliff.filling:read_xliff",
        pairs="tsugiki.formats.xliff.pairs:exchange_units",
        roots=("xliff",),
    ),
    # The strings of apps
    # Office documents
    # Files that only hold pairs
    Format("TMX", (".tmx", ".xml"), pairs="tsugiki.formats.xliff.pairs:exchange_units", roots=("tmx",)),
    Format("table", (".tsv", ".csv"), pairs="tsugiki.formats.tables.delimited:table_pairs"),
    Format("workbook", (".xlsx", ".xlsm"), pairs="tsugiki.formats.tables.workbooks:workbook_units"),
)
_TRANSLATED = [format for format in FORMATS if format.contents]
_PAIRED = [format for format in FORMATS if format.pairs or format.joined]
SUFFIXES = tuple(dict.fromkeys(suffix for format in _TRANSLATED for suffix in format.suffixes))


def _shows(signs: Signs, format: Format) -> bool:
    return (
        signs.root in format.roots
        or format.member in signs.members
        or bool(format.opening and re.match(format.opening, signs.opening))
    )


def _choose(file: File, formats: Sequence[Format]) -> Format | None:
    """A name chooses the format. The content does where the name says nothing, or could mean several."""
    signs = read_signs(file.content)
    named = [format for format in formats if file.suffix in format.suffixes]
    shown = [format for format in formats if _shows(signs, format)]
    both = [format for format in named if format in shown]
    # A format that has signs of its own, but does not show them, comes last.
    named.sort(key=lambda format: bool(format.roots or format.member or format.opening))
    is_vague = file.suffix in (".txt", ".xml")
    return next(iter(both + (shown + named if is_vague else named + shown)), None)


def format_to_translate(file: File) -> Format | None:
    return _choose(file, _TRANSLATED)


def format_of_pairs(path: Path) -> Format | None:
    """Return None for plain text too, which may be a table or one of two line-aligned files."""
    if not path.is_file():  # what was read of a pipe would be lost
        return _choose(File(path.name, b""), _PAIRED)
    with open_bytes(path) as stream:
        return _choose(File(path.name, stream.read(HEAD)), _PAIRED)
