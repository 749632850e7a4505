"""markdown-it's reading of inline marks, with the spelling that each had in the file."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tsugiki.text.reading.foreign_markup import ICON

_Rule = Callable[[StateInline, bool], bool]

# What common extensions add, and is copied whole: code elements, templates, formulas, wiki links and notes.
_EXTENSION = re.compile(
    r"<(code|kbd|samp|var)\b[^<>]{0,200}+>.{0,1000}?</\1>|\{\{.{0,200}?\}\}|\{%.{0,200}?%\}"
    r"|\$(?![\s0-9])[^$\n]{1,200}+(?<!\s)\$(?![0-9])|\[\[[^\[\]]{1,200}+\]\](?![(\[])"
    r"|\[\^[^\[\]\s]{1,100}+\](?!\()|" + ICON,
    re.S,
)
_TEXTUAL = ("text", "text_special", "softbreak")


def _extension(state: StateInline, silent: bool) -> bool:
    found = None if silent else _EXTENSION.match(state.src, state.pos, state.posMax)
    if found:
        state.push("extension", "", 0).meta["spelling"] = found[0]
        state.pos = found.end()
    return bool(found)


def _spelled(rule: _Rule) -> _Rule:
    """Make a rule note the characters that gave its last token."""

    def run(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if len(state.tokens) > count:
            state.tokens[-1].meta["spelling"] = state.src[start : state.pos]
            if rule is rules_inline.link:
                end = state.md.helpers.parseLinkLabel(state, start, True)
                state.tokens[-1].meta |= {
                    "spelling": state.src[end : state.pos],
                    "label": state.src[start + 1 : end],
                }
        return True

    return run


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough").disable("text_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    rules = {name: getattr(rules_inline, name) for name in ("link", "image", "autolink", "html_inline")}
    for name, rule in (rules | {"backticks": rules_inline.backtick}).items():
        parser.inline.ruler.at(name, _spelled(rule))
    parser.inline.ruler.before("link", "extension", _extension)
    return parser


def inline_tokens(text: str, references: dict[str, Any]) -> list[Token]:
    return _parser().inline.parse(text, _parser(), {"references": references}, [])


def structure(tokens: list[Token]) -> Counter[tuple[str, ...]]:
    """Each mark with those around it. A translation may change their order, but nothing else about them."""
    found: Counter[tuple[str, ...]] = Counter()
    around: list[str] = []
    for token in tokens:
        if token.nesting < 0:
            around.pop()
        elif token.type not in _TEXTUAL:
            found[*around, token.type, str(token.attrs), token.meta.get("spelling", "")] += 1
            around += [token.type] * token.nesting
    return found


def block_outline(text: str) -> list[tuple[str, str]]:
    """The blocks that some lines make by themselves, each with its mark."""
    tokens: list[Token] = []
    _parser().block.parse(text, _parser(), {}, tokens)
    return [(token.type, token.markup) for token in tokens]
