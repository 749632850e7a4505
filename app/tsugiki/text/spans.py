"""Normalising a sentence, and hiding from the decoders what must survive translation."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from tsugiki.text.quantities.amounts import FIGURES, Place
from tsugiki.text.quantities.reader import quantity_reader
from tsugiki.text.reading import literals
from tsugiki.text.reading.capitals import in_small_letters
from tsugiki.text.reading.edits import Edit, Role, Span, literal
from tsugiki.text.reading.width import fold_width
from tsugiki.text.wording import Terms


class Protected(NamedTuple):
    """A normalised sentence, in which the nth marker stands for the nth span."""

    text: str
    spans: Sequence[Span]


_PLAIN_CJK = "ぁ-ゖァ-ヺー々一-鿿、。「」！？"

_SIGNS = str.maketrans("＠＃＄％＆＊＋＝＿／￥￡’‐‑", "@#$%&*+=_/¥£'--")
_BINDING = re.compile("(?<=[!-~])[．：－](?=[!-~])|－(?=[0-9])")
_LONG_DASH = re.compile("(?<=[0-9])[ーｰ―─](?=[0-9])")  # typed for a hyphen, as in ３ー１２ー７
_THOUSANDS = re.compile("(?<=[0-9])(?:，|、(?=0))(?=[0-9]{3}(?![0-9]))")
_CHINESE_THOUSANDS = re.compile("(?<=[0-9])，(?=0[0-9]{2}(?![0-9]))")  # that comma mostly parts clauses
_WIDE_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_HALF_WIDTH_MARKS = str.maketrans("｡､｢｣･", "。、「」・")
_WIDE_MARKS = _HALF_WIDTH_MARKS | str.maketrans("!?():;[]~〜", "！？（）：；［］～～")
# Each language's usual form of each mark, one character for one.
_MARKS = {
    "en": _WIDE_ASCII | str.maketrans("“”„‘。、", '"""\'.,'),
    "ja": _WIDE_MARKS | str.maketrans(",，．", "、、。"),
    "zh": _WIDE_MARKS | str.maketrans(",．", "，。"),
}
_ASCII_STOP = re.compile(r"(?<![A-Za-z.])\.(?![A-Za-z.])")
_ROLES = {"divider": Role.DIVIDER, "emoji": Role.EMOJI, "ornament": Role.ORNAMENT, "enclosed": Role.NOUN}
_GLUE = re.compile(r"[-/:._]?")


@cache
def _scanner(language: str) -> regex.Pattern[str]:
    spelled = quantity_reader(language).spelled_start
    if language == "en":
        plain = rf"(?<!\w)(?:(?!{spelled})[A-Za-z]{{1,40}}+,? (?=[A-Za-z0-9]))++"
    else:
        plain = rf"[[{_PLAIN_CJK}]--{spelled}]+(?!\p{{M}}|[゛゜ﾞﾟ])"
    kinds = {
        "plain": plain,  # only to step over ordinary words quickly
        "divider": literals.DIVIDER,
        "enclosed": literals.ENCLOSED,
        "emoji": literals.EMOJI,
        "code": f"{literals.address(language)}|{literals.CODE}|{literals.foreign(language)}",
        "figures": FIGURES,
        "spelled": spelled,
        "space": r"(?! [^\s\p{Cc}\p{Cf}])[\s\p{Cc}][\s\p{Cc}\p{Cf}]*+",
        "invisible": r"[\p{Cf}\p{Variation_Selector}]++",
        "variant": r"[ｦ-ﾟﬀ-ﬆ\u2e80-\u2fd5\u3300-\u3357㍻-㍿\uf900-\ufaff㈠-㉃\U0001d400-\U0001d6a3]++"
        r"|\p{L}[\p{M}゛゜ﾞﾟ--\p{Variation_Selector}]{1,8}+",
        "plural": r"(?<=[A-Za-z]{2})\((?:e?s|E?S)\)",  # the "(s)" of "file(s)"
        "ornament": literals.ORNAMENT,
    }
    return regex.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()), regex.V1)


def _fold(text: str, language: str) -> str:
    """Fold the width variants that spans are made of, one character for one."""
    if text.isascii():
        return text
    text = _BINDING.sub(lambda mark: mark[0].translate(_WIDE_ASCII), fold_width(text).translate(_SIGNS))
    text = _LONG_DASH.sub("-", text)
    return (_CHINESE_THOUSANDS if language == "zh" else _THOUSANDS).sub(",", text)


