"""Glossaries from CSV, TSV, xlsx and TBX files."""

import re
from pathlib import Path

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import read_text, unpacked_name
from tsugiki.formats.pairs.units import Skip
from tsugiki.formats.tables.delimited import delimited_units
from tsugiki.formats.tables.workbooks import workbook_units
from tsugiki.formats.tbx import tbx_units
from tsugiki.memory.glossary.terms import Glossary


def read_glossary(path: Path, source: str, target: str) -> Glossary:
    """Columns are told apart as a corpus's are. Rows with an empty side are passed over; a later row wins."""
    suffix = unpacked_name(path).suffix.lower()
    if suffix in (".tbx", ".xml"):
        units = tbx_units(path, source, target)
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
