"""An Office file as its XML parts, and the changes that one translation makes to them."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote
from xml.sax.saxutils import escape

from tsugiki.errors import InputError
from tsugiki.formats.common.archives import Archive
from tsugiki.formats.files.encodings import declare_utf_8, xml_encoding
from tsugiki.formats.files.signs import read_signs
from tsugiki.formats.files.xml_tree import Node, parse, with_attributes
from tsugiki.formats.format import File, naming

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # a glossary or a memory may hold these
_FIRST_NEW_ID = 2**30  # far above those that Word gives to bookmarks and changes


def elements(node: Node) -> list[Node]:
    return [child for child in node.content if isinstance(child, Node)]


def child(node: Node | None, name: str) -> Node | None:
    for each in node.content if node else ():
        if isinstance(each, Node) and each.name == name:
            return each
    return None


def prefix(node: Node) -> str:
    """The prefix of an element's tag, with its colon. Each program that writes a file may choose its own."""
    return node.tag.removesuffix(node.name)


def attribute(node: Node | None, name: str) -> str:
    """The value of an attribute, whatever its prefix."""
    attributes = node.attributes if node else {}
    return next((value for key, value in attributes.items() if key.rpartition(":")[2] == name), "")


def escaped(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), {"\r": "&#13;"})


class Part:
    """An XML member of the container. Its `kind` is the name of its root, and it is parsed only if needed."""

    def __init__(self, file: File) -> None:
        self.name, self._content = file
        signs = read_signs(file.content)
        self.kind = signs.root
        if "<!ENTITY" in signs.opening or not self.kind:
            self.root  # noqa: B018  (the parser refuses an entity or damage, in a part of any kind)

    @cached_property
    def text(self) -> str:
        try:
            return declare_utf_8(self._content.decode(xml_encoding(self._content)), is_page=False)
        except UnicodeError as error:
            raise InputError(f"{self.name}: it is not in the encoding that it declares.") from error

    @cached_property
    def root(self) -> Node:
        with naming(self.name):
            return parse(self.text)

    def xml(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def start_tag(self, node: Node, values: dict[str, str] | None = None) -> str:
        """An element's start tag with these attributes set. It is open even if the element was empty."""
        return with_attributes(self.text[node.start : node.content_start], values or {})


class Editor:
    """Changes to one part. An element must be changed before any element that holds it."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.new_ids = count(_FIRST_NEW_ID)
        self._new: dict[int, str] = {}  # by where the element starts
        self._holders: set[int] = set()
        self._attributes: dict[int, dict[str, str]] = {}

    def replace(self, node: Node, xml: str) -> None:
        self._new[node.start] = xml
        holder = node.parent
        while holder and holder.tag and holder.start not in self._holders:
            self._holders.add(holder.start)
            holder = holder.parent

    def set_content(self, node: Node, xml: str, values: dict[str, str] | None = None) -> None:
        self.replace(node, f"{self.part.start_tag(node, values)}{xml}</{node.tag}>")

    def set_attributes(self, node: Node, values: dict[str, str]) -> None:
        known = self._attributes.setdefault(node.start, {})
        known |= {name: _NOT_XML.sub(" ", value) for name, value in values.items()}
        self.set_content(node, self.content(node), known)

    def content(self, node: Node) -> str:
        text, at, pieces = self.part.text, node.content_start, []
        for each in elements(node) if node.start in self._holders else ():
            pieces += [text[at : each.start], self.xml(each)]
            at = each.end
        return "".join(pieces) + text[at : node.content_end]

    def xml(self, node: Node) -> str:
        if node.start in self._new:
            return self._new[node.start]
        text = self.part.text
        return text[node.start : node.content_start] + self.content(node) + text[node.content_end : node.end]

    def written(self) -> bytes:
        text, root = self.part.text, self.part.root
        return (text[: root.start] + self.xml(root) + text[root.end :]).encode()


class Editors(dict[Part, Editor]):
    def __missing__(self, part: Part) -> Editor:
        return self.setdefault(part, Editor(part))


class Entry(NamedTuple):
    """A text of a part, as HTML, and how to write a translation that differs from it."""

    part: Part
    html: str
    write: Callable[[Editor, str], None]


class Package:
    def __init__(self, file: File) -> None:
        self.archive = Archive(file)
        names = (name for name in self.archive.names if name.lower().endswith((".xml", ".rels")))
        members = (member for member in map(self.archive.member, names) if member.content.strip())
        # The names of parts are compared without regard to case.
        self._parts = {member.name.lower(): Part(member) for member in members}

    def parts(self, *kinds: str) -> list[Part]:
        """The parts of these kinds. Custom XML is a company's own data, whatever its root is called."""
        return [
            part
            for name, part in self._parts.items()
            if part.kind in kinds and not name.startswith("customxml/")
        ]

    def stores(self) -> Iterator[Part]:
        """The parts that a content control may take its text from."""
        return (part for name, part in self._parts.items() if name.startswith(("customxml/", "docprops/")))

    def part(self, name: str) -> Part | None:
        return self._parts.get(name.lower())

    def links(self, part: Part) -> dict[str, str]:
        """The names of the members that a part refers to, by the ids that it knows them by."""
        folder, name = posixpath.split(part.name)
        listed = self.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            attribute(link, "Id"): posixpath.normpath(
                posixpath.join("/", folder, unquote(attribute(link, "Target")))
            ).lstrip("/")
            for link in (elements(listed.root) if listed else ())
            if attribute(link, "TargetMode") != "External"
        }
