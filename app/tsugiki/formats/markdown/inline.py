"""A paragraph, heading or cell of Markdown, whose marks go around the translation of their words."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import regex
from markdown_it.token import Token

from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.common.wrapping import joint
from tsugiki.formats.markdown.tokens import block_outline, inline_tokens, structure
from tsugiki.text.reading import literals

_MAY_MARK = re.compile(r"[\\`*_\[<&~${\n]")
_MAY_START_BLOCK = re.compile(r"(?m)^\s*+[-+*_=#>`~<\[0-9]")
_ADDRESS = regex.compile(rf"((?=https?://|www\.)(?:{literals.address('ja')}))", regex.V1)
_PUNCTUATION = regex.compile(r"[\p{P}!-/:-@\[-`{-~]")
_SYMBOL = regex.compile(r"[\p{P}\p{S}]")  # CommonMark has counted symbols as punctuation since 0.31
_ACTIVE = "*_`[]<|\\"
_BLOCK_START = re.compile(r"(?m)^(?:[0-9]{1,9}(?=[.)](?: |$))|(?=[-+=#>~]))")
_EMPHASIS = ("*", "**", "_", "__", "~~")
_WORD = regex.compile(r"[\p{Han}\p{Katakana}ー]++|\p{Hiragana}++|[\p{Latin}0-9]++")


def _can_open(mark: str, outside: str, inside: str) -> bool:
    """CommonMark's flanking rule. With the neighbours swapped, it says whether a mark can close."""
    is_free = not outside.strip() or bool(_PUNCTUATION.match(outside))
    return bool(inside.strip()) and (is_free or not (mark == "_" or _SYMBOL.match(inside)))


def _tag(spelling: str) -> Piece:
    if not (name := re.match(r"</?([A-Za-z][^\s<>/]*)", spelling)):
        return Piece(Kind.HIDDEN, spelling)
    if name[1].lower() in ("br", "img"):
        return Piece(Kind.BREAK if name[1].lower() == "br" else Kind.WORD, spelling)
    return Piece(Kind.CLOSING if spelling[1] == "/" else Kind.OPENING, spelling, f"<{name[1].lower()}")


def _filled(pieces: list[Piece]) -> list[Piece]:
    """Around nothing, the marks of emphasis would be seen. So an emptied pair takes the nearest word."""
    pieces = pieces.copy()
    at = 0
    while (at := at + 1) < len(pieces):
        opening, closing = pieces[at - 1 : at + 1]
        if not (
            opening.kind is Kind.OPENING and closing.kind is Kind.CLOSING and closing.content in _EMPHASIS
        ):
            continue
        for side, which in ((at + 1, 0), (at - 2, -1)):
            near = pieces[side] if 0 <= side < len(pieces) else closing
            if near.kind is Kind.TEXT and (words := list(_WORD.finditer(near.content))):
                before, word, after = (
                    Piece(Kind.TEXT, near.content[a:b]) for a, b in _thirds(*words[which].span())
                )
                pieces[min(side, at - 1) : max(side, at) + 1] = [before, opening, word, closing, after]
                break
        else:
            del pieces[at - 1 : at + 1]
            at = max(0, at - 2)
    return [piece for piece in pieces if piece.content]


def _alternated(pieces: list[Piece]) -> list[Piece]:
    """Spell emphasis inside emphasis with the other character, so that marks that touch stay apart."""
    respelled, depth = [], 0
    for piece in pieces:
        if piece.kind is Kind.TEXT or piece.content not in _EMPHASIS or piece.content == "~~":
            respelled.append(piece)
            continue
        depth -= piece.kind is Kind.CLOSING
        respelled.append(piece._replace(content="*_"[depth % 2] * len(piece.content)))
        depth += piece.kind is Kind.OPENING
    return respelled


def _thirds(start: int, end: int) -> list[tuple[int, int | None]]:
    return [(0, start), (start, end), (end, None)]


def _spaced(pieces: list[Piece], parts_marks: bool) -> str:
    """Japanese has no spaces, without which some marks are not marks and an address has no end."""
    texts = [piece.content for piece in pieces]
    for at, (kind, content, name) in enumerate(pieces):
        if kind is Kind.TEXT:
            continue
        # Marks of one kind that touch are a single run.
        run = content[0] if content in _EMPHASIS else ""
        before = "".join(texts[max(0, at - 2) : at]).rstrip(run if kind is Kind.CLOSING else "")[-1:]
        after = "".join(texts[at + 1 : at + 3]).lstrip(run if kind is Kind.OPENING else "")[:1]
        inside_marks = at and pieces[at - 1].kind is Kind.OPENING
        if kind is Kind.BREAK and at:
            texts[at - 1] = texts[at - 1].rstrip(" ")
        elif run and kind is Kind.OPENING:
            touches = at and pieces[at - 1].kind is Kind.CLOSING and before == run
            is_apart = parts_marks and before.strip() and not inside_marks
            texts[at] = " " * bool(touches or is_apart or not _can_open(run, before, after)) + content
        elif run and kind is Kind.CLOSING:
            is_apart = parts_marks and after.strip() and pieces[at + 1].kind is Kind.TEXT
            texts[at] = content + " " * bool(is_apart or not _can_open(run, after, before))
        elif name == "address":
            texts[at] = " " * (not before.isascii()) + content + " " * (not after.isascii())
        elif (content[0] == "[" and before in ("!", "]")) or (content[0] == "`" == before):
            texts[at] = " " + content
    return "".join(texts)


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
        self.fragment = Fragment(self._pieces(tokens))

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
                yield Piece(Kind.BREAK, "\\\n" if "\\\n" in self._text else "  \n")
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

    def write(self, translation: str) -> str:
        """Try ever safer spellings. If none keeps the structure, the paragraph stays as it was."""
        pieces = _filled(self.fragment.read(translation, lambda opening: opening.name == "link"))
        new_marks = [character for character in _ACTIVE if character not in self._bare]
        for escaped, parts_marks in ((new_marks, False), (f"{_ACTIVE}~$", False), (f"{_ACTIVE}~$", True)):
            pieces = _alternated(pieces) if parts_marks else pieces
            spellings = {ord(character): f"\\{character}" for character in escaped} | self._spellings
            written = _spaced(
                [self._escaped(pieces, at, spellings) for at in range(len(pieces))], parts_marks
            )
            for candidate in dict.fromkeys(
                [written, _BLOCK_START.sub(lambda start: start[0] + "\\", written)]
            ):
                if self._is_sound(candidate):
                    return candidate
        return self._text

    @staticmethod
    def _escaped(pieces: list[Piece], at: int, spellings: dict[int, str]) -> Piece:
        if pieces[at].kind is not Kind.TEXT:
            return pieces[at]
        text = pieces[at].content
        text = text.lstrip(" ") if not at or pieces[at - 1].kind is Kind.BREAK else text
        return Piece(Kind.TEXT, text.translate(spellings))
