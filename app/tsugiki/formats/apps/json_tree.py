"""JSON as members with their places. It may have comments and trailing commas, as Chrome's files do."""

import json
import re

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Value, check_depth, line_of
from tsugiki.formats.apps.other_files import OtherFileError

_SPACE = re.compile(r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+", re.S)
_scalar = json.JSONDecoder(strict=False, parse_int=float).raw_decode
spell = json.JSONEncoder(ensure_ascii=False).encode


class _Parser:
    def __init__(self, content: str) -> None:
        self._content = content

    def skip(self, at: int) -> int:
        space = _SPACE.match(self._content, at)
        return space.end() if space else at

    def fail(self, at: int, expected: str) -> InputError:
        return InputError(f"line {line_of(self._content, at)}: not valid JSON: expected {expected}.")

    def read(self, member: Member, at: int, depth: int) -> Member:
        """Give `member` the value that starts at `at`."""
        if self._content.startswith(("{", "["), at):
            check_depth(depth, self._content, at)
            member.is_list, member.separator = self._content[at] == "[", ","
            member.end = self._read_children(member, at + 1, depth)
            member.is_blank = not member.children
            return member
        value, member.end = _scalar(self._content, at)
        member.is_blank = value in ("", None)
        if isinstance(value, str):
            member.value = Value(at, member.end, value, spell)
        return member

    def _read_children(self, parent: Member, start: int, depth: int) -> int:
        content, closing = self._content, "]" if parent.is_list else "}"
        while not content.startswith(closing, at := self.skip(start)):
            child = Member(str(len(parent.children)), start, at, at)
            if not parent.is_list:
                if not content.startswith('"', at):
                    raise self.fail(at, "a key in double quotes")
                child.key, at = _scalar(content, at)
                if not content.startswith(":", at := self.skip(at)):
                    raise self.fail(at, "a colon")
                at = self.skip(at + 1)
            parent.children.append(self.read(child, at, depth + 1))
            at = self.skip(child.end)
            if content.startswith(closing, at):
                break
            if not content.startswith(",", at):
                raise self.fail(at, f"a comma or {closing}")
            start = at + 1
        return at + 1


def parse_json(content: str) -> Member:
    """Return the outermost object, as a member that takes in all of the text."""
    parser = _Parser(content)
    if content.startswith("[", at := parser.skip(0)):
        raise OtherFileError('it is a list, and an app\'s strings in JSON are {"key": "text"}.')
    if not content.startswith("{", at):
        raise parser.fail(at, '{"key": "text"}')
    try:
        root = parser.read(Member("", 0, 0, 0), at, 1)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg.removesuffix(' at')}.") from error
    if (at := parser.skip(root.end)) < len(content):
        raise parser.fail(at, "the end of the file")
    root.end = len(content)
    return root
