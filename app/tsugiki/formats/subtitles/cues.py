"""SubRip and WebVTT: a cue's lines, and a sentence that runs over several cues, are translated as one."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.fragment import Fragment, Kind, Piece
from tsugiki.formats.common.parts import Part, Slot, Text, line_end, splice, unless_unchanged
from tsugiki.formats.common.wrapping import ENDS_SENTENCE
from tsugiki.formats.files.opening import lines
from tsugiki.formats.format import Contents, File, Task
from tsugiki.formats.subtitles.captions import CODE, SPEAKER, WORD_TIME, divide, read_caption, write_caption
from tsugiki.text.scripts import HAN, HIRAGANA, KATAKANA

_MOST_CUES = 4  # that one sentence may run over
_LONGEST_PAUSE = 2.0  # seconds, inside a sentence

_TIME = r"((?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2}(?:[,.][0-9]{1,3})?)"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}")
_KANA = re.compile(f"(?![ー・])[{HIRAGANA}{KATAKANA}]")
_HAN = re.compile(f"[{HAN}]")
_LATIN = re.compile("[A-Za-z]")


class _Cue(NamedTuple):
    start: int  # of its text, in the file
    end: int
    text: str
    begins: float
    ends: float
    stands_alone: bool = False  # it is only some lines of its cue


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


def _lines(cue: _Cue) -> Iterator[_Cue]:
    for line in re.finditer(r"\S(?:(?!\\N)[^\r\n])*(?<!\s)", cue.text.replace("\\N", "\n\n")):
        start, end = (cue.start + offset for offset in line.span())
        yield cue._replace(start=start, end=end, text=line[0], stands_alone=True)


def _is_rolling(cues: list[_Cue]) -> bool:
    """In live and automatic captions, each line is shown again above the next."""
    shown = [
        list(filter(None, CODE.sub(lambda code: "\n" * bool(code[3]), cue.text).splitlines())) for cue in cues
    ]
    repeats = sum(len(later) > 1 and earlier[-1:] == later[:1] for earlier, later in pairwise(shown))
    return repeats > 0 and 4 * repeats >= sum(len(rows) > 1 for rows in shown)


def _script(line: _Cue, source: str) -> str:
    """The language that a line's letters suggest. A word or two in another script does not change it."""
    words = re.sub(r"&\w+;", "", CODE.sub("", line.text))
    kana, han, latin = (len(letter.findall(words)) for letter in (_KANA, _HAN, _LATIN))
    if latin and (not kana + han or (source in ("en", "auto") and latin > 2 * (kana + han))):
        return "en"
    return "ja" if 4 * kana > han else "zh" if han else ""


def _wanted(cue: _Cue, source: str, is_rolling: bool) -> list[_Cue]:
    """Return the cue, or the lines of it to translate. Lines in a second language stay as they are."""
    rows = list(_lines(cue))
    if is_rolling or (
        len(rows) > 1 and not WORD_TIME.search(rows[0].text) and WORD_TIME.search(rows[-1].text)
    ):
        return rows
    if source == "en" and cue.text.isascii():
        return [cue]
    scripts = [_script(row, source) for row in rows]
    source = next(filter(None, scripts), "") if source == "auto" else source
    own = {"", source, "zh" if source == "ja" else ""}  # Japanese can be all kanji
    if own.issuperset(scripts):
        return [cue]
    groups = groupby(zip(rows, scripts, strict=True), lambda pair: pair[1] in own)
    runs = ([row for row, _ in group] for is_own, group in groups if is_own)
    return [
        run[0]._replace(end=run[-1].end, text=cue.text[run[0].start - cue.start : run[-1].end - cue.start])
        for run in runs
    ]


def _runs_on(cue: _Cue, following: _Cue) -> bool:
    if cue.stands_alone or following.stands_alone:
        return False
    if following.begins - cue.ends > _LONGEST_PAUSE or ENDS_SENTENCE.search(cue.text[-20:]):
        return False
    if any(mark in cue.text + following.text for mark in ("<", "{", "\\N", "♪")):
        return False
    if any(SPEAKER.match(line) for line in [*lines(cue.text), *lines(following.text)]):
        return False
    return cue.text.endswith((",", "、", "，")) or (following.text[0].islower() and cue.text[-1] != ".")


def _slot(content: str, group: list[_Cue], newline: str, is_vtt: bool, target: str) -> Slot:
    fragment = Fragment(read_caption("\n".join(cue.text for cue in group), is_vtt, target))

    def write_cue(pieces: list[Piece], cue: _Cue) -> str:
        return write_caption(pieces, len(list(lines(cue.text))), newline, is_vtt)

    def write(translation: str) -> str:
        pieces = fragment.read(translation)
        runs = [pieces]
        if len(group) > 1:
            pieces = [Piece(Kind.TEXT, " ") if piece.kind is Kind.BREAK else piece for piece in pieces]
            runs = divide(pieces, [len(cue.text) for cue in group])
            runs += runs[-1:] * (len(group) - len(runs))  # too short to share, it stays on the screen
        gaps = ["", *(content[cue.end : following.start] for cue, following in pairwise(group))]
        return "".join(gap + write_cue(run, cue) for gap, run, cue in zip(gaps, runs, group, strict=True))

    return unless_unchanged(
        Slot([Text(fragment.html, "html")], write), content[group[0].start : group[-1].end]
    )


def _parts(content: str, task: Task, is_vtt: bool) -> Iterator[Part]:
    if is_vtt and not content.lstrip().startswith("WEBVTT"):
        raise InputError("line 1: a WebVTT file must begin with WEBVTT.")
    groups: list[list[_Cue]] = []
    cues = list(_cues(content, is_vtt))
    is_rolling = _is_rolling(cues)
    for cue in (part for whole in cues for part in _wanted(whole, task.source, is_rolling)):
        if groups and len(groups[-1]) < _MOST_CUES and _runs_on(groups[-1][-1], cue):
            groups[-1].append(cue)
        else:
            groups.append([cue])
    newline = line_end(content)
    return splice(
        content, [(g[0].start, g[-1].end, _slot(content, g, newline, is_vtt, task.target)) for g in groups]
    )


def read_subrip(file: File, task: Task) -> Contents:
    return Contents.of(_parts(file.text(), task, is_vtt=False), file.output_encoding)


def read_webvtt(file: File, task: Task) -> Contents:
    return Contents.of(_parts(file.text(), task, is_vtt=True), file.output_encoding)
