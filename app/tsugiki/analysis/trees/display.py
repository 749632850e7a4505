"""Trees for people to read."""

from collections.abc import Sequence
from typing import TypedDict

from tsugiki.analysis.trees.grammar import Grammar
from tsugiki.core.arrays import NONE, Records


class Constituent(TypedDict, total=False):
    """A phrase has children. A leaf has the index of its token."""

    label: str
    children: list["Constituent"]
    token: int


def nest(nodes: Records, grammar: Grammar, shape: str) -> Constituent:
    """Turn NODE records into nested constituents. A wide node, stored as a chain, gets its children back."""
    built: list[list[Constituent]] = []
    for left, right, label, token in nodes[["left", "right", "label", "head"]].tolist():
        if left == NONE:
            built.append([{"label": grammar.labels[label], "token": token}])
        else:
            children = built[left] + built[right]
            name = None if label == NONE else grammar.shown_label(grammar.labels[label], shape, False)
            built.append([{"label": name, "children": children}] if name else children)
    return built[-1][0]


def bracket(tree: Constituent, words: Sequence[str]) -> str:
    """Write a tree in the manner of the Penn Treebank."""
    if "token" in tree:
        inside = words[tree["token"]].replace("(", "-LRB-").replace(")", "-RRB-")
    else:
        inside = " ".join(bracket(child, words) for child in tree["children"])
    return f"({tree['label']} {inside})"
