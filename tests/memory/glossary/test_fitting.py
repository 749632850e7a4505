"""Terms in the place of a model's own words. The model is played by tables of linked words."""

import pytest

from tsugiki import Translator
from tsugiki.memory.glossary.fitting import with_own_words, with_terms
from tsugiki.memory.glossary.inflection import with_ending
from tsugiki.memory.glossary.terms import Glossary
from tsugiki.text.document import read_document
from tsugiki.text.rendering import Link, Rendering


def fitted(text, terms, output, format="text"):
    """`output` has each target word, and after any = the source words that it is linked to."""
    source, target = ("en", "ja") if text.isascii() else ("ja", "en")
    document = read_document(text, source, target, format, Glossary(terms))
    ((_, sites),) = document.terms()
    worded = with_own_words(document.sentences[0], sites, source)
    words = [word.split("=") for word in output.split()]
    links = [
        Link(worded.text.index(origin), worded.text.index(origin) + len(origin), at)
        for at, (_, *origins) in enumerate(words)
        for origin in origins
    ]
    rendering = with_terms(worded, Rendering([word for word, *_ in words], links), source, target)
    return rendering and document.write([rendering])


@pytest.mark.parametrize(
    ("output", "term", "expected"),
    [
        ("本 を=read 読ん=read だ", "閲覧", "本を閲覧した"),
        ("本 を 読ま=read ない", "閲覧する", "本を閲覧しない"),
        ("本 が 読ま=read れる", "調べる", "本が調べられる"),
        ("本 を 閲覧=read し=read て ください", "読む", "本を読んでください"),
        ("本 を 見れ=read ば 分かる", "開く", "本を開けば分かる"),
        ("本 の 閲覧=read が 遅い", "読み込み", "本の読み込みが遅い"),
        ("古い=read 本", "有名", "有名な本"),
        ("本 は 古かっ=read た", "既読", "本は既読だった"),
        ("本 は 古く=read ない", "赤い", "本は赤くない"),
        ("静か=read な 本", "赤い", "赤い本"),
        ("お 客=read 様 に 送る", "顧客", "顧客に送る"),
        ("お 客=read 様 に 送る", "お得意様", "お得意様に送る"),
        ("お 名前=read を 書く", "氏名", "氏名を書く"),
        ("タナカ=read さん に 送る", "田中", "田中さんに送る"),
        ("本 を ご 確認=read ください", "参照", "本をご参照ください"),
    ],
)
def test_a_japanese_term_takes_the_form_of_the_words_that_it_replaces(output, term, expected):
    assert fitted("It read so", {"read": term}, output) == expected


@pytest.mark.parametrize(
    ("text", "terms", "output", "expected"),
    [
        ("本を読んだ", {"読む": "study"}, "I read=読ん a book", "I studied a book"),
        ("本を見た", {"見る": "write"}, "it was seen=見", "It was written"),
        ("本を見ている", {"見る": "scan"}, "he is looking=見 at=見 it", "He is scanning it"),
        ("本を保存しない", {"保存": "store"}, "do not save=保存 it", "Do not store it"),
        ("本がある", {"本": "item"}, "there are books=本", "There are items"),
        ("本がある", {"本": "item"}, "there is a=本 book=本", "There is an item"),
    ],
)
def test_an_english_term_takes_their_tense_and_number(text, terms, output, expected):
    assert fitted(text, terms, output) == expected


def test_a_term_that_the_model_chose_changes_nothing_and_tags_stay_around_it():
    output = "自動=auto ダウンロード=download 前=before に=before 削除=Delete"
    found = fitted("Delete before auto <b>download</b>", {"download": "ダウンロード"}, output, "html")
    assert found == "自動<b>ダウンロード</b>前に削除"


@pytest.mark.parametrize("output", ["記録=log を 開く", "日誌=log=file を 開く"])
def test_a_term_without_words_of_its_own_does_not_fit(output):
    assert fitted("Open the log file", {"file": "書類"}, output) is None


def test_english_endings():
    forms = [
        with_ending(base, ending) for base in ("submit", "rewrite", "tie") for ending in ("ed", "en", "ing")
    ]
    assert " ".join(forms) == "submitted submitted submitting rewrote rewritten rewriting tied tied tying"


def test_through_a_request(tiny_models):
    translator, text = Translator(models=tiny_models), "She ate an apple."
    assert (
        translator.translate(text, "en", "ja", glossary={"eat": "かじる"}) == "彼女はりんごをかじりました。"
    )
    assert (
        translator.translate(text, "en", "ja", glossary={"eat": "試食"}, formality="less")
        == "彼女はりんごを試食した。"
    )
    assert "アン" in translator.translate(text, "en", "ja", glossary={"an": "アン"})  # by its marker
