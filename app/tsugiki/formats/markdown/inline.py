"""A paragraph, heading or cell of Markdown, whose marks go around the translation of their words."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import regex
from markdown_it.token import Token

from tsugiki.formats.common.chains import Chains
from tsugiki.formats.common.fragment import LINE_BREAK, Fragment, Kind, Piece
from tsugiki.formats.common.parts import Text, check_dispensable
from tsugiki.formats.common.wrapping import joint
from tsugiki.formats.markdown.emphasis import alternated, filled, spaced
from tsugiki.formats.markdown.tokens import block_outline, inline_tokens, structure
from tsugiki.text.reading import literals

_MAY_MARK = re.compile(r"[\\`*_\[<&~${\n]")
_MAY_START_BLOCK = re.compile(r"(?m)^\s*+[-+*_=#>`~<\[0-9]")
_ADDRESS = regex.compile(rf"((?=https?://|www\.)(?:{literals.address('ja')}))", regex.V1)
_ACTIVE = "*_`[]<|\\"
_BLOCK_START = re.compile(r"(?m)^(?:[0-9]{1,9}(?=[.)](?: |$))|(?=[-+=#>~]))")


def _tag(spelling: str) -> Piece:
    if not (name := re.match(r"</?([A-Za-z][^\s<>/]*)", spelling)):
        return Piece(Kind.HIDDEN, spelling)
    if name[1].lower() in ("br", "img"):
        return (
            Piece(Kind.BREAK, spelling, LINE_BREAK) if name[1].lower() == "br" else Piece(Kind.WORD, spelling)
        )
    return Piece(Kind.CLOSING if spelling[1] == "/" else Kind.OPENING, spelling, f"<{name[1].lower()}")


class Inline:
    """Each line end of `text` is a bare line feed, and so is each of what `write` returns."""

    def __init__(self, text: str, references: dict[str, Any]) -> None:
        self._text, self._references = text, references
        self._spellings: dict[int, str] = {}  # of the characters that were escaped
        self._bare: set[str] = set()  # the characters that stood unescaped
        tokens = (
            inline_tokens(text, references)
            if _MAY_MARK.search(text)
            else [Token("text", "", 0, content=text)]
        )
        self._structure = structure(tokens)
        self._chains = Chains(list(self._pieces(tokens)))
        self._fragment = Fragment(self._chains.pieces)
        self.texts = [Text(self._fragment.html, "html"), *(Text(name, "text") for name in self._chains.names)]

    def _pieces(self, tokens: list[Token]) -> Iterator[Piece]:
        for is_text, alike in groupby(self._read(tokens), lambda piece: piece.kind is Kind.TEXT):
            if not is_text:
                yield from alike
                continue
            first, *rest = "".join(piece.content for piece in alike).split("\n")
            for line in rest:
                first += joint(first, line) + line
            yield Piece(Kind.TEXT, first)

    def _read(self, tokens: list[Token]) -> Iterator[Piece]:
        for at, token in enumerate(tokens):
            spelling = token.meta.get("spelling", "")
            if token.markup == "autolink" or token.info == "auto":
                yield from [Piece(Kind.WORD, spelling)] if spelling else []
            elif token.type == "text" and not (
                at and tokens[at - 1].type == "link_open" and tokens[at - 1].info
            ):
                self._bare.update(character for character in _ACTIVE if character in token.content)
                runs = (
                    _ADDRESS.split(token.content)
                    if "://" in token.content or "www." in token.content
                    else [token.content]
                )
                for place, run in enumerate(runs):
                    yield Piece(Kind.WORD, run, "address") if place % 2 else Piece(Kind.TEXT, run)
            elif (
                token.type == "text_special"
                and len(token.content) == 1
                and (token.content.isprintable() or token.content == "\xa0")
            ):
                self._spellings |= (
                    {}
                    if token.content.isalnum() or token.content == " "
                    else {ord(token.content): token.markup}
                )
                yield Piece(Kind.TEXT, token.content)
            elif token.type == "text_special":
                yield Piece(Kind.TEXT if token.info == "escape" else Kind.WORD, token.markup)
            elif token.type == "softbreak":
                yield Piece(Kind.TEXT, "\n")
            elif token.type == "hardbreak":
                yield Piece(Kind.BREAK, "\\\n" if "\\\n" in self._text else "  \n", LINE_BREAK)
            elif token.type == "link_open":
                yield Piece(Kind.OPENING, "[", "link")
            elif token.type == "link_close":
                # A reference that goes by the link's own words needs the old words as its label.
                label = f"][{token.meta['label']}]" if spelling in ("]", "][]") else spelling
                yield Piece(Kind.CLOSING, label, "link")
            elif token.nesting:
                yield Piece(Kind.OPENING if token.nesting > 0 else Kind.CLOSING, token.markup, token.markup)
            elif token.type == "html_inline":
                yield _tag(spelling)
            elif spelling:
                yield Piece(Kind.HIDDEN if spelling.startswith("[^") else Kind.WORD, spelling)

    def _is_sound(self, written: str) -> bool:
        """Whether it has the original's marks, and would begin no other block."""
        if _MAY_START_BLOCK.search(written) and block_outline(written) not in (
            block_outline(self._text),
            block_outline("a"),
        ):
            return False
        if not self._structure and not _MAY_MARK.search(written):
            return True
        return structure(inline_tokens(written, self._references)) == self._structure

    def write(self, translation: str, *names: str) -> str:
        """Try ever safer spellings. If none keeps the structure, the paragraph stays as it was."""
        pieces = self._fragment.read(translation, lambda opening: opening.name == "link")
        pieces = filled(self._chains.restored(pieces, names))
        new_marks = [character for character in _ACTIVE if character not in self._bare]
        for escaped, parts_marks in ((new_marks, False), (f"{_ACTIVE}~$", False), (f"{_ACTIVE}~$", True)):
            pieces = alternated(pieces) if parts_marks else pieces
            spellings = {ord(character): f"\\{character}" for character in escaped} | self._spellings
            written = spaced([self._escaped(pieces, at, spellings) for at in range(len(pieces))], parts_marks)
            for candidate in dict.fromkeys(
                [written, _BLOCK_START.sub(lambda start: start[0] + "\\", written)]
            ):
                if self._is_sound(candidate):
                    return candidate
        check_dispensable(translation, "Markdown would not read its marks as it read the original's")
        return self._text

    @staticmethod
    def _escaped(pieces: list[Piece], at: int, spellings: dict[int, str]) -> Piece:
        if pieces[at].kind is not Kind.TEXT:
            return pieces[at]
        text = pieces[at].content
        text = text.lstrip(" ") if not at or pieces[at - 1].kind is Kind.BREAK else text
        return Piece(Kind.TEXT, text.translate(spellings))
