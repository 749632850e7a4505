"""Fitting the three classifiers, and choosing their thresholds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from tsugiki.analysis.empty.decisions import WEIGHT_UNIT, Thresholds, decide
from tsugiki.analysis.empty.features import (
    CLASSES,
    MOST_FEATURES,
    OBJECT_STEP,
    OVERT,
    PERSON_STEP,
    PRO,
    ROWS,
    STEPS,
    SUBJECT_STEP,
    TRACE,
    UNSURE,
    features,
)
from tsugiki.analysis.empty.nodes import Tree, build_tree, encode
from tsugiki.core.arrays import NONE, Doubles, Ints, Longs, offsets_of
from tsugiki.core.compiled import routine
from tsugiki.training.empty.carrying import Carried, chosen, score

_LEAST_COUNT = 3  # of a feature
_CANDIDATE_THRESHOLDS = [step / 20 for step in range(5, 13)]


class Example(NamedTuple):
    tree: Tree
    choices: Longs  # for each token and step
    importance: Doubles  # of each of those as a label; 0 where it is only a guess, there as history


def treebank_example(carried: Carried, person_importance: float) -> Example:
    tree = build_tree(*encode(carried.sentence))
    choices = np.zeros((len(tree.tokens), STEPS), np.int64)
    choices[:, PERSON_STEP] = UNSURE
    importance = np.zeros(choices.shape)
    importance[:, : OBJECT_STEP + 1] = 1
    for predicate, step, kind, person in carried.items:
        if NONE not in (predicate, step) and choices[predicate, step] == OVERT:
            choices[predicate, step] = kind
            if step == SUBJECT_STEP and person != UNSURE:
                choices[predicate, PERSON_STEP] = person
                importance[predicate, PERSON_STEP] = person_importance
    return Example(tree, choices, importance)


@routine
def _instances(example: Example, step: int) -> tuple[Ints, Longs, Longs, Doubles]:
    """Return the labelled decisions' features end to end, and their counts, labels and importance."""
    tree, choices, importance = example
    labelled = tree.predicates[importance[:, step][tree.predicates] > 0]
    rows, counts, used = np.empty(len(labelled) * MOST_FEATURES, np.int32), np.empty_like(labelled), 0
    for number, at in enumerate(labelled):
        counts[number] = features(tree, choices, at, step, rows[used:])
        used += counts[number]
    return rows[:used].copy(), counts, choices[:, step][labelled], importance[:, step][labelled]


def fit_step(examples: Iterable[Example], step: int, strength: float, smallest: float) -> NDArray[np.int8]:
    """Fit one classifier. `strength` is scikit-learn's C; features whose weights stay under `smallest` go."""
    parts = zip(*(_instances(example, step) for example in examples), strict=True)
    rows, counts, labels, importance = map(np.concatenate, parts)
    matrix = csr_matrix((np.ones(len(rows), np.float32), rows, offsets_of(counts)), (len(counts), ROWS))
    kept = np.flatnonzero(np.bincount(rows, minlength=ROWS) >= _LEAST_COUNT)
    # Every decision has a feature that is always on, which serves as the intercept.
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=300, tol=3e-4)
    found = model.fit(matrix[:, kept], labels, importance).coef_.T
    if len(model.classes_) == 2:
        found = np.hstack([-found, found]) / 2
    found[np.abs(found).max(axis=1) < smallest] = 0
    weights = np.zeros((ROWS, CLASSES), np.int8)
    weights[np.ix_(kept, model.classes_)] = np.clip(np.rint(found / WEIGHT_UNIT), -127, 127)
    return weights


def choose_thresholds(dev: Sequence[Carried], weights: NDArray[np.int8], person: float) -> Thresholds:
    """Take for each kind the threshold with the best F."""
    trees = [build_tree(*encode(carried.sentence)) for carried in dev]
    scores = {
        limit: score(
            dev, (chosen(decide(tree, weights, Thresholds(limit, limit, person))[0]) for tree in trees)
        )
        for limit in _CANDIDATE_THRESHOLDS
    }
    pro, trace = (max((found[kind].f, limit) for limit, found in scores.items())[1] for kind in (PRO, TRACE))
    return Thresholds(pro, trace, person)
