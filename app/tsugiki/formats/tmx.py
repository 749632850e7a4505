"""Sentence pairs from TMX, the format in which translation memories are exchanged."""

from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from tsugiki.formats.common.languages import code_language, is_traditional
from tsugiki.formats.files.xml_stream import stream_elements
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.formats.xliff.segments import segment_pair

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def children_by_language(parent: Element, *tags: str) -> Iterator[tuple[str, Element]]:
    """Yield these children, each after its language. Traditional Chinese comes last, and so gives way."""
    coded = [(child.get(_XML_LANG) or child.get("lang", ""), child) for child in parent.iterchildren(*tags)]
    for code, child in sorted(coded, key=lambda pair: is_traditional(pair[0])):
        yield code_language(code), child


def tmx_units(path: Path, source: str, target: str) -> Iterator[Unit]:
    for unit in stream_elements(path, ["{*}tu"], ["tmx"], "is neither TMX nor XLIFF"):
        segments: dict[str, Element] = {}
        for language, variant in children_by_language(unit, "{*}tuv"):
            for segment in variant.iterchildren("{*}seg"):
                if segment.text or len(segment):
                    segments.setdefault(language, segment)
        if source in segments and target in segments:
            yield segment_pair(segments[source], segments[target])
        else:
            yield Skip.UNTRANSLATED if segments.keys() <= {source, target} else Skip.OTHER_LANGUAGES
