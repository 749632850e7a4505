"""Which of a workbook's texts its results depend on, followed through names, tables and other formulas."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from operator import itemgetter

from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.package import Package, attribute
from tsugiki.formats.office.sheets.cells import LAST, Area, Cell, Sheet, decoded
from tsugiki.formats.office.sheets.formulas import PATTERN, Formula, Reference, Use

_RULES = ("conditionalFormatting", "dataValidation")
# Where a pivot table, a slicer or a filter spells out a text of the cells.
_SPELLED_OUT = {"cacheField": "name", "s": "v", "dataField": "name", "item": "n", "filter": "val"}
_SPELLED_OUT |= {"customFilter": "val", "slicerCacheDefinition": "sourceName", "cfRule": "text"}
_SPELLING_PARTS = ("pivotCacheDefinition", "pivotTableDefinition", "slicerCacheDefinition", "table")
_CRITERION = re.compile(r"\A(?:<>|=)")


def key(text: str) -> str:
    """Excel compares texts without regard to case."""
    return text.casefold()


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for each in node.content:
        if isinstance(each, Node):
            yield from _walk(each)


@dataclass(slots=True, eq=False)
class _Placed:
    """A formula on its sheet, and how far it is copied."""

    formula: Formula
    sheet: Sheet | None
    across: int = 0
    down: int = 0
    use: Use = Use.NONE  # of its result
    is_strict: bool = False  # it compares with made-up text, so all that it compares must stay


_Held = str | _Placed  # what a cell holds
_Columns = dict[int, list[tuple[int, _Held]]]


class Dependence:
    """The keys of the texts that must be `kept`, and of those that may change if they stay `distinct`."""

    def __init__(self, package: Package, sheets: list[Sheet], text_of: Callable[[Cell], str]) -> None:
        self.kept: set[str] = set()
        self.distinct: set[str] = set()
        self._sheets, self._parse = sheets, cache(Formula)
        self._named_sheets: dict[str, Sheet] = {}
        self._names: dict[str, list[_Placed]] = defaultdict(list)
        self._tables: dict[str, tuple[Sheet, Area, list[str]]] = {}
        self._formulas: list[_Placed] = []
        self._waiting: list[tuple[_Placed, Reference, Use]] = []
        # A cell leaves these once it is reached, so that each is visited once however many formulas read it.
        self._unreached: dict[tuple[Sheet, Use], _Columns] = {}
        self._patterns: dict[Sheet, dict[int, list[int]]] = {sheet: defaultdict(list) for sheet in sheets}
        self._read_names(package)
        for sheet in sheets:
            self._read_cells(sheet, text_of)
            self._read_rules(sheet)
            self._read_tables(package, sheet)
        self._read_pivot_tables(package)
        for placed in self._formulas:
            self.kept.update(map(key, placed.formula.literals))
            self._waiting += [(placed, each, each.use) for each in placed.formula.references if each.use]
        if any(placed.formula.reaches_anywhere for placed in self._formulas):
            self.distinct.update(key(text_of(cell)) for sheet in sheets for cell in sheet.cells)
        while self._waiting:
            self._follow(*self._waiting.pop())

    def _place(self, text: str, sheet: Sheet | None, across: int = 0, down: int = 0) -> _Placed:
        self._formulas.append(placed := _Placed(self._parse(text), sheet, across, down))
        return placed

    def _read_names(self, package: Package) -> None:
        by_part = {sheet.part: sheet for sheet in self._sheets}
        for book in package.parts("workbook"):
            links = package.links(book)
            for node in book.root.descendants("sheet"):
                if (part := package.part(links.get(attribute(node, "id"), ""))) and part in by_part:
                    self._named_sheets[key(attribute(node, "name"))] = by_part[part]
            for node in book.root.descendants("definedName"):
                self._names[attribute(node, "name").lower()].append(
                    self._place(node.text(), None, LAST, LAST)
                )

    def _read_cells(self, sheet: Sheet, text_of: Callable[[Cell], str]) -> None:
        columns: _Columns = defaultdict(list)
        shared: dict[str, _Placed] = {}
        for cell in sheet.cells:
            held: _Held | None = text_of(cell)
            if not held and (formula := cell.formula()):
                text, attributes = formula
                area = Area.of(attributes.get("ref", "A1") if "si" in attributes else "A1")
                if text:
                    held = self._place(text, sheet, area.right - area.left, area.bottom - area.top)
                    shared[attributes.get("si", "")] = held
                else:
                    held = shared.get(attributes.get("si", "?"))
            if held:
                columns[cell.column].append((cell.row, held))
            if held and _is_pattern(held):
                self._patterns[sheet][cell.column].append(cell.row)
        for use in (Use.COMPARED, Use.EXACT):
            self._unreached[sheet, use] = {column: cells.copy() for column, cells in columns.items()}

    def _read_rules(self, sheet: Sheet) -> None:
        """Validation and conditional formats compare their cells with a formula's result, or with a list."""
        self._read_spellings(sheet.root)
        for rule in sheet.root.descendants(*_RULES):
            own = attribute(rule, "sqref") or "".join(node.text() for node in rule.descendants("sqref"))
            areas = list(map(Area.of, own.split())) or [Area.of("")]
            across = max(area.right for area in areas) - min(area.left for area in areas)
            down = max(area.bottom for area in areas) - min(area.top for area in areas)
            for node in rule.descendants("formula", "formula1", "formula2"):
                placed = self._place(node.text(), sheet, across, down)
                self._use_result(placed, Use.COMPARED)
                self.kept.update(
                    key(item.strip()) for text in placed.formula.literals for item in text.split(",")
                )
            for area in areas:
                self._reach(sheet, area, Use.COMPARED)

    def _read_tables(self, package: Package, sheet: Sheet) -> None:
        for part in filter(None, map(package.part, package.links(sheet.part).values())):
            if part.kind == "pivotTableDefinition":  # its cells are written again at every refresh
                for location in part.root.children("location"):
                    self._reach(sheet, Area.of(attribute(location, "ref")), Use.EXACT)
            elif part.kind == "table":
                columns = list(part.root.descendants("tableColumn"))
                names = [key(decoded(attribute(column, "name"))) for column in columns]
                area = Area.of(attribute(part.root, "ref"))
                self._tables[attribute(part.root, "displayName").lower()] = sheet, area, names
                is_imported = attribute(part.root, "tableType") in ("queryTable", "xml")
                (self.kept if is_imported else self.distinct).update(names)
                for node in part.root.descendants("calculatedColumnFormula", "totalsRowFormula"):
                    self._place(node.text(), sheet)

    def _read_pivot_tables(self, package: Package) -> None:
        for part in package.parts(*_SPELLING_PARTS):
            self._read_spellings(part.root)
            for source in part.root.descendants("worksheetSource", "rangeSet"):
                sheet, area, name = (attribute(source, each) for each in ("sheet", "ref", "name"))
                reference = Reference(sheet, area, name.lower(), [])
                self._waiting.append((self._place("", None), reference, Use.EXACT))

    def _read_spellings(self, root: Node) -> None:
        for node in _walk(root):
            if node.name in _SPELLED_OUT:
                self.kept.add(key(decoded(attribute(node, _SPELLED_OUT[node.name]))))

    def _use_result(self, placed: _Placed, use: Use) -> None:
        if use > placed.use:
            placed.use = Use.EXACT if placed.formula.makes_text else use
            self._waiting += [(placed, reference, placed.use) for reference in placed.formula.passes]

    def _areas(self, placed: _Placed, reference: Reference) -> list[tuple[Sheet, Area]]:
        if reference.name in self._tables:
            table_sheet, area, names = self._tables[reference.name]
            columns = [area.left + names.index(key(name)) for name in reference.columns if key(name) in names]
            return [(table_sheet, area._replace(left=min(columns), right=max(columns)) if columns else area)]
        if not reference.area or reference.sheet.startswith("["):
            return []
        sheet = self._named_sheets.get(key(reference.sheet)) if reference.sheet else placed.sheet
        area = Area.of(reference.area, placed.across, placed.down)
        return [(each, area) for each in ([sheet] if sheet else self._sheets)]

    def _follow(self, placed: _Placed, reference: Reference, use: Use) -> None:
        for named in self._names.get(reference.name, ()):
            self._use_result(named, use)
        for sheet, area in self._areas(placed, reference):
            self._reach(sheet, area, use)
            if use is Use.COMPARED and not placed.is_strict and self._holds_pattern(sheet, area):
                placed.is_strict = True
                self._waiting += [(placed, each, Use.EXACT) for each in placed.formula.references if each.use]

    def _holds_pattern(self, sheet: Sheet, area: Area) -> bool:
        """Whether a cell there holds a criterion such as App*, or text that a formula has put together."""
        return any(
            bisect_left(rows, area.top) < bisect_left(rows, area.bottom + 1)
            for column, rows in self._patterns[sheet].items()
            if area.left <= column <= area.right
        )

    def _reach(self, sheet: Sheet, area: Area, use: Use) -> None:
        columns = self._unreached[sheet, use]
        wanted = range(area.left, area.right + 1)
        for column in wanted if len(wanted) < len(columns) else [each for each in columns if each in wanted]:
            cells = columns.get(column, [])
            start, end = (bisect_left(cells, row, key=itemgetter(0)) for row in (area.top, area.bottom + 1))
            for _, held in cells[start:end]:
                if isinstance(held, _Placed):
                    self._use_result(held, use)
                elif use is Use.EXACT or _CRITERION.match(held):
                    self.kept.update([key(held), key(_CRITERION.sub("", held))])
                else:
                    self.distinct.add(key(held))
            del cells[start:end]


def _is_pattern(held: _Held) -> bool:
    if isinstance(held, _Placed):
        return held.formula.makes_text
    return (held[0] in "<>*" or held[-1] == "*") and bool(PATTERN.search(held))
