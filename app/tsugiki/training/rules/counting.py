"""From instances to distinct rules with their probabilities.

A large corpus has a hundred million instances, so the arrays are narrow and the loops make no copies.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.features import ORIENTATIONS
from tsugiki.core.arrays import Doubles, Floats, Ints, Longs, Records
from tsugiki.core.compiled import routine
from tsugiki.errors import InputError
from tsugiki.training.lm.estimation import discounts

_ORIENTATION_PRIOR = 0.5
_LAST_KEY = np.iinfo(np.int64).max


class Grouped(NamedTuple):
    """Rule r has the instances order[starts[r]:starts[r + 1]]."""

    order: Ints
    starts: Ints
    examples: Ints  # each rule's best-aligned instance
    mass: Ints  # its count, weighted


class Probabilities(NamedTuple):
    sources: Ints  # the same number for rules with the same source side
    direct: Floats
    inverse: Floats


@routine
def _runs(keys: Longs, order: Longs) -> Ints:
    """Number the distinct keys, given the order that sorts them."""
    numbers, count = np.empty(len(keys), np.int32), 0
    for place, at in enumerate(order):
        count += place > 0 and keys[at] != keys[order[place - 1]]
        numbers[at] = count
    return numbers


@routine
def _gather(instances: Records, order: Ints) -> Grouped:
    starts, count = np.empty(len(order) + 1, np.int32), 0
    examples, mass = np.empty(len(order), np.int32), np.zeros(len(order), np.int32)
    for place, at in enumerate(order):
        instance, best = instances[at], instances[examples[count - 1] if count else at]
        if not count or instance.source != best.source or instance.target != best.target:
            starts[count], examples[count] = place, at
            count += 1
        elif (instance.lexical, -at) > (best.lexical, -examples[count - 1]):
            examples[count - 1] = at
        mass[count - 1] += instance.weight
    starts[count] = len(order)
    return Grouped(order, starts[: count + 1], examples[:count], mass[:count])


def group(instances: Records) -> Grouped:
    """Instances that hold a barred token are left out."""
    if len(instances) > np.iinfo(np.int32).max // 2:
        raise InputError("The corpus gives over a billion rules. Lower max_words, or train on a part of it.")
    keys, is_barred = instances["source"] * 31, np.isinf(instances["lexical"])
    keys += instances["target"]
    keys[is_barred] = _LAST_KEY
    order = np.argsort(keys)[: len(keys) - np.count_nonzero(is_barred)].astype(np.int32)
    del keys
    return _gather(instances, order)


@routine
def _smoothed(grouped: Grouped, given: Ints, outcome: Ints, discount: Doubles) -> Floats:
    """Return Kneser-Ney smoothed log p(outcome | given) of each rule (Foster et al. 2006)."""
    size = len(given)
    totals, taken, variety = np.zeros(size, np.int32), np.zeros(size, np.float32), np.zeros(size, np.int32)
    scores = np.empty(size, np.float32)
    for rule, mass in enumerate(grouped.mass):
        count = grouped.starts[rule + 1] - grouped.starts[rule]
        scores[rule] = mass * (1 - discount[min(count, 3)] / count)
        totals[given[rule]] += mass
        taken[given[rule]] += mass - scores[rule]
        variety[outcome[rule]] += 1
    for rule in range(size):
        shared = taken[given[rule]] * variety[outcome[rule]] / size
        scores[rule] = np.log((scores[rule] + shared) / totals[given[rule]])
    return scores


def probabilities(instances: Records, grouped: Grouped) -> Probabilities:
    def numbered(side: str) -> Ints:
        hashes = instances[side][grouped.examples]
        return _runs(hashes, np.argsort(hashes))

    sources, targets, discount = numbered("source"), numbered("target"), discounts(np.diff(grouped.starts))
    return Probabilities(
        sources,
        _smoothed(grouped, sources, targets, discount),
        _smoothed(grouped, targets, sources, discount),
    )


@routine
def orientation_scores(instances: Records, grouped: Grouped, rules: Longs) -> Floats:
    """Return the log probabilities of some rules' orientations, as [orientation, rule]."""
    overall = np.ones(2 * ORIENTATIONS)
    for instance in instances:
        for side in range(2):
            overall[side * ORIENTATIONS + instance.orientations[side]] += 1
    prior = _ORIENTATION_PRIOR * overall / (len(instances) + ORIENTATIONS)
    scores, times = np.empty((len(prior), len(rules)), np.float32), np.empty(len(prior))
    for column, rule in enumerate(rules):
        own = grouped.order[grouped.starts[rule] : grouped.starts[rule + 1]]
        times[:] = 0
        for at in own:
            for side in range(2):
                times[side * ORIENTATIONS + instances[at].orientations[side]] += 1
        for kind in range(len(prior)):
            scores[kind, column] = np.log((times[kind] + prior[kind]) / (len(own) + _ORIENTATION_PRIOR))
    return scores
