"""The texts of a workbook's cells, translated so that the workbook computes as it did."""

from collections.abc import Sequence

from tsugiki.formats.common.fragment import Kind
from tsugiki.formats.files.xml_tree import with_attributes
from tsugiki.formats.format import File
from tsugiki.formats.office.package import Editors, Package, Part, attribute, child
from tsugiki.formats.office.paragraphs import LETTER, Item
from tsugiki.formats.office.sheets.cells import Cell, Sheet, decoded, encoded
from tsugiki.formats.office.sheets.dependence import Dependence, key
from tsugiki.formats.office.sheets.strings import RichString
from tsugiki.formats.office.sheets.styles import CellFormats

_LONGEST = 32_767  # characters in a cell
_LONGEST_COMPARED = 255  # in a table's heading, or in what a look-up can find
_CRITERION_SIGNS = str.maketrans("*~<>=", "＊～＜＞＝")


class Workbook:
    def __init__(self, package: Package, language: str) -> None:
        self._package, self._language = package, language
        self._sheets = [Sheet(part) for part in package.parts("worksheet")]
        shared = (
            RichString(part, node) for part in package.parts("sst") for node in part.root.children("si")
        )
        self._shared = {str(number): string for number, string in enumerate(shared)}
        self._inline: dict[str, RichString] = {}  # by the content of their cells
        cells = (cell for sheet in self._sheets for cell in sheet.cells)
        strings = dict.fromkeys(filter(None, map(self._string, cells)))
        self._dependence = Dependence(
            package, self._sheets, lambda c: s.text if (s := self._string(c)) else ""
        )
        worded = [(string, string.paragraph) for string in strings if string.paragraph]
        self._strings = [pair for pair in worded if key(pair[0].text) not in self._dependence.kept]
        self.texts = [paragraph.html for _, paragraph in self._strings]
        self.left = len(worded) - len(self._strings)

    def _string(self, cell: Cell) -> RichString | None:
        if cell.kind == "s":
            return self._shared.get(cell.value.strip())
        if cell.kind == "inlineStr" and cell.content not in self._inline and not cell.formula():
            part = Part(File("a cell", f"<c>{cell.content}</c>".encode()))
            self._inline[cell.content] = RichString(part, child(part.root, "is") or part.root)
        return self._inline.get(cell.content)

    def _translated(self, translations: Sequence[str]) -> dict[RichString, list[Item]]:
        """Texts that formulas compare get one translation each, and no two get the same."""
        distinct = self._dependence.distinct
        taken = distinct | self._dependence.kept
        chosen: dict[str, str] = {}
        found = {}
        for (string, paragraph), translation in zip(self._strings, translations, strict=True):
            items = paragraph.translated(translation)
            text, old = _plain(items), key(string.text)
            if old in distinct:
                if old not in chosen:
                    chosen[old] = _unlike(text, string.text, taken)
                    taken.add(key(chosen[old]))
                if key(text) != key(chosen[old]):
                    items = [Item(Kind.TEXT, chosen[old])]
            if _plain(items) != string.text and 0 < len(_plain(items)) <= _LONGEST:
                found[string] = items
        return found

    def write(self, editors: Editors, translations: Sequence[str]) -> dict[str, str]:
        """Make the changes, and return what each text that changed has become."""
        found = self._translated(translations)
        wording = {string.text: _plain(items) for string, items in reversed(found.items())}
        contents = {}
        for string, items in found.items():
            if string.node.name == "si":
                editors[string.part].set_content(string.node, string.content(items, self._language))
            else:
                tag = string.node.tag
                contents[string] = f"<{tag}>{string.content(items, self._language)}</{tag}>"
        formats = CellFormats(self._package, self._language)

        def changed(cell: Cell) -> str:
            if (string := self._string(cell)) and string in found:
                text, content = _plain(found[string]), contents.get(string, cell.content)
            elif cell.kind == "str" and cell.formula() and (text := wording.get(cell.value, "")):
                content = cell.with_value(text)  # for the programs that show results without computing them
            else:
                return ""
            start_tag = with_attributes(cell.start_tag, {"s": formats.for_text(cell.style, text)})
            return f"{start_tag}{content}</{start_tag[1:].split(None, 1)[0]}>"

        for sheet in self._sheets:
            sheet.write(editors[sheet.part], changed)
        formats.write(editors)
        self._rename_columns(editors, wording)
        if any(cell.kind == "str" for sheet in self._sheets for cell in sheet.cells):
            for book in self._package.parts("workbook"):
                for settings in book.root.children("calcPr"):
                    editors[book].set_attributes(settings, {"fullCalcOnLoad": "1"})
        return wording

    def _rename_columns(self, editors: Editors, wording: dict[str, str]) -> None:
        """Excel calls a file damaged if a table's definition differs from the cells of its heading."""
        for table in self._package.parts("table"):
            has_heading = attribute(table.root, "headerRowCount") != "0"
            for column in table.root.descendants("tableColumn"):
                for name in ("name", "totalsRowLabel") if has_heading else ("totalsRowLabel",):
                    if new := wording.get(decoded(attribute(column, name))):
                        editors[table].set_attributes(column, {name: encoded(new, "\t\r\n\v")})


def _plain(items: list[Item]) -> str:
    return "".join([item.text for item in items])


def _unlike(translation: str, original: str, taken: set[str]) -> str:
    """A translation that no other text has, and that COUNTIF would not take for a number or a pattern."""
    safe = translation.translate(_CRITERION_SIGNS) if "*" not in original else translation
    longest = _LONGEST_COMPARED if len(original) <= _LONGEST_COMPARED else _LONGEST
    for text in (safe, f"{safe} ({original})"):
        is_free = key(text) == key(original) or key(text) not in taken
        if is_free and LETTER.search(text) and len(text) <= longest:
            return text
    return original
