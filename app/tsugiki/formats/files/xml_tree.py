"""XML elements with their places in the text, so that all that is not changed stays byte for byte."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from tsugiki.errors import InputError

_DEEPEST = 100
_START_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s++([^\s=]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")
_CONTROL_REFERENCE = re.compile(
    rb"&#(?:[xX]0*(?:[0-8bBcCeEfF]|1[0-9A-Fa-f]|[fF]{3}[eEfF])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]|6553[45]));"
)
_CONTROLS = bytes(code for code in range(1, 32) if code not in b"\t\n\r")
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def without_controls(data: bytes, keep_length: bool) -> bytes:
    """Put spaces for the control characters that XML forbids. Translation tools copy them in from Word."""
    return _CONTROL_REFERENCE.sub(
        lambda found: b" " * (len(found[0]) if keep_length else 1), data.translate(_AS_SPACES)
    )


@dataclass(slots=True)
class Node:
    tag: str  # with its prefix
    attributes: dict[str, str]
    parent: "Node | None"
    start: int = 0
    content_start: int = 0
    content_end: int = 0
    end: int = 0
    content: list["Node | str"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    def children(self, name: str) -> list["Node"]:
        return [child for child in self.content if isinstance(child, Node) and child.name == name]

    def descendants(self, *names: str) -> Iterator["Node"]:
        """The outermost elements with one of these names."""
        for child in self.content:
            if isinstance(child, Node):
                yield from [child] if child.name in names else child.descendants(*names)

    def inherited(self, attribute: str) -> str:
        return self.attributes.get(attribute) or (self.parent.inherited(attribute) if self.parent else "")

    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text() for child in self.content)


def with_attributes(start_tag: str, values: dict[str, str]) -> str:
    """Set attributes in a start tag, which is left open even if its element was empty."""
    start_tag = _ATTRIBUTE.sub(lambda found: "" if found[1] in values else found[0], start_tag)
    added = "".join(f" {name}={quoteattr(value)}" for name, value in values.items())
    return start_tag[:-1].removesuffix("/").rstrip() + added + ">"


def parse(content: str) -> Node:
    """Return the root. Expat reads nothing but what it is given, and entities of any kind are refused."""
    data, parser = without_controls(content.encode(), keep_length=True), expat.ParserCreate("utf-8")
    parser.buffer_text = True
    stack = [Node("", {}, None)]
    known_byte = known_character = 0

    def here() -> int:
        nonlocal known_byte, known_character
        known_character += len(data[known_byte : parser.CurrentByteIndex].decode())
        known_byte = parser.CurrentByteIndex
        return known_character

    def tag_end(start: int) -> int:
        return next(_START_TAG.finditer(content, start)).end()

    def begin(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > _DEEPEST:
            raise InputError(
                f"line {parser.CurrentLineNumber}: it is nested more than {_DEEPEST} elements deep."
            )
        node = Node(tag, attributes, stack[-1], start := here(), tag_end(start))
        stack[-1].content.append(node)
        stack.append(node)

    def end(_: str) -> None:
        node = stack.pop()
        if content[node.content_start - 2] == "/":
            node.content_end = node.end = node.content_start
        else:
            node.content_end = here()
            node.end = tag_end(node.content_end)

    def refuse(name: str, *_: object) -> None:
        raise InputError(
            f"line {parser.CurrentLineNumber}: the entity '{name}' is not read. Write out its text."
        )

    parser.StartElementHandler, parser.EndElementHandler = begin, end
    parser.CharacterDataHandler = lambda text: stack[-1].content.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(
            f"line {error.lineno}: not well-formed XML: {expat.ErrorString(error.code)}."
        ) from error
    return next(node for node in stack[0].content if isinstance(node, Node))
