"""The text of a cue: its tags, its speakers and its line breaks."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from tsugiki.formats.common.fragment import Kind, Piece
from tsugiki.formats.common.wrapping import ENDS_SENTENCE, cuts, joint, width
from tsugiki.text.scripts import CJK

_LINE_WIDTH = 42  # columns
_MOST_LINES = 4  # that a cue's translation is broken into

CODE = re.compile(r"<(/?)([A-Za-z]+|(?=[0-9]+:))[^<>\r\n]{0,300}+>|\{\\[^{}]{0,200}+\}|(\r\n?|\n|\\N)")
WORD_TIME = re.compile(r"<[0-9]+:[0-9:.]+>")
_READING = re.compile(r"(?<=<rt>)[^<>]*+")
_DASH = r"\s*+(?:[-–—－‐](?!\s*[0-9])|>>)\s*+"
# A speaker's label in capitals is copied. Any other may be a word, as "Note:" is, and is translated apart.
_CAPITALS = r"[A-Z][A-Z0-9 .'#&-]{0,24}(?: ?[(\[][^()\[\]]{1,25}[)\]])?:(?:[ \t]+|(?=[<\r\n])|\Z)"
_NAME = (
    rf"[A-Z][a-z]+\.?(?: [A-Z0-9#]\w*){{0,2}}(?=: )|(?![^：:]*[はがを])[{CJK}]{{1,8}}[A-Z0-9０-９]?(?=[：:])"
)
_LEAD = re.compile(rf"(?P<copied>(?:{_DASH})?(?:{_CAPITALS})?)(?:(?P<name>{_NAME})(?P<colon>[：:] *))?")
SPEAKER = re.compile(
    rf"(?:<[^<>]*+>|\s)*+(?:[-–—－‐♪(\[（]|>>|&gt;&gt;|{_CAPITALS}|{_NAME})|(?:</?[^v<>]>)*<v[ .]"
)


def _lead(run: str, is_vtt: bool, target: str) -> tuple[list[Piece], str]:
    """Take the dash and the speaker's label off the start of a line."""
    lead = _LEAD.match(run)
    if not lead or not lead[0]:
        return [], run
    pieces = [Piece(Kind.BREAK, html.escape(lead["copied"], False) if is_vtt else lead["copied"])]
    if lead["name"]:
        pieces += [
            Piece(Kind.TEXT, lead["name"]),
            Piece(Kind.BREAK, ": " if target == "en" else lead["colon"]),
        ]
    return [piece for piece in pieces if piece.content], run[lead.end() :]


def read_caption(text: str, is_vtt: bool, target: str) -> Iterator[Piece]:
    text = _READING.sub("", text)  # it belongs to characters that are gone once translated
    at, begins_line, words = 0, True, ""
    for code in [*CODE.finditer(text), None]:
        run = text[at : code.start() if code else len(text)]
        run = html.unescape(run) if is_vtt else run
        if begins_line:
            lead, run = _lead(run, is_vtt, target)
            yield from lead
            words = ":" if lead else words
        if run:
            yield Piece(Kind.TEXT, run)
            begins_line, words = False, run.rstrip() or words
        if not code:
            return
        at = code.end()
        if code[3]:
            begins_line = SPEAKER.match(text, at) is not None or ENDS_SENTENCE.search(words[-20:]) is not None
            if begins_line or words.endswith(("♪", "]", "）")) or text.startswith(("\r", "\n"), at):
                yield Piece(Kind.BREAK, code[0])
            else:
                yield Piece(Kind.TEXT, joint(words, text[at : at + 1]))
        elif code[2]:
            yield Piece(Kind.CLOSING if code[1] else Kind.OPENING, code[0], code[2].lower())
        else:
            yield Piece(Kind.HIDDEN, code[0])


def divide(pieces: list[Piece], shares: list[int]) -> list[list[Piece]]:
    """Cut `pieces` into at most as many runs as there are shares."""
    places = cuts("".join(piece.content for piece in pieces if piece.kind is Kind.TEXT), shares)
    runs: list[list[Piece]] = [[]]
    offset = 0
    for piece in pieces:
        if piece.kind is not Kind.TEXT:
            runs[-1].append(piece)
            continue
        inside = [at - offset for at in places if offset < at <= offset + len(piece.content)]
        *ended, rest = (piece.content[a:b] for a, b in pairwise([0, *inside, None]))
        for text in ended:
            runs[-1].append(Piece(Kind.TEXT, text.rstrip(" ")))
            runs.append([])
        runs[-1].append(Piece(Kind.TEXT, rest))
        offset += len(piece.content)
    return runs


def _is_time(piece: Piece) -> bool:
    return piece.kind is Kind.HIDDEN and bool(WORD_TIME.fullmatch(piece.content))


def write_caption(pieces: list[Piece], line_count: int, newline: str, is_vtt: bool) -> str:
    """Break a translation into two lines if it is wide, or into as many as the original had."""
    columns = sum(width(piece.content) for piece in pieces if piece.kind is Kind.TEXT)
    count = min(max(2, line_count), -(-columns // _LINE_WIDTH), _MOST_LINES)
    if any(piece.kind is Kind.BREAK and CODE.match(piece.content) for piece in pieces):
        count = 1  # it has its lines already
    # The times of words must rise, wherever the words have gone.
    times = iter(
        sorted((p for p in pieces if _is_time(p)), key=lambda time: (len(time.content), time.content))
    )
    pieces = [next(times) if _is_time(piece) else piece for piece in pieces]
    rows = []
    for run in divide(pieces, [1] * count) if count > 1 else [pieces]:
        row = ""
        for at, (kind, content, _) in enumerate(run):
            if kind is Kind.BREAK:
                row = row.rstrip(" ")
            elif kind is Kind.TEXT:
                content = content.lstrip(" ") if at and run[at - 1].kind is Kind.BREAK else content
                content = html.escape(content, quote=False) if is_vtt else content
            row += content
        rows.append(row)
    return newline.join(rows)
