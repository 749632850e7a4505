"""A workbook's texts outside its cells: comments, printed headers and footers, and validation's messages."""

import re
from collections.abc import Iterator
from functools import partial

from tsugiki.formats.common.fragment import Kind
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.office.package import Editor, Entry, Package, Part, attribute, child, elements, escaped
from tsugiki.formats.office.paragraphs import Item, Paragraph, Style, text_items
from tsugiki.formats.office.sheets.cells import decoded, encoded
from tsugiki.formats.office.sheets.strings import RichString

# Excel calls a file damaged if one of these is longer.
_LONGEST_HEADER = 255
_LONGEST_MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255}
_HEADER_CODE = re.compile(r'(&(?:"[^"]*+"|K[0-9A-Fa-f+-]{6}|[0-9]+|P[+-][0-9]+|[A-Z&]))')
_HEADER_FIELDS = "PNDTAFZG"  # the page, the number of pages, the date and so on


def _header_items(header: str) -> Iterator[Item]:
    for at, piece in enumerate(_HEADER_CODE.split(header)):
        if at % 2 == 0 or piece == "&&":
            yield from text_items(piece.replace("&&", "&"), Style())
        else:  # any other code moves to another section, or switches the font from there on
            yield Item(Kind.WORD if piece[1] in _HEADER_FIELDS else Kind.BREAK, xml=(piece,))


def _write_header(node: Node, paragraph: Paragraph, editor: Editor, translation: str) -> None:
    header = last = ""
    for item in paragraph.translated(translation):
        piece = item.text.replace("&", "&&") or item.written(editor)
        header += " " + piece if last[1:].isdigit() and piece[0].isdigit() else piece  # &12 is a font size
        last = "" if item.text else piece
    if len(header) <= _LONGEST_HEADER:
        editor.set_content(node, escaped(encoded(header)))


def _write_message(node: Node, name: str, paragraph: Paragraph, editor: Editor, translation: str) -> None:
    message, longest = paragraph.plain(translation), _LONGEST_MESSAGES[name]
    message = message if len(message) <= longest else message[: longest - 1] + "…"
    editor.set_attributes(node, {name: encoded(message, "\r\n\v")})


def _write_note(note: RichString, paragraph: Paragraph, language: str, editor: Editor, new: str) -> None:
    editor.set_content(note.node, note.content(paragraph.translated(new), language))


def _sheet_entries(part: Part) -> Iterator[Entry]:
    for node in (each for headers in part.root.children("headerFooter") for each in elements(headers)):
        if paragraph := Paragraph.of(_header_items(decoded(node.text()))):
            yield Entry(part, paragraph.html, partial(_write_header, node, paragraph))
    for node in part.root.descendants("dataValidation"):
        for name in _LONGEST_MESSAGES:
            if paragraph := Paragraph.of(text_items(decoded(attribute(node, name)), Style())):
                yield Entry(part, paragraph.html, partial(_write_message, node, name, paragraph))


def _write_threaded(text: Node, paragraph: Paragraph, editor: Editor, new: str) -> None:
    """A mention is known by its place in the text, which has moved."""
    written = ""
    for item in paragraph.translated(new):
        for mention in item.xml:
            if isinstance(mention, Node):
                editor.set_attributes(mention, {"startIndex": str(len(written.encode("utf-16-le")) // 2)})
        written += item.text or str(item.xml[0])
    editor.set_content(text, escaped(written))


def _threaded_entries(part: Part, comment: Node, text: Node) -> Iterator[Entry]:
    units, items, at = text.text().encode("utf-16-le"), list[Item](), 0
    for mention in comment.descendants("mention"):
        start, length = (attribute(mention, name) for name in ("startIndex", "length"))
        if (
            (start + length).isdecimal()
            and 0 < len(start) < 9
            and 0 < len(length) < 9
            and 2 * int(start) >= at
        ):
            items += text_items(units[at : 2 * int(start)].decode("utf-16-le", "ignore"), Style())
            at = 2 * (int(start) + int(length))
            items.append(
                Item(Kind.WORD, xml=(units[2 * int(start) : at].decode("utf-16-le", "ignore"), mention))
            )
    if paragraph := Paragraph.of([*items, *text_items(units[at:].decode("utf-16-le", "ignore"), Style())]):
        yield Entry(part, paragraph.html, partial(_write_threaded, text, paragraph))


def margin_entries(package: Package, language: str) -> Iterator[Entry]:
    for part in package.parts("worksheet", "chartsheet"):
        yield from _sheet_entries(part)
    for part in package.parts("comments"):
        for note in (RichString(part, node) for node in part.root.descendants("text")):
            if note.paragraph:
                yield Entry(part, note.paragraph.html, partial(_write_note, note, note.paragraph, language))
    for part in package.parts("ThreadedComments"):
        for comment in elements(part.root):
            if text := child(comment, "text"):
                yield from _threaded_entries(part, comment, text)
