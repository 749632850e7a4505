"""Terms from TBX, the format in which term bases are exchanged."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from tsugiki.formats.files.xml_stream import local_name, stream_elements
from tsugiki.formats.pairs.units import Unit
from tsugiki.formats.tmx import children_by_language

_STATUS = re.compile("administrativeStatus|normativeAuthorization|(?:usage|term)? ?Status", re.IGNORECASE)
_UNWANTED = re.compile("deprecated|superseded|not ?Recommended|obsolete|forbidden|rejected", re.IGNORECASE)


def _status(term: Element) -> str:
    """A term's status may stand anywhere in its group: beside it, or inside a group of notes."""
    group = next(term.iterancestors("{*}tig", "{*}ntig", "{*}termSec"), term.getparent())
    notes = (note for note in group.iter("{*}*") if _STATUS.fullmatch(note.get("type") or local_name(note)))
    return " ".join(note.text or "" for note in notes)


def _terms(entry: Element, language: str) -> list[Element]:
    sections = children_by_language(entry, "{*}langSet", "{*}langSec")
    return [term for found, section in sections if found == language for term in section.iter("{*}term")]


def tbx_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    """Every source synonym gives the preferred target term, and a deprecated one is never written."""
    for entry in stream_elements(path, ("{*}termEntry", "{*}conceptEntry"), ("martif", "tbx"), "is not TBX"):
        allowed = [term for term in _terms(entry, target) if not _UNWANTED.search(_status(term))]
        if allowed:
            best = min(allowed, key=lambda term: "preferred" not in _status(term).lower())
            for term in _terms(entry, source):
                yield "".join(term.itertext()), " ".join("".join(best.itertext()).split())
