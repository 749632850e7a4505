"""Pairs from the XML exchange formats, TMX and XLIFF 1.2 and 2, streamed a unit at a time."""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

from lxml.etree import _Element as Element

from tsugiki.formats.files.xml_stream import children_by_language, local_name, stream_elements
from tsugiki.formats.pairs.bilingual import oriented
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.xliff.codes import segment_pair

NEEDS_REVIEW = "tsugiki:needs-review"  # XLIFF 2 has no such state, but lets a tool add a subState
_UNIT_TAGS = ("{*}tu", "{*}trans-unit", "{*}unit")
UNTRANSLATED_STATES = {"new", "needs-translation", "initial"}
_ACCEPTED_STATES = {"translated", "reviewed", "signed-off", "final"}
_SUGGESTIONS = {"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"}


def _tmx_unit(unit: Element, source: str, target: str) -> Unit:
    segments: dict[str, Element] = {}
    for language, variant in children_by_language(unit, "{*}tuv"):
        for segment in variant.iterchildren("{*}seg"):
            if segment.text or len(segment):
                segments.setdefault(language, segment)
    if source in segments and target in segments:
        return segment_pair(segments[source], segments[target])
    return Skip.UNTRANSLATED if segments.keys() <= {source, target} else Skip.OTHER_LANGUAGES


def _inherited(element: Element, *names: str) -> str:
    """Return the first of these attributes on the element or its nearest ancestor that has one."""
    nodes = chain([element], element.iterancestors())
    return next((node.get(name) for node in nodes for name in names if node.get(name)), "")


def _xliff_codes(unit: Element) -> tuple[str, str] | None:
    if local_name(unit) == "tu":
        return None
    return _inherited(unit, "source-language", "srcLang"), _inherited(unit, "target-language", "trgLang")


def _marked_segments(element: Element) -> dict[str, Element]:
    return {mark.get("mid"): mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _xliff_segment(segment: Element) -> Iterator[Unit]:
    """Read a <trans-unit> of XLIFF 1.2, or a <segment> of XLIFF 2."""
    source, target = segment.find("{*}source"), segment.find("{*}target")
    if segment.get("restype") == "x-gettext-domain-header" or _inherited(segment, "translate") == "no":
        yield Skip.NOT_FOR_TRANSLATION
        return
    if source is None or target is None:
        yield Skip.UNTRANSLATED
        return
    state = "final" if segment.get("approved") == "yes" else target.get("state") or segment.get("state", "")
    segmented = segment.find("{*}seg-source")
    if state in UNTRANSLATED_STATES:
        yield Skip.UNTRANSLATED
    elif (
        state.startswith("needs-")
        or (state == "translated" and segment.get("subState") == NEEDS_REVIEW)
        or (state not in _ACCEPTED_STATES and target.get("state-qualifier") in _SUGGESTIONS)
    ):
        yield Skip.FUZZY
    elif segmented is not None and (translations := _marked_segments(target)):
        for key, original in _marked_segments(segmented).items():
            yield segment_pair(original, translations[key]) if key in translations else Skip.UNTRANSLATED
    else:
        yield segment_pair(source, target)


def _entries(unit: Element, source: str, target: str) -> Iterator[Unit]:
    if local_name(unit) == "tu":
        yield _tmx_unit(unit, source, target)
    elif local_name(unit) == "trans-unit":
        yield from _xliff_segment(unit)
    else:
        for segment in unit.iterchildren("{*}segment"):
            yield from _xliff_segment(segment)


def exchange_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    elements = stream_elements(path, _UNIT_TAGS, ("tmx", "xliff"), "is neither TMX nor XLIFF")
    for codes, units in groupby(elements, _xliff_codes):
        entries = (entry for unit in units for entry in _entries(unit, source, target))
        yield from entries if codes is None else oriented(entries, codes, source, target, str(path))
