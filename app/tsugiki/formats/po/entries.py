"""The entries of a PO file, each with the lines that it was written in."""

import re
from dataclasses import dataclass, field

from tsugiki.errors import InputError
from tsugiki.formats.files.encodings import declared_encoding
from tsugiki.formats.files.opening import lines
from tsugiki.formats.format import File

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ROW = re.compile(
    rf"(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]\])?)?((?:\s*+{_STRING.pattern})++)(?:\s*#.*)?"
)
_BYTE = r"\\(?:[0-7]{1,3}|x[0-9A-Fa-f]{1,2})"
_ESCAPE = re.compile(rf"((?:{_BYTE})++)|\\(.)")
_NAMED = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_SPELLINGS = {code: f"\\{code:03o}" for code in [*range(32), 127]}
_SPELLINGS |= {ord(character): f"\\{name}" for name, character in _NAMED.items()}


def _characters(escapes: str, codec: str) -> str:
    r"""Escapes such as \303\251 are bytes in the file's encoding, and not a character each."""
    numbers = escapes.split("\\")[1:]
    spelled = bytes(int(number[1:], 16) if number[0] == "x" else int(number, 8) % 256 for number in numbers)
    try:
        return spelled.decode(codec)
    except UnicodeDecodeError:
        return spelled.decode("latin-1")  # as Python's pygettext once wrote them


def _unescaped(escape: re.Match[str]) -> str:
    return _characters(escape[1], "utf-8") if escape[1] else _NAMED.get(escape[2], escape[0])


@dataclass(slots=True)
class Entry:
    line: int
    comments: list[str] = field(default_factory=list)  # with the blank lines and obsolete entries before it
    rows: dict[str, list[str]] = field(default_factory=dict)  # as written, by keyword
    strings: dict[str, list[str]] = field(default_factory=dict)  # still escaped
    forms: list[str] = field(default_factory=list)  # the keywords of its translations

    def value(self, keyword: str) -> str:
        string = "".join(self.strings.get(keyword, ()))
        return _ESCAPE.sub(_unescaped, string) if "\\" in string else string

    @property
    def is_header(self) -> bool:
        return "msgid" in self.rows and not any(self.strings["msgid"]) and "msgctxt" not in self.rows

    @property
    def first_own_comment(self) -> int:
        """What stands above an obsolete entry is that entry's."""
        return max((at + 1 for at, line in enumerate(self.comments) if line.startswith("#~")), default=0)

    @property
    def flags(self) -> list[str]:
        listed = (line[2:] for line in self.comments[self.first_own_comment :] if line.startswith("#,"))
        return " ".join(listed).replace(",", " ").split()

    def written(self, but: tuple[str, ...] = ()) -> str:
        return "".join(row for keyword, rows in self.rows.items() if keyword not in but for row in rows)


def catalogue_text(file: File) -> str:
    """Decode a catalogue, and also the bytes of a legacy encoding that it spells as escapes."""
    content = file.declared_text()
    if not (codec := declared_encoding(file.content)):
        return content
    return _ESCAPE.sub(lambda e: _characters(e[1], codec).translate(_SPELLINGS) if e[1] else e[0], content)


def read_entries(content: str) -> list[Entry]:
    """The last entry has no rows. It holds the comments at the end of the file."""
    entries, keyword = [Entry(1)], ""
    waiting: list[str] = []
    for number, line in enumerate(lines(content), 1):
        stripped = line.strip()
        if not stripped or stripped[0] == "#":
            waiting.append(line)
            continue
        row = _ROW.fullmatch(stripped)
        if row and row[1] in ("msgctxt", "msgid") and entries[-1].forms:
            entries.append(Entry(number))
        entry = entries[-1]
        if not row or not (row[1] or keyword) or row[1] in entry.rows:
            raise InputError(f"line {number}: {stripped[:60]!r} is not valid here in a PO file.")
        (entry.rows[keyword] if entry.rows else entry.comments).extend(waiting)
        keyword, waiting = row[1] or keyword, []
        if row[1] and keyword.startswith("msgstr"):
            entry.forms.append(keyword)
        entry.rows.setdefault(keyword, []).append(line)
        entry.strings.setdefault(keyword, []).extend(_STRING.findall(row[2]))
    for entry in entries:
        if entry.rows and not (entry.forms and "msgid" in entry.rows):
            raise InputError(f"line {entry.line}: an entry needs both a msgid and a msgstr.")
    return [*entries, Entry(0, waiting)]


def header_value(header: str, name: str) -> str:
    found = re.search(f"(?mi)^{name}:(.*)", header)
    return found[1].strip() if found else ""


def written_field(keyword: str, value: str, newline: str) -> str:
    rows = [row.translate(_SPELLINGS) for row in lines(value)]
    return keyword + " " + "".join(f'"{row}"{newline}' for row in (rows if len(rows) == 1 else ["", *rows]))
