"""Fitting the classifier that tells a sentence's kind, to the corpora that a recipe gives a kind."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tsugiki.backends.search.kinds import CLUE_COUNT, WEIGHT_STEP, KindClassifier, find_clues
from tsugiki.core.arrays import Longs
from tsugiki.errors import InputError
from tsugiki.training.data.corpus import Corpus

_ROWS_OF_EACH_KIND = 25_000
_KNOWN_WORDS = 30_000
_LOOSENESS = 3.0  # the inverse of the penalty on large weights
_STEPS = 60


def _draw(corpus: Corpus, labels: Longs, seed: int) -> list[Longs]:
    """Draw each kind's rows by their weights, and none twice."""
    rates = np.array(corpus.weights) * (labels >= 0)
    rates *= (
        _ROWS_OF_EACH_KIND
        / np.maximum(np.bincount(labels + 1, rates * corpus.blocks["rows"]), 1e-9)[labels + 1]
    )
    random = np.random.default_rng(seed)
    return [
        np.flatnonzero(random.random(rows) < rate)
        for rows, rate in zip(corpus.blocks["rows"], rates, strict=True)
    ]


def fit_classifier(corpus: Corpus, kinds: Sequence[str], seed: int) -> KindClassifier:
    """Every kind is taken to be equally likely, whatever the sizes of their corpora."""
    labels = corpus.kind_numbers(kinds)
    for number, kind in enumerate(kinds):
        if number not in labels:
            raise InputError(f"No pair of the kind '{kind}' can be used: each is empty, uneven or too long.")
    drawn, known = _draw(corpus, labels, seed), min(_KNOWN_WORDS, corpus.source.model_size)
    clues, offsets = find_clues(corpus.source_sample(drawn), known)
    sizes = np.diff(offsets)
    matrix = csr_matrix((np.repeat(sizes**-0.5, sizes), clues, offsets), (len(sizes), CLUE_COUNT))
    model = LogisticRegression(C=_LOOSENESS, fit_intercept=False, class_weight="balanced", max_iter=_STEPS)
    with warnings.catch_warnings(), threadpool_limits(1):  # more threads would add up in another order
        warnings.simplefilter("ignore", ConvergenceWarning)
        weights = model.fit(matrix, np.repeat(labels, [len(rows) for rows in drawn])).coef_
    if len(kinds) == 2:  # it then gives only the difference
        weights = np.concatenate([-weights, weights]) / 2
    return KindClassifier(
        np.clip(np.rint(weights.T / WEIGHT_STEP), -127, 127).astype(np.int8), np.array(known)
    )
