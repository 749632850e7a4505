import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.stand_in import backwards, careless, translate
from tsugiki.errors import InputError
from tsugiki.text.document import read_document, split_sentences
from tsugiki.text.markers import LITERAL, NUMBER
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.scripts import CJK


def written(text, source, words):
    document = read_document(text, source, "en" if source == "ja" else "ja")
    return document.write([Rendering(words.split(), [])])


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("en", "  Good morning.\r\n\r\n\tSee you.\n", "  良い朝。\r\n\r\n\t会う君。\n"),
        ("ja", "\u3000春が来た。", "\u3000Spring came."),
        ("ja", "前半\0後半\u2028猫\x1b[0m", "First\0Second\u2028Cat\x1b[0m"),
        ("en", "Wait here.<br />I will return.", "待つここ。<br />戻る。"),
        ("en", "<p>Click <b>here</b></p>", "<p>クリック<b>ここ</b></p>"),
        ("en", "-  **Click** the [red button](/a) :)", "-  **クリック**[赤いボタン](/a) :)"),
        ("en", "1. Cat\n| cat | dog |", "1. 猫\n| 猫 | 犬 |"),
        ("en", r"Good\nMorning %s\n", r"良い\n朝%s\n"),
        ("ja", "=== 失敗: %d ===", "=== Failed: %d ==="),
        ("ja", "着いた👨‍👩‍👧 猫が好き。", "Arrived👨‍👩‍👧 Cat likes."),
        ("ja", "・🍕が好き", "•🍕 likes"),
        ("ja", "売上は35億円。", "Sales 3.5 billion yen."),
        ("ja", "kubectlが好き。", "kubectl likes."),
        ("en", "Send 3 million 500 20 3", "送る300万 500 20 3"),
        ("zh", "你好，明天见！", "你好、明天见！"),
        ("ja", "母は「遅い。寝なさい。」と言った。", 'Mother "Late. Sleep." said.'),
        ("zh", "母说：“遅い。寝なさい。”猫来。", "母说：「遅い。寝なさい。」猫来。"),
        ("en", '"Good?" "Thanks."', "「良い？」「感謝」"),
        ("ja", "「猫『犬』好き」", "\"Cat 'dog' likes\""),
        ("ja", "「猫。\n犬。」", '"Cat.\nDog."'),
        ("ja", "１２３", "123"),
    ],
)
def test_text(source, text, expected):
    assert translate(text, source) == expected


@pytest.mark.parametrize(
    "text", ["", "  ", "\n", "🙂", "1987", "10²", "。。。", "(((", "{a}", "https://a.jp/b"]
)
@pytest.mark.parametrize("source", ["en", "ja", "zh"])
def test_nothing_to_translate(text, source):
    assert read_document(text, source, "ja").sentences == []
    assert translate(text, source) == text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ja", "もう帰るの？¦まだ早いよ！¦座って。"),
        ("ja", "母は「もう遅い。寝なさい。」と言った。¦本当？と聞いた。"),
        ("ja", "「何？」¦「猫よ」¦「そう」"),
        ("zh", "老师说：“下课了。大家回家吧。”¦我们走了。"),
        ("en", "Dr. Lee left at 3 p.m. on Monday."),
        ("en", "J. K. Smith left at 3 p.m. ¦He paid $3.50, e.g. for No. 15. ¦See a.com/x?y. ¦so do i. ¦ok"),
        ("en", '"Why?" Tom asked. ¦"Go." ¦She went... and stayed (I think. Maybe).'),
    ],
)
def test_sentence_ends(language, text):
    assert split_sentences(text.replace("¦", ""), language) == [part.strip() for part in text.split("¦")]


def test_markers_follow_their_links():
    assert translate("%1$s moved %2$d files.", rearrange=backwards) == "ファイル%2$d移動%1$s。"


@pytest.mark.parametrize(
    ("source", "text", "words", "expected"),
    [
        ("en", "Send {a}.", f"{LITERAL} を {LITERAL} {NUMBER} 送る 。", "{a}を送る。"),
        ("en", "Send {a}.", "送る 。", "{a}送る。"),
        ("en", "Thanks.", "ありがとう", "ありがとう。"),
        ("en", "Settings", "設定 。", "設定"),
        ("en", "Thanks.", "「 ありがとう 。", "ありがとう。"),
        ("ja", "猫だ。", "", "Nekoda."),
        ("ja", "21世紀だ。", f"it is the {NUMBER} th century .", "It is the 21st century."),
    ],
)
def test_a_faulty_rendering_is_mended(source, text, words, expected):
    assert written(text, source, words) == expected


