"""A sentence's forest: its best tree, and the trees that differ from it by one doubtful decision.

Merging them by span and label lets the decoder combine the differences freely, which gives far more variety
on a long sentence than the same number of k-best parses would.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.analysis.sentence import ROOT
from tsugiki.analysis.trees.building import build_tree, dominates
from tsugiki.analysis.trees.forest import LOOSE_BRANCH, Forest, node_key, pack
from tsugiki.analysis.trees.grammar import Attachments
from tsugiki.core.arrays import NONE, Floats, Ints, Records
from tsugiki.core.compiled import kernel, routine

LEAST_LOG_ODDS = -9.0  # an arc that is less likely than this, beside the best, makes no tree

_RIVAL_ARC = np.dtype([("dependent", np.int32), ("head", np.int32), ("score", np.float32)])


class TreeStyle(NamedTuple):
    attachments: Attachments
    shape: int
    label_symbols: Ints


class Doubts(NamedTuple):
    """What the analysis was unsure of, from which the rival trees are made.

    The forest counts positions and not tokens, so that a word can be cut in two. Token i covers the positions
    bounds[i]:bounds[i + 1].
    """

    bounds: Ints
    arc_scores: Floats  # as in Sentence, over the parser's own tokens
    parsed_tokens: Ints  # where those are in this sentence
    most_arcs: int
    optional: Ints  # tokens that may be absent; the next token then takes their positions
    absence_scores: Floats
    cuts: Ints  # positions at which a word may fall into two


@routine
def _rival_arcs(tokens: Records, doubts: Doubts) -> Records:
    """Return the likeliest ways to give one word another head, with their log odds against the best tree."""
    places, scores = doubts.parsed_tokens, doubts.arc_scores
    size = len(scores)
    columns, heads = np.zeros(len(tokens) + 1, np.int64), np.empty(len(tokens), np.int32)
    for number in range(size):
        columns[places[number]] = number + 1  # ROOT reads the spare entry, and so column 0
    for at in range(len(tokens)):
        heads[at] = tokens[at].head
    found, ranks, count = np.empty(size * size, _RIVAL_ARC), np.empty(size * size, np.int64), 0
    for row in range(size):
        dependent = places[row]
        for other in range(size):
            head, old = places[other], columns[heads[dependent]]
            score = scores[row, other + 1] - scores[row, old]
            if head in (dependent, heads[dependent]) or not score > LEAST_LOG_ODDS:
                continue
            if dominates(heads, dependent, head):  # the two change places
                score += scores[other, old] - scores[other, columns[heads[head]]]
            if score > LEAST_LOG_ODDS:
                found[count].dependent, found[count].head, found[count].score = dependent, head, min(score, 0)
                ranks[count] = np.int64(-score * 1e6) * len(found) + count
                count += 1
    chosen = np.empty(min(count, doubts.most_arcs), _RIVAL_ARC)
    for number, at in enumerate(np.argsort(ranks[:count])[: len(chosen)]):
        chosen[number] = found[at]
    return chosen


@kernel
def _key(tree: Records, number: int, bounds: Ints, root_label: int) -> int:
    node = tree[number]
    return node_key(
        bounds[node.start], bounds[node.end], root_label if number == len(tree) - 1 else node.label
    )


@kernel
def _add_tree(tree: Records, bounds: Ints, score: float, best: Records, out: Records, count: int) -> int:
    """Append to `out` those of a tree's branches that the best tree lacks, and return the new count.

    The best tree must be added first, so that its branches are out[:len(best) // 2]. `score` is divided
    evenly among the new branches, so a derivation that uses them all pays it once.
    """
    first, root_label = count, best[-1].label
    for number in range(len(tree) // 2 + 1, len(tree)):
        branch = out[count]
        branch.parent = _key(tree, number, bounds, root_label)
        branch.left = _key(tree, tree[number].left, bounds, root_label)
        branch.right = _key(tree, tree[number].right, bounds, root_label)
        is_new = True
        for at in range(len(best) // 2 if first else 0):
            is_new &= (
                out[at].parent != branch.parent
                or out[at].left != branch.left
                or out[at].right != branch.right
            )
        count += is_new
    for at in range(first, count):
        out[at].score = score / (count - first)
    return count


@routine
def _reattached(tokens: Records, dependent: int, head: int) -> Records:
    """Return the tokens with `dependent` under `head`. If `head` was below it, the two change places."""
    changed, above = tokens.copy(), head
    while above > ROOT and above != dependent:
        above = tokens[above].head
    if above == dependent:
        changed[head].head, changed[head].role = tokens[dependent].head, tokens[dependent].role
        changed[dependent].role = tokens[head].role
    changed[dependent].head = head
    return changed


@routine
def _without(tokens: Records, bounds: Ints, absent: int) -> tuple[Records, Ints]:
    """Return the tokens and their bounds with one token left out. The next token takes its positions."""
    fewer, merged = tokens[1:].copy(), bounds[1:].copy()
    for at in range(absent):
        fewer[at] = tokens[at]
    for at in range(absent + 1):
        merged[at] = bounds[at]
    for token in fewer:
        token.head -= token.head > absent
    return fewer, merged


@routine
def build_forest(tokens: Records, style: TreeStyle, doubts: Doubts) -> Forest:
    """Return the best tree merged with its rivals. If there are no doubts, the forest is that one tree.

    An optional token must have a head and no dependent.
    """
    rules, bounds = style.attachments, doubts.bounds
    best, arcs = build_tree(tokens, rules, style.shape), _rival_arcs(tokens, doubts)
    loose = np.empty((1 + len(arcs) + len(doubts.optional)) * len(tokens) + len(doubts.cuts), LOOSE_BRANCH)
    count = _add_tree(best, bounds, 0.0, best, loose, 0)
    for arc in arcs:
        tree = build_tree(_reattached(tokens, arc.dependent, arc.head), rules, style.shape)
        count = _add_tree(tree, bounds, arc.score, best, loose, count)
    for number, absent in enumerate(doubts.optional):
        fewer, merged = _without(tokens, bounds, absent)
        score = doubts.absence_scores[number]
        count = _add_tree(build_tree(fewer, rules, style.shape), merged, score, best, loose, count)
    token = NONE
    for cut in doubts.cuts:
        while bounds[token + 1] < cut:
            token += 1
        branch, label = loose[count], tokens[token].category
        branch.parent, branch.score = _key(best, token, bounds, best[-1].label), 0.0
        branch.left, branch.right = (
            node_key(bounds[token], cut, label),
            node_key(cut, bounds[token + 1], label),
        )
        count += 1
    return pack(_key(best, len(best) - 1, bounds, best[-1].label), loose[:count], style.label_symbols)
