"""Apple's `.strings` tables, and the `.stringsdict` files that hold their plurals."""

import codecs
import re
from functools import partial

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Strings, Value, line_of, whole, with_comment
from tsugiki.formats.apps.keyed.readers import joined_units, read_keyed
from tsugiki.formats.apps.xml_members import elements, hold, member_of, read_root, strings_of, text_value
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.format import File
from tsugiki.text.plurals import CATEGORIES
from tsugiki.text.reading.placeholders import directives

APPLE = Syntax(numbers_directives=True)

_SPACE = r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[\w$+/:.-]++'
_LEAD = re.compile(_SPACE, re.S)
_ENTRY = re.compile(rf"({_STRING}){_SPACE}(?:={_SPACE}({_STRING}){_SPACE})?;", re.S)
_COMMENT = re.compile(r"[ \t]*(?://[^\r\n]*|/\*[^\n]*?\*/(?=[ \t]*\r?\n))")
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9A-Fa-f]{1,4})|([0-7]{1,3})|(.))", re.S)
_NAMED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_SPELLINGS = str.maketrans({"\\": "\\\\", '"': '\\"'} | {sign: f"\\{name}" for name, sign in _NAMED.items()})
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def _character(escape: re.Match[str]) -> str:
    if escape[3]:
        return _NAMED.get(escape[3], escape[3])
    return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))


def _unquoted(string: str) -> str:
    text = string[1:-1] if string[0] == '"' else string
    if "\\" not in text:
        return text
    return _ESCAPE.sub(_character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _quoted(text: str) -> str:
    return f'"{text.translate(_SPELLINGS)}"'


def _entry(found: re.Match[str], start: int) -> Member:
    member = Member(_unquoted(found[1]), start, found.start(), found.end())
    if found[2]:
        member.value = Value(*found.span(2), _unquoted(found[2]), _quoted, APPLE)
    else:  # "Open"; is short for "Open" = "Open";
        member.value = Value(found.end(1), found.end(1), member.key, lambda new: f" = {_quoted(new)}", APPLE)
    member.is_blank = not member.value.text
    return member


def parse_strings(file: File) -> Strings:
    content, members, at = file.text(), [], 0
    while (body := next(_LEAD.finditer(content, at)).end()) < len(content):
        if not (found := _ENTRY.match(content, body)):
            raise InputError(
                f"line {line_of(content, body)}: {content[body : body + 60].splitlines()[0]!r} is not an "
                'entry of an Apple .strings file, which has the form "key" = "value";'
            )
        members.append(with_comment(_entry(found, at), content, _COMMENT))
        at = members[-1].end
    wide = _WIDE.get(file.content[:2])  # an Xcode project records the encoding of each file

    def encode(text: str) -> bytes:
        return f"\ufeff{text}".encode(wide) if wide else text.encode(file.output_encoding)

    return Strings(content, whole(content, members), encode, is_lined=True)


def _dictionary(parent: Member, node: Node, content: str, syntax: Syntax) -> Member:
    items = elements(node)
    if len(items) % 2 or any(key.name != "key" for key in items[::2]):
        raise InputError(f"line {line_of(content, node.start)}: each <key> of a <dict> needs one value.")
    entries = [(key.text(), key, value) for key, value in zip(items[::2], items[1::2], strict=True)]
    settings = {name: value.text() for name, _, value in entries if name.startswith("NSStringFormat")}
    is_plural = settings.get("NSStringFormatSpecTypeKey") == "NSStringPluralRuleType"
    formats = (value.text() for name, _, value in entries if name == "NSStringLocalizedFormatKey")
    # A form's own directives can be numbered from 1 only if no other argument comes before them.
    inner = Syntax(numbers_directives=sum(len(list(directives(format))) for format in formats) == 1)
    children = []
    for name, key, value in entries:
        children.append(member := Member(name, key.start, key.start, value.end))
        if value.name == "dict":
            _dictionary(member, value, content, inner)
        elif value.name == "string" and name not in settings:
            member.value = text_value(value, APPLE if name == "NSStringLocalizedFormatKey" else syntax)
            member.is_blank = not member.value.text
            if is_plural and name in CATEGORIES:
                member.form, member.name = name, (key.content_start, key.content_end)
    return hold(parent, node, children, content)


def parse_dictionary(file: File) -> Strings:
    content, root = read_root(file, "plist", "an Apple .stringsdict file")
    if not (tables := root.children("dict")):
        raise InputError("it is not an Apple .stringsdict file: it holds no <dict>.")
    return strings_of(file, content, _dictionary(member_of(tables[0], "dict"), tables[0], content, APPLE))


read_strings = partial(read_keyed, parse_strings)
strings_units = partial(joined_units, parse_strings)
read_dictionary = partial(read_keyed, parse_dictionary)
dictionary_units = partial(joined_units, parse_dictionary)
