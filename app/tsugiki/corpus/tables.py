"""Pairs from rows of cells: TSV, CSV, xlsx and line-aligned files."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from tsugiki.corpus.columns import SAMPLE_ROWS, MissingLanguageError, cell, choose_columns, find_header
from tsugiki.corpus.files import lines, open_bytes, unpacked_name
from tsugiki.corpus.languages import heading_meaning
from tsugiki.corpus.units import Skip, Unit
from tsugiki.errors import InputError

_DELIMITERS = "\t;,|"  # on a tie, the one that is rarer in prose wins
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)  # Excel's convention
_QUOTED_CELL_OR_QUOTE = re.compile(r'"(?:(?<![^\t\r\n]")((?:[^"]++|"")*+)"(?![^\t\r\n]))?')


class Row(NamedTuple):
    line: int
    cells: list[str]


def _filled_width(cells: list[str]) -> int:
    return max((column for column, text in enumerate(cells, 1) if text.strip()), default=0)


def table_units(
    rows: Iterable[Row], name: str, source: str, target: str, delimited: bool, in_order: bool = False
) -> Iterator[Unit]:
    """Pair up a table's rows. In `delimited` text, a stray delimiter shifts the cells after it.

    With `in_order`, two bare columns whose scripts settle nothing are the source and then the target.
    """
    rows = (row for row in rows if any(map(str.strip, row.cells)))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    header = find_header([row.cells for row in sample])
    line, headings = (sample[0].line, []) if header is None else sample[header]
    if header is not None:
        yield from [Skip.HEADER] * (header + 1)
        del sample[: header + 1]
        if not sample:
            return
    body = [row.cells for row in sample]
    remedy = f"add a header row that names one column '{source}' and one '{target}'"
    try:
        first, second = choose_columns(body, headings, source, target, f"{name}, line {line}", remedy)
    except InputError:
        is_bare = [heading_meaning(heading) for heading in headings] in ([], ["source", "target"])
        if not (in_order and is_bare and max(map(_filled_width, body)) == 2):
            raise
        first, second = 0, 1
    usual_width = Counter(map(len, body)).most_common(1)[0][0]
    width = max(len(headings) or usual_width, first + 1, second + 1)
    for _, cells in chain(sample, rows):
        if cells == headings:
            yield Skip.HEADER
        elif delimited and len(cells) > width and _filled_width(cells) > width:
            yield Skip.EXTRA_CELLS
        else:
            yield cell(cells, first), cell(cells, second)


def _quotes_are_syntax(text: str) -> bool:
    """Say whether tab-separated text was quoted by a spreadsheet. In a raw corpus, quotes are text."""
    needed = with_comma = total = 0
    for match in _QUOTED_CELL_OR_QUOTE.finditer(text):
        content = match[1]
        if content is None or ("\t" in content and "\n" in content):
            return False
        total += 1
        needed += any(character in content for character in '"\t\r\n')
        with_comma += "," in content  # Excel quotes these too
    if not total:
        return False
    return needed > 0 or with_comma == total or total > text.count("\t")


def _split(text: str, delimiter: str, name: str, strict: bool = True) -> Iterator[Row]:
    if delimiter == "\t" and not _quotes_are_syntax(text):
        for number, line in enumerate(lines(text), 1):
            yield Row(number, line.rstrip("\r\n").split("\t"))
        return
    reader = csv.reader(lines(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: {error}. Close each quoted cell, and double the quotes inside it."
        ) from error


def _regularity(text: str, delimiter: str) -> float:
    """Return the share of the first rows that `delimiter` cuts into the same number of cells."""
    rows = _split(text[: csv.field_size_limit()], delimiter, "", strict=False)
    widths = Counter(len(row.cells) for row in islice(rows, SAMPLE_ROWS) if _filled_width(row.cells))
    return max((count / widths.total() for width, count in widths.items() if width > 1), default=0)


def _delimiter(text: str) -> str:
    """Return the most regular delimiter; on a tie, the one that stands where the script changes."""
    sample = text[:10_000].replace('"', "")

    def evidence(delimiter: str) -> tuple[float, int]:
        mark = re.escape(delimiter)
        boundaries = re.findall(rf"[A-Za-z.!?]{mark}[^\0-~]|[^\0-~]{mark}[A-Za-z]", sample)
        return _regularity(text, delimiter), len(boundaries)

    return max(_DELIMITERS, key=evidence)


def is_tab_separated(text: str) -> bool:
    return _regularity(text, "\t") > 0.5


def delimited_units(
    text: str, path: Path, source: str, target: str, in_order: bool = False
) -> Iterator[Unit]:
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter = declared[1]
    elif unpacked_name(path).suffix.lower() != ".csv" and "\t" in text:
        delimiter = "\t"
    else:
        delimiter = _delimiter(text)
    rows = islice(_split(text, delimiter, str(path)), 1 if declared else 0, None)
    return table_units(rows, str(path), source, target, delimited=True, in_order=in_order)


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


def _name_heading(path: Path) -> str:
    """Return the part of a name such as `train.en` or `manual_ja.txt` that gives its language."""
    parts = re.split(r"[._]", unpacked_name(path).name.removesuffix(".txt"))
    return parts[-1] if heading_meaning(parts[-1]) and "-" not in parts[-1] else ""


def aligned_units(files: list[tuple[Path, str]], source: str, target: str) -> Iterator[Unit]:
    """Pair up two files, given with their text, line for line."""
    paths = [path for path, _ in files]
    sides = [[line.strip() for line in lines(text.rstrip())] for _, text in files]
    lengths = [len(side) for side in sides]
    # Blank last lines do not count, unless they stand for the other file's last sentences.
    for side, (_, text) in zip(sides, files, strict=True):
        if len(side) < max(lengths) == sum(1 for _ in lines(text)):
            side += [""] * (max(lengths) - len(side))
    if len(sides[0]) != len(sides[1]):
        raise InputError(
            f"{paths[0]} has {lengths[0]:,} lines and {paths[1]} has {lengths[1]:,}, so line "
            f"{min(lengths) + 1:,} has no partner. Line-aligned files must be equally long."
        )
    rows = [cells for cells in zip(*sides, strict=True) if any(cells)]
    if rows:
        place = f"{paths[0]} and {paths[1]}, line 1"
        remedy = f"end the files' names in .{source} and .{target}"
        headings = [_name_heading(path) for path in paths]
        first, second = choose_columns(rows[:SAMPLE_ROWS], headings, source, target, place, remedy)
        yield from ((cells[first], cells[second]) for cells in rows)
