"""Strings in YAML, as Rails and Symfony keep them. The parser's events give places, and build nothing."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import yaml

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import (
    Member,
    Strings,
    Value,
    check_depth,
    line_of,
    mark_plurals,
    whole,
    with_comment,
)
from tsugiki.formats.apps.keyed.readers import joined_units, read_keyed
from tsugiki.formats.apps.language_keys import mark_language
from tsugiki.formats.apps.other_files import OtherFileError, check_holds_strings
from tsugiki.formats.format import File

MOST_REPEATED = 1_000_000  # values that aliases may stand for

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STRING = "tag:yaml.org,2002:str"
_resolve = partial(yaml.resolver.Resolver().resolve, yaml.ScalarNode, implicit=(True, False))
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++)*+")  # an anchor and a tag
_COMMENT = re.compile(r"[ \t]+#[^\r\n]*")
_COMMA = re.compile(r"(?:\s++|#[^\r\n]*+)*+,")
_LINE_END = re.compile(r"\r?\n")
_NEEDS_QUOTES = re.compile(r"\A[-?:,\[\]{}#&*!|>'\"%@`\s]|[\s:]\Z|: | #")
_BLOCK = re.compile(r"([|>][^\r\n]*+)(\r?\n)(?:[ \t]*+\r?\n)*+( *+)")
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def _spelled(text: str, old: str, is_in_flow: bool) -> str:
    """Write a scalar in the style that it had, if that can hold it."""
    if not _UNPRINTABLE.search(text):
        if (block := _BLOCK.match(old)) and not re.search(r"\A\s" if old[0] == "|" else r"\A\s|\n ", text):
            header, newline, indent = block.groups()
            body = text.rstrip("\n") if old[0] == "|" else re.sub(r"\n+", r"\g<0>\n", text.rstrip("\n"))
            return newline.join([header, *(line and indent + line for line in body.split("\n"))])
        if "\n" not in text and old[0] == "'":
            return "'" + text.replace("'", "''") + "'"
        is_plain = old[0] not in "\"'|>" and "\n" not in text and not _NEEDS_QUOTES.search(text)
        if is_plain and _resolve(text) == _STRING and not (is_in_flow and re.search(r"[,?\[\]{}]", text)):
            return text
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04X}", json.dumps(text, ensure_ascii=False))


def _is(event: Any, kind: type) -> bool:
    """PyYAML's stubs say that an event may have no marks, but a parser's always has them."""
    return isinstance(event, kind)


class _Parser:
    def __init__(self, content: str) -> None:
        self._content = content
        self._events: Iterator[Any] = yaml.parse(content, _LOADER)
        self._sizes: dict[str, int] = {}  # by anchor, the number of values under it
        self._values = self._repeated = 0

    def _fail(self, event: Any, cause: str) -> InputError:
        return InputError(f"line {line_of(self._content, event.start_mark.index)}: {cause}")

    def root(self) -> Member:
        root = Member("", 0, 0, 0)
        for event in self._events:
            if _is(event, yaml.DocumentStartEvent):
                if root.children:
                    raise self._fail(event, "a second document starts here, and a file of strings has one.")
                self._read(root, next(self._events), event.end_mark.index if event.explicit else 0, 0, False)
        if root.is_list or (root.value and not root.is_blank):
            raise OtherFileError("it does not hold an app's strings, which YAML has as `key: text`.")
        return whole(self._content, root.children, root.separator)

    def _read(self, member: Member, event: Any, after: int, depth: int, is_in_flow: bool) -> None:
        """Give `member` the value that starts with `event`. `after` is where its key ends."""
        before = self._values
        self._values += 1
        member.end = event.end_mark.index
        if _is(event, yaml.AliasEvent):
            if event.anchor not in self._sizes:
                raise self._fail(event, f"the alias *{event.anchor} has no anchor before it.")
            self._values += self._sizes[event.anchor]
            self._repeated += self._sizes[event.anchor]
            if self._repeated > MOST_REPEATED:
                raise self._fail(event, f"its aliases expand to more than {MOST_REPEATED:,} values.")
            return
        if _is(event, yaml.ScalarEvent):
            self._read_scalar(member, event, is_in_flow)
        else:
            check_depth(depth + 1, self._content, event.start_mark.index)
            self._read_children(member, event, after, depth)
        if event.anchor:
            self._sizes[event.anchor] = self._values - before

    def _read_scalar(self, member: Member, event: Any, is_in_flow: bool) -> None:
        content = self._content
        start = next(_PROPERTIES.finditer(content, event.start_mark.index, member.end)).end()
        old = content[start : member.end].rstrip()  # a block takes in the line ends after it
        member.end = start + len(old)
        tag = event.tag if event.tag not in (None, "!") else _STRING if event.style else _resolve(event.value)
        member.is_blank = not event.value or tag.endswith(":null")
        if tag == _STRING:
            spell = partial(_spelled, old=old, is_in_flow=is_in_flow)
            member.value = Value(start, member.end, event.value, spell)

    def _read_children(self, parent: Member, opening: Any, after: int, depth: int) -> None:
        content, is_flow = self._content, bool(opening.flow_style)
        parent.is_list, parent.separator = isinstance(opening, yaml.SequenceStartEvent), "," * is_flow
        start = opening.end_mark.index if is_flow else after
        while not _is(event := next(self._events), yaml.CollectionEndEvent):
            body = event.start_mark.index
            if parent.is_list and not is_flow:
                body = max(start, content.rfind("-", start, body))
            if not (parent.children or is_flow) and after:
                line_end = _LINE_END.search(content, after, body)
                start = line_end.start() if line_end else body
            child = Member(str(len(parent.children)), start, body, body)
            if not parent.is_list:
                if not _is(event, yaml.ScalarEvent):
                    raise self._fail(event, "a key must be plain text.")
                child.key, body = event.value, event.end_mark.index
                self._sizes |= {event.anchor: 1} if event.anchor else {}
                event = next(self._events)
            self._read(child, event, body + parent.is_list, depth + 1, is_flow)
            parent.children.append(child if is_flow else with_comment(child, content, _COMMENT))
            comma = _COMMA.match(content, child.end) if is_flow else None
            start = comma.end() if comma else child.end
        parent.end = event.end_mark.index if is_flow else start
        parent.is_blank = not parent.children
        mark_plurals(content, parent.children)


def parse_yaml(file: File) -> Strings:
    content = file.text()
    try:
        root = _Parser(content).root()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line}: not valid YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML: {str(error).splitlines()[0]}.") from error
    language = mark_language(content, root.children)
    return Strings(content, root, lambda text: text.encode(file.output_encoding), language, is_lined=True)


read_yaml = partial(read_keyed, parse_yaml, check=check_holds_strings)
yaml_units = partial(joined_units, parse_yaml)
