"""The text of TMX and XLIFF segments: formatting is dropped, and variables become placeholders."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from lxml.etree import _Element as Element

from tsugiki.formats.common.fragment import Kind
from tsugiki.formats.files.xml_stream import local_name
from tsugiki.formats.pairs.units import Pair
from tsugiki.formats.xliff.codes import CODES, code_role, is_formatting, native_code

_SPACES = re.compile(" {2,}")


class Variable(NamedTuple):
    key: str  # the same on both sides of a pair


def _code(name: str, code: Element) -> str | Variable:
    native = native_code(code.attrib, "".join(code.itertext()))
    kind, _ = code_role(name, code.attrib, native)
    if kind is Kind.WORD and not is_formatting(code.attrib, native):
        return Variable(code.get("x") or code.get("id") or native)
    return " " if kind is Kind.BREAK else ""


def _code_point(element: Element) -> str:
    digits = element.get("hex", "")
    point = int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,6}", digits) else 0
    return chr(point) if point <= sys.maxunicode and chr(point).isprintable() else " "


def _pieces(element: Element) -> Iterator[str | Variable]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in CODES:
            yield _code(name, child)
        elif name == "cp":
            yield _code_point(child)
        elif child.get("mtype") != "x-sdl-deleted":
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
