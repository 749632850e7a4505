"""Reading TMX, XLIFF and TBX an element at a time."""

import codecs
import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from tsugiki.errors import InputError
from tsugiki.formats.files.encodings import xml_encoding
from tsugiki.formats.files.opening import open_bytes
from tsugiki.formats.files.xml_tree import without_controls

_CHUNK = 2**15  # bytes
_UNFINISHED_REFERENCE = re.compile(rb"&#?\w{0,12}\Z")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class _Cleaned:
    """A file's XML as UTF-8, without the control characters that tools write and XML forbids."""

    def __init__(self, stream: BufferedIOBase, path: Path) -> None:
        self._stream, self._path = stream, path
        self._decoder: codecs.IncrementalDecoder | None = None
        self._held, self._line = b"", 1

    def read(self, _: int) -> bytes:
        chunk = self._stream.read(_CHUNK)
        is_first = self._decoder is None
        self._decoder = self._decoder or codecs.getincrementaldecoder(xml_encoding(chunk))()
        try:
            text = self._decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            line = self._line + chunk.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(
                f"{self._path}, line {line}: it is not in the encoding that it declares. Save it as UTF-8."
            ) from error
        data = self._held + (text.lstrip() if is_first else text).encode(errors="replace")
        self._line += text.count("\n")
        unfinished = _UNFINISHED_REFERENCE.search(data, max(1, len(data) - 14)) if chunk else None
        self._held = unfinished[0] if unfinished else b""
        return without_controls(data[: len(data) - len(self._held)], keep_length=False)


def stream_elements(path: Path, tags: Sequence[str], roots: Sequence[str], refusal: str) -> Iterator[Element]:
    """Yield each element of `tags`, still attached to its ancestors, and forget what came before it."""
    with open_bytes(path) as stream:
        events = etree.iterparse(
            _Cleaned(stream, path),
            tag=tags,
            encoding="utf-8",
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
            raise InputError(f"{path}, line {error.lineno or 1}: not well-formed XML: {cause}.") from error
    if local_name(events.root) not in roots:
        raise InputError(f"{path} {refusal}: its root element is <{local_name(events.root)}>.")
