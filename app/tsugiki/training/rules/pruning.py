"""Choosing the rules that a table would miss most, by relative entropy (Zens et al. 2012).

A rule is worth the times that it will be used, multiplied by how much likelier it makes its translation than
two shorter rules would. So a long rule that only repeats its parts goes first, however common it is.
"""

from typing import Any, NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Bytes, Doubles, Floats, Ints, Longs, Record, Records, mix
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.costs import COST_STEP
from tsugiki.training.lm.counting import count_counts
from tsugiki.training.lm.estimation import discounts

_WITHOUT_PARTS = -6.0  # the log probability that a translation is taken to have if no shorter rules make it
_LEAST_GAIN = 0.2  # nats; even a rule that repeats its parts saves the search from joining them wrongly
_SWAP_COST = 1.0  # nats, for two parts that must change places
_NEARBY_REPEAT = 0.5  # what a repeat within one block counts for: documents repeat themselves
_TRUST_IN_LINKS = 0.03  # for each nat of lexical weight


class Pruning(NamedTuple):
    table_limit: int
    rare_rule_size: int
    max_rules: int
    cost_step: float = COST_STEP


def expected_uses(counts: Ints, spread: Ints, mass: Doubles, sizes: Bytes, lexical: Floats) -> Doubles:
    """Estimate how often a corpus like this one would have each rule. A long rule seldom comes back."""
    taken = np.stack([discounts(count_counts(counts[sizes == size])) for size in range(sizes.max() + 1)])
    apart = (spread + _NEARBY_REPEAT * (counts - spread)) / counts
    uses: Doubles = mass * (1 - taken[sizes, np.minimum(counts, 3)] / counts) * apart
    return uses * np.exp(_TRUST_IN_LINKS * lexical)


def worth(uses: Any, direct: Any, from_parts: Any) -> Any:
    return uses * (np.maximum(direct - np.maximum(from_parts, _WITHOUT_PARTS), 0) + _LEAST_GAIN)


def highest(values: Any, most: int) -> Longs:
    """Return the places of the `most` highest values, in order of place."""
    return (
        np.sort(np.argsort(-values, kind="stable")[:most]) if most < len(values) else np.arange(len(values))
    )


def best_of_each_source(sources: Ints, merit: Any, limit: int) -> Longs:
    """Return the places of the `limit` best rules of each source side, in order of place."""
    is_kept = np.bincount(sources)[sources] <= limit
    ranked = np.flatnonzero(~is_kept)
    ranked = ranked[np.lexsort((-merit[ranked], sources[ranked]))]
    is_kept[ranked[:limit]] = True
    is_kept[ranked[limit:]] = sources[ranked[limit:]] != sources[ranked[:-limit]]
    return np.flatnonzero(is_kept)


@kernel
def _footprint(cut: Record) -> int:
    """Return a code for the words that a cut covers. Those of two parts give that of their whole by XOR."""
    code = mix(1, cut.start) ^ mix(1, cut.end) ^ mix(1 << 20, cut.target_start) ^ mix(1 << 20, cut.target_end)
    for gap in range(cut.variables):
        code ^= mix(1, cut.gap_start[gap]) ^ mix(1, cut.gap_end[gap])
        code ^= mix(1 << 20, cut.gap_target_start[gap]) ^ mix(1 << 20, cut.gap_target_end[gap])
    return code


@kernel
def _word_count(cut: Record) -> int:
    count = cut.end - cut.start + cut.target_end - cut.target_start
    for gap in range(cut.variables):
        count -= cut.gap_end[gap] - cut.gap_start[gap] + cut.gap_target_end[gap] - cut.gap_target_start[gap]
    return count


@kernel
def _are_swapped(one: Record, other: Record) -> bool:
    is_beside = one.end <= other.start or other.end <= one.start
    are_written = one.target_start < one.target_end and other.target_start < other.target_end
    return is_beside and are_written and (one.start < other.start) != (one.target_start < other.target_start)


@routine
def scores_from_parts(cuts: Records, direct: Floats, wanted: Longs) -> Floats:
    """Return the best log probability that two other cuts of its sentence give each wanted cut, or -inf.

    `direct` has the log probability of each cut's rule. `cuts` and `wanted` are in order of sentence.
    """
    scores, inside = np.full(len(wanted), -np.inf, np.float32), np.empty(len(cuts), np.int64)
    codes, sizes = np.empty(len(cuts), np.int64), np.empty(len(cuts), np.int32)
    for at in range(len(cuts)):
        codes[at], sizes[at] = _footprint(cuts[at]), _word_count(cuts[at])
    first, last, sentence = 0, 0, NONE
    for number, at in enumerate(wanted):
        whole, count = cuts[at], 0
        if whole.sentence != sentence:
            first, last, sentence = at, at, whole.sentence
            while first and cuts[first - 1].sentence == sentence:
                first -= 1
            while last < len(cuts) and cuts[last].sentence == sentence:
                last += 1
        for part in range(first, last):
            if (
                0 < sizes[part] < sizes[at]
                and whole.start <= cuts[part].start
                and cuts[part].end <= whole.end
            ):
                for other in inside[:count]:
                    if codes[part] ^ codes[other] == codes[at] and sizes[part] + sizes[other] == sizes[at]:
                        score = (
                            direct[part] + direct[other] - _SWAP_COST * _are_swapped(cuts[part], cuts[other])
                        )
                        scores[number] = max(scores[number], score)
                inside[count] = part
                count += 1
    return scores
