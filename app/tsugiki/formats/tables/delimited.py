"""Pairs from TSV and CSV, whose delimiter and manner of quoting must first be found."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import lines, read_text, unpacked_name
from tsugiki.formats.pairs.columns import SAMPLE_ROWS
from tsugiki.formats.pairs.units import Unit
from tsugiki.formats.tables.rows import Row, filled_width, table_units

_DELIMITERS = "\t;,|"  # on a tie, the one that is rarer in prose wins
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)  # Excel's convention
_QUOTED_CELL_OR_QUOTE = re.compile(r'"(?:(?<![^\t\r\n]")((?:[^"]++|"")*+)"(?![^\t\r\n]))?')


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
    widths = Counter(len(row.cells) for row in islice(rows, SAMPLE_ROWS) if filled_width(row.cells))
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


def table_pairs(path: Path, source: str, target: str) -> Iterator[Unit]:
    return delimited_units(read_text(path), path, source, target)
