"""Java's `.properties` files of messages."""

import re
from functools import partial

import javaproperties

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Strings, Value, line_of, whole
from tsugiki.formats.apps.keyed.readers import joined_units, read_keyed
from tsugiki.formats.apps.other_files import check_holds_strings
from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.format import File

_GAP = r"(?:[ \t\f]|\\(?:\r\n?|\n))*+"
_KEY = re.compile(rf"([ \t\f]*+)(?:[^\\=: \t\f\r\n]|\\(?:\r\n?|\n)[ \t\f]*+|\\.)*+{_GAP}[=:]?{_GAP}")
_SPELLINGS = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f"})
_MESSAGE_FORMAT = re.compile(r"\{[0-9]+[,}]|''")


def _spelled(text: str) -> str:
    return re.sub(r"\A(?=[ =:])", r"\\", text.translate(_SPELLINGS))


def _in_ascii(text: str, kept: str) -> str:
    """Write as escapes all characters but those in the range `kept`."""
    return re.sub(f"[^{kept}]+", lambda run: javaproperties.escape(run[0]), text)


def parse_properties(file: File) -> Strings:
    content, members = file.text(), list[Member]()
    at = 0
    try:
        for element in javaproperties.parse(content):
            if isinstance(element, javaproperties.KeyValue):
                key, end = next(_KEY.finditer(content, at)), at + len(element.source.rstrip("\r\n"))
                doubles = bool(_MESSAGE_FORMAT.search(element.value))
                syntax = Syntax(numbers_directives=True, doubles_apostrophes=doubles)
                value = Value(min(key.end(), end), end, element.value, _spelled, syntax)
                start = members[-1].end if members else 0
                members.append(Member(element.key, start, key.end(1), end, value, is_blank=not value.text))
            at += len(element.source)
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(f"line {line_of(content, at)}: {error.escape} is not a valid escape.") from error

    def encode(text: str) -> bytes:
        """Java reads Latin-1 unless it is told otherwise, so only a file that is in UTF-8 gets that."""
        if content.encode("latin-1", "replace") != file.content:
            return text.encode(file.output_encoding)
        return _in_ascii(text, "\0-\x7f" if content.isascii() else "\0-\xff").encode("latin-1")

    return Strings(content, whole(content, members), encode, is_lined=True)


read_properties = partial(read_keyed, parse_properties, check=check_holds_strings)
properties_units = partial(joined_units, parse_properties)
