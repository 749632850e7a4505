"""Behaviour that users are promised of the models in the package."""

import re

import pytest

from tsugiki import Translator
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.negation import count_negations, plain_negation
from tsugiki.analysis.words.english_negation import with_negated_verb


@pytest.fixture(scope="module")
def translator():
    return Translator()


def test_dropped_subjects_come_back(translator):
    hurry, fruit = translator.translate(["急いでいるんです。", "果物や植物を持っていますか。"], "ja", "en")
    assert re.match(r"I\b.*\b(hurry|rush)", hurry)
    assert re.search(r"\byou\b.*\?", fruit)


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_a_plain_negation_survives(translator, backend):
    assert "not" in translator.translate(
        "彼女は自分の意志で結婚したのではない。", "ja", "en", backend=backend
    ).lower().replace("n't", "not")
    assert any(
        ending in translator.translate("Nobody knows why she left.", "en", "ja", backend=backend)
        for ending in ("ない", "ません", "なかっ")
    )


@pytest.mark.parametrize("options", [{"backend": "t2s"}, {"backend": "pbmt"}, {"quality": "best"}], ids=str)
def test_a_negative_subject_or_object_negates_the_verb(translator, options):
    texts = [
        "She has no money.",
        "No changes were saved.",
        "None of the guests brought wine.",
        "We found no leaks.",
    ]
    for found in translator.translations(texts, "en", "ja", explain=True, alternatives=1, **options):
        assert any(ending in found.text for ending in ("ない", "無い", "ません", "なかっ"))
        (why,) = found.sentences
        assert all(token < len(why["tokens"]) for token, _ in why["alignment"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She has no money.", "She does not have the money ."),
        ("No one answered.", "No one did not answer ."),
        ("None of it has been confirmed.", "None of it has not been confirmed ."),
        ("There is no milk.", "There is not the milk ."),
        ("He left with no money.", None),
        ("No, thanks.", None),
    ],
)
def test_only_a_subject_or_object_gives_its_negation_to_the_verb(text, expected):
    (sentence,) = Analyzer("en").parse([text])
    moved = with_negated_verb(sentence)
    assert (moved and " ".join(moved.words)) == expected
    if moved:
        assert moved.heads[moved.words.index("not")] == moved.heads.index(-1)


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
    assert (plain_negation(Analyzer("ja").tag([text])[0]) is not None) == plain


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_placeholders_keep_their_particles(translator, backend):
    output = translator.translate("Send {file} to {user}.", "en", "ja", backend=backend)
    assert "{file}を" in output
    assert "{user}に" in output or "{user}へ" in output


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_years_and_other_numbers_are_told_apart(translator, backend):
    texts = ["The bridge was built around 1850.", "The show starts around 7:30.", "It grew from 140 to 320."]
    year, time, amounts = translator.translate(texts, "en", "ja", backend=backend)
    assert "1850年" in year
    assert "年" not in time + amounts


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_a_name_is_not_the_word_that_it_spells(translator, backend):
    texts = ["He left in May.", "The box may contain glass.", "She lives in the US.", "She lives with us."]
    month, verb, country, pronoun = translator.translate(texts, "en", "ja", backend=backend)
    assert "5月" in month or "五月" in month
    assert not set(verb) & set("5五月")
    assert "アメリカ" in country or "米国" in country
    assert "アメリカ" not in pronoun


def test_a_command_stays_a_command(translator):
    commands = ["Clean the filter.", "Check the address.", "If it snows, wear boots."]
    for output in translator.translate(commands, "en", "ja"):
        assert output.endswith(("ください。", "下さい。", "て。", "てね。", "くれ。"))


@pytest.mark.parametrize("quality", ["fast", "default"])
def test_a_port_or_a_size_does_not_become_a_year(translator, quality):
    texts = ["Port 587", "over 999", "less than 768", "The server returned 502.", "up to 2000"]
    assert [one for one in translator.translate(texts, "en", "ja", quality=quality) if "年" in one] == []


def test_the_network_does_not_win_by_leaving_words_out(translator):
    person, unknown = translator.translate(
        ["请在下午3点之前把报价单发给王经理。", "魑魅魍魉饕餮"], "zh", "ja"
    )
    assert "王" in person
    assert "魑魅" in unknown and "饕餮" in unknown


def test_the_chinese_network_translates_and_aligns(translator):
    (found,) = translator.translations(["请<b>保存</b>文件。"], "zh", "ja", format="html", backend="neural")
    assert "ファイル" in found.text and "<b>保存" in found.text
    assert (found.steps[0].backend, found.fallbacks) == ("neural", 0)


def test_an_unknown_chinese_word_comes_out_in_japanese_forms(translator):
    assert "鉄騎" in translator.translate("铁骑来了。", "zh", "ja")


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("行く な 。", 1),
        ("大切 な 本", 0),
        ("来る か も しれ ない", 0),
        ("知ら ない 人 は い ない", 2),
        ("I do n't know", 1),
        ("いらっしゃい ませ 。", 0),
        ("行き ませ ん 。", 1),
        ("行く ん です 。", 0),
        ("いい な 。", 0),
    ],
)
def test_negations_in_a_translation_are_counted(words, count):
    assert count_negations(words.split()) == count
