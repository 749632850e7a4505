"""Strings in JSON: nested keys, i18next's plurals, Flutter's ARB, and Chrome's and FormatJS's messages."""

import json
import re
from functools import partial

from tsugiki.formats.apps.json_tree import parse_json
from tsugiki.formats.apps.keyed.members import Member, Strings, mark_plurals
from tsugiki.formats.apps.keyed.readers import joined_units, read_keyed
from tsugiki.formats.apps.language_keys import mark_language
from tsugiki.formats.apps.locales import CODE
from tsugiki.formats.apps.other_files import check_holds_strings
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.format import File

_MESSAGES = {"message", "defaultMessage", "string"}
_NOTES = {"description", "placeholders", "id", "meaning", "context", "developer_comment", "character_limit"}
_COMMENT_KEY = re.compile(r"(?:_+|//+|\$)comments?|//.*|\$schema|@\w+")
_ESCAPED = re.compile(r"\\u(?!00[0-7])[0-9A-Fa-f]{4}")


def _is_described(member: Member) -> bool:
    keys = {child.key for child in member.children}
    return len(keys & _MESSAGES) == 1 and keys <= _MESSAGES | _NOTES


def _leave(member: Member) -> None:
    member.value, member.children, member.is_blank, member.is_own = None, [], False, True


def _mark(content: str, parent: Member) -> None:
    for member in parent.children:
        if _COMMENT_KEY.fullmatch(member.key):
            _leave(member)
        elif member.children:
            _mark(content, member)
        elif member.value and "''" in member.value.text:
            member.value = member.value._replace(syntax=Syntax(doubles_apostrophes=True))
    mark_plurals(content, parent.children)


def _declared_language(members: list[Member]) -> str:
    """ARB has `@@locale`, and Angular has `locale` beside `translations`."""
    is_angular = {member.key for member in members} == {"locale", "translations"}
    for member in members:
        value = member.value
        if value and (member.key == "@@locale" or (is_angular and CODE.fullmatch(value.text))):
            member.name = value.start + 1, value.end - 1
            _leave(member)
            return value.text
    return ""


def parse_json_strings(file: File) -> Strings:
    content = file.text()
    root = parse_json(content) if content.strip() else Member("", 0, 0, len(content))
    language = _declared_language(root.children) or mark_language(content, root.children)
    keys = {member.key for member in root.children}
    for member in root.children:
        if member.key.startswith("@") and (
            file.suffix == ".arb" or member.key[1:] in keys or "@@" in member.key
        ):
            _leave(member)
    _mark(content, root)
    described = [member for member in root.children if not member.is_own]
    if all(map(_is_described, described)):
        for note in (child for member in described for child in member.children if child.key in _NOTES):
            _leave(note)
            note.is_own = note.key != "placeholders"

    def encode(text: str) -> bytes:
        if content.isascii() and _ESCAPED.search(content):
            text = re.sub("[^\0-\x7f]+", lambda run: json.dumps(run[0])[1:-1], text)
        return text.encode(file.output_encoding)

    return Strings(content, root, encode, language)


read_json = partial(read_keyed, parse_json_strings, check=check_holds_strings)
json_units = partial(joined_units, parse_json_strings)
