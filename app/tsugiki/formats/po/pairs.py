"""Pairs from gettext's PO files."""

import re
from collections.abc import Iterator
from pathlib import Path

import polib

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import read_text
from tsugiki.formats.pairs.bilingual import oriented
from tsugiki.formats.pairs.units import Skip, Unit

_FALSE_LINE_END = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")  # polib would end a line at these


def _entries(catalogue: polib.POFile) -> Iterator[Unit]:
    for entry in catalogue:
        if entry.obsolete:
            yield Skip.OBSOLETE
        elif entry.fuzzy:
            yield Skip.FUZZY
        elif entry.msgstr_plural:
            # Japanese and Chinese have one form, which translates both of the originals.
            forms = [form for _, form in sorted(entry.msgstr_plural.items())]
            yield from dict.fromkeys([(entry.msgid, forms[0]), (entry.msgid_plural, forms[-1] or forms[0])])
        else:
            yield entry.msgid, entry.msgstr


def po_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    text = _FALSE_LINE_END.sub(" ", read_text(path))
    try:
        catalogue = polib.pofile(text + "\n", encoding="utf-8")  # with a line end, it cannot be a path
    except OSError as error:
        raise InputError(f"{path}: {error}.") from error
    codes = catalogue.metadata.get("X-Source-Language", ""), catalogue.metadata.get("Language", "")
    return oriented(_entries(catalogue), codes, source, target, str(path))
