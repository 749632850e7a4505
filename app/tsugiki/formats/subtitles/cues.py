"""SubRip and WebVTT: a cue's lines, and a sentence that runs over several cues, are translated as one."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.common.parts import Part, Slot, Text, line_end, splice
from tsugiki.formats.common.wrapping import ENDS_SENTENCE, cuts, joint, width
from tsugiki.formats.files.opening import lines
from tsugiki.formats.format import Contents, File, Task

_LINE_WIDTH = 42  # columns
_MOST_CUES = 4  # that one sentence may run over
_MOST_LINES = 4  # that a cue's translation is broken into
_LONGEST_PAUSE = 2.0  # seconds, inside a sentence

_TIME = r"((?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2}(?:[,.][0-9]{1,3})?)"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}")
_CODE = re.compile(r"<(/?)([A-Za-z]+|(?=[0-9]+:))[^<>\r\n]{0,300}+>|\{\\[^{}]{0,200}+\}|(\r\n?|\n|\\N)")
_READING = re.compile(r"(?<=<rt>)[^<>]*+")
_SPEAKER = re.compile(
    r"(?:<[^<>]*+>|\s)*+(?:[-–—－‐♪(\[（]|>>|&gt;&gt;|[A-Z][A-Z .]{1,20}:)|(?:</?[^v<>]>)*<v[ .]"
)
_DASH = re.compile(r"\s*+(?:[-–—－‐]|>>)\s*+")


class _Cue(NamedTuple):
    start: int  # of its text, in the file
    end: int
    text: str
    begins: float
    ends: float


def _seconds(time: str) -> float:
    return sum(float(part) * 60**at for at, part in enumerate(time.replace(",", ".").split(":")[::-1]))


def _cues(content: str, is_vtt: bool) -> Iterator[_Cue]:
    rows = list(lines(content))
    starts = [0, *accumulate(map(len, rows))]
    timings = [(at, timing) for at, row in enumerate(rows) if (timing := _TIMING.match(row))]
    for at, row in enumerate(rows):
        if "-->" in row and row.lstrip()[0].isdigit() and not _TIMING.match(row):
            raise InputError(f"line {at + 1}: cannot read the times in {row.strip()[:60]!r}.")
    if not timings and content.strip() and not is_vtt:
        raise InputError("found no cue. Each needs a line such as 00:00:01,000 --> 00:00:02,500.")
    for (at, timing), stop in zip(timings, [*(at for at, _ in timings[1:]), len(rows)], strict=False):
        first = at + 1
        if is_vtt:  # a cue ends at a blank line; notes and the next cue's name follow
            stop = next((row for row in range(first, stop) if not rows[row].strip("\r\n")), stop)
        elif first < stop < len(rows) and rows[stop - 1].strip().isdigit():
            stop -= 1
        body = content[starts[first] : starts[stop]]
        if text := body.strip():
            start = starts[first] + len(body) - len(body.lstrip())
            yield _Cue(start, start + len(text), text, _seconds(timing[1]), _seconds(timing[2]))


def _runs_on(cue: _Cue, following: _Cue) -> bool:
    if following.begins - cue.ends > _LONGEST_PAUSE or ENDS_SENTENCE.search(cue.text[-20:]):
        return False
    if any(mark in cue.text + following.text for mark in ("<", "{", "\\N", "♪")):
        return False
    if any(_SPEAKER.match(line) for line in [*lines(cue.text), *lines(following.text)]):
        return False
    return cue.text.endswith((",", "、", "，")) or (following.text[0].islower() and cue.text[-1] != ".")


def _pieces(text: str, is_vtt: bool) -> Iterator[Piece]:
    text = _READING.sub("", text)  # it belongs to characters that are gone once translated
    at, begins_line, words = 0, True, ""
    for code in [*_CODE.finditer(text), None]:
        run = text[at : code.start() if code else len(text)]
        run = html.unescape(run) if is_vtt else run
        if begins_line and (dash := _DASH.match(run)) and not run[dash.end() : dash.end() + 1].isdigit():
            yield Piece(Kind.BREAK, html.escape(dash[0]) if is_vtt else dash[0])
            run = run[dash.end() :]
        if run:
            yield Piece(Kind.TEXT, run)
            begins_line, words = False, run.rstrip() or words
        if not code:
            return
        at = code.end()
        if code[3]:
            begins_line = (
                _SPEAKER.match(text, at) is not None or ENDS_SENTENCE.search(words[-20:]) is not None
            )
            if begins_line or words.endswith(("♪", "]", "）")) or text.startswith(("\r", "\n"), at):
                yield Piece(Kind.BREAK, code[0])
            else:
                yield Piece(Kind.TEXT, joint(words, text[at : at + 1]))
        elif code[2]:
            yield Piece(Kind.CLOSING if code[1] else Kind.OPENING, code[0], code[2].lower())
        else:
            yield Piece(Kind.HIDDEN, code[0])


def _divide(pieces: list[Piece], shares: list[int]) -> list[list[Piece]]:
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


def _write_cue(pieces: list[Piece], cue: _Cue, newline: str, is_vtt: bool) -> str:
    columns = sum(width(piece.content) for piece in pieces if piece.kind is Kind.TEXT)
    count = min(max(2, len(list(lines(cue.text)))), -(-columns // _LINE_WIDTH), _MOST_LINES)
    if any(piece.kind is Kind.BREAK and not _DASH.fullmatch(piece.content) for piece in pieces):
        count = 1
    rows = []
    for run in _divide(pieces, [1] * count) if count > 1 else [pieces]:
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


def _slot(content: str, group: list[_Cue], newline: str, is_vtt: bool) -> Slot:
    fragment = Fragment(_pieces("\n".join(cue.text for cue in group), is_vtt))
    write_cue = partial(_write_cue, newline=newline, is_vtt=is_vtt)

    def write(translation: str) -> str:
        pieces = fragment.read(translation)
        runs = [pieces]
        if len(group) > 1:
            pieces = [Piece(Kind.TEXT, " ") if piece.kind is Kind.BREAK else piece for piece in pieces]
            runs = _divide(pieces, [len(cue.text) for cue in group])
            runs += runs[-1:] * (len(group) - len(runs))  # too short to share, it stays on the screen
        gaps = ["", *(content[cue.end : following.start] for cue, following in pairwise(group))]
        return "".join(gap + write_cue(run, cue) for gap, run, cue in zip(gaps, runs, group, strict=True))

    return Slot([Text(fragment.html, "html")], write)


def _parts(content: str, is_vtt: bool) -> Iterator[Part]:
    if is_vtt and not content.lstrip().startswith("WEBVTT"):
        raise InputError("line 1: a WebVTT file must begin with WEBVTT.")
    groups: list[list[_Cue]] = []
    for cue in _cues(content, is_vtt):
        if groups and len(groups[-1]) < _MOST_CUES and _runs_on(groups[-1][-1], cue):
            groups[-1].append(cue)
        else:
            groups.append([cue])
    newline = line_end(content)
    return splice(content, [(g[0].start, g[-1].end, _slot(content, g, newline, is_vtt)) for g in groups])


def read_subrip(file: File, task: Task) -> Contents:
    return Contents.of(_parts(file.text(), is_vtt=False), file.output_encoding)


def read_webvtt(file: File, task: Task) -> Contents:
    return Contents.of(_parts(file.text(), is_vtt=True), file.output_encoding)
