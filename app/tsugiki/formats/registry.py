"""The list of formats, and the choice of one by a file's name and content.

To add a format, write the readers that `Format` describes, and give it an entry here.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import open_bytes
from tsugiki.formats.files.signs import HEAD, ZIP, Signs, read_signs
from tsugiki.formats.format import File, Format
from tsugiki.formats.unsupported import other_structure

_OFFICE = "tsugiki.formats.office.reading:read_office"
PLAIN_TEXT = Format("plain text", (".txt",), "tsugiki.formats.plain:read_plain")
FORMATS = (
    PLAIN_TEXT,
    Format("Markdown", (".md", ".markdown"), "tsugiki.formats.markdown.blocks:read_markdown"),
    Format(
        "HTML",
        (".html", ".htm"),
        "tsugiki.formats.web_pages:read_page",
        opening=r"(?i)\s*<(?:!doctype )?html[\s>]",
    ),
    Format(
        "SubRip", (".srt",), "tsugiki.formats.subtitles.cues:read_subrip", opening=r"\s*\d+\s+[\d:,.]+ --> "
    ),
    Format("WebVTT", (".vtt",), "tsugiki.formats.subtitles.cues:read_webvtt", opening=r"WEBVTT\s"),
    Format(
        "PO",
        (".po", ".pot"),
        "tsugiki.formats.po.filling:read_catalogue",
        pairs="tsugiki.formats.po.pairs:po_units",
        opening=r'(?:#.*+|\s)*+msg(?:id|ctxt) +"',
    ),
    Format(
        "XLIFF",
        (".xliff", ".xlf", ".sdlxliff", ".mqxliff", ".mxliff"),
        "tsugiki.formats.xliff.filling:read_xliff",
        pairs="tsugiki.formats.xliff.pairs:xliff_units",
        roots=("xliff",),
    ),
    # The strings of apps
    Format(
        "Android strings",
        (".xml",),
        "tsugiki.formats.apps.android:read_android",
        joined="tsugiki.formats.apps.android:android_units",
        roots=("resources",),
        updates=True,
    ),
    Format(
        "Apple strings",
        (".strings",),
        "tsugiki.formats.apps.apple:read_strings",
        joined="tsugiki.formats.apps.apple:strings_units",
        updates=True,
    ),
    Format(
        "Apple string dictionary",
        (".stringsdict",),
        "tsugiki.formats.apps.apple:read_dictionary",
        joined="tsugiki.formats.apps.apple:dictionary_units",
        updates=True,
    ),
    Format(
        "Xcode string catalog",
        (".xcstrings",),
        "tsugiki.formats.apps.string_catalogs:read_catalog",
        pairs="tsugiki.formats.apps.string_catalogs:catalog_units",
    ),
    Format(
        "JSON",
        (".json", ".arb"),
        "tsugiki.formats.apps.json_files:read_json",
        joined="tsugiki.formats.apps.json_files:json_units",
        updates=True,
    ),
    Format(
        "YAML",
        (".yml", ".yaml"),
        "tsugiki.formats.apps.yaml_files:read_yaml",
        joined="tsugiki.formats.apps.yaml_files:yaml_units",
        updates=True,
    ),
    Format(
        "Java properties",
        (".properties",),
        "tsugiki.formats.apps.properties:read_properties",
        joined="tsugiki.formats.apps.properties:properties_units",
        updates=True,
    ),
    Format(
        ".NET resource",
        (".resx", ".resw"),
        "tsugiki.formats.apps.resx:read_resx",
        joined="tsugiki.formats.apps.resx:resx_units",
        updates=True,
    ),
    Format(
        "Qt",
        (".ts",),
        "tsugiki.formats.apps.qt:read_qt",
        pairs="tsugiki.formats.apps.qt:qt_units",
        roots=("TS",),
    ),
    # Office documents
    Format("Word", (".docx", ".docm", ".dotx"), _OFFICE, member="word/document.xml"),
    Format("PowerPoint", (".pptx", ".pptm", ".potx", ".ppsx"), _OFFICE, member="ppt/presentation.xml"),
    Format("Excel", (".xlsx", ".xlsm", ".xltx"), _OFFICE, member="xl/workbook.xml"),
    # Files that only hold pairs
    Format("TMX", (".tmx", ".xml"), pairs="tsugiki.formats.tmx:tmx_units", roots=("tmx",)),
    Format("table", (".tsv", ".csv"), pairs="tsugiki.formats.tables.delimited:table_pairs"),
    Format("workbook", (".xlsx", ".xlsm"), pairs="tsugiki.formats.tables.workbooks:workbook_units"),
)
_TRANSLATED = [format for format in FORMATS if format.contents]
_PAIRED = [format for format in FORMATS if format.pairs] + [format for format in FORMATS if format.joined]
SUFFIXES = tuple(dict.fromkeys(suffix for format in _TRANSLATED for suffix in format.suffixes))


def _shows(signs: Signs, format: Format) -> bool:
    return (
        signs.root in format.roots
        or format.member in signs.members
        or bool(format.opening and re.match(format.opening, signs.opening))
    )


def _choose(file: File, signs: Signs, formats: Sequence[Format]) -> Format | None:
    """A name chooses the format. The content does where the name says little, or could mean several."""
    named = [format for format in formats if file.suffix in format.suffixes]
    shown = [format for format in formats if _shows(signs, format)]
    both = [format for format in named if format in shown]
    # A format that has signs of its own, but does not show them, comes last.
    named.sort(key=lambda format: bool(format.roots or format.member or format.opening))
    is_vague = file.suffix in (".txt", ".xml", ".tmx", ".xlf", ".xliff")
    return next(iter(both + (shown + named if is_vague else named + shown)), None)


def format_to_translate(file: File) -> Format | None:
    """Return None for a name that says nothing. A file whose structure cannot be kept is refused."""
    signs = read_signs(file.content)
    format = _choose(file, signs, _TRANSLATED)
    if format in (None, PLAIN_TEXT) and (structure := other_structure(file, signs)):
        raise InputError(
            f"Cannot translate {file.name[-200:]!r}: it is {structure}, whose structure would be lost. "
            f"The file extension must be one of: {', '.join(SUFFIXES)}."
        )
    return format


def peek(path: Path) -> File:
    """Read as much of a file as shows its format. Of a pipe that is nothing, since it is read only once."""
    if not path.is_file():
        return File(str(path), b"")
    with open_bytes(path) as stream:
        start = stream.read(HEAD)
        return File(str(path), start + stream.read() if start.startswith(ZIP) else start)


def format_of_pairs(path: Path) -> Format | None:
    """Return None for plain text too, which may be a table or one of two line-aligned files."""
    file = peek(path)
    return _choose(file, read_signs(file.content), _PAIRED)
