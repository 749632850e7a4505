import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from tsugiki.evaluation.bleu import BLEU_STATISTICS, bleu, bleu_statistics
from tsugiki.evaluation.convention import word_ids
from tsugiki.evaluation.ribes import kendall_tau, ribes
from tsugiki.evaluation.wer import word_errors

sentences = st.lists(st.sampled_from("abcd"), max_size=14).map(" ".join)
seeded = settings(derandomize=True, deadline=None, max_examples=300)


def ids(*texts):
    vocabulary = {}
    return [word_ids(text.split(), vocabulary) for text in texts]


@seeded
@given(sentences, sentences)
def test_bleu_equals_sacrebleu(hypothesis, reference):
    statistics = np.full(BLEU_STATISTICS + 1, 7.0)
    bleu_statistics(*ids(hypothesis, reference), statistics)
    expected = BLEU(tokenize="none").corpus_score([hypothesis], [[reference]])
    assert statistics.tolist() == [*expected.counts, *expected.totals, expected.sys_len, expected.ref_len, 7]
    assert bleu(statistics) == pytest.approx(expected.score)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("bob hit john yesterday", "john hit bob yesterday", 3 / 6),
        (
            "he read the book because he was interested in world history",
            "he was interested in world history because he read the book",
            17 / 55,  # left context comes first, so "because he" sends both copies of "he" to one place
        ),
        ("the book was read by the boy", "the boy read the book", 2 / 10 * (5 / 7) ** 0.25),
        ("a b", "a b c d", math.exp(-0.1)),
        ("yes sir", "yes", 0.5**0.25),
        ("yes", "yes sir", 0),
        ("", "a b", 0),
        ("a b", "", 0),
    ],
)
def test_ribes_worked_examples(hypothesis, reference, expected):
    assert ribes(*ids(hypothesis, reference)) == pytest.approx(expected)


def positions_by_definition(hypothesis, reference):
    """Widen each word's context, left before right, until it occurs once in each sentence."""

    def starts(phrase, words):
        return [at for at in range(len(words)) if words[at : at + len(phrase)] == phrase]

    for at in range(len(hypothesis)):
        spans = [(at - back, at + on) for n in range(len(hypothesis)) for back, on in [(n, 0), (0, n)]]
        for first, last in spans:
            phrase = hypothesis[first : last + 1]
            inside = first >= 0 and last < len(hypothesis)
            if inside and len(starts(phrase, hypothesis)) == len(starts(phrase, reference)) == 1:
                yield starts(phrase, reference)[0] + at - first
                break


@seeded
@given(sentences, sentences.filter(lambda text: " " in text))
def test_ribes_follows_its_definition(hypothesis, reference):
    output, wanted = hypothesis.split(), reference.split()
    positions = list(positions_by_definition(output, wanted))
    expected = 0
    if len(positions) > 1:
        order = np.mean([a < b for a, b in combinations(positions, 2)])
        brevity = min(1, math.exp(1 - len(wanted) / len(output)))
        expected = order * (len(positions) / len(output)) ** 0.25 * brevity**0.1
    assert ribes(*ids(hypothesis, reference)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("positions", "tau"), [([0, 1, 5], 1), ([2, 1, 0], -1), ([2, 1, 0, 3], 0), ([1, 1], -1), ([4], 1)]
)
def test_kendall_tau(positions, tau):
    assert kendall_tau(np.array(positions, np.int32)) == tau


@pytest.mark.parametrize(
    ("hypothesis", "reference", "errors"),
    [("k i t t e n", "s i t t i n g", 3), ("a b c", "b c a", 2), ("", "a b", 2), ("a", "", 1), ("a", "a", 0)],
)
def test_word_errors(hypothesis, reference, errors):
    assert word_errors(*ids(hypothesis, reference)) == errors
