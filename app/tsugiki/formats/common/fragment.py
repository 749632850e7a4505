"""Text with a format's inline codes in it, carried through translation as HTML."""

import html
import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from tsugiki.formats.common.wrapping import cuts, joint
from tsugiki.text.reading.line_breaks import is_cut_short

_DEEPEST = 50  # pairs inside pairs; deeper ones are carried as hidden codes
# To the text layer this is an unnumbered placeholder, and so keeps its order among the others.
STAND_IN = re.compile(r"\{:~([0-9]+)\}")
_TAG = re.compile(
    rf'<(?:span|su[bp]|code|br) id="([0-9]+)">(?:</code>)?|<!--([0-9]+)-->'
    rf"|{STAND_IN.pattern}|</(?:span|su[bp])>"
)
# The names of pieces that mean more than their kind says.
SCRIPTS = ("<sub", "<sup")  # a pair that lowers or raises its text, as in H<sub>2</sub>O
LINE_BREAK = "line"  # a break that may have been made only to fit a width


def stand_in(number: int) -> str:
    return f"{{:~{number}}}"


class Kind(Enum):
    TEXT = auto()
    WORD = auto()  # it stands for a word, as a variable does
    ORDERED = auto()  # a word that must keep its order among the others of this kind
    BREAK = auto()
    HIDDEN = auto()
    OPENING = auto()
    CLOSING = auto()


class Piece(NamedTuple):
    """Text is unescaped; any other `content` is as the file has it. Marks pair up by `name`."""

    kind: Kind
    content: str
    name: str = ""


_HTML = {
    Kind.WORD: '<code id="{}"></code>',
    Kind.ORDERED: "{{:~{}}}",
    Kind.BREAK: '<br id="{}">',
    Kind.HIDDEN: "<!--{}-->",
    Kind.OPENING: '<span id="{}">',
    Kind.CLOSING: "</span>",
}


class Fragment:
    """Every code comes back once, and a pair goes around the translation of its words."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = list(pieces)
        self._closings: dict[int, int] = {}
        for at in range(len(self.pieces) - 2, 0, -1):
            if self.pieces[at].name == LINE_BREAK:
                self._soften(at)
        stack: list[int] = []
        for at, piece in enumerate(self.pieces):
            if piece.kind is Kind.OPENING and len(stack) < _DEEPEST:
                stack.append(at)
            elif piece.kind is Kind.CLOSING and any(self.pieces[i].name == piece.name for i in stack):
                while self.pieces[opening := stack.pop()].name != piece.name:
                    pass
                self._closings[opening] = at
        paired = {*self._closings, *self._closings.values()}
        for at, piece in enumerate(self.pieces):
            if piece.kind in (Kind.OPENING, Kind.CLOSING) and at not in paired:
                self.pieces[at] = piece._replace(kind=Kind.HIDDEN)

    def _soften(self, at: int) -> None:
        """Hide a line break that stands inside a sentence, which is then translated whole."""
        before, line_break, after = self.pieces[at - 1 : at + 2]
        line, following = before.content.strip(), after.content.strip()
        if before.kind is after.kind is Kind.TEXT and line and following and is_cut_short(line, following):
            self.pieces[at - 1] = before._replace(content=before.content.rstrip() + joint(line, following))
            self.pieces[at] = line_break._replace(kind=Kind.HIDDEN)

    def _html(self, at: int, piece: Piece) -> str:
        if piece.kind is Kind.TEXT:
            return html.escape(piece.content, quote=False)
        written = _HTML[piece.kind].format(at)
        return written.replace("span", piece.name[1:]) if piece.name in SCRIPTS else written

    @property
    def html(self) -> str:
        return "".join([self._html(at, piece) for at, piece in enumerate(self.pieces)])

    def read(self, translation: str, needs_words: Callable[[Piece], bool] = lambda _: False) -> list[Piece]:
        """Turn a translation of `html` into pieces. An emptied pair that `needs_words` gets its old ones."""
        pieces: list[Piece] = []
        stack: list[int] = []
        at = 0
        ordered = [number for number, piece in enumerate(self.pieces) if piece.kind is Kind.ORDERED][::-1]
        for tag in _TAG.finditer(translation):
            if tag[3] and not ordered:
                continue  # it was in the text
            if at < tag.start():
                pieces.append(Piece(Kind.TEXT, html.unescape(translation[at : tag.start()])))
            at = tag.end()
            if tag.lastindex:
                pieces.append(self.pieces[number := ordered.pop() if tag[3] else int(tag[tag.lastindex])])
                stack += [number] if number in self._closings else []
                continue
            opening = stack.pop()
            closing = self._closings[opening]
            if pieces[-1] is self.pieces[opening] and needs_words(pieces[-1]):
                pieces += self.pieces[opening + 1 : closing]
            pieces.append(self.pieces[closing])
        pieces += [Piece(Kind.TEXT, html.unescape(translation[at:]))] if translation[at:] else []
        return _with_breaks_placed(pieces)


def _with_breaks_placed(pieces: list[Piece]) -> list[Piece]:
    """Move each line break that was hidden to a good place to break the text around it."""
    placed: list[Piece] = []
    rest = pieces[::-1]
    while rest:
        piece = rest.pop()
        if piece.kind is not Kind.HIDDEN or piece.name != LINE_BREAK:
            placed.append(piece)
            continue
        before, after = (
            side.pop().content if side and side[-1].kind is Kind.TEXT else "" for side in (placed, rest)
        )
        text = before + after
        at = next(
            iter(cuts(text, [len(before) or 1, len(after) or 1])),
            len(before) if before and after else len(text) // 2,
        )
        around = (
            Piece(Kind.TEXT, text[:at].rstrip(" ")),
            piece._replace(kind=Kind.BREAK),
            Piece(Kind.TEXT, text[at:]),
        )
        placed += [part for part in around if part.content]
    return placed
