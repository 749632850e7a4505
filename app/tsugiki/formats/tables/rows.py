"""Pairs from rows of cells, whichever kind of file held them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import heading_meaning, possible_languages
from tsugiki.formats.pairs.columns import SAMPLE_ROWS, cell, choose_columns, find_header
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.tables.labelled import find_labels, labelled_units


class Row(NamedTuple):
    line: int
    cells: list[str]


def filled_width(cells: list[str]) -> int:
    return max((column for column, text in enumerate(cells, 1) if text.strip()), default=0)


def _could_be(rows: list[list[str]], source: str, target: str) -> bool:
    """Whether nothing says that two columns are not in these languages. Names in Latin letters fit any."""
    sides = [[cell(cells, column) for cells in rows] for column in (0, 1)]
    if any(2 * sum(any(map(str.isalpha, text)) for text in side) <= len(side) for side in sides):
        return False
    first, second = (possible_languages(side) - {"en"} for side in sides)
    return (source in first if first else source == "en" or not second) and (not second or target in second)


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
    if labelled := find_labels([row.cells for row in sample], name):
        yield from labelled_units(
            (row.cells for row in chain(sample, rows)), labelled, source, target, in_order
        )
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
        if not (
            in_order and is_bare and max(map(filled_width, body)) == 2 and _could_be(body, source, target)
        ):
            raise
        first, second = 0, 1
    usual_width = Counter(map(len, body)).most_common(1)[0][0]
    width = max(len(headings) or usual_width, first + 1, second + 1)
    for _, cells in chain(sample, rows):
        if cells == headings:
            yield Skip.HEADER
        elif delimited and len(cells) > width and filled_width(cells) > width:
            yield Skip.EXTRA_CELLS
        else:
            yield cell(cells, first), cell(cells, second)
