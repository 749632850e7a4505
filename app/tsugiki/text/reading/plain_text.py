"""The layout of plain text, and the tags and emphasis marks that people leave in it."""

import re
from collections.abc import Iterator

import regex

from tsugiki.text.reading.foreign_markup import ICON, REST_ROLE, SHORTCODE_TAG
from tsugiki.text.reading.literals import BLOCK_TAG, CODE_ELEMENT, ENCLOSED, TAG
from tsugiki.text.reading.placeholders import WEBLATE, directives, is_unnumbered
from tsugiki.text.reading.sentences import PARTICLE
from tsugiki.text.writing.enclosing import Wrapper

MAX_INLINE_DEPTH = 20  # deeper tags are copied as placeholders are


def enclosing_pair(placeholder: str) -> str:
    """Weblate sends tags as placeholders. Two that touch the words between them stand for a pair of tags."""
    return (
        rf"(?<![A-Za-z0-9]){placeholder}(?=\w)(?!{PARTICLE}|から|まで|[a-z]{{1,2}}\b[ ,])"
        r"(?P<text>[^\[\]<>]{1,300}+)(?<=[\w.!?])"
        rf"(?<![をはがにのへ]){placeholder}(?![A-Za-z0-9])"
    )


# Line ends, tabs, other control characters and terminal colours come back unchanged.
_SEPARATOR = re.compile(r"((?:\x1b\[[0-9;]{0,40}[A-Za-z]|[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff])++)")
_MAY_WRAP = re.compile(r"</|\*|~~|\]\(|X\]|>`|\[/|[BI]<")
_INLINE = regex.compile(
    enclosing_pair(WEBLATE)
    # The title of a link in reStructuredText, and prose in POD's bold or italics.
    + rf"|(?<!`)(?:{REST_ROLE}`|`(?=[^`]{{1,600}}+`_))(?P<text>[^`<>]{{1,300}}?) <[^`<>]{{1,500}}+>`_{{0,2}}"
    r"|(?<![A-Za-z0-9_])[BI]<(?=[A-Za-z]++ [a-z]++[ >])(?P<text>[A-Za-z ,.']{1,300}+)>"
    rf"|{BLOCK_TAG}|{CODE_ELEMENT}|{ICON}|(?P<tag>{TAG}|{SHORTCODE_TAG}(?!\())"
    rf"|(?!\[[^\[\]]{{1,300}}+\]\()(?:{ENCLOSED})"
    r"|(?<![*~A-Za-z0-9])(?P<emphasis>\*{1,3}+|~~)(?=\w)(?P<text>[^*~<>]{1,300}+)(?<=\S)(?P=emphasis)(?![*~A-Za-z0-9])"
    r"|(?P<link>!?\[)(?P<text>[^\[\]<>]{1,300}+)\]\([^\s()]{1,2000}+\)",
    regex.V1,
)
_TAG_NAME = re.compile(r"[^\s<>/\[\]=]+")


def stretches(text: str, size: int) -> Iterator[str]:
    """Cut `text` at the first line feed after every `size` characters."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def split_layout(text: str) -> Iterator[tuple[str, bool]]:
    """Cut `text` into layout and runs of content; the flag says which are content."""
    for at, piece in enumerate(_SEPARATOR.split(text)):
        content = "" if at % 2 else piece.strip()
        if content:
            indent = len(piece) - len(piece.lstrip())
            yield from ((piece[:indent], False), (content, True), (piece[indent + len(content) :], False))
        else:
            yield piece, False


def _paired_marks(line: str) -> list[tuple[int, int, bool]]:
    """The start and end of each mark that has a partner, in order, and whether it opens."""
    marks: list[tuple[int, int, bool]] = []
    stack: list[tuple[str, int, int]] = []
    is_ordered = sum(not directive.is_numbered for directive in directives(line)) > 1
    for found in _INLINE.finditer(line):
        start, end = found.span()
        if is_ordered and found["tag"] and is_unnumbered(found[0]):
            continue  # <a href="%s"> must keep its place among the other placeholders
        if found["text"]:
            marks += [(start, found.start("text"), True), (found.end("text"), end, False)]
        elif found["tag"] and not found[0].endswith(("/>", "/]")):
            name, names = found[0][0] + _TAG_NAME.findall(found[0])[0], [name for name, _, _ in stack]
            if found[0][1] != "/":
                stack += [(name, start, end)] if len(stack) < MAX_INLINE_DEPTH else []
            elif name in names:
                depth = len(names) - 1 - names[::-1].index(name)
                marks += [(*stack[depth][1:], True), (start, end, False)]
                del stack[depth:]
    return sorted(marks)


def lift_inline_marks(line: str) -> tuple[str, list[Wrapper]]:
    """Take out paired tags, emphasis and links, to be put back around the same words."""
    if not _MAY_WRAP.search(line):
        return line, []
    stack = [Wrapper(0, 0, "", "")]
    pieces: list[str] = []
    at = length = 0
    for start, end, opens in _paired_marks(line):
        piece = line[at:start]
        if piece[-1:].isdigit() and line[end : end + 1].isdigit():
            piece += " "  # 10<sup>2</sup> is not 102
        pieces.append(piece)
        at, length = end, length + len(piece)
        if opens:
            wrapper = Wrapper(length, length, line[start:end], "")
            stack[-1].children.append(wrapper)
            stack.append(wrapper)
        else:
            wrapper = stack.pop()
            wrapper.end, wrapper.closing = length, line[start:end]
    return "".join(pieces) + line[at:], stack[0].children
