"""The maximum-entropy model: from the root down, each decision is conditioned on the earlier ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.analysis.empty.features import (
    CLASSES,
    HEARER,
    MOST_FEATURES,
    OBJECT_STEP,
    OVERT,
    PERSON_STEP,
    PRO,
    SPEAKER,
    STEPS,
    SUBJECT_STEP,
    TRACE,
    UNSAID,
    UNSURE,
    features,
)
from tsugiki.analysis.empty.nodes import Tree, build_tree
from tsugiki.analysis.empty.placement import object_position, subject_position
from tsugiki.core.arrays import Doubles, Ints, Longs, Records
from tsugiki.core.compiled import kernel, routine

WEIGHT_UNIT = 1 / 40
FOUND = np.dtype(
    [(name, np.int64) for name in ("position", "predicate", "step", "kind", "person")]
    + [("confidence", np.float64)]
)


class Thresholds(NamedTuple):
    """The probability that each choice needs."""

    pro: float
    trace: float
    person: float


@kernel
def _softmax(weights: NDArray[np.int8], step: int, rows: Ints, count: int, out: Doubles) -> None:
    classes = CLASSES if step == PERSON_STEP else TRACE + 1
    for choice in range(CLASSES):
        out[choice] = 0.0
    for feature in range(count):
        for choice in range(classes):
            out[choice] += weights[step, rows[feature], choice]
    total = 0.0
    for choice in range(classes):
        out[choice] = np.exp(min(out[choice] * WEIGHT_UNIT, 500.0))
        total += out[choice]
    for choice in range(classes):
        out[choice] /= total


@routine
def decide(tree: Tree, weights: NDArray[np.int8], thresholds: Thresholds) -> tuple[Longs, Doubles]:
    """Return the choice at each token and step, and its probability."""
    choices = np.zeros((len(tree.tokens), STEPS), np.int64)
    confidences = np.zeros((len(tree.tokens), STEPS))
    rows, odds = np.empty(MOST_FEATURES, np.int32), np.empty(CLASSES)
    for at in tree.predicates:
        choices[at, PERSON_STEP] = UNSURE
        for step in range(STEPS):
            if step == PERSON_STEP and choices[at, SUBJECT_STEP] != PRO:
                break
            _softmax(weights, step, rows, features(tree, choices, at, step, rows), odds)
            if step == PERSON_STEP:
                # Unless it is a command, I or you need not be the likeliest, since OTHER is many persons.
                best = SPEAKER if odds[SPEAKER] >= odds[HEARER] else HEARER
                if odds[best] < thresholds.person or odds[UNSAID] > 0.5:
                    best = int(np.argmax(odds))
                choices[at, step] = best if odds[best] >= thresholds.person else UNSURE
            else:
                best = PRO if odds[PRO] >= odds[TRACE] else TRACE
                needed = thresholds.pro if best == PRO else thresholds.trace
                choices[at, step] = best if odds[best] >= needed else OVERT
            confidences[at, step] = odds[best]
    return choices, confidences


@routine
def find(tokens: Records, heads: Longs, weights: NDArray[np.int8], limits: Doubles) -> Records:
    """Return a FOUND record for each empty category, the later predicates' first."""
    tree = build_tree(tokens, heads)
    # Numba takes an array from Python much faster than a named tuple.
    choices, confidences = decide(tree, weights, Thresholds(limits[0], limits[1], limits[2]))
    found, count = np.empty(2 * len(tree.predicates), FOUND), 0
    for at in range(len(tokens) - 1, -1, -1):
        for step in range(OBJECT_STEP + 1):
            if choices[at, step] != OVERT:
                item = found[count]
                item.predicate, item.step, item.kind = at, step, choices[at, step]
                item.confidence = confidences[at, step]
                if step == SUBJECT_STEP:
                    item.position, item.person = subject_position(tree, at), choices[at, PERSON_STEP]
                else:
                    item.position, item.person = object_position(tree, at), UNSURE
                count += 1
    return found[:count]
