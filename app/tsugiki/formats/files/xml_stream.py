"""Reading TMX, XLIFF and TBX an element at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import code_language, is_traditional
from tsugiki.formats.files.encodings import declared_encoding
from tsugiki.formats.files.opening import open_bytes

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def children_by_language(parent: Element, *tags: str) -> Iterator[tuple[str, Element]]:
    """Yield these children, each after its language. Traditional Chinese comes last, and so gives way."""
    coded = [(child.get(_XML_LANG) or child.get("lang", ""), child) for child in parent.iterchildren(*tags)]
    for code, child in sorted(coded, key=lambda pair: is_traditional(pair[0])):
        yield code_language(code), child


def stream_elements(path: Path, tags: Sequence[str], roots: Sequence[str], refusal: str) -> Iterator[Element]:
    """Yield each element of `tags`, still attached to its ancestors, and forget what came before it."""
    with open_bytes(path) as stream:
        encoding = "CP932" if declared_encoding(stream.read(200)) == "cp932" else None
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
