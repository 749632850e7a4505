"""From one partition's instances, which hold all those of their source sides, to its distinct rules."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.features import ORIENTATIONS
from tsugiki.core.arrays import Doubles, Floats, Ints, Longs, Records
from tsugiki.core.compiled import routine
from tsugiki.core.costs import to_costs
from tsugiki.model.systems import MOST_KINDS
from tsugiki.training.counting.hashes import number_hashes
from tsugiki.training.kinds.senses import BlockKinds, best_sense, kind_scores
from tsugiki.training.lm.counting import count_counts
from tsugiki.training.lm.estimation import discounts
from tsugiki.training.rules.instances import rule_hashes
from tsugiki.training.rules.pruning import Pruning, best_of_each_source, expected_uses, highest, worth

DISTINCT_RULE = np.dtype(
    [
        ("source", np.int64),
        ("target", np.int64),
        ("mass", np.float32),  # its count, weighted
        ("taken", np.float32),  # what smoothing takes off that
    ]
)
# A rule that has a chance of a place in the table.
CANDIDATE = np.dtype(
    [
        ("source", np.int64),
        ("target", np.int64),
        ("block", np.int32),  # where its best-aligned instance is
        ("cut", np.int32),
        ("lexical", np.float32),
        ("count", np.int32),
        ("uses", np.float32),  # how often new text is expected to have it
        ("orientation_costs", np.uint8, (2 * ORIENTATIONS,)),
        ("kind_scores", np.uint8, (MOST_KINDS,)),
    ],
    align=True,
)

_ORIENTATION_PRIOR = 0.5
_SPARE_TRANSLATIONS = 2  # times the table's limit, as the inverse probabilities may yet change their ranks


class CountingPlan(NamedTuple):
    weights: Doubles  # of each block
    kinds: BlockKinds
    pruning: Pruning
    most: int  # candidates from each partition


class _Rules(NamedTuple):
    examples: Ints  # each rule's best-aligned instance
    counts: Ints
    spread: Ints  # how many blocks have it
    mass: Doubles


@routine
def _gather(instances: Records, rules: Ints, size: int, weights: Doubles) -> _Rules:
    """`rules` numbers the rule of each instance. The instances come block by block."""
    found = _Rules(
        np.empty(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size)
    )
    best, blocks = np.full(size, -np.inf, np.float32), np.full(size, -1, np.int32)
    for at, rule in enumerate(rules):
        instance = instances[at]
        if instance.lexical > best[rule]:
            best[rule], found.examples[rule] = instance.lexical, at
        found.counts[rule] += 1
        found.spread[rule] += blocks[rule] != instance.block
        found.mass[rule] += weights[instance.block]
        blocks[rule] = instance.block
    return found


def _orientation_scores(instances: Records, owners: Longs, size: int) -> Floats:
    """Return a row of log probabilities for each candidate. `owners` has each instance's, or `size`."""
    scores = []
    for side in instances["orientations"].T:
        times = np.bincount(owners * ORIENTATIONS + side, minlength=(size + 1) * ORIENTATIONS)
        times = times.reshape(-1, ORIENTATIONS)
        prior = _ORIENTATION_PRIOR * (times.sum(axis=0) + 1) / (len(instances) + ORIENTATIONS)
        scores.append(np.log((times + prior) / (times.sum(axis=1, keepdims=True) + _ORIENTATION_PRIOR)))
    return np.hstack(scores, dtype=np.float32)[:size]


def count_partition(plan: CountingPlan, instances: Records) -> tuple[Records, Records]:
    """Return every rule as a DISTINCT_RULE, and the most promising as CANDIDATEs."""
    index, numbers = number_hashes(rule_hashes(instances))
    rules = _gather(instances, numbers, len(index.hashes), plan.weights)
    examples = instances.take(rules.examples)
    distinct = np.empty(len(examples), DISTINCT_RULE)
    distinct["source"], distinct["target"] = examples["source"], examples["target"]
    discount = discounts(count_counts(rules.counts))[np.minimum(rules.counts, 3)]
    distinct["mass"], distinct["taken"] = rules.mass, rules.mass * discount / rules.counts

    sources = number_hashes(distinct["source"].copy())[1]
    direct = np.log((rules.mass - distinct["taken"]) / np.bincount(sources, rules.mass)[sources])
    demand = np.bincount(numbers, plan.kinds.demands[instances["block"]]).astype(np.float64)
    uses = expected_uses(rules.counts, rules.spread, demand, examples["size"], examples["lexical"])
    kept = np.flatnonzero((examples["size"] <= plan.pruning.rare_rule_size) | (rules.counts > 1))
    by_kind = kind_scores(plan.kinds, instances["block"], numbers, sources, rules.mass, kept)
    merit = direct[kept] + 0.1 * examples["lexical"][kept] + best_sense(by_kind)
    best = best_of_each_source(sources[kept], merit, _SPARE_TRANSLATIONS * plan.pruning.table_limit)
    best = best[highest(worth(uses[kept[best]], direct[kept[best]], -np.inf), plan.most)]
    kept = kept[best]

    candidates, owners = np.zeros(len(kept), CANDIDATE), np.full(len(examples), len(kept))
    for field in ("source", "target", "block", "cut", "lexical"):
        candidates[field] = examples[field][kept]
    candidates["count"], candidates["uses"] = rules.counts[kept], uses[kept]
    candidates["kind_scores"][:, : plan.kinds.kind_count] = by_kind[best]
    owners[kept] = np.arange(len(kept))
    candidates["orientation_costs"] = to_costs(_orientation_scores(instances, owners[numbers], len(kept)))
    return distinct, candidates
