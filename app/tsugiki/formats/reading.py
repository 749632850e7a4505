"""Reading a file whose text is to be translated."""

from pkgutil import resolve_name

from tsugiki.errors import InputError, check_choice
from tsugiki.formats.format import Contents, File, Format, Task, naming
from tsugiki.formats.registry import SUFFIXES, format_to_translate
from tsugiki.text.document import TARGETS


def format_of(file: File) -> Format:
    if format := format_to_translate(file):
        return format
    raise InputError(
        f"Cannot translate {file.name[:200]!r}. Its file extension must be one of: {', '.join(SUFFIXES)}."
    )


def read_file(name: str, content: bytes, source: str, target: str, previous: File | None = None) -> Contents:
    """`source` may be "auto": only files that declare their languages are checked by it."""
    file = File(name, content)
    format = format_of(file)
    check_choice("target language", target, TARGETS)
    if previous and not format.updates:
        raise InputError(f"{name}: a {format.name} file has no keys by which to update a translation.")
    with naming(name):
        return resolve_name(format.contents)(file, Task(source, target, previous))
