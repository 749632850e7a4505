"""The text of TMX and XLIFF segments: formatting is dropped, and variables become placeholders."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from lxml.etree import _Element as Element

from tsugiki.formats.files.xml_stream import local_name
from tsugiki.formats.pairs.units import Pair

_FORMATTING = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec", "sm", "em"}  # any content is native code
_STANDALONE = {"ph", "x"}
BREAKS = {"lb", "pb", "xlf:lb", "xlf:pb"}
_NATIVE_BREAK = re.compile(r"\s+$|<br\b|\\n$", re.IGNORECASE)
_SPACES = re.compile(" {2,}")


class Variable(NamedTuple):
    key: str  # the same on both sides of a pair


def _standalone(code: Element) -> str | Variable:
    native = "".join(code.itertext()) or code.get("equiv-text") or code.get("equiv") or code.get("disp", "")
    kind = code.get("ctype") or code.get("subType") or code.get("type")
    if kind in BREAKS or _NATIVE_BREAK.match(native):
        return " "
    if kind in ("fmt", "image") or native.startswith("<"):
        return ""
    return Variable(code.get("x") or code.get("id") or native)


def _code_point(element: Element) -> str:
    digits = element.get("hex", "")
    point = int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,6}", digits) else 0
    return chr(point) if point <= sys.maxunicode and chr(point).isprintable() else " "


def _pieces(element: Element) -> Iterator[str | Variable]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _STANDALONE:
            yield _standalone(child)
        elif name == "cp":
            yield _code_point(child)
        elif name not in _FORMATTING and child.get("mtype") != "x-sdl-deleted":
            yield from _pieces(child)
        yield child.tail or ""


def segment_pair(source: Element, target: Element) -> Pair:
    """Write variables as {ph1}, {ph2} and so on, or drop them all if the two sides' differ."""
    if not len(source) and not len(target):
        return source.text or "", target.text or ""
    sides = list(_pieces(source)), list(_pieces(target))
    ours, theirs = ([piece for piece in side if isinstance(piece, Variable)] for side in sides)
    names = {}
    if sorted(ours) == sorted(theirs):
        names = {variable: f"{{ph{number}}}" for number, variable in enumerate(dict.fromkeys(ours), 1)}
    first, second = (
        "".join(names.get(piece, "") if isinstance(piece, Variable) else piece for piece in side)
        for side in sides
    )
    return _SPACES.sub(" ", first), _SPACES.sub(" ", second)
