"""What the formats that are XML share: elements as members."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import escape

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Strings, Value, whole, with_comment
from tsugiki.formats.apps.other_files import OtherFileError
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.files.xml_tree import Node, parse
from tsugiki.formats.format import File

_COMMENT = re.compile(r"[ \t]*<!--[^\n]*?-->")


def read_root(file: File, name: str, kind: str) -> tuple[str, Node]:
    """Return the file's text and its root element, which must be `name`. `kind` goes into errors."""
    content = file.declared_text()
    if not content.lstrip().startswith("<"):
        raise InputError(f"it is not {kind}, which is XML.")
    root = parse(content)
    if root.name != name:
        raise OtherFileError(f"it is not {kind}: its root element is <{root.name}>, and not <{name}>.")
    return content, root


def elements(parent: Node) -> list[Node]:
    return [node for node in parent.content if isinstance(node, Node)]


def member_of(node: Node, key: str) -> Member:
    return Member(key, node.start, node.start, node.end)


def hold(parent: Member, node: Node, children: Iterable[Member], content: str) -> Member:
    """Give `parent` its children, each with the space and comments since the last."""
    at = node.content_start
    for child in children:
        parent.children.append(with_comment(child, content, _COMMENT))
        child.start, at = at, child.end
    parent.is_blank = not parent.children
    return parent


def escaped(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def text_value(node: Node, syntax: Syntax) -> Value:
    """The string of an element that holds only text."""
    return Value(node.content_start, node.content_end, node.text(), escaped, syntax)


def strings_of(file: File, content: str, top: Member) -> Strings:
    return Strings(content, whole(content, [top]), lambda text: text.encode(file.output_encoding))
