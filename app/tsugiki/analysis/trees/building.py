"""Building a binary phrase-structure tree from one sentence's dependencies."""

from typing import NamedTuple

import numpy as np

from tsugiki.analysis.sentence import ROOT
from tsugiki.analysis.trees.grammar import Attachments
from tsugiki.core.arrays import NONE, Ints, Records
from tsugiki.core.compiled import kernel, routine

# docs/tree-to-string.md describes the shapes. The last two have wide nodes, with more than two children.
# With `none`, a wide node is a phrase. With `dependency`, it is a head with all its dependents: the top of
# its chain is labelled with the head's role, and the links below with the head's category.
SHAPES = ("head", "left", "right", "none", "dependency")
HEAD_OUTWARD, LEFT, RIGHT, FLAT, DEPENDENCY = range(len(SHAPES))

# Node i is token i's leaf, children come before their parents, and the root is last. A wide node is stored
# as a chain whose inner links have the label NONE.
NODE = np.dtype(
    [
        ("left", np.int32),
        ("right", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("label", np.int32),
        ("head", np.int32),  # the content word that heads it
        ("dependent", np.int32),  # the token whose phrase joined last
    ]
)


class _Phrase(NamedTuple):
    """The phrase that is being built. Its children so far are the nodes parts[ends[0]:ends[1]]."""

    nodes: Records
    parts: Ints
    ends: Ints
    made: Ints
    shape: int


@kernel
def dominates(heads: Ints, ancestor: int, token: int) -> bool:
    """Say whether `token` is `ancestor`, or depends on it directly or through other words."""
    while token != ROOT and token != ancestor:
        token = heads[token]
    return token == ancestor


@kernel
def make_projective(heads: Ints) -> None:
    """Change `heads` so that no two dependencies cross, and every phrase is an unbroken stretch of words.

    A word that is separated from its head by a word of another phrase is attached to its head's head instead.
    The shortest such dependency goes first (Nivre and Nilsson 2005).
    """
    while True:
        lifted, shortest = NONE, len(heads)
        for token in range(len(heads)):
            head = heads[token]
            if head != ROOT and abs(head - token) < shortest:
                for between in range(min(head, token) + 1, max(head, token)):
                    if not dominates(heads, head, between):
                        lifted, shortest = token, abs(head - token)
        if lifted == NONE:
            return
        heads[lifted] = heads[heads[lifted]]


@kernel
def _close(phrase: _Phrase, label: int, head: int, dependent: int) -> None:
    """Join the phrase's children so far under one node, which becomes its only child."""
    parts, ends = phrase.parts, phrase.ends
    while ends[1] - ends[0] > 1:
        at = ends[1] - 2 if phrase.shape == RIGHT else ends[0]
        node = phrase.nodes[phrase.made[0]]
        node.left, node.right, node.head, node.dependent = parts[at], parts[at + 1], head, dependent
        node.start, node.end = phrase.nodes[node.left].start, phrase.nodes[node.right].end
        node.label = NONE if phrase.shape == FLAT and ends[1] - ends[0] > 2 else label
        parts[at] = parts[at + 1] = phrase.made[0]
        phrase.made[0] += 1
        if phrase.shape == RIGHT:
            ends[1] -= 1
        else:
            ends[0] += 1


@kernel
def _lowest_rank(tokens: Records, heads: Ints, rules: Attachments, head: int, start: int, side: int) -> int:
    """Return the lowest rank among the head's dependents on one side, from `start` outward.

    Nearer dependents must join first, so a near one takes the rank of a farther one that is more urgent.
    """
    lowest = np.iinfo(np.int32).max
    for token in range(start, len(heads) if side else -1, 1 if side else -1):
        if heads[token] == head:
            lowest = min(lowest, rules.ranks[tokens[token].role, side])
    return lowest


@kernel
def _project(
    tokens: Records, heads: Ints, rules: Attachments, head: int, tops: Ints, phrase: _Phrase
) -> None:
    """Build the phrase of `head` from the finished phrases, `tops`, of its dependents."""
    nodes, parts, ends = phrase.nodes, phrase.parts, phrase.ends
    ends[0], ends[1], parts[len(heads)] = len(heads), len(heads) + 1, head
    label, dependent = int(tokens[head].category), NONE
    while True:
        start, end = nodes[parts[ends[0]]].start, nodes[parts[ends[1] - 1]].end
        left = _lowest_rank(tokens, heads, rules, head, start - 1, 0)
        right = _lowest_rank(tokens, heads, rules, head, end, 1)
        if min(left, right) == np.iinfo(np.int32).max:
            break
        joining = end if right <= left else start - 1
        while heads[joining] != head:
            joining = heads[joining]
        new_label = label if phrase.shape == DEPENDENCY else rules.labels[tokens[joining].role, label]
        if phrase.shape in (HEAD_OUTWARD, DEPENDENCY) or new_label != label:
            _close(phrase, label, head, dependent)
        if right <= left:
            parts[ends[1]] = tops[joining]
            ends[1] += 1
        else:
            ends[0] -= 1
            parts[ends[0]] = tops[joining]
        label, dependent = new_label, joining
    _close(phrase, label, head, dependent)
    tops[head] = parts[ends[0]]
    is_word = tops[head] == head and rules.phrases[label] == label  # a function word keeps its category
    by_role = phrase.shape == DEPENDENCY and not is_word
    nodes[tops[head]].label = rules.relations[tokens[head].role] if by_role else rules.phrases[label]


@routine
def build_tree(tokens: Records, rules: Attachments, shape: int) -> Records:
    """Return the NODE records for one or more TOKEN records, whose heads must form a tree."""
    size = len(tokens)
    nodes, heads, waiting = np.empty(2 * size - 1, NODE), np.empty(size, np.int32), np.zeros(size, np.int32)
    for at in range(size):
        leaf, heads[at] = nodes[at], tokens[at].head
        leaf.left = leaf.right = leaf.dependent = NONE
        leaf.start, leaf.end, leaf.label, leaf.head = at, at + 1, tokens[at].category, at
    make_projective(heads)
    for head in heads:
        if head != ROOT:
            waiting[head] += 1
    made, tops = np.empty(1, np.int32), np.empty(size, np.int32)
    made[0] = size
    phrase = _Phrase(nodes, np.empty(2 * size + 1, np.int32), np.empty(2, np.int32), made, shape)
    for first in range(size):
        token = first
        while token != ROOT and waiting[token] == 0:
            _project(tokens, heads, rules, token, tops, phrase)
            waiting[token], token = NONE, heads[token]
            if token != ROOT:
                waiting[token] -= 1
    return nodes
