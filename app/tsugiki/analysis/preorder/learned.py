"""Learned preordering (after Hoshino et al. 2015).

At each node of a sentence's binary tree, a linear classifier decides whether the two children change places.
"""

from typing import Any

import numpy as np

from tsugiki.core.arrays import NONE, Flags, Floats, Ints, Records, mix
from tsugiki.core.compiled import kernel, routine

WEIGHT_COUNT = 1 << 18
FEATURE_COUNT = 26


@kernel
def _hash(template: int, first: Any, second: Any, third: Any) -> int:
    return mix(mix(mix(template, first), second), third) & (WEIGHT_COUNT - 1)


@routine
def node_features(tokens: Records, tree: Records, role_symbols: Ints, by_rule: Flags) -> Ints:
    """Return a row of features for each node of a head-outward tree, each as the index of its weight.

    A feature is a hash of the joining phrase's role and two facts about its context. `by_rule` says at which
    nodes the head-final rules would swap. Stored models depend on these features and their order.
    """
    size = len(tokens)
    features = np.zeros((len(tree), FEATURE_COUNT), np.int32)
    above = np.full(len(tree), NONE, np.int64)  # the role of the phrase that joins next
    for node in tree[size:]:
        above[node.left] = above[node.right] = role_symbols[tokens[node.dependent].role]
    for number in range(size, len(tree)):
        node = tree[number]
        head, dependent = tokens[node.head], tokens[node.dependent]
        on_left = node.dependent < node.head
        joining, joined = (
            (tree[node.left], tree[node.right]) if on_left else (tree[node.right], tree[node.left])
        )
        role = np.int64(role_symbols[dependent.role]) * 2 + on_left
        first, last = np.int64(tokens[joining.start].word), np.int64(tokens[joining.end - 1].word)
        before_last = np.int64(tokens[joining.end - 2].word) if joining.end - joining.start > 1 else NONE
        inner_first, inner_last = np.int64(tokens[joined.start].word), np.int64(tokens[joined.end - 1].word)
        following = np.int64(tokens[node.end].word) if node.end < size else NONE
        preceding = np.int64(tokens[node.start - 1].word) if node.start else NONE
        inner_role = (
            np.int64(role_symbols[tokens[joined.dependent].role]) if joined.dependent != NONE else NONE
        )
        head_role, head_tag, head_word = (
            np.int64(role_symbols[head.role]),
            np.int64(head.tag),
            np.int64(head.lemma),
        )
        tag, word, ending = (
            np.int64(dependent.tag),
            np.int64(dependent.lemma),
            np.int64(tokens[max(size - 2, 0)].word),
        )
        lengths = min(joining.end - joining.start, 5) * 8 + min(joined.end - joined.start, 5)
        contexts = (
            (0, np.int64(by_rule[number])), (tag, 0), (word, 0), (head_tag, 0), (head_word, 0),
            (tag, head_tag), (word, head_tag), (tag, head_word), (first, 0), (last, 0), (last, before_last),
            (last, head_word), (last, head_tag), (last, word), (last, inner_first), (last, inner_last),
            (last, following), (last, inner_role), (last, head_role), (last, above[number]),
            (first, preceding), (first, head_word), (lengths, 0), (ending, word), (inner_role, head_tag),
            (last, lengths),
        )  # fmt: skip
        for template in range(FEATURE_COUNT):
            features[number, template] = _hash(template, role, contexts[template][0], contexts[template][1])
    return features


@routine
def learned_swaps(features: Ints, weights: Floats) -> Flags:
    """Say at which nodes the children change places: those whose features' weights add up to over zero."""
    swaps = np.zeros(len(features), np.bool_)
    for number in range(len(features) // 2 + 1, len(features)):
        total = 0.0
        for feature in features[number]:
            total += weights[feature]
        swaps[number] = total > 0
    return swaps
