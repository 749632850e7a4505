"""The text of a cell or a comment, which may have runs of its own formatting."""

from collections.abc import Iterator

from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.fonts import FONT, SYMBOL_FONT, is_japanese
from tsugiki.formats.office.package import Part, attribute, child, elements, escaped, prefix
from tsugiki.formats.office.paragraphs import Item, Paragraph, Style, text_items
from tsugiki.formats.office.sheets.cells import decoded, encoded

_OF_THE_FACE = ("name", "rFont", "charset", "family", "scheme")  # a scheme would override the name


def japanese_font(part: Part, font: Node, tag: str) -> str:
    """The content of a font, with a Japanese face. Excel has one face for all scripts, in the child `tag`."""
    if is_japanese(attribute(child(font, tag), "val")) or SYMBOL_FONT.search(part.xml(font)):
        return part.text[font.content_start : font.content_end]
    x = prefix(font)
    kept = "".join(part.xml(each) for each in elements(font) if each.name not in _OF_THE_FACE)
    return f'{kept}<{x}{tag} val="{FONT}"/><{x}family val="3"/><{x}charset val="128"/>'


class RichString:
    """Its phonetic guides (rPh) are not read, and so are gone once it is translated."""

    def __init__(self, part: Part, node: Node) -> None:
        self.part, self.node = part, node
        items = list(self._items())
        self.text = "".join([each.text for item in items for each in item.holds or (item,)])
        self.paragraph = Paragraph.of(items)

    def _items(self) -> Iterator[Item]:
        for run in (self.node, *self.node.children("r")):
            own = child(run, "rPr")
            look = (
                "".join(self.part.xml(each) for each in elements(own) if each.name not in _OF_THE_FACE)
                if own
                else ""
            )
            style = Style(look, own, "script" in look)
            for text in run.children("t"):
                yield from text_items(decoded(text.text()), style)

    def content(self, items: list[Item], language: str) -> str:
        """The XML for the inside of the string's element, if it is to hold these texts."""
        x = prefix(self.node)
        texts = [f'<{x}t xml:space="preserve">{escaped(encoded(item.text))}</{x}t>' for item in items]
        if len(items) == 1 and not items[0].style.properties:
            return texts[0]
        runs = []
        for item, text in zip(items, texts, strict=True):
            own = item.style.properties
            if own and language == "ja":
                properties = f"<{x}rPr>{japanese_font(self.part, own, 'rFont')}</{x}rPr>"
            else:
                properties = self.part.xml(own) if own else ""
            runs.append(f"<{x}r>{properties}{text}</{x}r>")
        return "".join(runs)
