import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from tsugiki.errors import InputError
from tsugiki.evaluation.report import compare, evaluate, largest_changes

ENGLISH = (
    ["The cat sat on the mat.", "Yesterday he bought 3 books, I think.", "", "It's late"],
    ["the cat is on the mat.", "I think he bought 3 books yesterday.", "Hello!", "It's getting late."],
)
JAPANESE = (
    ["猫がマットの上に座った。", "彼は本を昨日3冊買いました。", "もう遅い"],
    ["猫はマットの上にいる。", "昨日彼は本を3冊買いました。", "もう遅いです。"],
)


@pytest.mark.parametrize(
    ("language", "tokeniser", "texts"), [("en", "13a", ENGLISH), ("ja", "ja-mecab", JAPANESE)]
)
def test_scores_equal_sacrebleu(language, tokeniser, texts):
    hypotheses, references = texts
    report = evaluate(hypotheses, references, language)
    bleu = BLEU(tokenize=tokeniser, lowercase=True)
    expected = bleu.corpus_score(hypotheses, [references])
    cut, cut_references = ([bleu.tokenizer(text) for text in side] for side in texts)
    assert report.scores["bleu"] == pytest.approx(expected.score)
    assert report.length_ratio == pytest.approx(expected.ratio)
    assert report.scores["ter"] == pytest.approx(TER().corpus_score(cut, [cut_references]).score)
    chrf = CHRF(lowercase=True).corpus_score(hypotheses, [references])
    assert report.scores["chrf"] == pytest.approx(chrf.score)
    assert tokeniser in str(report)


def test_ribes_is_a_mean_of_sentences_and_wer_a_share_of_words():
    report = evaluate(["b a", "a b c d e f"], ["a b", "a b c d e f"], "en", ["ribes", "wer"])
    assert report.scores == {"ribes": 50, "wer": 25}


def test_width_and_nul_cost_nothing():
    report = evaluate(["これは\0Ａ３の紙です。"], ["これはA3の紙です。"], "ja")
    assert report.scores == pytest.approx({"bleu": 100, "ribes": 100, "ter": 0, "wer": 0, "chrf": 100})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a"], ["a", "b"], "en"), "1 translations for 2 references"),
        (([], [], "en"), "no text"),
        ((["a"], ["a"], "ko"), "en, ja, zh"),
        ((["a"], ["a"], "en", ["meteor"]), "bleu, ribes"),
        ((["a", "a " * 6000], ["a", "a"], "en"), "Translation 2 has 12,000 characters"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        evaluate(*arguments)


def system(error_rate, seed):
    random = np.random.default_rng(seed)
    reference = list("abcdefghij")
    outputs = [" ".join(np.where(random.random(10) < error_rate, "x", reference)) for _ in range(60)]
    return evaluate(outputs, [" ".join(reference)] * 60, "en", ["bleu", "wer"])


def test_bootstrap_finds_a_real_gain():
    worse, better = system(0.4, 1), system(0.2, 2)
    result = compare(worse, better)
    assert result["bleu"].difference > 0 > result["wer"].difference
    assert result["bleu"].p_value < 0.01
    assert compare(better, worse)["bleu"] == (-result["bleu"].difference, result["bleu"].p_value)


def test_bootstrap_rarely_takes_chance_for_a_gain():
    pairs = [(system(0.3, seed), system(0.3, seed + 100)) for seed in range(40)]
    p_values = [compare(a, b, samples=200)["bleu"].p_value for a, b in pairs]
    assert sum(p < 0.05 for p in p_values) <= 5
    assert 0.35 < np.mean(p_values) < 0.65
    assert compare(pairs[0][0], pairs[0][0])["bleu"] == (0, 1)


def test_different_test_sets_are_not_compared():
    with pytest.raises(InputError, match="same test set"):
        compare(evaluate(["a"], ["a"], "en"), evaluate(["a"], ["b"], "en"))


@pytest.mark.parametrize("metric", ["bleu", "wer"])
def test_largest_changes(metric):
    right, close, wrong = "a b c d e", "a b c d x", "x x x x x"
    before = evaluate([close, right, wrong, right], [right] * 4, "en")
    after = evaluate([right, wrong, right, right], [right] * 4, "en")
    gains, losses = largest_changes(before, after, metric)
    assert [change.line for change in gains] == [2, 0]
    assert [(change.line, change.after) for change in losses] == [(1, wrong)]
