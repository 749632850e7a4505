"""Markdown: markdown-it finds the blocks, and only the text of paragraphs, headings and cells changes."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from markdown_it import MarkdownIt

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import Part, Slot, Text, splice
from tsugiki.formats.files.opening import lines
from tsugiki.formats.format import Contents, File, Task
from tsugiki.formats.markdown.inline import Inline
from tsugiki.text.passage import LETTER

_DEEPEST = 60  # markdown-it passes over what is nested deeper

_Change = tuple[int, int, Part]
_Place = tuple[int, int]

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*+[\r\n]++(?:.*?[\r\n])??(?:\1|\.\.\.)[ \t]*+(?:[\r\n]|\Z)", re.S
)
# Lines that belong to common extensions: admonitions, alerts, templates and MDX.
_DIRECTIVE = re.compile(
    r":::|!!! |\?\?\?\+? |\[!\w+\]\Z|\[TOC\]\Z|\{[%{:][^{}]*+\}\}?\Z|import .* from ['\"]"
)
_LEAD = re.compile(r"\[[ xX]\] +|\[\^[^\]\s]+\]: *|: +")  # a task, a footnote or a definition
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
        if lead or is_formula or _DIRECTIVE.match(line):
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
    breaks = [gap.lstrip(" \t") for gap in gaps]
    ends = ["  \n" if gap.startswith("  ") else "\n" for gap in gaps]
    text = "".join(
        content[first : min(last, end)] + tail for (first, last), tail in zip(run, [*ends, ""], strict=True)
    )
    if LETTER.search(text):
        inline = Inline(text, breaks, references)
        yield start, end, Slot([Text(inline.fragment.html, "html")], inline.write)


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
            # Inside a quotation, each further line begins with a mark that is no part of the HTML.
            rows = [row.strip() for row in token.content.split("\n")[: last - first]]
            start = content.rfind(rows[0], starts[first], starts[first + 1])
            if last - first == 1 or ">" not in content[starts[first] : start]:
                yield start, starts[last], Slot([Text(content[start : starts[last]], "html")], str)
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
