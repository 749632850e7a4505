"""Sentence pairs from XLIFF 1.2 and 2, streamed a unit at a time."""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

from lxml.etree import _Element as Element

from tsugiki.formats.files.xml_stream import local_name, stream_elements
from tsugiki.formats.pairs.bilingual import oriented
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.xliff.segments import segment_pair
from tsugiki.formats.xliff.states import Progress, is_gettext_header, progress

_SKIPS = {Progress.UNTRANSLATED: Skip.UNTRANSLATED, Progress.UNREVIEWED: Skip.FUZZY}


def _inherited(element: Element, *names: str) -> str:
    """Return the first of these attributes on the element or its nearest ancestor that has one."""
    nodes = chain([element], element.iterancestors())
    return next((node.get(name) for node in nodes for name in names if node.get(name)), "")


def _codes(unit: Element) -> tuple[str, str]:
    return _inherited(unit, "source-language", "srcLang"), _inherited(unit, "target-language", "trgLang")


def _marked_segments(element: Element) -> dict[str, Element]:
    return {mark.get("mid"): mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _units(segment: Element) -> Iterator[Unit]:
    """Read a <trans-unit> of XLIFF 1.2, or a <segment> of XLIFF 2."""
    source, target = segment.find("{*}source"), segment.find("{*}target")
    if is_gettext_header(segment.attrib) or _inherited(segment, "translate") == "no":
        yield Skip.NOT_FOR_TRANSLATION
        return
    if source is None or target is None:
        yield Skip.UNTRANSLATED
        return
    segmented = segment.find("{*}seg-source")
    if segmented is not None and (translations := _marked_segments(target)):
        in_trados = {seg.get("id"): seg.get("conf", "") for seg in segment.iterfind("{*}seg-defs/{*}seg")}
        for key, original in _marked_segments(segmented).items():
            skip = _SKIPS.get(progress(segment.attrib, target.attrib, in_trados.get(key, "")))
            yield skip or (
                segment_pair(original, translations[key]) if key in translations else Skip.UNTRANSLATED
            )
    else:
        skip = _SKIPS.get(progress(segment.attrib, target.attrib, segment.get("{MQXliff}status", "")))
        yield skip or segment_pair(source, target)


def xliff_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    elements = stream_elements(path, ("{*}trans-unit", "{*}unit"), ["xliff"], "is neither TMX nor XLIFF")
    for codes, alike in groupby(elements, _codes):
        segments = chain.from_iterable(
            unit.iterchildren("{*}segment") if local_name(unit) == "unit" else [unit] for unit in alike
        )
        yield from oriented(chain.from_iterable(map(_units, segments)), codes, source, target, str(path))
