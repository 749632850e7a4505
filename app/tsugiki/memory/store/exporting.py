"""Writing a collection as TMX, TBX or CSV, a piece at a time. `importing.py` reads each back exactly."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.sax.saxutils import escape

from tsugiki import __version__
from tsugiki.errors import check_choice
from tsugiki.memory.store.records import Kind, Unit

FORMATS = {"memory": ("tmx", "csv"), "glossary": ("tbx", "csv")}  # the first is the usual one
MEDIA_TYPES = {"tmx": "application/x-tmx+xml", "tbx": "application/x-tbx+xml", "csv": "text/csv"}

CSV_HEADER = ("source", "target", "source_language", "target_language")
TMX_MARK = 'creationtool="Tsugiki"'
TBX_MARK = "<p>Exported from Tsugiki</p>"
# A spreadsheet would run such a cell as a formula, so an apostrophe goes before it. One that has apostrophes
# there already gets another, so that taking one away always gives the text back.
FORMULA = re.compile("'*[-=+@－＝＋＠]")

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_PIECE = 1000  # units


def _tmx(units: Iterable[Unit]) -> Iterator[str]:
    yield (
        f'{_DECLARATION}<tmx version="1.4">\n<header {TMX_MARK} creationtoolversion="{__version__}" '
        'segtype="sentence" o-tmf="Tsugiki" adminlang="en" srclang="*all*" datatype="plaintext"/>\n<body>\n'
    )
    for unit in units:
        yield (
            f'<tu srclang="{unit.source}" creationdate="{unit.created:%Y%m%dT%H%M%SZ}">'
            f'<tuv xml:lang="{unit.source}"><seg>{escape(unit.text)}</seg></tuv>'
            f'<tuv xml:lang="{unit.target}"><seg>{escape(unit.translation)}</seg></tuv></tu>\n'
        )
    yield "</body>\n</tmx>\n"


def _tbx(units: Iterable[Unit]) -> Iterator[str]:
    yield (
        f'{_DECLARATION}<martif type="TBX" xml:lang="en">\n<martifHeader><fileDesc><sourceDesc>{TBX_MARK}'
        "</sourceDesc></fileDesc></martifHeader>\n<text><body>\n"
    )
    for unit in units:
        yield (
            f'<termEntry id="t{unit.id}">'
            f'<langSet xml:lang="{unit.source}"><tig><term>{escape(unit.text)}</term></tig></langSet>'
            f'<langSet xml:lang="{unit.target}"><tig><term>{escape(unit.translation)}</term></tig></langSet>'
            "</termEntry>\n"
        )
    yield "</body></text>\n</martif>\n"


def _csv(units: Iterable[Unit]) -> Iterator[str]:
    yield f"\ufeff{','.join(CSV_HEADER)}\r\n"  # Excel needs the mark to read UTF-8
    writer = csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL)
    for unit in units:
        cells = [f"'{cell}" if FORMULA.match(cell) else cell for cell in (unit.text, unit.translation)]
        writer.writerow([*cells, unit.source, unit.target])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def export(units: Iterable[Unit], kind: Kind, format: str) -> Iterator[bytes]:
    check_choice(f"{kind} format", format, FORMATS[kind])
    lines = {"tmx": _tmx, "tbx": _tbx, "csv": _csv}[format](units)
    return iter(lambda: "".join(islice(lines, _PIECE)).encode(), b"")
