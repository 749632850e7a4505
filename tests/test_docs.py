"""Every relative link in the manual leads to a file that exists, and to a heading that it has."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


@cache
def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """GitHub drops a heading's punctuation, joins its words with hyphens, and numbers any repeats."""
    seen = Counter()
    for before, block in zip(blocks(page), blocks(page)[1:], strict=False):
        if before.type == "heading_open":
            text = "".join(part.content for part in block.children if part.type in ("text", "code_inline"))
            name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def broken_links(page):
    for block in blocks(page):
        for part in block.children or ():
            link = urlsplit(address := part.attrs.get("href") or part.attrs.get("src") or "")
            if address and not link.scheme:
                target = page.parent / unquote(link.path) if link.path else page
                has_headings = link.fragment and target.suffix == ".md"
                if not target.exists() or (has_headings and unquote(link.fragment) not in anchors(target)):
                    yield address


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_image_or_heading_is_noticed(tmp_path):
    (tmp_path / "other.md").write_text("# The `fast` way, v1.0\n\n## Twice\n\n## Twice\n\n```\n# code\n```\n")
    (page := tmp_path / "page.md").write_text(
        "# Top\n\n[a](#top) [b](other.md#the-fast-way-v10) [c](other.md#twice-1) <https://example.com>\n"
        "`[d](quoted.md)` [e](gone.md) ![f](gone.png)\n\n| [g](other.md#code) | [h](#bottom) |\n|---|---|\n"
    )
    assert list(broken_links(page)) == ["gone.md", "gone.png", "other.md#code", "#bottom"]
