"""Joining lines that were broken to fit a width, and breaking a translation into lines."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from unicodedata import east_asian_width

import regex

from tsugiki.formats.files.opening import lines
from tsugiki.text.reading import literals
from tsugiki.text.reading.line_breaks import is_cut_short
from tsugiki.text.scripts import CJK, HAN, HIRAGANA, KATAKANA

_NARROWEST_WRAP = 36  # columns; a block of shorter lines is a list, an address or a poem
_WIDE = re.compile(f"[{CJK}\u3000-\u303f\uff01-\uff60]")
ENDS_SENTENCE = re.compile(
    r"(?:[!?。！？…:：♪]|(?<!\b(?:Mr|Ms|Dr|St|vs))(?<!Mrs|e\.g|i\.e)\.)[\"'”’」』）)]*\Z"
)
_ITEM = re.compile(
    r"(?:[-*+>#|]|\(?(?:[0-9]{1,3}|[a-z])[.)])\s|[・●○■□◆◇※•①-⑳「]|--?[a-z]|[\w-]{1,20}: |\W{3}"
)
_COLUMNS = re.compile(r"\t|[^.!?:\s] {3}|[=*_-]{3}\Z")
_FIRST_WORD = re.compile(r"[!-~]+|.")
_UNBREAKABLE = regex.compile(rf"{literals.ENCLOSED}|{literals.address('ja')}", regex.V1)
# Places to break a line, each with what it costs, in characters of unevenness.
_BREAKS = [
    (re.compile(r"(?<=[、。！？])(?![」』）、。！？])|(?<=[,.!?;:] )"), 0),
    (re.compile(rf"(?<= )|(?<=[はがをにでとのもてへら])(?=[{HAN}{KATAKANA}「A-Za-z0-9])"), 5),
    (re.compile(rf"(?<=[{HIRAGANA}])(?=[{HAN}{KATAKANA}])"), 12),
]


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def joint(before: str, after: str) -> str:
    """What a line end between these stands for: Japanese and Chinese wrap with no space."""
    return "" if _WIDE.match(before[-1:]) or _WIDE.match(after[:1]) else " "


def _runs_on(line: str, following: str, widest: int) -> bool:
    text, rest = line.strip(), following.strip()
    if (
        ENDS_SENTENCE.search(text[-20:])
        or _ITEM.match(rest)
        or _COLUMNS.search(text)
        or _COLUMNS.search(rest)
    ):
        return False
    if following.startswith("\u3000"):  # a new paragraph's indent
        return False
    if text.endswith(("、", "，")) or is_cut_short(text, rest):
        return True
    word = _FIRST_WORD.findall(rest[:80])[0]
    is_full = widest >= _NARROWEST_WRAP and width(line.rstrip()) + width(word) >= 0.9 * widest
    return is_full and not text.endswith(("です", "ます", "ました", "ません", "ください"))


def unwrap(text: str) -> str:
    """Put each hard-wrapped sentence on one line. Every other line end stays."""
    output = []
    for is_blank, group in groupby(lines(text), str.isspace):
        block = list(group)
        widest = max(width(line.rstrip()) for line in block)
        current = block[0]
        for line, following in pairwise(block):
            if not is_blank and _runs_on(line, following, widest):
                output += [current.rstrip(), joint(line.rstrip(), following.lstrip())]
                current = following.lstrip()
            else:
                output.append(current)
                current = following
        output.append(current)
    return "".join(output)


def cuts(text: str, shares: Sequence[int]) -> list[int]:
    """Where to cut `text` into pieces as long as `shares`, relatively. There may be too few places."""
    costs = {place.start(): cost for pattern, cost in _BREAKS[::-1] for place in pattern.finditer(text)}
    for whole in _UNBREAKABLE.finditer(text):
        for at in range(whole.start() + 1, whole.end()):
            costs.pop(at, None)
    last = len(text.rstrip())

    def places_after(start: int) -> list[int]:
        """Those that leave some text on each side."""
        first = len(text) - len(text[start:].lstrip())
        return sorted(at for at in costs if first < at < last)

    chosen: list[int] = []
    for done, share in enumerate(accumulate(shares[:-1])):
        if not (places := places_after(chosen[-1] if chosen else 0)):
            break
        ideal = len(text) * share / sum(shares)
        spare = places[: max(1, len(places) - (len(shares) - 2 - done))]  # the later pieces need theirs
        chosen.append(min((abs(at - ideal) + costs[at], at) for at in spare)[1])
    return chosen