def _scan(raw: str, text: str, offset: int, language: str, target: str) -> Iterator[Edit]:
    """Find the edits in `text`, the folded form of `raw`, and shift them by `offset`."""
    search, at = _scanner(language).search, 0
    reader = quantity_reader(language)
    previous: Edit | None = None
    while found := search(text, at):
        kind, (start, at) = found.lastgroup, found.span()
        edit: Edit | None
        if kind == "plain":
            continue
        if kind in _ROLES:
            edit = literal(start, at, raw[start:at], _ROLES[kind])
        elif kind == "code":
            # 5V and 9am-5pm look like code.
            edit = (
                reader.read_kind(Place(text, start, language, target, previous))
                if text[start].isdigit()
                else None
            )
            edit = (
                edit if edit and (edit.end >= at or text[edit.end] in "/(") else literal(start, at, found[0])
            )
        elif kind == "figures":
            edit = reader.read_figures(Place(text, start, language, target, previous), found[0])
        elif kind == "spelled":
            edit = reader.read_spelled(Place(text, start, language, target, previous))
        elif kind == "plural":
            edit = Edit(start, at, found[0][1:-1])
        elif kind == "variant":
            voiced = found[0].replace("゛", "\u3099").replace("゜", "\u309a")
            edit = Edit(start, at, unicodedata.normalize("NFKC", voiced))
        else:
            # Japanese and Chinese wrap anywhere, so a line end between two of their characters is no space.
            wraps = language != "en" and "\n" in found[0] and not text[start - 1 : start].isascii()
            is_space = kind == "space" and not (wraps and not text[at : at + 1].isascii())
            edit = Edit(start, at, " " if is_space else "")
        if edit:
            at, previous = edit.end, edit
            yield Edit(edit.start + offset, at + offset, edit.text, edit.span)


def _merge_touching(edits: list[Edit], text: str) -> list[Edit]:
    """Make one span of literals that touch, such as `%s/%s`: parted, they could change places."""
    groups: list[list[Edit]] = []
    for edit in edits:
        last = groups[-1][-1] if groups else None
        if last and _is_noun(last) and _is_noun(edit) and _GLUE.fullmatch(text, last.end, edit.start):
            groups[-1].append(edit)
        else:
            groups.append([edit])
    merged = []
    for group in groups:
        if len(group) > 1:
            starts = [edit.start for edit in group[1:]] + [group[-1].end]
            pairs = zip(group, starts, strict=True)
            output = "".join(edit.span.output + text[edit.end : to] for edit, to in pairs if edit.span)
            group = [literal(group[0].start, group[-1].end, output)]
        merged.append(group[0])
    return merged


def _is_noun(edit: Edit) -> bool:
    return edit.span is not None and edit.span.role is Role.NOUN and not edit.span.markup


def _choose_terms(terms: Iterable[Edit], edits: list[Edit], length: int) -> list[Edit]:
    """The longest win. A term may hold a whole span, as Windows 11 does, but never a part of one."""
    inside_span, taken = bytearray(length + 1), bytearray(length)
    for edit in edits:
        if edit.span:
            inside_span[edit.start + 1 : edit.end] = b"\1" * (edit.end - edit.start - 1)
    chosen = []
    for term in sorted(terms, key=lambda term: (term.start - term.end, term.start)):
        if not (inside_span[term.start] or inside_span[term.end] or any(taken[term.start : term.end])):
            taken[term.start : term.end] = b"\1" * (term.end - term.start)
            chosen.append(term)
    return sorted(chosen)


def _find_edits(raw: str, text: str, language: str, target: str, glossary: Terms | None) -> list[Edit]:
    edits = list(_scan(raw, text, 0, language, target))
    if not glossary or not (terms := _choose_terms(glossary.find(raw, language), edits, len(raw))):
        return edits
    ends, kept = [term.end for term in terms], list(terms)
    for edit in edits:
        overlapping = terms[bisect_right(ends, edit.start) : bisect_left(terms, (edit.end,))]
        if not overlapping:
            kept.append(edit)
            continue
        # What a term leaves of a run of half-width katakana must still be folded.
        edges = [edit.start, *(edge for term in overlapping for edge in (term.start, term.end)), edit.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            kept += _scan(raw[start:end], text[start:end], start, language, target)
    return sorted(kept)


def apply_edits(
    raw: str, language: str, target: str, fixed: Sequence[Edit] = (), glossary: Terms | None = None
) -> tuple[str, list[Edit]]:
    """Return `raw` with its spans replaced, and the edits that did it; marks are left as they were.

    `fixed` are edits that the caller has decided on, in order, such as markup.
    """
    text = _fold(raw, language)

    def between(start: int, end: int) -> list[Edit]:
        piece = text[start:end]
        found = _merge_touching(_find_edits(raw[start:end], piece, language, target, glossary), piece)
        return [Edit(e.start + start, e.end + start, e.text, e.span) for e in found] if start else found

    edits: list[Edit] = []
    at = 0
    for edit in fixed:
        edits += [*between(at, edit.start), edit]
        at = edit.end
    edits += between(at, len(raw))
    parts: list[str] = []
    at = 0
    for edit in edits:
        parts += (text[at : edit.start], edit.text)
        at = edit.end
    return "".join(parts) + text[at:], edits


def usual_marks(text: str, language: str) -> str:
    """Give each punctuation mark the form that the language's models know, one character for one."""
    if language == "en":
        # Tokens cannot tell a dash from a hyphen by the spaces around it.
        return (text if text.isascii() else text.translate(_MARKS["en"])).replace(" - ", " – ")
    return _ASCII_STOP.sub("。", text.translate(_MARKS[language]))


def protect(text: str, language: str, target: str) -> Protected:
    """Normalise one sentence of `language`, and replace each span by its marker."""
    marked, edits = apply_edits(text, language, target)
    normal = " ".join(usual_marks(marked, language).split())
    return Protected(
        in_small_letters(normal) if language == "en" else normal, [e.span for e in edits if e.span]
    )
