"""The compact Chinese segmenter, and the one way in which its words differ from the treebank's."""

import zlib
from collections.abc import Iterable

import numpy as np

from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.analysis.words.chinese import han_runs
from tsugiki.analysis.words.segmenter import WEIGHTS, gap_features
from tsugiki.core.arrays import Flags
from tsugiki.training.parsers.corpus import Indices

EPOCHS = 6
BATCH = 4096  # gaps
LEARNING_RATE = 0.15
STEPS_PER_UNIT = 12  # of a stored weight

# The treebank writes 不是 and 不去 as one word, but 不 has to move by itself.
_NEGATED = frozenset(f"不{verb}" for verb in "是能会可应想需愿该要受露问爱吃去卖变动出理")


def with_negation_apart(tree: Sentence) -> Sentence:
    apart = [w in _NEGATED and tag in ("AUX", "VERB") for w, tag in zip(tree.words, tree.upos, strict=True)]
    places = np.arange(len(tree)) + np.cumsum(apart)
    rows = []
    for at, (word, start, head) in enumerate(zip(tree.words, tree.starts, tree.heads, strict=True)):
        head = ROOT if head == ROOT else int(places[head])
        if apart[at]:
            governor = head if tree.relations[at] in ("aux", "cop") else int(places[at])
            rows.append((word[0], start, start + 1, word[0], "ADV", "RB", governor, "advmod"))
            word, start = word[1:], start + 1
        rows.append(
            (word, start, tree.ends[at], word, tree.upos[at], tree.xpos[at], head, tree.relations[at])
        )
    return Sentence(tree.text, *map(list, zip(*rows, strict=True)))  # type: ignore[arg-type]


def word_starts(tree: Sentence) -> Flags:
    return np.isin(np.arange(len(tree.text)), tree.starts)


def train_segmenter(examples: Iterable[tuple[str, Flags]], seed: int) -> bytes:
    """Return the segmenter's file, given simplified texts and which of their characters start a word.

    This is logistic regression, fitted by AdaGrad.
    """
    runs = [(text[a:b], starts[a + 1 : b]) for text, starts in examples for a, b in han_runs(text)]
    features = np.concatenate([gap_features(run) for run, _ in runs])
    is_cut = np.concatenate([cuts for _, cuts in runs])
    weights, squares = np.zeros(WEIGHTS), np.full(WEIGHTS, 0.1)
    random = np.random.default_rng(seed)
    for _ in range(EPOCHS):
        chosen: Indices
        for chosen in np.array_split(random.permutation(len(is_cut)), len(is_cut) // BATCH + 1):
            batch = features[chosen]
            errors = (1 + np.tanh(weights[batch].sum(1) / 2)) / 2 - is_cut[chosen]
            slots, places = np.unique(batch.ravel(), return_inverse=True)
            gradient = np.bincount(places, np.repeat(errors, batch.shape[1]))
            squares[slots] += gradient**2
            weights[slots] -= LEARNING_RATE * gradient / np.sqrt(squares[slots])
    return zlib.compress(np.round(weights * STEPS_PER_UNIT).clip(-127, 127).astype(np.int8).tobytes(), 9)
