"""The cells of a sheet. They may number millions, so they are scanned, and only the rest becomes a tree."""

import html
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.parsers import expat

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import splice
from tsugiki.formats.office.package import Editor, Part, escaped

LAST = 2**21  # past every row and column

_DATA = re.compile(r"<(\w+:|)sheetData\s*>")
_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*["']([^"']*)""")
_FORMULA = re.compile(r"<(?:\w+:)?f\b([^>]*+)(?<=/)>|<(?:\w+:)?f\b([^>]*+)>([^<]*+)")
VALUE = re.compile(r"<(?:\w+:)?v\b[^>/]*+>([^<]*+)")
_CORNER = re.compile(r"(\$?)([A-Za-z]{0,3})(\$?)([0-9]{0,7})")
_ESCAPE = re.compile("_x((?![dD][89a-fA-F])[0-9A-Fa-f]{4})_")


def decoded(text: str) -> str:
    """Excel writes a character that XML cannot hold by its number, as in _x000D_."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def encoded(text: str, by_number: str = "\r\v") -> str:
    text = _ESCAPE.sub(r"_x005F\g<0>", text)
    return text.translate({ord(character): f"_x{ord(character):04x}_" for character in by_number})


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return 26 * _column(letters[:-1]) + ord(letters[-1].upper()) - ord("@") if letters else 0


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, text: str, across: int = 0, down: int = 0) -> "Area":
        """Read an area such as A1:$B$2, with all that it covers as its formula is copied across and down."""
        columns, rows = [], []
        for corner in filter(None, map(_CORNER.fullmatch, text.split(":"))):
            column, row = _column(corner[2]), int(corner[4] or 0)
            columns += [column, column if corner[1] else column + across] if column else [0, LAST]
            rows += (
                [row, row if corner[3] or (corner[1] and not column) else row + down] if row else [0, LAST]
            )
        return cls(min(columns), min(rows), max(columns), max(rows)) if columns else cls(0, 0, LAST, LAST)


class Cell(NamedTuple):
    """A cell that holds text or a formula. Its offsets are in the sheet's `rows`."""

    column: int
    row: int
    start: int
    end: int
    start_tag: str
    content: str
    kind: str  # s for a shared string, inlineStr for its own, str for a formula's text
    style: str

    @property
    def value(self) -> str:
        found = VALUE.search(self.content)
        return decoded(html.unescape(found[1])) if found else ""

    def with_value(self, text: str) -> str:
        """The cell's content, with this in place of its value."""
        return VALUE.sub(lambda found: found[0].removesuffix(found[1]) + escaped(encoded(text)), self.content)

    def formula(self) -> tuple[str, dict[str, str]] | None:
        found = _FORMULA.search(self.content)
        return found and (html.unescape(found[3] or ""), dict(_ATTRIBUTE.findall(found[1] or found[2] or "")))


class Sheet:
    """It takes the rows out of the part's text, and `write` puts them back."""

    def __init__(self, part: Part) -> None:
        self.part, self.rows, self._prefix = part, "", ""
        whole = part.text
        if data := _DATA.search(whole):
            self._prefix = data[1]
            end = max(data.end(), whole.rfind(f"</{data[1]}sheetData"))
            self.rows, part.text = whole[data.end() : end], whole[: data.end()] + whole[end:]
        self.root = part.root  # this refuses an entity, before the rows are checked
        try:
            expat.ParserCreate().Parse(whole, True)
        except expat.ExpatError as error:
            raise InputError(f"{part.name}: not well-formed XML: {error}.") from error
        self.cells = list(self._cells())

    def _cells(self) -> Iterator[Cell]:
        x = self._prefix
        tags = re.compile(
            rf"<{x}row\b[^>]*+|(<{x}c(?=[\s>/])[^>]*+>)(?:(?<=/>)|(.*?)(?:</{x}c\s*>|\Z))", re.S
        )
        row = column = 0
        for found in tags.finditer(self.rows):
            attributes = dict(_ATTRIBUTE.findall(found[1] or found[0]))
            place = _CORNER.match(attributes.get("r", ""))
            if not found[1]:  # a row or a cell may leave out its number, if it is the next
                row, column = int((place and place[4]) or row + 1), 0
                continue
            column, kind = _column(place[2] if place else "") or column + 1, attributes.get("t", "")
            if found[2] and (kind in ("s", "inlineStr", "str") or f"<{x}f" in found[2]):
                yield Cell(column, row, *found.span(), found[1], found[2], kind, attributes.get("s", "0"))

    def write(self, editor: Editor, changed: Callable[[Cell], str]) -> None:
        """`changed` gives a cell's new XML, or "" if it stays."""
        changes = [(cell.start, cell.end, new) for cell in self.cells if (new := changed(cell))]
        for data in self.root.children("sheetData") if self.rows else ():
            editor.set_content(data, "".join(map(str, splice(self.rows, changes))))
