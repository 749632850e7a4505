"""Fitting the preordering classifier to the choices that maximise Kendall's tau against an alignment."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

from tsugiki.analysis.preorder.learned import FEATURE_COUNT, WEIGHT_COUNT, node_features
from tsugiki.analysis.preorder.preorderer import Preorderer, rule_swaps
from tsugiki.analysis.trees.building import HEAD_OUTWARD, build_tree
from tsugiki.core.arrays import Floats, Ints, Ragged, Records
from tsugiki.core.compiled import kernel, routine

_MOST_EXAMPLES = 1_500_000
_HEAVIEST_EXAMPLE = 4


@routine
def target_positions(links: Records, size: int) -> Floats:
    """Return the mean target position of each of `size` source positions, or NaN where it has no link."""
    sums, counts = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for link in links:
        if link.source < size:
            sums[link.source] += link.target
            counts[link.source] += 1
    for at in range(size):
        sums[at] /= counts[at]
    return sums


@kernel
def swap_gain(positions: Floats, start: int, middle: int, end: int) -> int:
    """Return how many more word pairs are in target order if start:middle and middle:end change places."""
    gain = 0
    for left in range(start, middle):
        for right in range(middle, end):
            gain += int(positions[left] > positions[right]) - int(positions[left] < positions[right])
    return gain


@routine
def _examples(rules: Preorderer, sentences: Ragged, links: Ragged, order: Ints) -> tuple[Ints, Ints]:
    room = min(_MOST_EXAMPLES, len(sentences.values))
    features, gains, count = np.empty((room, FEATURE_COUNT), np.int32), np.empty(room, np.int32), 0
    for number in order:
        tokens = sentences.values[sentences.offsets[number] : sentences.offsets[number + 1]]
        if count + len(tokens) > room:
            break
        tree = build_tree(tokens, rules.attachments, HEAD_OUTWARD)
        found = node_features(tokens, tree, rules.role_symbols, rule_swaps(rules, tokens, tree))
        positions = target_positions(
            links.values[links.offsets[number] : links.offsets[number + 1]], len(tokens)
        )
        for at in range(len(tokens), len(tree)):
            gains[count] = swap_gain(positions, tree[at].start, tree[tree[at].left].end, tree[at].end)
            for template in range(FEATURE_COUNT):
                features[count, template] = found[at, template]
            count += gains[count] != 0
    return features[:count], gains[:count]


def learn_preordering(rules: Preorderer, sentences: Ragged, links: Ragged, seed: int) -> Floats:
    """Return the classifier's weights. The choice of `rules` at each node is one of its features."""
    order = np.random.default_rng(seed).permutation(len(sentences.offsets) - 1).astype(np.int32)
    features, gains = _examples(rules, sentences, links, order)
    if (gains > 0).all() or (gains < 0).all():
        return np.full(WEIGHT_COUNT, np.sign(gains.sum()), np.float32)
    rows = np.arange(0, features.size + 1, FEATURE_COUNT, dtype=np.int32)
    matrix = csr_matrix(
        (np.ones(features.size, np.float32), features.ravel(), rows), (len(gains), WEIGHT_COUNT)
    )
    classifier = SGDClassifier(
        "log_loss",
        alpha=1 / len(gains),
        fit_intercept=False,
        max_iter=5,
        tol=None,
        learning_rate="constant",
        eta0=0.02,
        average=True,
        random_state=seed,
    )
    classifier.fit(matrix, gains > 0, sample_weight=np.sqrt(np.minimum(np.abs(gains), _HEAVIEST_EXAMPLE)))
    weights: Floats = (np.rint(classifier.coef_[0] * 32) / 32).astype(
        np.float32
    ) + 0  # coarse, so they compress
    return weights
