"""Writing the marks of emphasis so that CommonMark still sees them among their new neighbours."""

import regex

from tsugiki.formats.common.fragment import Kind, Piece

_PUNCTUATION = regex.compile(r"[\p{P}!-/:-@\[-`{-~]")
_SYMBOL = regex.compile(r"[\p{P}\p{S}]")  # CommonMark has counted symbols as punctuation since 0.31
_EMPHASIS = ("*", "**", "_", "__", "~~")
_WORD = regex.compile(r"[\p{Han}\p{Katakana}ー]++|\p{Hiragana}++|[\p{Latin}0-9]++")


def _can_open(mark: str, outside: str, inside: str) -> bool:
    """CommonMark's flanking rule. With the neighbours swapped, it says whether a mark can close."""
    is_free = not outside.strip() or bool(_PUNCTUATION.match(outside))
    return bool(inside.strip()) and (is_free or not (mark == "_" or _SYMBOL.match(inside)))


def filled(pieces: list[Piece]) -> list[Piece]:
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


def alternated(pieces: list[Piece]) -> list[Piece]:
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


def spaced(pieces: list[Piece], parts_marks: bool) -> str:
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
