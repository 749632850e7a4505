"""Putting a sentence's tokens into a new order, by rules, by a classifier, or not at all.

The new order is a list of slots. In a sentence of n tokens, slot i is token i. Slot n + i is a token that is
inserted after the phrase that token i heads, to stand for the particle that Japanese has there.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.preorder.head_final import AFTER, IN_PLACE, HeadFinalRules, placements
from tsugiki.analysis.preorder.learned import learned_swaps, node_features
from tsugiki.analysis.trees.building import HEAD_OUTWARD, build_tree
from tsugiki.analysis.trees.grammar import Attachments
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.core.arrays import NONE, Flags, Floats, Ints, Ragged, Records, read_only
from tsugiki.core.compiled import routine
from tsugiki.core.vocabulary import symbol


class Preorderer(NamedTuple):
    """One way to reorder a language, as compiled code reads it.

    The four arrays after `attachments` have an entry for each role.
    """

    attachments: Attachments
    placements: Ints
    dropped: Flags
    particles: Ints  # source symbols, or NONE
    role_symbols: Ints
    weights: Floats  # empty unless a classifier decides
    punctuation: int  # its role


def new_preorderer(
    language: str, rules: HeadFinalRules | None, word_id: Callable[[str], int], weights: Floats | None = None
) -> Preorderer:
    """Make a preorderer from rules, a classifier's weights, or both. With neither, no word moves."""
    grammar = grammar_of(language)
    rules = rules or HeadFinalRules(in_place=tuple(grammar.roles))
    particles = {role: word_id(symbol("particle", name)) for role, name in rules.particles.items()}
    return Preorderer(
        grammar.attachments,
        placements(grammar, rules),
        np.array([role in rules.dropped for role in grammar.roles]),
        np.array([particles.get(role, NONE) for role in grammar.roles], np.int32),
        np.array([word_id(symbol("role", role)) for role in grammar.roles], np.int32),
        read_only(np.zeros(0, np.float32) if weights is None else weights.astype(np.float32)),
        grammar.role_ids["punct"],
    )


@routine
def rule_swaps(preorderer: Preorderer, tokens: Records, tree: Records) -> Flags:
    """Say at which nodes the head-final rules make the two children change places."""
    swaps = np.zeros(len(tree), np.bool_)
    for number in range(len(tokens), len(tree)):
        node = tree[number]
        place = preorderer.placements[tokens[node.dependent].role]
        swaps[number] = place != IN_PLACE and (place == AFTER) == (node.dependent < node.head)
    return swaps


@routine
def _arrange_one(preorderer: Preorderer, tokens: Records, slots: Ints) -> int:
    """Write one sentence's new order into `slots`, and return how many slots that took."""
    size = len(tokens)
    tree = build_tree(tokens, preorderer.attachments, HEAD_OUTWARD)
    swaps = rule_swaps(preorderer, tokens, tree)
    if len(preorderer.weights):
        swaps = learned_swaps(node_features(tokens, tree, preorderer.role_symbols, swaps), preorderer.weights)
    stack = np.empty(2 * size + 1, np.int64)  # nodes, and slots of particles as their complements
    count, depth, stack[0] = 0, 1, len(tree) - 1
    while depth:
        depth -= 1
        number = stack[depth]
        if number < size:
            if number < 0 or not preorderer.dropped[tokens[number].role]:
                slots[count] = ~number if number < 0 else number
                count += 1
            continue
        node = tree[number]
        for child in (node.left, node.right) if swaps[number] else (node.right, node.left):
            if (
                tree[child].head == node.dependent
                and preorderer.particles[tokens[node.dependent].role] != NONE
            ):
                stack[depth] = ~(size + node.dependent)
                depth += 1
            stack[depth] = child
            depth += 1
    if count == 0:  # nothing but words that would be dropped
        for count in range(1, size + 1):
            slots[count - 1] = count - 1
    root = tree[-1].head
    if preorderer.particles[tokens[root].role] != NONE:  # it ends the sentence, before the last marks
        at = count
        while at and tokens[slots[at - 1] % size].role == preorderer.punctuation:
            slots[at], at = slots[at - 1], at - 1
        slots[at], count = size + root, count + 1
    return count


@routine
def arrange(preorderer: Preorderer, sentences: Ragged) -> Ragged:
    """Return the slots of each row of TOKEN records, in their new order. No row may be empty."""
    slots, offsets = np.empty(2 * len(sentences.values), np.int32), np.zeros(len(sentences.offsets), np.int64)
    for number in range(len(offsets) - 1):
        tokens = sentences.values[sentences.offsets[number] : sentences.offsets[number + 1]]
        offsets[number + 1] = offsets[number] + _arrange_one(preorderer, tokens, slots[offsets[number] :])
    return Ragged(slots[: offsets[-1]], offsets)
