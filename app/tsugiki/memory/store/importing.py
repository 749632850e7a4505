"""Reading files into drafts: our own exports exactly, and others as corpora or glossaries are read."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tsugiki.corpus.reading import iterate_pairs, one_line, summary
from tsugiki.errors import InputError
from tsugiki.formats.common.languages import code_language
from tsugiki.formats.files.opening import lines, read_text, unpacked_name
from tsugiki.formats.files.xml_stream import stream_elements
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

# A spreadsheet may have saved it again, with quotes or another delimiter.
_OWN_HEADER = re.compile('(?im)^"?{}"?([,;\t|])"?{}"?\\1"?{}"?\\1"?{}\\b.*\n?'.format(*CSV_HEADER))
_HEADER_WITHIN = 2000  # characters


def _own_table(path: Path, text: str, header: re.Match[str]) -> Iterator[Draft]:
    rows = csv.reader(lines(text[header.end() :]), delimiter=header[1], skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            if not any(map(str.strip, cells)):
                continue
            if len(cells) < 4 or not all(re.fullmatch("[a-z]{2,3}", code_language(c)) for c in cells[2:4]):
                raise csv.Error("a row needs a text, its translation, and the codes of their two languages")
            sides = (cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells[:2])
            yield Draft(code_language(cells[2]), code_language(cells[3]), *sides)
    except csv.Error as error:
        line = text.count("\n", 0, header.end()) + rows.line_num
        raise InputError(f"{path}, line {line}: {error}.") from error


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
        header = _OWN_HEADER.search(text := read_text(path), 0, _HEADER_WITHIN)
        return _own_table(path, text, header) if header else None
    head = peek(path).content[:_HEADER_WITHIN]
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
