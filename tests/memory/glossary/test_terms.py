import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.stand_in import careless, decode
from tsugiki.errors import InputError
from tsugiki.memory.glossary.terms import Glossary
from tsugiki.text.document import read_document
from tsugiki.text.reading.edits import Role
from tsugiki.text.reading.marked import MarkedText


def marked(text, terms, language="en"):
    """The text with each term's translation in its place, and other spans as they were."""
    found = MarkedText(text, language, "en" if language == "ja" else "ja", glossary=Glossary(terms))
    shown = {at: f"<{s.output}>" if s.role is Role.TERM else s.output for at, s in found.spans.items()}
    return "".join(shown.get(at, character) for at, character in enumerate(found.text))


def translate(text, terms, source="en", format="text", rearrange=list):
    target = "en" if source == "ja" else "ja"
    document = read_document(text, source, target, format, glossary=Glossary(terms))
    return document.write([decode(sentence, target, rearrange) for sentence in document.sentences])


@pytest.mark.parametrize(
    ("term", "forms"),
    [
        ("cat", "cat, Cats, CAT, ｃａｔ"),
        ("box", "boxes, boxed, boxing"),
        ("query", "queries, queried, querying"),
        ("stop", "stops, stopped, stopping"),
        ("save", "saves, saved, saving"),
        ("use", "uses, used, using"),
        ("tie", "tied, tying, ties"),
        ("go", "goes, went, gone, going"),
        ("rewrite", "rewrote, rewritten, rewriting"),
        ("child", "children"),
        ("knife", "knives"),
        ("shelf", "shelves"),
        ("analysis", "analyses"),
        ("status", "statuses"),
        ("API", "APIs, api"),
        ("log in", "logged in, Logs  In, log-in, logging in"),
        ("user accounts", "user account"),
        ("attorney general", "attorneys general"),
        ("café", "CAFÉS, cafe\u0301"),
        ("C++", "c++"),
        ("Node.js", "node.js"),
        ("Windows 11", "windows 11"),
    ],
)
def test_english_forms(term, forms):
    for form in forms.split(", "):
        assert marked(f"The {form} here", {term: "X"}) == "The <X> here"


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("cat", "category bobcat my_cat {cat} https://example.com/cat cat.txt `cat`"),
        ("car", "cared cares caring"),
        ("new", "news"),
        ("news", "new"),
        ("see", "seed"),
        ("even", "evening"),
        ("can", "I can't"),
        ("mail", "e-mail"),
        ("Windows", "a window"),
        ("Windows 10", "Windows 10.5"),
        ("IT", "It is its own"),
        ("print", "printer"),
    ],
)
def test_no_match_inside_another_word(term, text):
    assert marked(text, {term: "X"}) == text


def test_the_longest_match_wins_wherever_it_starts():
    terms = {"red": "A", "red hot": "B", "hot dog stand": "C", "dog": "D"}
    assert marked("red hot dog stand, red hot dog", terms) == "<A> <C>, <B> <D>"


def test_an_english_verb_keeps_its_tense():
    terms = {"deploy": "配備", "eat": "食べる"}
    assert marked("He deployed it. We did not deploy.", terms) == "He did <配備> of it. We did not do <配備>."
    assert marked("We eat the deploy.", terms) == "We <食べる> the <配備>."


def test_the_closest_spelling_wins():
    terms = {"Apple": "A", "apple": "B", "setting": "C", "set": "D", "settings": "E", "IT": "F"}
    assert marked("Apple apples setting sets settings IT", terms) == "<A> <B> <C> <D> <E> <F>"


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("京都", "東京都と京都に行く", "東京都と<X>に行く"),
        ("食べる", "肉を食べません", "肉を<X>しません"),
        ("食べる", "食べられた", "<X>された"),
        ("読む", "本を読んだ。読めば読める", "本を<X>した。<X>すれば<X>できる"),
        ("保存する", "保存してから保存する", "<X>してから<X>する"),
        ("赤い", "赤かった。赤い花は赤くない", "<X>だった。<X>な花は<X>でない"),
        ("ガイド", "ｶﾞｲﾄﾞです", "<X>です"),
        ("ツギキ", "ﾂｷﾞｷｻｰﾊﾞｰを使う", "<X>サーバーを使う"),
        ("サーバ", "サーバーが", "<X>が"),
        ("サーバー", "サーバが", "<X>が"),
        ("インター", "インターネット", "インターネット"),
        ("パン", "パンダとパン", "パンダと<X>"),
        ("Git", "GitHubとＧＩＴを", "GitHubと<X>を"),
        ("Webサイト", "web サイトを見る", "<X>を見る"),
        ("つぎきや", "これはつぎきやです", "これは<X>です"),
    ],
)
def test_japanese(term, text, expected):
    assert marked(text, {term: "X"}, "ja") == expected


def test_chinese():
    terms = {"京都": "A", "天气": "B", "数据": "C", "机器学习": "D"}
    assert (
        marked("东京都今天天气好，数据库有机器学习的数据", terms, "zh") == "东京都今天<B>好，数据库有<D>的<C>"
    )


def test_the_target_term_is_written_as_given():
    assert translate("猫が来た。", {"猫": "eCat"}, "ja") == "eCat came."
    assert translate("The cat.", {"cat": "Ｃａｔ(1)"}) == "Ｃａｔ(1)。"
    assert translate("cat", {"cat": "ネコ"}) == "ネコ"
    assert translate("Cat, dog!", {"cat": "ネコ", "dog": "イヌ"}) == "ネコ、イヌ！"
    assert translate("404", {"404": "不明"}) == "不明"


def test_html():
    page = '<p title="cat">See <b>red\n cats</b> <code>red cat</code></p>'
    expected = '<p title="cat">会う<b>&lt;赤&amp;猫&gt;</b><code>red cat</code></p>'
    assert translate(page, {"red cat": "<赤&猫>"}, format="html").replace("</b> ", "</b>") == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["cats", "Cat", "good", "{x}", '"', "(", ")", "12.5", ",", "so.", "🙂", "<br>"])
    ),
    st.sampled_from(["text", "html"]),
    st.integers(0, 99),
)
def test_every_term_comes_out_whatever_the_decoder_does(words, format, seed):
    output = translate(" ".join(words), {"cat": "ネコ科"}, "en", format, careless(random.Random(seed)))
    assert output.count("ネコ科") == words.count("cats") + words.count("Cat")


def test_a_pivot_keeps_the_terms():
    onward = Glossary({"猫": "red cat"}).onward()
    assert [edit.span.output for edit in onward.find("red catが来た", "ja")] == ["red cat"]


@pytest.mark.parametrize("terms", [{"": "a"}, {"a": " "}, {"a": 1}, {"a": "b\nc"}, {"a" * 201: "b"}, ["a"]])
def test_bad_entries(terms):
    with pytest.raises(InputError, match="glossary"):
        Glossary(terms)


def test_the_front_end_stays_light():
    modules = "tsugiki.memory.glossary.reading, tsugiki.formats.reading, tsugiki.memory.lookup"
    code = f"import sys, {modules}; assert not {{'numba', 'onnxruntime'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
