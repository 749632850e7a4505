"""Pairs from the sheets of an xlsx workbook."""

import io
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from tsugiki.errors import InputError
from tsugiki.formats.common.archives import Archive
from tsugiki.formats.format import open_file
from tsugiki.formats.pairs.columns import MissingLanguageError
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.tables.rows import Row, table_units

_MOST_COLUMNS = 200  # the fullest are read


def workbook_units(path: Path, source: str, target: str, in_order: bool = False) -> Iterator[Unit]:
    """Read every sheet that holds both languages."""
    missing = []
    sheets = _sheets(path)
    filled = sum(bool(rows) for _, rows in sheets)
    for title, rows in sheets:
        try:
            yield from table_units(
                rows,
                f"{path}, sheet '{title}'",
                source,
                target,
                delimited=False,
                in_order=in_order and filled == 1,
            )
        except MissingLanguageError as error:
            missing.append(error)
            if len(missing) == filled:
                raise missing[0] from None
            yield from [Skip.OTHER_SHEET] * len(rows)


def _rows(sheet: Any) -> list[Row]:
    """Keep only the columns that hold something. openpyxl's own rows are padded out to their last cell."""
    from openpyxl.cell.cell import ERROR_CODES
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet._reader import WorkSheetParser

    filled = []
    dates = {"epoch": sheet.parent.epoch, "date_formats": sheet.parent._date_formats}
    with sheet._get_source() as xml:
        for line, cells in WorkSheetParser(xml, sheet._shared_strings, data_only=True, **dates).parse():
            values = ((cell["column"], cell["value"]) for cell in cells)
            texts = {
                at: unescape(str(value)) for at, value in values if value not in (None, "", *ERROR_CODES)
            }
            filled += [(line, texts)] if texts else []
    counts = Counter(column for _, texts in filled for column in texts)
    columns = sorted(column for column, _ in counts.most_common(_MOST_COLUMNS))
    return [Row(line, [texts.get(column, "") for column in columns]) for line, texts in filled]


def _sheets(path: Path) -> list[tuple[str, list[Row]]]:
    from openpyxl import load_workbook

    file = open_file(path)
    with warnings.catch_warnings(action="ignore"):  # about styles that it drops
        try:
            if file.content.startswith(b"PK"):
                Archive(file)  # it refuses one that expands too far
            book = load_workbook(io.BytesIO(file.content), read_only=True, data_only=True, keep_links=False)
            return [(sheet.title, _rows(sheet)) for sheet in book.worksheets]
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        except (BadZipFile, LookupError, OSError, SyntaxError, TypeError, ValueError, zlib.error) as error:
            raise InputError(f"{path} is not a readable xlsx workbook: {error}. Save it again.") from error
