"""Translating a PO file. Entries are filled in where they stand, so that all other lines stay as they are."""

import re
from collections.abc import Iterator, Sequence

from tsugiki.formats.common.arguments import Syntax
from tsugiki.formats.common.declared_languages import check_source, needs_target
from tsugiki.formats.common.messages import Message
from tsugiki.formats.common.parts import Left, Part, Repaired, Slot, line_end, origin_of
from tsugiki.formats.format import Contents, File, Task
from tsugiki.formats.po.entries import Entry, catalogue_text, header_value, read_entries, written_field

_PLURAL_FORMS = {"en": "nplurals=2; plural=(n != 1);", "ja": "nplurals=1; plural=0;"}
_PROSE = re.compile(r"\s*+(?!>>> )\S")  # Sphinx extracts Python sessions too, which are best left as they are

# What each of gettext's flags, such as c-format, says of the program that fills the string.
_NUMBERING = "c objc php javascript java-printf awk tcl perl ruby elisp librep gcc-internal gfc-internal"
_SYNTAXES = {
    **dict.fromkeys(_NUMBERING.split(), Syntax(is_printf=True, numbers_directives=True)),
    **dict.fromkeys(["python", "lua", "go", "object-pascal"], Syntax(is_printf=True)),
    **dict.fromkeys(["python-brace", "c++", "rust"], Syntax(numbers_fields=True)),
    "java": Syntax(doubles_apostrophes=True),
}


def _syntax(flags: list[str]) -> Syntax:
    names = [flag.removeprefix("possible-").removesuffix("-format") for flag in flags]
    syntax = Syntax(*map(any, zip(*(_SYNTAXES[name] for name in names if name in _SYNTAXES), strict=True)))
    return syntax._replace(numbers_directives=False) if "python" in names else syntax


def _fuzzy_comments(entry: Entry, newline: str) -> str:
    comments = entry.comments.copy()
    own = range(entry.first_own_comment, len(comments))
    flags = next((at for at in own if comments[at].startswith("#,")), None)
    if flags is None:
        previous = (at for at in own if comments[at].startswith("#|"))
        comments.insert(next(previous, len(comments)), f"#, fuzzy{newline}")
    elif "fuzzy" not in entry.flags:
        comments[flags] = "#, fuzzy," + comments[flags][2:]
    return "".join(comments)


def _comments(entry: Entry, translations: Sequence[str], newline: str) -> str:
    """An exact match needs no mark. A close one names its source as msgmerge does, for editors to show."""
    origin = origin_of(*translations)
    if origin == "memory":
        return "".join(entry.comments)
    comments = _fuzzy_comments(entry, newline)
    if origin == "machine" or any(
        line.startswith("#|") for line in entry.comments[entry.first_own_comment :]
    ):
        return comments
    match = next(one.match for one in translations if isinstance(one, Repaired))
    rows = written_field("msgid", match.source, "\n").split("\n")[:-1]
    return comments + "".join(f"#| {row}{newline}" for row in rows)


def _filled(entry: Entry, form_count: int, target: str, newline: str) -> Part:
    originals = {"msgstr": entry.value("msgid")}
    if "msgid_plural" in entry.rows:
        # A language with one form says what the plural says, since only that is sure to hold the number.
        originals = {f"msgstr[{form}]": entry.value("msgid_plural") for form in range(form_count)}
        originals |= {"msgstr[0]": entry.value("msgid")} if form_count > 1 else {}
    missing = {
        keyword: Message(text, target, _syntax(entry.flags))
        for keyword, text in originals.items()
        if not entry.value(keyword) and _PROSE.match(text)
    }
    if not missing:
        written = "".join(entry.comments) + entry.written()
        return Left(written) if entry.value("msgid") else written

    def write(*translations: str) -> str:
        values = {keyword: value for keyword in entry.forms if (value := entry.value(keyword))}
        for (keyword, message), translation in zip(missing.items(), translations, strict=True):
            values[keyword] = message.write(translation)
        fields = (written_field(keyword, values[keyword], newline) for keyword in sorted(values))
        return (
            _comments(entry, translations, newline) + entry.written(but=tuple(entry.forms)) + "".join(fields)
        )

    return Slot([message.text for message in missing.values()], write)


def _header(header: str, task: Task, has_plurals: bool) -> str:
    """Name the language, the encoding that is written, and the plural forms."""
    check_source(header_value(header, "X-Source-Language"), task.source)
    wanted = {}
    if needs_target(header_value(header, "Language").replace("LANGUAGE", ""), task.source, task.target):
        wanted["Language"] = task.target
    if not re.search("(?i)charset=utf-?8", header_value(header, "Content-Type")):
        wanted["Content-Type"] = "text/plain; charset=UTF-8"
    forms = header_value(header, "Plural-Forms")
    if (forms or has_plurals) and (wanted.get("Language") or not re.search(r"nplurals\s*=\s*[1-9]", forms)):
        wanted["Plural-Forms"] = _PLURAL_FORMS[task.target]
    for name, content in wanted.items():
        header, count = re.subn(f"(?mi)^{name}:.*", f"{name}: {content}", header)
        if not count:
            header += "\n" * (header[-1:] not in "\n") + f"{name}: {content}\n"
    return header


def _parts(content: str, task: Task) -> Iterator[Part]:
    entries, newline = read_entries(content), line_end(content)
    head = next((entry for entry in entries if entry.is_header), None)
    old = head.value("msgstr") if head else ""
    header = _header(old, task, any("msgid_plural" in entry.rows for entry in entries))
    declared = re.search(r"nplurals\s*=\s*([1-9])", header)
    header_field = written_field("msgstr", header, newline)
    if not head and entries[0].rows:
        yield f'msgid ""{newline}{header_field}{newline}'
    for entry in entries:
        if entry is head and header != old:
            yield "".join(entry.comments) + entry.written(but=("msgstr",)) + header_field
        else:
            yield _filled(entry, int(declared[1]) if declared else 1, task.target, newline)


def read_catalogue(file: File, task: Task) -> Contents:
    return Contents.of(_parts(catalogue_text(file), task), "utf-8")  # gettext refuses a byte-order mark
