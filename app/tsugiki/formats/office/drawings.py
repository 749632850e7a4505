"""The text of shapes (DrawingML), which slides, notes, diagrams, charts and sheets' text boxes all use."""

import re
from collections.abc import Iterator
from functools import partial

from tsugiki.formats.common.fragment import Kind
from tsugiki.formats.files.xml_tree import Node, with_attributes
from tsugiki.formats.office.fonts import FONT, SYMBOL_FONT, Target, children_with
from tsugiki.formats.office.package import Editor, Entry, Part, attribute, child, elements, escaped, prefix
from tsugiki.formats.office.paragraphs import Item, Paragraph, Style, text_entries, text_items

CHARTS = ("chartSpace",)
_TEMPLATES = ("sldLayout", "sldMaster", "notesMaster", "handoutMaster")
DRAWINGS = ("sld", "notes", "cmLst", "dataModel", "drawing", "wsDr", "userShapes", *CHARTS, *_TEMPLATES)

_PROOFING = ("lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId")
_ORDER = ("ea", "cs", "sym", "hlinkClick", "hlinkMouseOver", "rtl", "extLst")
_SYMBOL_FONT = re.compile(f"latin typeface{SYMBOL_FONT.pattern}")


def _is_prompt(shape: Node) -> bool:
    """Whether a template's shape only says "Click to edit", which no slide shows."""
    return any(attribute(each, "type") not in ("ftr", "hdr") for each in shape.descendants("ph"))


class DrawingText:
    def __init__(self, part: Part, target: Target) -> None:
        self._part, self._target = part, target

    def entries(self) -> Iterator[Entry]:
        root = self._part.root
        holders = [root]
        if self._part.kind in _TEMPLATES:
            holders = [shape for shape in root.descendants("sp", "graphicFrame") if not _is_prompt(shape)]
        for holder in holders:
            for node in holder.descendants("p"):
                yield from self.paragraph(node)
        if self._part.kind == "cmLst":  # PowerPoint's older comments are plain text
            yield from text_entries(self._part, root.descendants("text"))

    def paragraph(self, node: Node) -> Iterator[Entry]:
        if paragraph := Paragraph.of(self._items(node)):
            yield Entry(self._part, paragraph.html, partial(self._write, node, paragraph))

    def _style(self, properties: Node | None) -> Style:
        if not properties:
            return Style()
        seen = sorted(pair for pair in properties.attributes.items() if pair[0] not in _PROOFING)
        look = "".join(f"{name}={value} " for name, value in seen)
        look += self._part.text[properties.content_start : properties.content_end].strip()
        is_raised = attribute(properties, "baseline") not in ("", "0", "0%")
        return Style(look, properties, is_raised, "hlinkClick" in look)

    def _items(self, paragraph: Node) -> Iterator[Item]:
        for node in elements(paragraph):
            if node.name == "r" and not _SYMBOL_FONT.search((style := self._style(child(node, "rPr"))).look):
                yield from text_items("".join(text.text() for text in node.children("t")), style)
            elif node.name not in ("pPr", "endParaRPr"):  # a break, a field or an equation
                yield Item(Kind.BREAK if node.name == "br" else Kind.WORD, xml=(node,))

    def _run(self, item: Item, a: str) -> str:
        own = item.style.properties
        values = {
            key: value for key, value in (own.attributes if own else {}).items() if key not in _PROOFING
        }
        values["lang"] = self._target.tag
        new = {}
        if self._target.needs_font(attribute(child(own, "ea"), "typeface")):
            new["ea"] = f'<{a}ea typeface="{FONT}"/>'
        properties = with_attributes(f"<{a}rPr>", values) + children_with(self._part, own, new, _ORDER)
        return f"<{a}r>{properties}</{a}rPr><{a}t>{escaped(item.text)}</{a}t></{a}r>"

    def _write(self, node: Node, paragraph: Paragraph, editor: Editor, translation: str) -> None:
        pieces = [editor.xml(own) for own in node.children("pPr")]
        for item in paragraph.translated(translation):
            pieces.append(self._run(item, prefix(node)) if item.text else item.written(editor))
        editor.set_content(node, "".join([*pieces, *map(editor.xml, node.children("endParaRPr"))]))


def chart_labels(chart: Part) -> Iterator[tuple[Node, bool]]:
    """Yield the names of a chart's series and categories, and whether each is a copy of a cell's text."""
    for holder in chart.root.descendants("tx", "strRef", "multiLvlStrRef", "strLit", "strDim", "txData"):
        is_copy = any(holder.descendants("f"))
        for node in holder.descendants("pt" if holder.name == "strDim" else "v"):
            yield node, is_copy
