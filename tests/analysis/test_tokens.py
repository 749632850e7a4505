from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.text.markers import LITERAL, MARKERS, NUMBER

analyzer_of = cache(Analyzer)


def tokenize(language, text):
    return analyzer_of(language).tokenize([text])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't know, and I can’t say.", "I do n't know , and I ca n't say ."),
        ("i'm sure he won't, or CANNOT", "i 'm sure he wo n't , or CAN NOT"),
        ("You shouldn't've; we're gonna lose", "You should n't 've ; we 're gon na lose"),
        ("Mr. O'Brien's dogs' bowls", "Mr. O'Brien 's dogs ' bowls"),
        ("a well-known e-mail at five o'clock", "a well - known e-mail at five o'clock"),
        ("“Wait...” (he said)?!", '" Wait ... " ( he said ) ?!'),
        ("It costs $1,250.50, 20% off, by 9:30.", "It costs $ 1,250.50 , 20 % off , by 9:30 ."),
        ("The U.S. team left at 5 p.m.", "The U.S. team left at 5 p.m ."),
        (
            "See https://example.com/a?b=1, or ann@example.org.",
            "See https://example.com/a?b=1 , or ann@example.org .",
        ),
        ("the 21st cafe\u0301 of the 1990s", "the 21st cafe\u0301 of the 1990s"),
        ("Ｒｏｏｍ\u3000１２", "Room 12"),
        ("we👩\u200d💻🇯🇵", "we 👩\u200d💻 🇯🇵"),
        (f"a{LITERAL}{LITERAL}'s {NUMBER}th", f"a {LITERAL} {LITERAL} 's {NUMBER} th"),
    ],
)
def test_english_words(text, expected):
    assert tokenize("en", text).words == expected.split(" ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("私は本を読みました。", "私 は 本 を 読み まし た 。"),
        ("ＣＤを１，２枚、1,250.5円で", "CD を 1 ， 2 枚 、 1,250.5 円 で"),
        ("Donaudampfschifffahrtsgesellschaftの船", "Donaudampfschifffahrtsgesellschaft の 船"),
        (f"東京{LITERAL}{NUMBER}3個", f"東京 {LITERAL} {NUMBER} 3 個"),
        ("前\x00後\u3000EOS\n猫", "前 後 EOS 猫"),
    ],
)
def test_japanese_words(text, expected):
    assert tokenize("ja", text).words == expected.split(" ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们明天不去学校。", "我们 明天 不 去 学校 。"),
        ("我們明天不去學校。", "我们 明天 不 去 学校 。"),
        ("妳為什麼帶著這些東西？", "你 为什么 带 着 这些 东西 ？"),
        ("这么著名的作家", "这么 著名 的 作家"),
        ("他不是老师", "他 不 是 老师"),
        ("第２章有1,250.5万字和3本书……", "第2 章 有 1,250.5万 字 和 3 本 书 ……"),
        ("调用os.path的Ｆ函数", "调用 os.path 的 F 函数"),
        (f"给{LITERAL}{LITERAL}买{NUMBER}本书", f"给 {LITERAL} {LITERAL} 买 {NUMBER} 本 书"),
    ],
)
def test_chinese_words(text, expected):
    assert tokenize("zh", text).words == expected.split(" ")


def test_japanese_tokens_carry_what_the_dictionary_knows():
    sentence = tokenize("ja", "そのペンで勉強した")
    assert sentence.lemmas == ["その", "ペン", "で", "勉強", "する", "た"]
    assert sentence.upos == ["DET", "NOUN", "ADP", "VERB", "AUX", "AUX"]
    assert sentence.xpos[2:4] == ["助詞-格助詞", "名詞-普通名詞-サ変可能"]
    assert sentence.inflections[3:5] == ["", "連用形-一般"]
    assert sentence.readings[3:5] == ["ベンキョウ", "シ"]


def test_mecab_reads_a_number_marker_as_a_number():
    assert tokenize("ja", f"{NUMBER}人が来た").readings[1] == "ニン"


_AWKWARD = st.sampled_from(
    [*MARKERS, *"\x00\ud800 \t\n\u3000\u200b\u200d\ufe0f'’.,-1１aｱあ。、的乾髮第〇𠀀", "n't", "3.5"]
)


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(_AWKWARD | st.characters(), max_size=30).map("".join))
def test_tokens_cover_the_text_in_order(language, text):
    sentence = tokenize(language, text)
    gaps = [text[end:start] for end, start in zip([0, *sentence.ends], [*sentence.starts, None], strict=True)]
    spans = [text[start:end] for start, end in zip(sentence.starts, sentence.ends, strict=True)]
    assert "".join(gap + span for gap, span in zip(gaps, [*spans, ""], strict=True)) == text
    assert all(c.isspace() or c < " " or c in "\x7f\u200b\ufeff" for c in "".join(gaps))
    assert [len(word) for word in sentence.words] == [len(span) for span in spans]
    assert all(word.split() == [word] for word in sentence.words)
    assert [word for word in sentence.words if set(word) & set(MARKERS)] == [c for c in text if c in MARKERS]
