"""A sentence's inline markup as a reviewer sees it: `<1>` and `</1>` around words, and `<2/>` alone."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from tsugiki.text.reading.literals import TAG

_MARKUP = re.compile(rf'(<code id="[0-9]+"></code>|<!--.*?-->|{TAG})', re.S)
_ALONE = re.compile(r"<!|<code id.*</code>|<(?i:br|img|input|wbr)\b|.*/>\Z", re.S)
_LAYOUT = re.compile(r"[ \t\r\n]+")  # a browser shows it as one space
_NUMBERED = re.compile(r"(</?[0-9]+/?>)")


class Tags:
    """It numbers the tags of a sentence in HTML, and gives its translation's tags the same numbers."""

    def __init__(self, source: str, translation: str) -> None:
        self._in_prose = set(re.findall("&lt;/?([0-9]+)/?&gt;", source + translation))
        self._numbers: dict[tuple[str, int], int] = {}  # by a tag, and how often it has been met
        self.markup: dict[str, str] = {}  # of each numbered tag
        self.source, self.translation = ("".join(self._shown(side)) for side in (source, translation))

    def _number(self, tag: str, met: Counter[str]) -> int:
        met[tag] += 1
        number = max(self._numbers.values(), default=0) + 1
        while str(number) in self._in_prose:
            number += 1
        return self._numbers.setdefault((tag, met[tag]), number)

    def _shown(self, markup: str) -> Iterator[str]:
        met: Counter[str] = Counter()
        opened: list[int] = []
        for at, piece in enumerate(_MARKUP.split(markup)):
            if not at % 2:
                yield html.unescape(_LAYOUT.sub(" ", piece))
                continue
            if _ALONE.match(piece):
                shown = f"<{self._number(piece, met)}/>"
            elif piece[1] == "/":
                shown = f"</{opened.pop() if opened else self._number(piece, met)}>"
            else:
                opened.append(self._number(piece, met))
                shown = f"<{opened[-1]}>"
            self.markup[shown] = piece
            yield shown

    def unpaired(self, text: str) -> list[str]:
        """Return the tags that are left once those that nest in pairs are taken out."""
        left: list[str] = []
        for tag in _NUMBERED.findall(text):
            if left and tag == f"</{left[-1][1:]}":
                left.pop()
            elif tag in self.markup and not tag.endswith("/>"):
                left.append(tag)
        return left

    def as_html(self, text: str) -> str:
        return "".join(self.markup.get(part) or html.escape(part, False) for part in _NUMBERED.split(text))
