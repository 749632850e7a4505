"""Markdown's inline marks. markdown-it gives neither their places nor their spelling, and both must stay."""

import html
import re
from collections.abc import Container

import regex
from markdown_it.common.utils import normalizeReference

from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.common.wrapping import joint
from tsugiki.text.reading import literals

_LABEL = r"\[(?:[^\[\]\\]|\\.){0,999}+\]"
_DESTINATION = r"""\((?:"[^"]{0,500}+"|[^()\\]|\\.|\([^()]{0,200}+\)){0,4000}+\)"""
_KINDS = {
    "escaped": r"\\[!-/:-@\[-`{-~]|&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});",
    "newline": r"(?:\\|(?<! ) *+)\n",
    "word": r"(?<!`)(?P<ticks>`++)(?:[^`]++|(?!(?P=ticks)(?!`))`++){1,50}+(?P=ticks)"
    r"|<(?P<code>code|kbd|samp|var)\b[^<>]{0,200}+>.{0,1000}?</(?P=code)>"
    r"|<(?:[A-Za-z][A-Za-z0-9+.-]{1,31}:|[\w.+-]{1,64}+@)[^<>\s]*+>|\{\{.{0,200}?\}\}|\{%.{0,200}?%\}"
    r"|\$(?![\s0-9])[^$\n]{1,200}+(?<!\s)\$(?![0-9])|\[\[[^\[\]]{1,200}+\]\]"
    rf"|!{_LABEL}(?:{_DESTINATION}|{_LABEL})?",
    "address": rf"(?=https?://|www\.)(?:{literals.address('ja')})",
    "hidden": r"<!--.{0,2000}?-->|\[\^[^\[\]\s]{1,100}+\]",
    "tag": literals.TAG,
    "opening": r"\[",
    "closing": r"\]",
    "run": r"\*++|_++|~~++",
}
_TOKEN = regex.compile("|".join(f"(?P<{kind}>{p})" for kind, p in _KINDS.items()), regex.V1 | regex.S)
_LINK_END = regex.compile(rf"(?P<inline>{_DESTINATION})|{_LABEL}", regex.S)
_PUNCTUATION = regex.compile(r"[\p{P}\p{S}]")
_ACTIVE = re.compile(r"[*_`\[\]<|\\]")
_BLOCK_START = re.compile(r"\A(?:[0-9]{1,9}(?=[.)](?: |\Z))|(?=[-+](?: |\Z)|#{1,6} |>))")
_EMPHASIS = "*_~"


def _can_open(mark: str, outside: str, inside: str) -> bool:
    """CommonMark's flanking rule. With the neighbours swapped, it says whether a mark can close."""
    is_free = not outside.strip() or bool(_PUNCTUATION.match(outside))
    return bool(inside.strip()) and (is_free or not (mark == "_" or _PUNCTUATION.match(inside)))


