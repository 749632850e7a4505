"""What a <source> holds, as text to translate and codes to carry through."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from tsugiki.formats.common.fragment import Kind, Piece
from tsugiki.formats.common.wrapping import unwrap
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.xliff.codes import CODES, code_role, native_code
from tsugiki.text.reading.placeholders import is_unnumbered

_LINE_END = re.compile(r"((?<!\s)\s*\n\s*|\t+)")
_PAIRS = ("g", "pc", "mrk")


def _translate(node: Node) -> str:
    """Return "yes" or "no" if the element says whether its content is to be translated."""
    is_protected = node.attributes.get("mtype") in ("protected", "x-sdl-deleted")
    return "no" if is_protected else node.attributes.get("translate", "")


def _elements(parent: Node) -> Iterator[Node]:
    for node in parent.content:
        if isinstance(node, Node):
            yield node
            yield from _elements(node)


def _protected_end(siblings: list[Node | str], at: int) -> Node | None:
    """The <em> of the <sm translate="no"> at `at`, if all between them can be copied as one word."""
    following = (siblings[later] for later in range(at, len(siblings)))
    marks = (node for node in following if isinstance(node, Node) and node.name in ("sm", "em", "mrk"))
    start, end = next(marks), next(marks, None)
    return end if end and end.attributes.get("startRef", "") == start.attributes.get("id") else None


class SourceReader:
    """Reads one unit's sources, in order, since an <sm> in one segment may end in a later one."""

    def __init__(self, content: str, unit: Node) -> None:
        self._content = content
        stored = (data for group in unit.children("originalData") for data in group.children("data"))
        self._original_data = {data.attributes.get("id"): data.text() for data in stored}
        self._open_marks: dict[str, bool] = {}  # by id, whether each <sm> that has not ended is translated

    def _native(self, code: Node) -> str:
        stored = self._original_data.get(code.attributes.get("dataRef", ""), "")
        return native_code(code.attributes, stored or code.text())

    def pieces(self, source: Node) -> list[Piece]:
        """All but TEXT are XML already. With no TEXT among them, there is nothing to translate."""
        pieces = list(self._pieces(source, source.inherited("translate") != "no"))
        if sum(node.attributes.get("canReorder") in ("no", "firstNo") for node in _elements(source)) > 1:
            # Nor may another code come between two of these, so all keep their order.
            fixed = (Kind.WORD, Kind.OPENING, Kind.CLOSING)
            return [piece._replace(kind=Kind.ORDERED) if piece.kind in fixed else piece for piece in pieces]
        return pieces

    def _text(self, text: str, parent: Node, is_wanted: bool) -> Iterator[Piece]:
        if not next(reversed(self._open_marks.values()), is_wanted):
            yield Piece(Kind.BREAK, escape(text))
        elif parent.inherited("xml:space") == "preserve":
            for at, run in enumerate(_LINE_END.split(unwrap(text))):
                yield Piece(Kind.BREAK if at % 2 else Kind.TEXT, run)
        else:
            yield Piece(Kind.TEXT, text)

    def _pieces(self, parent: Node, is_wanted: bool) -> Iterator[Piece]:
        content, skipping_to = self._content, None
        for at, node in enumerate(parent.content):
            if skipping_to:
                skipping_to = None if node is skipping_to else skipping_to
                continue
            if isinstance(node, str):
                yield from self._text(node, parent, is_wanted)
                continue
            whole, says = content[node.start : node.end], _translate(node)
            if node.name == "sm" and says == "no" and (skipping_to := _protected_end(parent.content, at)):
                yield Piece(Kind.WORD, content[node.start : skipping_to.end])
            elif node.name in CODES:
                if node.name == "sm" and says:
                    self._open_marks[node.attributes.get("id", "")] = says == "yes"
                elif node.name == "em":
                    self._open_marks.pop(node.attributes.get("startRef", ""), None)
                native = self._native(node)
                kind, partner = code_role(node.name, node.attributes, native)
                yield Piece(
                    Kind.ORDERED if kind is Kind.WORD and is_unnumbered(native) else kind, whole, partner
                )
            elif node.name == "mrk" and (not node.content or node.attributes.get("mtype") == "x-sdl-deleted"):
                yield Piece(Kind.HIDDEN, whole)
            elif node.name not in _PAIRS or not node.content:
                yield Piece(Kind.BREAK if node.name == "cp" else Kind.WORD, whole)
            elif says == "no" and not any(_translate(inner) == "yes" for inner in _elements(node)):
                yield Piece(Kind.WORD, whole)
            else:
                yield Piece(Kind.OPENING, content[node.start : node.content_start], str(node.start))
                yield from self._pieces(node, says == "yes" if says else is_wanted)
                yield Piece(Kind.CLOSING, content[node.content_end : node.end], str(node.start))
