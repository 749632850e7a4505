import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.text.japanese.loanwords import Loanwords
from tsugiki.text.japanese.romaji import hepburn
from tsugiki.text.scripts import CJK
from tsugiki.text.unknown import Respeller, japanese_forms

VOCABULARY = ["this", "tape", "tap", "size", "computer", "station", "Smith", "John", "refactoring", "lamp"]
INTO_ENGLISH = Respeller("ja", "en", {"ズワイガニ": "snow crab", "買う": "buy", "ヌポポ": "nupo"}, VOCABULARY)


@pytest.mark.parametrize(
    ("word", "lemma", "expected"),
    [
        ("ズワイガニ", "ズワイガニ", "snow crab"),
        ("買っ", "買う", "buy"),
        ("買え", "買える", "buy"),
        ("ヌポポズワイガニリファクタリング", "", "nupo snow crab refactoring"),
        ("取っ", "取る", "toru"),
        ("コンピュータ", "コンピューター", "computer"),
        ("リファクタリング", "リファクタリング", "refactoring"),
        ("ジョン・スミス", "ジョン・スミス", "John Smith"),
        ("鷺ノ宮", "鷺ノ宮", "Saginomiya"),
        ("プリヤンカ", "プリヤンカ", "Puriyanka"),
        ("gRPC", "grpc", "gRPC"),
    ],
)
def test_into_english(word, lemma, expected):
    assert INTO_ENGLISH.respell(word, lemma) == expected.split()


def test_the_reading_in_the_sentence_wins():
    assert INTO_ENGLISH.respell("日本", "日本", "ヒノモト") == ["Hinomoto"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.from_regex(f"[{CJK}]{{1,4}}|[ぁ-ヾ]{{1,8}}", fullmatch=True))
def test_english_never_holds_japanese_script(word):
    words = INTO_ENGLISH.respell(word, word)
    assert words
    assert all(words)
    assert not re.search(f"[{CJK}]", "".join(words))


@pytest.mark.parametrize(
    ("katakana", "expected"),
    [
        ("サイズ", "size"),
        ("タップ", "tap"),
        ("テープ", "tape"),
        ("ステーション", "station"),
        ("ズワイガニ", None),
    ],
)
def test_loanwords_by_sound(katakana, expected):
    assert Loanwords(VOCABULARY).spelled_by(katakana) == expected


def test_hepburn():
    words = ["とうきょう", "マッチャ", "しんじゅく", "ファイル", "ラーメン", "ウェブ", "がっこう"]
    assert list(map(hepburn, words)) == ["tokyo", "matcha", "shinjuku", "fairu", "ramen", "webu", "gakko"]


def test_into_japanese():
    respell = Respeller("en", "ja", {"heron": "サギ", "bush": "茂み"}, []).respell
    assert respell("herons", "heron") == ["サギ"]
    assert respell("Bush", "Bush") == respell("Bush", "bush") == ["Bush"]
    assert respell("Kubernetes", "Kubernetes") == ["Kubernetes"]


def test_chinese_takes_japanese_forms():
    assert Respeller("zh", "ja", {}, []).respell("经济", "经济") == ["経済"]
    assert japanese_forms("經濟与GDP发展") == "経済与GDP発展"


def test_a_stem_is_read_in_its_dictionary_form():
    respeller = Respeller("ja", "en", {}, [])
    stems = [("呟い", "呟く"), ("頷き", "頷く"), ("眩しく", "眩しい")]
    assert [respeller.respell(*stem) for stem in stems] == [["tsubuyaku"], ["unazuku"], ["mabushii"]]
