import math
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.backends.lm.fragments import FRAGMENT, append_fragment, append_token, begin_fragment
from tsugiki.backends.lm.indexing import index_language_model, join_language_models
from tsugiki.backends.lm.query import (
    NO_CONTEXT,
    SLOTS_EACH_STATE,
    advance,
    home_slot,
    opening_state,
    sentence_score,
)
from tsugiki.core.arrays import concatenate, ragged
from tsugiki.core.compiled import routine
from tsugiki.core.trie import parents_of
from tsugiki.core.vocabulary import BEGIN, END, FIRST_WORD, UNKNOWN
from tsugiki.training.lm import counting, estimation
from tsugiki.training.lm.estimation import FALLBACK_DISCOUNTS, discounts, quantise
from tsugiki.training.threads import Workers

TOKENS = FIRST_WORD + 6
WORDS = range(FIRST_WORD, TOKENS)


def corpus(size=400):
    random = np.random.default_rng(0)
    odds = np.array([8, 4, 3, 2, 1, 1]) / 19
    return ragged([random.choice(WORDS, random.integers(1, 9), p=odds).tolist() for _ in range(size)])


def estimate(
    sentences, tokens, order, smoothing="kneser-ney", min_counts=(1,), most=10**6, size=0, room=10**6
):
    plan = counting.CountingPlan(order, smoothing, min_counts, room)
    with tempfile.TemporaryDirectory() as scratch:
        counted = counting.count_ngrams([counting.Text(sentences, 1)], size, plan, Path(scratch), Workers())
    return estimation.estimate(counted, tokens, smoothing, most)


def by_ngram(model):
    ngrams = [()]
    for parent, label in zip(parents_of(model.trie)[1:], model.trie.labels[1:], strict=True):
        ngrams.append((*ngrams[parent], int(label)))
    return dict(zip(ngrams, zip(model.probabilities, model.backoffs, strict=True), strict=True))


def backed_off(table, context, token):
    if (*context, token) in table:
        return table[*context, token][0]
    return table.get(context, (0, 0))[1] + backed_off(table, context[1:], token)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "witten-bell"])
@pytest.mark.parametrize("pruning", [{}, {"min_counts": (1, 2, 3)}, {"most": 300}, {"room": 400}], ids=str)
def test_every_context_sums_to_one(smoothing, pruning):
    table = by_ngram(estimate(corpus(), TOKENS, 4, smoothing, **pruning))
    assert sum(len(ngram) > 1 for ngram in table) <= pruning.get("most", pruning.get("room", math.inf))
    assert all(ngram[1:] in table for ngram in table)
    contexts = [ngram for ngram in table if len(ngram) < 4 and END not in ngram]
    assert len(contexts) > 50
    for context in contexts:
        total = sum(math.exp(backed_off(table, context, token)) for token in (*WORDS, END, UNKNOWN))
        assert total == pytest.approx(1)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "witten-bell"])
def test_the_number_of_partitions_changes_nothing(smoothing):
    one, several = (estimate(corpus(), TOKENS, 4, smoothing, room=400, size=size) for size in (0, 10**7))
    assert by_ngram(one) == by_ngram(several)


def test_pruning_keeps_a_rare_surprise_before_a_common_trigram_that_adds_nothing():
    a, *_, e, f = WORDS
    text = concatenate([corpus(2000), ragged([[f, e, f]] * 25)])
    table = by_ngram(estimate(text, TOKENS, 3, "witten-bell", most=20))
    assert (f, e, f) in table and (a, a, a) not in table


def test_kneser_ney_on_a_corpus_worked_by_hand():
    a, b = FIRST_WORD, FIRST_WORD + 1
    table = by_ngram(estimate(ragged([[a, b], [a]]), b + 1, 2))
    # Continuation counts are a: 1, b: 1 and END: 2. Discounts take 2 of the 4, shared by four words.
    assert math.exp(table[a,][0]) == pytest.approx(0.5 / 4 + 0.5 / 4)
    assert math.exp(table[END,][0]) == pytest.approx(1 / 4 + 0.5 / 4)
    assert math.exp(table[BEGIN, a][0]) == pytest.approx(1 / 2 + 1 / 2 * 0.25)


