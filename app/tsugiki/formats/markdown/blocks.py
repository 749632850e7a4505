"""Markdown: markdown-it finds the blocks, and only the text of paragraphs, headings and cells changes."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from markdown_it import MarkdownIt

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import Part, Slot, Text, line_end, splice, unless_unchanged
from tsugiki.formats.files.opening import lines
from tsugiki.formats.format import Contents, File, Task
from tsugiki.formats.markdown.inline import Inline
from tsugiki.formats.markdown.tokens import block_outline
from tsugiki.text.reading.sentences import LETTER

_DEEPEST = 60  # markdown-it passes over what is nested deeper

_Change = tuple[int, int, Part]
_Place = tuple[int, int]

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*+[\r\n]++(?:(?=[^\r\n]*[:=#\[]).*?[\r\n])??(?:\1|\.\.\.)[ \t]*+(?:[\r\n]|\Z)", re.S
)
# Lines that belong to common extensions: admonitions, alerts, templates and MDX.
_DIRECTIVE = re.compile(
    r":::|!!! |\?\?\?\+? |\[![\w|-]+\][-+]?\Z|\[TOC\]\Z|\{[%{:][^{}]*+\}\}?\Z|import .* from ['\"]"
)
_LEAD = re.compile(r"\[[ xX]\] +|\[\^[^\]\s]+\]: *|: +")  # a task, a footnote or a definition
_CALLOUT = re.compile(r"\[![\w-]+(?:\|[^\]]*)?\][-+]? +")  # its title has the rest of the line
_LONE_TAG = re.compile(r"\s*<(?!/?(?:code|kbd|samp|var|svg|math)\b)(?![^<>]*translate)[^<>]*>\s*", re.I)
_HEADING_ID = re.compile(r" \{[#:][^{}]*+\}\Z")


def _runs(content: str, places: list[_Place]) -> Iterator[list[_Place]]:
    """Cut a paragraph's lines into runs of prose."""
    run: list[_Place] = []
    in_formula = False
    for start, end in places:
        line = content[start:end]
        lead = _LEAD.match(line)
        is_formula = in_formula or line.startswith("$$")
        in_formula ^= is_formula and line.count("$$") % 2 == 1
        if callout := _CALLOUT.match(line):
            yield from (run, [(start + callout.end(), end)])
            run = []
        elif lead or is_formula or _DIRECTIVE.match(line):
            yield run
            run = [(start + lead.end(), end)] if lead else []
        else:
            run.append((start, end))
    yield run


def _change(content: str, run: list[_Place], references: dict[str, Any]) -> Iterator[_Change]:
    start, end = run[0][0], run[-1][1]
    if anchor := _HEADING_ID.search(content, start, end):
        end = anchor.start()
    gaps = [content[stop:resume] for (_, stop), (resume, _) in pairwise(run)]
    ends = ["  \n" if "  \n" in gap or "  \r" in gap else "\n" for gap in gaps]
    text = "".join(
        content[first : min(last, end)] + tail for (first, last), tail in zip(run, [*ends, ""], strict=True)
    )
    if LETTER.search(text):
        inline = Inline(text, references)
        # A line end is followed by the marks of the quotations and the indents of the lists that it is in.
        new_line = max((gap.lstrip(" \t") for gap in gaps), key=len, default="")
        slot = Slot(inline.texts, lambda *new: inline.write(*new).replace("\n", new_line))
        yield start, end, unless_unchanged(slot, content[start:end])


def _html_change(content: str, block: str, starts: list[int]) -> Iterator[_Change]:
    """`block` is the HTML without the marks of its quotations and lists. `starts` are its lines' offsets."""
    rows = block.split("\n")[: len(starts) - 1]
    # A block that begins with an inline tag is a block only while that tag has the first line to itself.
    first = int(bool(_LONE_TAG.fullmatch(rows[0])) and block_outline(f"a\n{rows[0]}") == block_outline("a"))
    text = "\n".join(rows[first:]).strip()
    start = content.rfind(rows[first].strip(), *starts[first : first + 2]) if text else -1
    if start < 0 or not LETTER.search(text):
        return
    end = start + len(content[start : starts[-1]].rstrip())
    last_row = content[starts[-2] : starts[-1]].rstrip("\r\n")
    new_line = line_end(content[start : starts[-1]]) + last_row[: max(0, len(last_row) - len(rows[-1]))]
    head = "".join(f"{row}\n" for row in rows[:first])

    def write(translation: str) -> str:
        is_sound = block_outline(head + translation) == block_outline(block)
        return translation.replace("\n", new_line) if is_sound else content[start:end]

    yield start, end, unless_unchanged(Slot([Text(text, "html")], write), content[start:end])


def _changes(content: str, offset: int) -> Iterator[_Change]:
    parser = (
        MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 5})
        .enable("table")
        .disable(["inline", "text_join"])
    )
    references: dict[str, Any] = {}
    starts = list(accumulate(map(len, lines(content[offset:])), initial=offset))
    cursor = offset
    for previous, token in pairwise([None, *parser.parse(content[offset:], {"references": references})]):
        if not token or not token.map:
            continue
        first, last = token.map
        if token.level > _DEEPEST:
            raise InputError(f"its lists and quotations are nested more than {_DEEPEST // 2} deep.")
        if token.type == "html_block":
            yield from _html_change(content, token.content, starts[first : last + 1])
        elif token.type == "inline" and previous and token.content:
            places = []
            for number, row in enumerate(token.content.split("\n"), first):
                if previous.tag in ("td", "th"):
                    row = row.replace("|", "\\|")
                    start = content.find(row, max(cursor, starts[number]), starts[number + 1])
                else:
                    start = content.rfind(row := row.strip(), starts[number], starts[number + 1])
                if row and start >= 0:  # a line of full-width spaces is part of a paragraph, but not prose
                    places.append((start, cursor := start + len(row)))
            for run in filter(None, _runs(content, places)):
                yield from _change(content, run, references)
    for label, reference in references.items():
        if label.startswith("^"):  # a footnote with no space in it, as Japanese ones are, passes for a link
            start, end = (starts[line] for line in reference["map"])
            start = content.index("[", start)
            for run in filter(
                None, _runs(content, [(start, start + len(next(lines(content[start:end])).rstrip()))])
            ):
                yield from _change(content, run, references)


def read_markdown(file: File, task: Task) -> Contents:
    content = file.text()
    front_matter = _FRONT_MATTER.match(content)
    parts = splice(content, _changes(content, front_matter.end() if front_matter else 0))
    return Contents.of(parts, file.output_encoding)
