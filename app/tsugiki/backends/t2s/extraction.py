"""GHKM extraction with composed rules (Galley et al. 2004, 2006)."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.cuts import MAX_TARGET, UNLINKED, AlignedCorpus, is_closed, place
from tsugiki.backends.search.tables import MAX_SOURCE
from tsugiki.core.arrays import NONE, Flags, Ints, Records
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.vocabulary import MAX_VARIABLES


class TreeRules(NamedTuple):
    composed: int  # minimal rules in one rule
    variables: int
    exhaustive: bool  # whether an unaligned target word may join either neighbour, or only the top rule
    whole_phrases: int  # a constituent of this many words is a rule however many minimal rules it takes
    label_symbols: Ints  # NONE for a label that may not be a variable
    counted: Flags  # for each label, whether expanding it adds a minimal rule


class _Frontier(NamedTuple):
    """A tree with each node's target span. A frontier node has a label, and a span of its own."""

    sentence: int
    tree: Records
    target: Records
    lows: Ints
    highs: Ints
    is_frontier: Flags
    below: Ints  # the frontier nodes under the current root, in pre-order
    gaps: Ints  # the current rule's variables, as indices into `below`


@kernel
def _is_loose(target: Records, at: int) -> bool:
    return 0 <= at < len(target) and not target[at].high


@kernel
def _emit(found: _Frontier, rules: TreeRules, root: int, gap_count: int, out: Records, count: int) -> int:
    """Write the current rule, once for each way of attaching the unaligned words at its edges."""
    tree, target = found.tree, found.target
    # Two bits for the root and for each variable: whether its span takes in the word before, and after.
    for choice in range(4 ** (gap_count + 1) if rules.exhaustive else 1):
        cut, valid = out[min(count, len(out) - 1)], True
        for gap in range(NONE, gap_count):
            node = root if gap == NONE else found.below[found.gaps[gap]]
            before, after = choice >> (2 * gap + 2) & 1, choice >> (2 * gap + 3) & 1
            low, high = found.lows[node] - before, found.highs[node] + after
            valid &= (not before or _is_loose(target, low)) and (not after or _is_loose(target, high - 1))
            if node == len(tree) - 1:
                valid &= not before and not after
                low, high = 0, len(target)
            if gap == NONE:
                place(cut, found.sentence, tree[root].start, tree[root].end, low, high)
                source_size, target_size = cut.end - cut.start, high - low
                continue
            valid &= cut.target_start <= low and high <= cut.target_end
            for other in range(gap):
                valid &= high <= cut.gap_target_start[other] or cut.gap_target_end[other] <= low
            cut.gap_start[gap], cut.gap_end[gap] = tree[node].start, tree[node].end
            cut.gap_target_start[gap], cut.gap_target_end[gap] = low, high
            cut.gap_label[gap] = rules.label_symbols[tree[node].label]
            source_size -= tree[node].end - tree[node].start - 1
            target_size -= high - low - 1
        cut.variables = gap_count
        count += valid and source_size <= MAX_SOURCE and target_size <= MAX_TARGET
    return count


@kernel
def _compose(found: _Frontier, rules: TreeRules, root: int, size: int, out: Records, count: int) -> int:
    """Try each set of variables among the `size` frontier nodes under the root.

    The others that are not under a variable are expanded, and each adds one minimal rule.
    """
    tree, below, gaps = found.tree, found.below, found.gaps
    depth, at, expanded = 0, 0, 1
    whole = 1
    for node in range(size):
        whole += rules.counted[tree[below[node]].label]
    if whole > rules.composed and tree[root].end - tree[root].start <= rules.whole_phrases:
        count = _emit(found, rules, root, 0, out, count)
    while True:
        # Nodes before `at` are settled. Make the next one a variable if there is room, else expand it.
        while at < size and expanded <= rules.composed:
            if depth < rules.variables:
                gaps[depth], gaps[MAX_VARIABLES + depth] = at, expanded
                depth, end = depth + 1, tree[below[at]].end
                while at < size and tree[below[at]].start < end:
                    at += 1
            else:
                at, expanded = at + 1, expanded + rules.counted[tree[below[at]].label]
        if expanded <= rules.composed:
            count = _emit(found, rules, root, depth, out, count)
        if depth == 0:
            return count
        depth -= 1
        at, expanded = (
            gaps[depth] + 1,
            gaps[MAX_VARIABLES + depth] + rules.counted[tree[below[gaps[depth]]].label],
        )


@routine
def tree_cuts(
    corpus: AlignedCorpus, sentence: int, tree: Records, rules: TreeRules, out: Records, count: int
) -> int:
    """Append one sentence's rules to out[:count]. Return the new count, even if they did not fit."""
    source = corpus.source[corpus.source_offsets[sentence] : corpus.source_offsets[sentence + 1]]
    target = corpus.target[corpus.target_offsets[sentence] : corpus.target_offsets[sentence + 1]]
    lows, highs, is_frontier = (
        np.empty(len(tree), np.int32),
        np.empty(len(tree), np.int32),
        np.zeros(len(tree), np.bool_),
    )
    below, stack = np.empty(len(tree), np.int32), np.empty(len(tree) + 1, np.int32)
    found = _Frontier(
        sentence, tree, target, lows, highs, is_frontier, below, np.empty(2 * MAX_VARIABLES, np.int32)
    )
    for root, node in enumerate(tree):
        if node.left == NONE:
            lows[root], highs[root] = source[root].low, source[root].high
            if lows[root] == UNLINKED and not source[root].content:
                place(out[min(count, len(out) - 1)], sentence, root, root + 1, 0, 0)
                count += 1
        else:
            lows[root], highs[root] = (
                min(lows[node.left], lows[node.right]),
                max(highs[node.left], highs[node.right]),
            )
        if (
            node.label == NONE
            or not highs[root]
            or not is_closed(target, lows[root], highs[root], node.start, node.end)
        ):
            continue
        is_frontier[root] = rules.label_symbols[node.label] != NONE
        size, depth, stack[0] = 0, 1, root
        while depth:
            depth -= 1
            number = stack[depth]
            if number != root and is_frontier[number]:
                below[size] = number
                size += 1
            if tree[number].left != NONE:
                stack[depth], stack[depth + 1] = tree[number].right, tree[number].left
                depth += 2
        count = _compose(found, rules, root, size, out, count)
    return count
