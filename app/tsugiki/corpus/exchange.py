"""Pairs from the XML exchange formats, TMX and XLIFF 1.2 and 2, streamed a unit at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from tsugiki.corpus.bilingual import oriented
from tsugiki.corpus.files import open_bytes
from tsugiki.corpus.inline import local_name, segment_pair
from tsugiki.corpus.languages import code_language, is_traditional
from tsugiki.corpus.units import Skip, Unit
from tsugiki.errors import InputError

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# Windows programs declare Shift_JIS and write its superset, which adds characters such as ① and ㈱.
_WINDOWS_JAPANESE = re.compile(
    rb"<\?xml[^>]*encoding=.(?:shift[-_]jis|(?:x-)?sjis|windows-31j)", re.IGNORECASE
)
NEEDS_REVIEW = "tsugiki:needs-review"  # XLIFF 2 has no such state, but lets a tool add a subState
_UNIT_TAGS = ("{*}tu", "{*}trans-unit", "{*}unit")
UNTRANSLATED_STATES = {"new", "needs-translation", "initial"}
_ACCEPTED_STATES = {"translated", "reviewed", "signed-off", "final"}
_SUGGESTIONS = {"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"}


def stream_elements(path: Path, tags: Sequence[str], roots: Sequence[str], refusal: str) -> Iterator[Element]:
    """Yield each element of `tags`, still attached to its ancestors, and forget what came before it."""
    with open_bytes(path) as stream:
        encoding = "CP932" if _WINDOWS_JAPANESE.match(stream.read(200)) else None
        stream.seek(0)
        events = etree.iterparse(
            stream,
            tag=tags,
            encoding=encoding,
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for _, element in events:
                yield element
                for node in chain([element], element.iterancestors()):
                    while node.getprevious() is not None:
                        del node.getparent()[0]
        except etree.XMLSyntaxError as error:
            cause = re.sub(r"\s*, line \d+, column \d+$", "", error.msg).strip()
            raise InputError(
                f"{path}, line {error.lineno or 1}: not well-formed XML, or not in the encoding that it "
                f"declares: {cause}."
            ) from error
    if local_name(events.root) not in roots:
        raise InputError(f"{path} {refusal}: its root element is <{local_name(events.root)}>.")


def _tmx_unit(unit: Element, source: str, target: str) -> Unit:
    segments: dict[str, Element] = {}
    variants = [(tuv.get(XML_LANG) or tuv.get("lang", ""), tuv) for tuv in unit.iterchildren("{*}tuv")]
    for code, variant in sorted(variants, key=lambda variant: is_traditional(variant[0])):
        for segment in variant.iterchildren("{*}seg"):
            if segment.text or len(segment):
                segments.setdefault(code_language(code), segment)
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