def test_discounts_follow_chen_and_goodman_or_fall_back():
    counts = np.repeat([1, 2, 3, 4], [100, 40, 20, 10])
    y = 100 / 180
    assert discounts(counting.count_counts(counts))[1:] == pytest.approx(
        [1 - 2 * y * 0.4, 2 - 3 * y * 0.5, 3 - 4 * y * 0.5]
    )
    assert tuple(discounts(counting.count_counts(np.full(20, 5)))[1:]) == FALLBACK_DISCOUNTS


@pytest.fixture(scope="module")
def estimates():
    return [estimate(corpus(), TOKENS, 5, min_counts=(1, 1, 2)), estimate(corpus(), TOKENS, 3, "witten-bell")]


@pytest.fixture(scope="module")
def models(estimates):
    return join_language_models(
        [index_language_model(quantise(model, np.arange(TOKENS))) for model in estimates],
        np.arange(TOKENS + 1),
    )


sentences = st.lists(st.sampled_from([*WORDS, UNKNOWN]), max_size=12)


@settings(derandomize=True, deadline=None)
@given(sentences)
def test_states_give_the_scores_of_whole_contexts(estimates, models, words):
    for number, model in enumerate(estimates):
        table, state, context = by_ngram(model), opening_state(models.each[number]), (BEGIN,)
        for word in words:
            score, state, _ = advance(models.each[number], state, word)
            assert score == pytest.approx(backed_off(table, context, word), abs=0.25)  # five rounded costs
            context = (*context, word)


@routine
def score_by_joins(model, words, joins):
    """Make each word a fragment, join neighbours in the given order, and close the sentence."""
    fragments, total = np.zeros(len(words) + 1, FRAGMENT), 0.0
    for at, word in enumerate(words):
        begin_fragment(fragments[at], NO_CONTEXT, False)
        total += append_token(model, fragments[at], word)
    alive = list(range(len(words)))
    for join in joins[: len(words) - 1]:
        at = join % (len(alive) - 1)
        total += append_fragment(model, fragments[alive[at]], fragments[alive.pop(at + 1)])
    begin_fragment(fragments[-1], opening_state(model), True)
    return (
        total + append_fragment(model, fragments[-1], fragments[0]) + append_token(model, fragments[-1], END)
    )


@settings(derandomize=True, deadline=None, max_examples=300)
@given(sentences.filter(len), st.lists(st.integers(0, 20), min_size=12, max_size=12))
def test_any_bracketing_scores_as_the_sentence_does(models, words, joins):
    words = np.array(words, np.int32)
    for model in range(2):
        expected = sentence_score(models, model, words, len(words))
        assert score_by_joins(models.each[model], words, np.array(joins)) == pytest.approx(expected, abs=1e-3)


def test_a_word_added_to_the_vocabulary_later_is_unknown(models):
    assert models.tokens[:, TOKENS].tolist() == [UNKNOWN, UNKNOWN]


@pytest.mark.parametrize("column", ["fanout", "labels", "tokens"])
def test_arrays_that_do_not_fit_together_are_refused(estimates, column):
    stored = quantise(estimates[0], np.arange(TOKENS))
    broken = getattr(stored, column).copy()
    broken[-1] = 500
    with pytest.raises(ValueError, match=r"trie|language model"):
        index_language_model(stored._replace(**{column: broken}))


@routine
def homes(states, token):
    return np.array([home_slot(state, token, SLOTS_EACH_STATE * states) for state in range(states)])


@pytest.mark.parametrize(
    "states", [2, 3, 14, 988, 832_041, 3_524_579]
)  # one past a Fibonacci number is worst
def test_no_two_states_share_a_home_for_one_token(states):
    for token in (0, 77, 4_000_000):
        assert np.bincount(homes(states, token)).max() == 1
