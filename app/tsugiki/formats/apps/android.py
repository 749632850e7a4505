"""Android's `strings.xml`: strings, plurals and string arrays."""

import re
from collections.abc import Iterator
from functools import partial
from xml.sax.saxutils import escape

from tsugiki.formats.apps.keyed.members import Member, Strings, Value
from tsugiki.formats.apps.keyed.readers import joined_units, read_keyed
from tsugiki.formats.apps.xml_members import elements, hold, member_of, read_root, strings_of
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.files.xml_tree import Node, with_attributes
from tsugiki.formats.format import File
from tsugiki.text.plurals import CATEGORIES
from tsugiki.text.reading.placeholders import directives, is_unnumbered

_SPECIAL = re.compile(r'\\u([0-9A-Fa-f]{4})|\\(.)|(")|[ \t\r\n]{2,}|[\t\r\n]', re.S)
_ESCAPES = {code: f"\\u{code:04X}" for code in [*range(32), 0xA0, 0x2009, 0x200B, 0x202F, 0x3000]}
_ESCAPES |= str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"})
_LOST_SPACE = re.compile(r"\A | \Z|(?<= ) ")
_BREAKS = re.compile(r"([\n\t]+)")
_COMMENT = re.compile(r"<!\[CDATA\[.*?\]\]>|(<!--.*?-->)", re.S)
_QUANTITY = re.compile(r"""\squantity\s*=\s*["'](\w+)""")
_LOCALE = re.compile(r"""\stools:locale\s*=\s*["']([\w-]+)""")
_FORMATTED = Syntax(numbers_directives=True)


class _Unescaper:
    """Reads a string as aapt does. Outside double quotes, any run of space is one space."""

    def __init__(self) -> None:
        self._is_quoted = False

    def _read(self, found: re.Match[str]) -> str:
        if found[3]:
            self._is_quoted = not self._is_quoted
            return ""
        if found[1] or found[2]:
            return chr(int(found[1], 16)) if found[1] else {"n": "\n", "t": "\t"}.get(found[2], found[2])
        return found[0] if self._is_quoted else " "

    def __call__(self, text: str) -> str:
        read = _SPECIAL.sub(self._read, text)
        return read.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "\\u" in text else read


def _escaped(text: str) -> str:
    return re.sub(r"\A(?=[@?])", r"\\", text.translate(_ESCAPES))


def _pieces(parent: Node, content: str, unescape: _Unescaper) -> Iterator[Piece]:
    for node in parent.content:
        if isinstance(node, str):
            for at, run in enumerate(_BREAKS.split(unescape(node))):
                yield Piece(Kind.BREAK, _escaped(run)) if at % 2 else Piece(Kind.TEXT, run)
            continue
        text = node.text()
        # <xliff:g> marks what must not be translated. A directive in it may still need its number.
        is_copied = node.name == "g" and [directive.text for directive in directives(text)] != [text]
        if is_copied or not node.content:
            kind = Kind.BREAK if node.name == "br" else Kind.ORDERED if is_unnumbered(text) else Kind.WORD
            yield Piece(kind, content[node.start : node.end])
        else:
            yield Piece(Kind.OPENING, content[node.start : node.content_start], str(node.start))
            yield from _pieces(node, content, unescape)
            yield Piece(Kind.CLOSING, content[node.content_end : node.end], str(node.start))


def _marked_value(node: Node, content: str, text: str) -> Value:
    fragment = Fragment(_pieces(node, content, _Unescaper()))

    def spell(translation: str) -> str:
        pieces = fragment.read(translation)
        return "".join(escape(_escaped(p.content)) if p.kind is Kind.TEXT else p.content for p in pieces)

    can_number = not any(piece.kind is Kind.ORDERED for piece in fragment.pieces)
    syntax = Syntax(numbers_directives=can_number)
    return Value(node.content_start, node.content_end, text, spell, syntax, fragment.html)


def _value(node: Node, content: str) -> Value | None:
    written = node.text().strip(" \t\r\n")
    if written.startswith(("@", "?")):
        return None  # a reference to another resource
    text = _Unescaper()(written)
    if elements(node):
        return _marked_value(node, content, text)
    # The value takes in the start tag of a <string>, in case that needs another attribute.
    start = node.start if node.name == "string" else node.content_start

    def spell(translation: str) -> str:
        tag, old = content[start : node.content_start], content[node.content_start : node.content_end]
        if tag and translation.count("%") > max(1, text.count("%")) and not any(directives(text)):
            tag = with_attributes(tag, {"formatted": "false"})  # or aapt takes percentages for directives
        new = _LOST_SPACE.sub(r"\\u0020", _escaped(translation))
        is_cdata = old.lstrip().startswith("<![CDATA[") and "]]>" not in new
        return tag + (f"<![CDATA[{new}]]>" if is_cdata else escape(new)) + "".join(_COMMENT.findall(old))

    return Value(start, node.content_end, text, spell, _FORMATTED)


def _string(node: Node, key: str, content: str) -> Member:
    member = member_of(node, key)
    if node.attributes.get("translatable") == "false" or node.attributes.get("translate") == "false":
        member.is_locked = True
    else:
        member.value = _value(node, content)
        member.is_blank = not node.text().strip() and not elements(node)
    if key in CATEGORIES and (quantity := _QUANTITY.search(content, node.start, node.content_start)):
        member.form, member.name = key, quantity.span(1)
    return member


def _resource(node: Node, content: str) -> Member:
    kind = node.attributes.get("type", "") if node.name == "item" else node.name
    key = f"{kind}/{node.attributes.get('name', '')}/{node.attributes.get('product', '')}"
    member = member_of(node, key)
    if kind == "string":
        member = _string(node, key, content)
    elif kind not in ("plurals", "string-array", "array"):
        member.is_own = True
    elif node.inherited("translatable") == "false":
        member.is_locked = True
    else:
        items = enumerate(node.children("item"))
        children = (_string(item, item.attributes.get("quantity", str(at)), content) for at, item in items)
        hold(member, node, children, content).is_list = kind != "plurals"
    member.is_own |= member.is_locked
    return member


def parse_android(file: File) -> Strings:
    content, root = read_root(file, "resources", "an Android file of strings")
    top = hold(
        member_of(root, "resources"), root, (_resource(node, content) for node in elements(root)), content
    )
    if locale := _LOCALE.search(content, root.start, root.content_start):
        top.name = locale.span(1)
    return strings_of(file, content, top)._replace(keeps_zero=False)


read_android = partial(read_keyed, parse_android)
android_units = partial(joined_units, parse_android)
