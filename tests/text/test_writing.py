"""What comes out whatever a decoder gave: the order of placeholders, capitals, marks and clitics."""

import random
import re

import pytest

from text.stand_in import backwards, careless, translate
from tsugiki.text.document import read_document
from tsugiki.text.markers import LITERAL, NUMBER, ORDERED
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.spacing import detokenize
from tsugiki.text.spans import protect


def written(text, source, *lines):
    document = read_document(text, source, "en" if source == "ja" else "ja")
    return document.write([Rendering(line.split(), []) for line in lines])


@pytest.mark.parametrize(
    ("text", "ordered"),
    [("Send %s to %d", 2), ("Send {} to {} as %@", 3), ("Send %s to {name}", 0), ("Send %1$s to %2$s", 0)],
)
def test_only_several_unnumbered_placeholders_are_ordered(text, ordered):
    assert read_document(text, "en", "ja").sentences[0].count(ORDERED) == ordered
    assert ORDERED not in protect(text, "en", "ja").text  # which is what training reads


@pytest.mark.parametrize(
    "text",
    [
        "Send %s cat %d dog %.*f red % i now %<PRIu64>.",
        'The %d cat said "Wait %s. Sleep." to %@ now.',
        'Send %d to <a href="%s">the cat</a> now %x.',
        "Send {} cat {:.2f} dog {!r}.",
    ],
)
def test_unnumbered_placeholders_keep_their_order(text):
    pattern = re.compile(r"%[ .*]*(?:<\w+>|[a-z@])|\{.*?\}|</a>")
    for rearrange in [backwards, *(careless(random.Random(seed)) for seed in range(20))]:
        assert pattern.findall(translate(text, rearrange=rearrange)) == pattern.findall(text)


def test_an_older_model_may_answer_with_the_markers_that_it_knows():
    assert written("Send %s $5 %d", "en", f"{NUMBER} を {LITERAL} と {LITERAL}") == "5ドルを%sと%d"


@pytest.mark.parametrize(
    ("source", "text", "words", "expected"),
    [
        ("ja", "「保存」を押す", "press/押す ' Save/保存 '", 'Press "Save"'),
        ("ja", "「赤」と「青」", "' red/赤 ' and ' blue/青 '", '"Red" and "blue"'),
        ("ja", "「赤」と「青」", "\" red/赤 \" and ' blue/青 '", '"Red" and "blue"'),
        ("ja", "「赤」と[青]", "' red/赤 ' and blue/青", '"Red" and [blue]'),
        ("ja", "猫の「赤」", "cats/猫 ' ' red/赤 '", 'Cats\' "red"'),
        (
            "ja",
            "「猫と犬の皿」だ",
            "it is \" cats/猫 ' and dogs/犬 ' dish/皿 \"",
            "It is \"cats' and dogs' dish\"",
        ),
        ("en", 'Press "Save"', "' 保存/Save ' を 押す/Press", "「保存」を押す"),
    ],
)
def test_single_quotes_do_not_double_a_quotations_marks(source, text, words, expected):
    document = read_document(text, source, "en" if source == "ja" else "ja")
    (sentence,), parts = document.sentences, [word.partition("/") for word in words.split()]
    links = [Link(*re.search(own, sentence).span(), at) for at, (_, _, own) in enumerate(parts) if own]
    assert document.write([Rendering([word for word, _, _ in parts], links)]) == expected


def test_weblate_placeholders_enclose_their_words():
    assert translate("Click [X6X]here[X13X]", rearrange=backwards) == "[X6X]ここ[X13X]クリック"
    assert translate("[X0X]を[X5X]に送る", "ja") == "[X0X] [X5X] ni send"


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("STAY WITH US, I'M HERE.", "Stay with us, I'm here."),
        ("I AM IN THE US WITH A USB DISK", "I am in the US with a USB disk"),
        ("CANCEL", "Cancel"),
        ("Do NOT use NOT NULL.", "Do not use NOT NULL."),
        ("Note that THIS IS THE LAST ONE here.", "Note that this is the last one here."),
        ("WHO", "WHO"),
    ],
)
def test_models_see_capitals_as_small_letters(text, seen):
    assert read_document(text, "en", "ja").sentences == [seen] == [protect(text, "en", "ja").text]


def test_a_carried_over_word_keeps_its_capitals():
    assert translate("OPEN KUBERNETES NOW") == "開けKUBERNETES今"
    document = read_document("それはITだ。", "ja", "en")
    rendering = Rendering(["it", "is", "it", "."], [Link(0, 2, 0), Link(3, 5, 2)])
    assert document.write([rendering]) == "It is IT."


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("en", "Wait…", "待つ…"),
        ("en", "...wait...", "...待つ..."),
        ("en", "« Red cat", "« 猫赤い"),
        ("en", "Red cat »", "猫赤い »"),
        ("en", "Red file(s)", "ファイル赤い"),
        ("en", "Red cat: %1$s.", "猫赤い：%1$s。"),
        ("en", "Failed: red cat", "失敗：猫赤い"),
        ("en", "Red cat:", "猫赤い："),
        ("en", ": red cat", ": 猫赤い"),
        ("ja", "失敗：赤い猫", "Failed: Cat red"),
    ],
)
def test_marks_stay_what_and_where_they_were(source, text, expected):
    assert translate(text, source, rearrange=backwards) == expected


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("あー、猫？", "'m , then , a cat , ?", "Then, a cat?"),
        ("ごめん。", "'m sorry .", "I'm sorry."),
        ("名前：", ": name", "Name:"),
        ("3月5日に来る。", f"he comes at {NUMBER} .", "He comes on March 5."),
        ("3月5日に泊まる。", f"he checks in {NUMBER} .", "He checks in March 5."),
        ("午後3時に来る。", f"he comes in {NUMBER} .", "He comes at 3 p.m."),
        ("3分の2が来た。", f"{NUMBER} came .", "Two thirds came."),
    ],
)
def test_english_is_finished(text, words, expected):
    assert written(text, "ja", words) == expected


@pytest.mark.parametrize("tokens", ["p.m.", "p.m .", "p. m.", "p . m .", "p. m ."])
def test_pm_is_one_word_however_it_was_cut(tokens):
    assert detokenize(f"come at 5 {tokens} on time .".split(), "en") == "Come at 5 p.m. on time."


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a apple and an pear", "An apple and a pear"),
        ("a hour , an user , a update , an European", "An hour, a user, an update, a European"),
        ("an FAQ and a URL", "An FAQ and a URL"),
        ("he said “ go , ”", 'He said "go"'),
    ],
)
def test_english_articles_and_commas_fit_what_follows(given, expected):
    assert written("何か", "ja", given) == expected


def test_latin_words_among_japanese_come_back_as_they_were():
    document = read_document("猫 global a", "ja", "en")
    links = [Link(0, 1, 0), Link(9, 10, 1), Link(2, 8, 3)]
    assert document.write([Rendering(["cat", "a", "and", "Global"], links)]) == "Cat a and global"
    spans = protect("O'BrienとAT&Tの猫", "ja", "en").spans
    assert [span.output for span in spans] == ["O'Brien", "AT&T"]
