"""Pairs from the sheets of an xlsx workbook."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import open_bytes
from tsugiki.formats.pairs.columns import MissingLanguageError
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.tables.rows import Row, table_units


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


def _sheets(path: Path) -> list[tuple[str, list[Row]]]:
    from openpyxl import load_workbook
    from openpyxl.cell.cell import ERROR_CODES
    from openpyxl.utils.escape import unescape

    def text(value: object) -> str:
        return "" if value is None or value in ERROR_CODES else unescape(str(value))

    sheets = []
    with open_bytes(path) as stream, warnings.catch_warnings(action="ignore"):  # about styles that it drops
        try:
            for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record them wrongly, which would cut rows off
                numbered = enumerate(sheet.iter_rows(values_only=True), 1)
                rows = [Row(line, list(map(text, values))) for line, values in numbered if any(values)]
                sheets.append((sheet.title, rows))
        except (BadZipFile, LookupError, SyntaxError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a readable xlsx workbook: {error}. Save it again.") from error
    return sheets