def test_dropped_quotes_go_back_around_their_words():
    document = read_document('Say "red cat" now.', "en", "ja")
    links = [Link(14, 17, 0), Link(5, 8, 2), Link(9, 12, 3), Link(0, 3, 5)]
    rendering = Rendering(["今", "」", "赤い", "猫", "と", "言え", "。"], links)
    assert document.write([rendering]) == "今「赤い猫」と言え。"


def test_a_nested_quotation_ends_once():
    document = read_document("母は「遅い。寝なさい。」と言った。", "ja", "en")
    lines = [f'mother said , " {LITERAL} " .', "it 's late .", "sleep ."]
    assert (
        document.write([Rendering(line.split(), []) for line in lines]) == 'Mother said, "It\'s late. Sleep."'
    )


@pytest.mark.parametrize(
    ("source", "unit", "piece"),
    [("ja", "そして歩いて", "(そして|歩いて)+"), ("en", "and on ", "(and|on| )+")],
)
def test_unpunctuated_text_is_cut_between_words(source, unit, piece):
    sentences = read_document(unit * 2000, source, "ja").sentences
    assert "".join(sentences).replace(" ", "") == unit.replace(" ", "") * 2000
    assert all(re.fullmatch(piece, s) and len(s.split()) <= 100 and len(s) <= 600 for s in sentences)


def test_a_huge_word_is_copied():
    assert translate(f"Cat {'a' * 50_000}.") == f"猫{'a' * 50_000}。"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a\ud83d", "en", "ja"), "U.D83D"),
        (("a", "ko", "ja"), "'ko'"),
        (("a", "en", "ja", "pdf"), "text, html"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        read_document(*arguments)


SCRAPS = [
    *" \n\t.,!?。、\"'「」()（）“”【】<>{}*-%:/\\&_#1２十万億時点猫がアー🙂\u200d\u3099" + LITERAL + NUMBER,
    *[
        "cat",
        "Dog",
        "twenty",
        "a hundred",
        "million",
        "th",
        "<b>",
        "</b>",
        "<br>",
        "**",
        "ｶﾞ",
        "http://",
        ". ",
    ],
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(
    st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join) | st.text(),
    st.sampled_from(["en", "ja", "zh"]),
    st.sampled_from(["text", "html"]),
    st.integers(0, 99),
)
def test_any_string_gets_an_answer(text, source, format, seed):
    sentences = read_document(text, source, "en" if source == "ja" else "ja", format).sentences
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    output = translate(text, source, format, careless(random.Random(seed)))
    assert format == "html" or output.count("\n") == text.count("\n")


SPANS = ["{name}", "%1$s", "http://a.jp/b?c=1", "307705", "👨‍👩‍👧", "<unk>", "a_b", "|||"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data(), st.sampled_from(["en", "ja"]), st.integers(0, 99))
def test_spans_come_out_once_and_marks_stay_paired(data, source, seed):
    words = ["cat", "red", "Dog.", '"good cat"', '"Wait. Sleep."', "(red dog)"]
    if source == "ja":
        words = ["猫", "鷺", "犬。", "「赤い猫」", "「遅い。寝なさい。」", "（赤い犬）"]
    spans = data.draw(st.lists(st.sampled_from(SPANS), unique=True))
    pieces = data.draw(st.permutations(spans + data.draw(st.lists(st.sampled_from(words), max_size=8))))
    text = " ".join(pieces)
    output = translate(text, source, rearrange=careless(random.Random(seed)))
    assert [output.count(span) for span in spans] == [1] * len(spans)
    if source == "en":
        assert (
            output.count("「") + output.count("『")
            == output.count("」") + output.count("』")
            == text.count('"') / 2
        )
        assert output.count("（") == output.count("）") == text.count("(")
    else:
        assert output.count("(") == output.count(")") == text.count("（")
        assert output.count('"') % 2 == 0
        assert not re.search(f"[{CJK}「」。]", output)


@pytest.mark.parametrize(
    ("text", "source", "words", "expected"),
    [
        ("No.", "en", ["。"], "No。"),
        ("です。", "ja", ["."], "Desu."),
        ("Ask NASA.", "en", ["nasa", "に", "聞く", "。"], "NASAに聞く。"),
        ("iPhoneが好き。", "ja", ["i", "like", "iphone", "."], "I like iPhone."),
    ],
)
def test_words_are_neither_lost_nor_respelled(text, source, words, expected):
    document = read_document(text, source, "en" if source == "ja" else "ja")
    assert document.write([Rendering(words, [])]) == expected
