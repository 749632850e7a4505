"""Glossaries from CSV, TSV, xlsx and TBX files."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import read_text, unpacked_name
from tsugiki.formats.files.xml_stream import children_by_language, stream_elements
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.tables.delimited import delimited_units
from tsugiki.formats.tables.workbooks import workbook_units
from tsugiki.memory.glossary.terms import Glossary

_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_UNWANTED = re.compile("deprecated|superseded|notRecommended|obsolete|forbidden", re.IGNORECASE)


def _status(term: Element) -> str:
    notes = term.getparent().iterchildren("{*}termNote", *(f"{{*}}{name}" for name in _STATUSES))
    return " ".join(note.text or "" for note in notes if note.get("type", _STATUSES[0]) in _STATUSES)


def _terms(entry: Element, language: str) -> list[Element]:
    sections = children_by_language(entry, "{*}langSet", "{*}langSec")
    return [term for found, section in sections if found == language for term in section.iter("{*}term")]


def _tbx_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    """Every source synonym gives the preferred target term, and a deprecated one is never written."""
    for entry in stream_elements(path, ("{*}termEntry", "{*}conceptEntry"), ("martif", "tbx"), "is not TBX"):
        allowed = [term for term in _terms(entry, target) if not _UNWANTED.search(_status(term))]
        if allowed:
            best = min(allowed, key=lambda term: "preferred" not in _status(term))
            for term in _terms(entry, source):
                yield "".join(term.itertext()), " ".join("".join(best.itertext()).split())


def read_glossary(path: Path, source: str, target: str) -> Glossary:
    """Columns are told apart as a corpus's are. Rows with an empty side are passed over; a later row wins."""
    suffix = unpacked_name(path).suffix.lower()
    if suffix in (".tbx", ".xml"):
        units = _tbx_units(path, source, target)
    elif suffix in (".xlsx", ".xlsm"):
        units = workbook_units(path, source, target, in_order=True)
    elif suffix in (".csv", ".tsv", ".txt"):
        units = delimited_units(read_text(path), path, source, target, in_order=True)
    else:
        raise InputError(f"{path}: a glossary must be a .csv, .tsv, .xlsx or .tbx file.")
    terms = {}
    for unit in units:
        if unit is Skip.EXTRA_CELLS:
            raise InputError(
                f"{path}: a row has more cells than the others. Quote terms that hold the delimiter."
            )
        if not isinstance(unit, Skip) and all(map(str.strip, unit)):
            terms[unit[0]] = re.sub(r"\s*[\r\n\t]\s*", " ", unit[1])
    if not terms:
        raise InputError(f"Found no '{source}' and '{target}' terms in {path}.")
    try:
        return Glossary(terms)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
