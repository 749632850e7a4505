"""PO files. polib would wrap and order the whole file anew, so entries are filled in where they stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import polib

from tsugiki.errors import InputError
from tsugiki.formats.common.declared_languages import check_source, needs_target
from tsugiki.formats.common.parts import Left, Part, Slot, Text, line_end
from tsugiki.formats.common.wrapping import unwrap
from tsugiki.formats.files.opening import lines
from tsugiki.formats.format import Contents, File, Task

_PLURAL_FORMS = {"en": "nplurals=2; plural=(n != 1);", "ja": "nplurals=1; plural=0;"}
_ROW = re.compile(r'(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]\])?)?\s*+"((?:[^"\\]++|\\.)*+)"')
_NUMERIC_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]{1,2})|(a)|.)")
_PROSE = re.compile(r"\s*+(?!>>> )\S")  # Sphinx extracts Python sessions too, which are best left as they are
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_DIRECTIVE = re.compile(r"%%|%[-+#0']*+[0-9]*+(?:\.[0-9]++)?(?:hh?|ll?|[Lqjzt])?[A-Za-z@]")
_NUMBERED_FORMATS = re.compile(r"(?<![\w-])(?:c|objc|php|javascript|java-printf|awk|tcl)-format")


@dataclass
class _Entry:
    line: int
    comments: list[str] = field(default_factory=list)  # with the blank lines before them
    rows: dict[str, list[str]] = field(default_factory=dict)  # as written, by keyword
    strings: dict[str, list[str]] = field(default_factory=dict)

    def value(self, keyword: str) -> str:
        def simplified(escape: re.Match[str]) -> str:  # polib does not know these
            if not escape.lastindex:
                return escape[0]
            return polib.escape(
                "\a" if escape[3] else chr(int(escape[1], 8) if escape[1] else int(escape[2], 16))
            )

        return polib.unescape(_NUMERIC_ESCAPE.sub(simplified, "".join(self.strings.get(keyword, ()))))

    @property
    def forms(self) -> list[str]:
        return [keyword for keyword in self.rows if keyword.startswith("msgstr")]

    def written(self, but: tuple[str, ...] = ()) -> str:
        return "".join(row for keyword, rows in self.rows.items() if keyword not in but for row in rows)


def _entries(content: str) -> list[_Entry]:
    entries, keyword = [_Entry(1)], ""
    waiting: list[str] = []
    for number, line in enumerate(lines(content), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            waiting.append(line)
            continue
        row = _ROW.fullmatch(line.strip())
        if row and row[1] in ("msgctxt", "msgid") and entries[-1].forms:
            entries.append(_Entry(number))
        entry = entries[-1]
        if not row or not (row[1] or keyword) or row[1] in entry.rows:
            raise InputError(f"line {number}: {line.strip()[:60]!r} is not valid here in a PO file.")
        (entry.rows[keyword] if entry.rows else entry.comments).extend(waiting)
        keyword, waiting = row[1] or keyword, []
        entry.rows.setdefault(keyword, []).append(line)
        entry.strings.setdefault(keyword, []).append(row[2])
    for entry in entries:
        if entry.rows and not (entry.forms and "msgid" in entry.rows):
            raise InputError(f"line {entry.line}: an entry needs both a msgid and a msgstr.")
    return [*entries, _Entry(0, waiting)]


def _field(keyword: str, value: str, newline: str) -> str:
    rows = [_CONTROL.sub(lambda c: f"\\{ord(c[0]):03o}", polib.escape(row)) for row in lines(value)]
    return keyword + " " + "".join(f'"{row}"{newline}' for row in (rows if len(rows) == 1 else ["", *rows]))


def _flagged(comments: list[str], newline: str) -> tuple[str, str]:
    """Return the comments with the fuzzy flag among them, and the entry's flags."""
    # What stands above an obsolete entry is that entry's.
    own = max((at + 1 for at, line in enumerate(comments) if line.startswith("#~")), default=0)
    flags = [at for at in range(own, len(comments)) if comments[at].startswith("#,")]
    listed, comments = " ".join(comments[at] for at in flags), comments.copy()
    if not flags:
        previous = (at for at in range(own, len(comments)) if comments[at].startswith("#|"))
        comments.insert(next(previous, len(comments)), f"#, fuzzy{newline}")
    elif "fuzzy" not in re.split(r"[\s,]+", listed):
        comments[flags[0]] = "#, fuzzy," + comments[flags[0]][2:]
    return "".join(comments), listed


