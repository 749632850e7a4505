"""The formats of translated cells. They are added beside the old ones, which other cells share."""

from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.fonts import is_japanese
from tsugiki.formats.office.package import Editors, Package, attribute, child, elements, prefix
from tsugiki.formats.office.sheets.strings import japanese_font

_FORMULA_SIGNS = ("=", "+", "-", "@")


def _numbered(listing: Node | None, name: str) -> dict[str, Node]:
    """An entry may be a choice between programs' own forms, of which the last is the standard one."""
    entries = elements(listing) if listing else []
    return {str(at): [entry, *entry.descendants(name)][-1] for at, entry in enumerate(entries)}


class CellFormats:
    def __init__(self, package: Package, language: str) -> None:
        self._language = language
        self._part = next(iter(package.parts("styleSheet")), None)
        root = self._part.root if self._part else None
        self._font_list, self._format_list = child(root, "fonts"), child(root, "cellXfs")
        self._fonts, self._formats = _numbered(self._font_list, "font"), _numbered(self._format_list, "xf")
        # The XML of each new font and format, with its number.
        self._new_fonts: dict[str, str] = {}
        self._new_formats: dict[str, str] = {}
        self._known: dict[tuple[str, bool, bool], str] = {}

    def for_text(self, old: str, text: str) -> str:
        """The number of the format for a cell that had the format `old`, and now holds this text."""
        needs = old, self._language == "ja" and not text.isascii(), text.lstrip().startswith(_FORMULA_SIGNS)
        if needs not in self._known:
            self._known[needs] = self._add(*needs)
        return self._known[needs]

    def _add(self, old: str, needs_font: bool, needs_quote: bool) -> str:
        if not self._part or not (format := self._formats.get(old)):
            return old
        # With the quote, the text stays text even when someone edits the cell and presses Enter.
        values = {"quotePrefix": "1"} if needs_quote else {}
        font = self._fonts.get(attribute(format, "fontId") or "0")
        if needs_font and font and not is_japanese(attribute(child(font, "name"), "val")):
            xml = f"<{prefix(font)}font>{japanese_font(self._part, font, 'name')}</{prefix(font)}font>"
            number = self._new_fonts.setdefault(xml, str(len(self._fonts) + len(self._new_fonts)))
            values |= {"fontId": number, "applyFont": "1"}
        if not values:
            return old
        content = self._part.text[format.content_start : format.content_end]
        xml = f"{self._part.start_tag(format, values)}{content}</{format.tag}>"
        return self._new_formats.setdefault(xml, str(len(self._formats) + len(self._new_formats)))

    def write(self, editors: Editors) -> None:
        for node, new in ((self._font_list, self._new_fonts), (self._format_list, self._new_formats)):
            if self._part and node and new:
                editor, count = editors[self._part], len(elements(node)) + len(new)
                editor.set_content(node, editor.content(node) + "".join(new), {"count": str(count)})