class Inline:
    """A paragraph, heading or cell. `breaks` has each line end of `text` as the file wrote it."""

    def __init__(self, text: str, breaks: list[str], references: Container[str]) -> None:
        self._text, self._references = text, references
        self._pieces: list[Piece] = []
        self._spellings: dict[str, str] = {}  # of the characters that were escaped
        self._brackets: list[tuple[int, int]] = []  # each open one's piece, and its end in the text
        self._open: dict[str, int] = {}  # the piece of each emphasis mark that is open
        at, line_ends = 0, breaks[::-1]
        while token := _TOKEN.search(text, at):
            self._pieces.append(Piece(Kind.TEXT, text[at : token.start()]))
            at = self._add(token, line_ends)
        self._pieces.append(Piece(Kind.TEXT, text[at:]))
        self._bare = {
            c for piece in self._pieces if piece.kind is Kind.TEXT for c in _ACTIVE.findall(piece.content)
        }
        self.fragment = Fragment(self._pieces)

    def _add(self, token: regex.Match[str], line_ends: list[str]) -> int:
        """Add the token's pieces, and return where to go on."""
        kind, found, (start, end), add = token.lastgroup, token[0], token.span(), self._pieces.append
        own_ends = [line_ends.pop() for _ in range(found.count("\n"))]
        if kind == "escaped":
            character = found[1] if found[0] == "\\" else html.unescape(found)
            self._spellings[character] = found
            add(Piece(Kind.TEXT, character))
        elif kind == "newline" and (found[0] == "\\" or len(found) > 2):
            add(Piece(Kind.BREAK, found[:-1] + own_ends[0]))
        elif kind == "newline":
            add(Piece(Kind.TEXT, joint(self._text[start - 1 : start], self._text[end : end + 1])))
        elif kind == "opening":
            self._brackets.append((len(self._pieces), end))
            add(Piece(Kind.TEXT, found))
        elif kind == "closing":
            after = self._close_link(start)
            del line_ends[len(line_ends) - self._text.count("\n", end, after) :]
            return after
        elif kind == "run":
            self._add_run(found, self._text[start - 1 : start], self._text[end : end + 1])
        elif kind == "tag":
            name = re.findall(r"[^\s<>/]+", found)[0].lower()
            role = Kind.BREAK if name == "br" else Kind.CLOSING if found[1] == "/" else Kind.OPENING
            add(Piece(role, found.replace("\n", " "), f"<{name}"))
        elif kind == "address":
            address = found.rstrip(_EMPHASIS)
            add(Piece(Kind.WORD, address, kind))
            return start + len(address)
        else:
            add(Piece(Kind.WORD if kind == "word" else Kind.HIDDEN, found.replace("\n", " ")))
        return end

    def _close_link(self, at: int) -> int:
        ending = _LINK_END.match(self._text, at + 1)
        if self._brackets:
            opening, start = self._brackets.pop()
            # A reference that goes by the link's own words needs them as its label once they are translated.
            label = (
                ending[0] if ending and ending[0] != "[]" else f"[{self._text[start : min(at, start + 999)]}]"
            )
            if (ending and ending["inline"]) or normalizeReference(label[1:-1]) in self._references:
                self._pieces[opening] = Piece(Kind.OPENING, "[", "link")
                self._pieces.append(Piece(Kind.CLOSING, "]" + label.replace("\n", " "), "link"))
                return ending.end() if ending else at + 1
        self._pieces.append(Piece(Kind.TEXT, "]"))
        return at + 1

    def _add_run(self, run: str, before: str, after: str) -> None:
        character = run[0]
        while _can_open(character, after, before):
            marks = [mark for mark in self._open if run.startswith(mark)]
            if not marks or (run not in marks and len(run) == 2 and _can_open(character, before, after)):
                break
            mark = run if len(run) < 3 and run in marks else max(marks, key=self._open.__getitem__)
            self._pieces[self._open.pop(mark)] = Piece(Kind.OPENING, mark, mark)
            self._pieces.append(Piece(Kind.CLOSING, mark, mark))
            run = run[len(mark) :]
        for mark in (run[:-2], run[-2:]):
            if 0 < len(mark) < 3 and _can_open(character, before, after):
                self._open[mark] = len(self._pieces)
            self._pieces.append(Piece(Kind.TEXT, mark))

    def _escape(self, text: str) -> str:
        """Escape what the source escaped, and any mark that is new."""
        return "".join(
            self._spellings.get(c) or ("\\" + c if c not in self._bare and _ACTIVE.match(c) else c)
            for c in text
        )

    def write(self, translation: str) -> str:
        pieces: list[Piece] = []
        for piece in self.fragment.read(translation, lambda opening: opening.name == "link"):
            if (
                piece.kind is Kind.CLOSING
                and piece.content[0] in _EMPHASIS
                and pieces[-1].kind is Kind.OPENING
            ):
                pieces.pop()  # around nothing, the marks would be seen
            elif piece.kind is Kind.TEXT:
                text = (
                    piece.content.lstrip(" ") if pieces and pieces[-1].kind is Kind.BREAK else piece.content
                )
                pieces += [piece._replace(content=self._escape(text))] if text else []
            else:
                pieces.append(piece)
        texts = [piece.content for piece in pieces]
        for at, (kind, content, name) in enumerate(pieces):
            # Marks of one kind that touch are a single run.
            run = name[:1] if name[:1] in _EMPHASIS else ""
            before = "".join(texts[max(0, at - 2) : at]).rstrip(run if kind is Kind.CLOSING else "")[-1:]
            after = "".join(texts[at + 1 : at + 3]).lstrip(run if kind is Kind.OPENING else "")[:1]
            # Japanese has no spaces, without which some marks are not marks and an address has no end.
            if kind is Kind.BREAK and at:
                texts[at - 1] = texts[at - 1].rstrip(" ")
            elif kind is Kind.OPENING and name[0] in _EMPHASIS and not _can_open(name[0], before, after):
                texts[at] = " " + content
            elif kind is Kind.CLOSING and name[0] in _EMPHASIS and not _can_open(name[0], after, before):
                texts[at] = content + " "
            elif name == "address":
                texts[at] = " " * (not before.isascii()) + content + " " * (not after.isascii())
            elif name == "link" and kind is Kind.OPENING and before == "!":
                texts[at] = " " + content
        return _BLOCK_START.sub(lambda start: start[0] + "\\", "".join(texts))
