"""Kneser-Ney smoothed probabilities of chosen rules (Foster et al. 2006), in one pass over all rules."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Doubles, Floats, Records
from tsugiki.core.compiled import kernel, routine
from tsugiki.training.counting.hashes import HashIndex, find_hash, number_hashes
from tsugiki.training.rules.instances import rule_hash, rule_hashes

_MASS, _TAKEN, _RULES = range(3)


class _Sums(NamedTuple):
    """For each of some hashes, sums over the distinct rules that have it."""

    hashes: HashIndex
    sums: Doubles  # [hash, _MASS or _TAKEN or _RULES]


@kernel
def _add(into: _Sums, wanted: int, mass: float, taken: float) -> bool:
    number = find_hash(into.hashes, wanted)
    if number != NONE:
        into.sums[number, _MASS] += mass
        into.sums[number, _TAKEN] += taken
        into.sums[number, _RULES] += 1
    return number != NONE


@routine
def _add_rules(rules: Records, sources: _Sums, targets: _Sums, wholes: _Sums) -> None:
    for rule in rules:
        has_source = _add(sources, rule.source, rule.mass, rule.taken)
        if _add(targets, rule.target, rule.mass, rule.taken) and has_source:
            _add(wholes, rule_hash(rule.source, rule.target), rule.mass, rule.taken)


def probabilities(chosen: Records, partitions: Iterable[Records]) -> Floats:
    """Return log p(target | source) and log p(source | target) of records with the hashes of their sides.

    `partitions` hold the DISTINCT_RULE records of the whole corpus, with those rules among them.
    """
    keys = chosen["source"].copy(), chosen["target"].copy(), rule_hashes(chosen)
    indexed, size = list(map(number_hashes, keys)), 0
    found = [_Sums(index, np.zeros((len(index.hashes), 3))) for index, _ in indexed]
    for rules in partitions:
        _add_rules(rules, *found)
        size += len(rules)

    def column(which: int, name: int) -> Doubles:
        return found[which].sums[:, name][indexed[which][1]]

    own = column(2, _MASS) - column(2, _TAKEN)
    shares = (
        (own + column(given, _TAKEN) * column(outcome, _RULES) / size) / column(given, _MASS)
        for given, outcome in ((0, 1), (1, 0))
    )
    return np.stack([np.log(share).astype(np.float32) for share in shares])
