"""Sentence pairs from a PO file."""

import re
from collections.abc import Iterator
from pathlib import Path

from tsugiki.formats.format import naming, open_file
from tsugiki.formats.pairs.bilingual import oriented
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.po.entries import Entry, catalogue_text, header_value, read_entries

_OBSOLETE = re.compile(r"#~\s*msgid\s")


def _units(entries: list[Entry]) -> Iterator[Unit]:
    for entry in entries:
        yield from (Skip.OBSOLETE for line in entry.comments if _OBSOLETE.match(line))
        if not entry.rows or entry.is_header:
            continue
        forms = [entry.value(keyword) for keyword in sorted(entry.forms)]
        if "fuzzy" in entry.flags:
            yield Skip.FUZZY
        elif "msgid_plural" in entry.rows:
            # Japanese and Chinese have one form, which translates both of the originals.
            singular, plural = entry.value("msgid"), entry.value("msgid_plural")
            yield from dict.fromkeys([(singular, forms[0]), (plural, forms[-1] or forms[0])])
        else:
            yield entry.value("msgid"), forms[0]


def po_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    file = open_file(path)
    with naming(file.name):
        entries = read_entries(catalogue_text(file))
    header = next((entry.value("msgstr") for entry in entries if entry.is_header), "")
    codes = header_value(header, "X-Source-Language"), header_value(header, "Language")
    return oriented(_units(entries), codes, source, target, file.name)
