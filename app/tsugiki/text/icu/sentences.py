"""Cutting a message into sentences, so that a choice takes in only the words that depend on it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tsugiki.text.icu.syntax import Choice, Node
from tsugiki.text.reading.marked import MarkedText

_STOP = re.compile(r"[.!?。！？][\"”」)]?\s*\Z")
_MAY_CUT = re.compile(r"[.!?。！？\n]")
_LINE = re.compile(r"\n\s*")
_TAG = re.compile(r"<(/?)(?!(?:br|hr|img|input)\b)\w[^<>]*(?<!/)>")


def _ends_sentence(nodes: Sequence[Node]) -> bool:
    if nodes and isinstance(last := nodes[-1], Choice):
        return all(_ends_sentence(branch.nodes) for branch in last.branches if branch.nodes)
    return bool(nodes and isinstance(nodes[-1], str) and _STOP.search(nodes[-1][-20:]))


def _starts(shape: str, language: str) -> Iterator[int]:
    """Where sentences start, other than between a tag and its partner."""
    marked = MarkedText(shape, language, "ja" if language == "en" else "en")
    starts = {marked.to_raw(start) for start, _ in marked.sentences(0, len(marked.text))[1:]}
    starts |= {line.end() for line in _LINE.finditer(shape)}
    depth = 0
    for last, start in pairwise([0, *sorted(starts)]):
        depth += sum(-1 if closes else 1 for closes in _TAG.findall(shape, last, start))
        if depth <= 0:
            yield start


def joined(nodes: Sequence[Node]) -> list[Node]:
    """Make one string of those that stand side by side."""
    merged: list[Node] = []
    for is_text, group in groupby(filter(None, nodes), lambda node: isinstance(node, str)):
        run = list(group)
        merged += ["".join(map(str, run))] if is_text else run
    return merged


def sentences(nodes: list[Node], language: str) -> list[list[Node]]:
    """Each keeps the space after it. Those without a choice are not parted from each other."""
    if len(nodes) < 2 or not any(isinstance(node, Choice) for node in nodes):
        return [nodes]
    shape, items = "", list[Node]()  # an item for each character of the shape
    for node in nodes:
        if isinstance(node, str):
            shape += node
            items += node
        else:
            word = "Word" + ("." if language == "en" else "。") * _ends_sentence([node])
            shape += word
            items += [node, *[""] * (len(word) - 1)]
    if not _MAY_CUT.search(shape.rstrip()[:-1]):
        return [nodes]
    cut = (items[start:end] for start, end in pairwise([0, *_starts(shape, language), len(shape)]))
    found: list[list[Node]] = []
    for has_choice, group in groupby(cut, lambda part: any(isinstance(item, Choice) for item in part)):
        run = list(group)
        found += map(joined, run) if has_choice else [joined([item for part in run for item in part])]
    return list(filter(None, found))