def _numbered(original: str, translation: str) -> str:
    """printf takes its arguments in order, so directives that changed places must name theirs."""
    ours, theirs = ([d for d in _DIRECTIVE.findall(text) if d != "%%"] for text in (original, translation))
    if ours == theirs or sorted(ours) != sorted(theirs):
        return translation
    numbers: dict[str, list[int]] = {}
    for number, directive in reversed(list(enumerate(ours, 1))):
        numbers.setdefault(directive, []).append(number)
    return _DIRECTIVE.sub(
        lambda d: d[0] if d[0] == "%%" else f"%{numbers[d[0]].pop()}${d[0][1:]}", translation
    )


def _filled(entry: _Entry, form_count: int, newline: str) -> Part:
    originals = {"msgstr": entry.value("msgid")}
    if "msgid_plural" in entry.rows:
        # A language with one form says what the plural says, since only that is sure to hold the number.
        originals = {f"msgstr[{form}]": entry.value("msgid_plural") for form in range(form_count)}
        originals |= {"msgstr[0]": entry.value("msgid")} if form_count > 1 else {}
    missing = {
        keyword: text
        for keyword, text in originals.items()
        if _PROSE.match(text) and not entry.value(keyword)
    }
    if not missing or not entry.rows:
        written = "".join(entry.comments) + entry.written()
        return Left(written) if entry.value("msgid") else written
    comments, flags = _flagged(entry.comments, newline)

    def write(*translations: str) -> str:
        fields = {
            keyword: _field(keyword, entry.value(keyword), newline)
            for keyword in entry.forms
            if entry.value(keyword)
        }
        for (keyword, original), text in zip(missing.items(), translations, strict=True):
            text = _numbered(original, text) if _NUMBERED_FORMATS.search(flags) else text
            fields[keyword] = _field(keyword, text, newline)
        return (
            comments + entry.written(but=tuple(entry.forms)) + "".join(fields[key] for key in sorted(fields))
        )

    return Slot([Text(unwrap(text), "text") for text in missing.values()], write)


def _header(header: str, source: str, target: str, has_plurals: bool) -> str:
    """Name the language, the encoding that is written, and the plural forms."""

    def value(name: str) -> str:
        found = re.search(f"(?mi)^{name}:(.*)", header)
        return found[1].strip() if found else ""

    check_source(value("X-Source-Language"), source)
    wanted = {}
    if needs_target(value("Language").replace("LANGUAGE", ""), source, target):
        wanted["Language"] = target
    if not re.search("(?i)charset=utf-?8", value("Content-Type")):
        wanted["Content-Type"] = "text/plain; charset=UTF-8"
    forms = value("Plural-Forms")
    if (forms or has_plurals) and (wanted.get("Language") or not re.search(r"nplurals\s*=\s*[1-9]", forms)):
        wanted["Plural-Forms"] = _PLURAL_FORMS[target]
    for name, content in wanted.items():
        header, count = re.subn(f"(?mi)^{name}:.*", f"{name}: {content}", header)
        if not count:
            header += "\n" * (header[-1:] not in "\n") + f"{name}: {content}\n"
    return header


def _parts(content: str, source: str, target: str) -> Iterator[Part]:
    entries, newline = _entries(content), line_end(content)
    head = next((e for e in entries if e.rows and not e.value("msgid") and "msgctxt" not in e.rows), None)
    old = head.value("msgstr") if head else ""
    header = _header(old, source, target, any("msgid_plural" in entry.rows for entry in entries))
    declared = re.search(r"nplurals\s*=\s*([1-9])", header)
    if not head and entries[0].rows:
        yield f'msgid ""{newline}{_field("msgstr", header, newline)}{newline}'
    for entry in entries:
        if entry is head and header != old:
            yield "".join(entry.comments) + entry.written(but=("msgstr",)) + _field("msgstr", header, newline)
        else:
            yield _filled(entry, int(declared[1]) if declared else 1, newline)


def read_catalogue(file: File, task: Task) -> Contents:
    # gettext refuses a byte-order mark.
    return Contents.of(_parts(file.declared_text(), task.source, task.target), "utf-8")
