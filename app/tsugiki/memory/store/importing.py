"""Reading files into drafts: our own exports exactly, and others as corpora or glossaries are read."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tsugiki.corpus.reading import iterate_pairs, one_line, summary
from tsugiki.errors import InputError
from tsugiki.formats.common.languages import code_language
from tsugiki.formats.files.opening import lines, read_text, unpacked_name
from tsugiki.formats.files.xml_stream import stream_elements
from tsugiki.formats.pairs.columns import cell
from tsugiki.formats.pairs.units import Skip
from tsugiki.formats.registry import peek
from tsugiki.formats.tmx import children_by_language
from tsugiki.formats.xliff.segments import segment_pair
from tsugiki.memory.glossary.reading import read_glossary
from tsugiki.memory.glossary.terms import checked_term
from tsugiki.memory.store.drafts import check_direction, fault_of
from tsugiki.memory.store.exporting import CSV_HEADER, FORMULA, TBX_MARK, TMX_MARK
from tsugiki.memory.store.records import Direction, Draft, Kind
from tsugiki.text.document import SOURCES, TARGETS

_MARK_WITHIN = 2000  # bytes
_HEADER_WITHIN = 20  # lines


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[int]  # where each of CSV_HEADER stands


def _own_header(text: str) -> _Header | None:
    """A spreadsheet may have saved the file again, with a title, another delimiter or columns moved."""
    for number, line in enumerate(islice(lines(text), _HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            names = [cell.strip('" \r\n').lower().replace(" ", "_") for cell in line.split(delimiter)]
            if set(names) >= set(CSV_HEADER):
                return _Header(number, delimiter, [names.index(name) for name in CSV_HEADER])
    return None


def _own_table(path: Path, text: str, header: _Header) -> Iterator[Draft]:
    body = islice(lines(text), header.line, None)
    rows = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            cells = [cell(row, column) for column in header.columns]
            source, target = map(code_language, cells[2:])
            if not re.fullmatch("[a-z]{2,3} [a-z]{2,3}", f"{source} {target}"):
                raise csv.Error("a row needs a text, its translation, and the codes of their two languages")
            sides = (side[1:] if side[:1] == "'" and FORMULA.match(side) else side for side in cells[:2])
            yield Draft(source, target, *sides)
    except csv.Error as error:
        raise InputError(f"{path}, line {header.line + rows.line_num}: {error}.") from error


def _own_xml(path: Path) -> Iterator[Draft]:
    """The first language of each entry is its source."""
    for entry in stream_elements(
        path, ["{*}tu", "{*}termEntry"], ["tmx", "martif"], "is neither TMX nor TBX"
    ):
        sides = [
            (language, side)
            for language, section in children_by_language(entry, "{*}tuv", "{*}langSet")
            if (side := next(section.iter("{*}seg", "{*}term"), None)) is not None
        ]
        for target, side in sides[1:]:
            yield Draft(sides[0][0], target, *segment_pair(sides[0][1], side))


def _own_export(path: Path) -> Iterator[Draft] | None:
    if path.is_file() and unpacked_name(path).suffix.lower() in (".csv", ".tsv", ".txt"):
        header = _own_header(text := read_text(path))
        return _own_table(path, text, header) if header else None
    head = peek(path).content[:_MARK_WITHIN]
    return _own_xml(path) if TMX_MARK.encode() in head or TBX_MARK.encode() in head else None


def _in_direction(
    path: Path, own: Iterator[Draft], wanted: Direction, skipped: Counter[str]
) -> Iterator[Draft]:
    """Yield an export's units in this direction or, if it has none, the opposite ones turned round."""
    counts: Counter[Direction] = Counter()
    for draft in own:
        counts[draft[:2]] += 1
        if draft[:2] == wanted:
            yield draft
    if not counts.pop(wanted, 0) and counts.pop(opposite := (wanted[1], wanted[0]), 0):
        turned = (draft for draft in _own_export(path) or () if draft[:2] == opposite)
        yield from (Draft(*wanted, draft.translation, draft.text) for draft in turned)
    skipped += {Skip.OTHER_LANGUAGES.value: counts.total()}


def _unchecked(
    paths: Sequence[Path], kind: Kind, direction: Direction | None, skipped: Counter[str]
) -> Iterator[Draft]:
    others: list[Path] = []  # these are read together, since one may hold only one language

    def read_others() -> Iterator[Draft]:
        if others and not direction:
            raise InputError(f"Name the source and target languages to take from {others[0]}.")
        if direction and kind == "glossary":
            for path in others:
                yield from (
                    Draft(*direction, *term) for term in read_glossary(path, *direction).terms.items()
                )
        elif direction:
            yield from (Draft(*direction, *pair) for pair in iterate_pairs(others, *direction, skipped))
        others.clear()

    for path in paths:
        if own := _own_export(path):
            yield from read_others()
            for draft in _in_direction(path, own, direction, skipped) if direction else own:
                yield Draft(*draft[:2], one_line(draft.text), one_line(draft.translation))
        else:
            others.append(path)
    yield from read_others()


def read_drafts(
    paths: Sequence[Path], kind: Kind, direction: Direction | None, skipped: Counter[str]
) -> Iterator[Draft]:
    """Yield the files' units, fit to be stored, and count in `skipped` those that are left out.

    Only our own exports can do without a `direction`.
    """
    if direction:
        check_direction(*direction)
    is_empty = True
    for draft in _unchecked(paths, kind, direction, skipped):
        source, target, text, translation = draft
        if source not in SOURCES or target not in TARGETS or source == target:
            skipped["in languages that are not served"] += 1
        elif fault := fault_of(text, translation):
            skipped[fault] += 1
        else:
            is_empty = False
            yield Draft(source, target, *checked_term(text, translation)) if kind == "glossary" else draft
    if is_empty:
        wanted = f"'{direction[0]}' and '{direction[1]}' pairs" if direction else "units"
        raise InputError(f"Found no {wanted} in {', '.join(map(str, paths))}: {summary(0, skipped)}")
