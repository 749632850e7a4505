"""The form in which terms and text are compared: one case, one width and one kind of space."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

from tsugiki.text.scripts import CJK

_VARIANTS = str.maketrans("’‘‐‑–“”゛゜", "''---\"\"\u3099\u309a")
_NEEDS_CARE = re.compile("[^ -~ぁ-ゖァ-ー一-鿿、。「」々]|  |(?<=[^ -~]) | (?=[^ -~])")
_CLUSTER = regex.compile(
    r"(?P<space>\s[\s\p{Cf}]*+)|(?P<unseen>[\p{Cf}\p{Variation_Selector}]++)|.[\p{Mn}ﾞﾟ゛゜]{0,8}+"
)
_KEPT = regex.compile(r"\p{No}")  # 10² is not 102
_CJK = re.compile(f"[{CJK}ｦ-ﾟ]")


class Folded(NamedTuple):
    """Character i of `text` came from `starts[i]:ends[i]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def fold(raw: str) -> Folded:
    if not _NEEDS_CARE.search(raw):
        return Folded(raw.lower(), range(len(raw)), range(1, len(raw) + 1))
    pieces, starts, ends = [], [], []
    for cluster in _CLUSTER.finditer(raw):
        start, end = cluster.span()
        if cluster.lastgroup:
            is_between_words = not (_CJK.match(raw[start - 1 : start]) or _CJK.match(raw, end))
            piece = " " if cluster.lastgroup == "space" and is_between_words else ""
        elif _KEPT.match(piece := cluster[0]) is None:
            piece = unicodedata.normalize("NFKC", piece.translate(_VARIANTS)).casefold()
        pieces.append(piece)
        starts += [start] * len(piece)
        ends += [end] * len(piece)
    return Folded("".join(pieces), starts, ends)
