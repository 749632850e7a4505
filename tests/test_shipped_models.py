"""Behaviour that users are promised of the models in the package."""

import pytest

from tsugiki import Translator
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.negation import is_plainly_negative


@pytest.fixture(scope="module")
def translator():
    return Translator()


def test_dropped_subjects_come_back(translator):
    hurry, fruit = translator.translate(["急いでいるんです。", "果物や植物を持っていますか。"], "ja", "en")
    assert hurry == "I'm in a hurry."
    assert fruit.startswith("Do you have")


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_a_plain_negation_survives(translator, backend):
    assert "not" in translator.translate(
        "彼女は自分の意志で結婚したのではない。", "ja", "en", backend=backend
    ).replace("n't", "not")
    assert any(
        ending in translator.translate("Nobody knows why she left.", "en", "ja", backend=backend)
        for ending in ("ない", "ません", "なかっ")
    )


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("肉は食べません。", True),
        ("行かなければならない。", False),
        ("行きませんか。", False),
        ("不自由です。", False),
        ("行きます。", False),
    ],
)
def test_idioms_and_questions_are_not_plain_negations(text, plain):
    assert is_plainly_negative(Analyzer("ja").tag([text])[0]) == plain


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_placeholders_keep_their_particles(translator, backend):
    output = translator.translate("Send {file} to {user}.", "en", "ja", backend=backend)
    assert "{file}を" in output
    assert "{user}に" in output or "{user}へ" in output


def test_an_unknown_chinese_word_comes_out_in_japanese_forms(translator):
    assert "経済" in translator.translate("经济很重要。", "zh", "ja")
