"""Kinds of input that break translation services, through the shipped models, by default and by backend.

Nothing here depends on which words a model chooses.
"""

import re
from functools import partial

import pytest
from lxml import etree

from tsugiki.errors import InputError
from tsugiki.text.detection import detect_language
from tsugiki.text.document import read_document
from tsugiki.text.scripts import CJK
from tsugiki.translator import Translator

JAPANESE = re.compile(f"[{CJK}]")


@pytest.fixture(scope="module")
def translator():
    with Translator() as shipped:
        yield shipped


@pytest.fixture(params=["auto", "t2s", "pbmt"])
def translate(request, translator):
    return partial(translator.translate, backend=request.param)


@pytest.fixture
def into_japanese(translate):
    return partial(translate, source="en", target="ja")


@pytest.fixture
def into_english(translate):
    return partial(translate, source="ja", target="en")


def test_layout(into_japanese, into_english):
    first, second = into_japanese(["Good morning.", "See you."])
    assert into_japanese("  Good morning.\r\n\r\n\tSee you.\n") == f"  {first}\r\n\r\n\t{second}\n"
    assert into_english("\u3000春が来た。") == "\u3000" + into_english("春が来た。")


def test_wrapped_html(into_japanese):
    wrapped = into_japanese("<p>The shop\n\topens at nine.</p>", format="html")
    assert wrapped == f"<p>{into_japanese('The shop opens at nine.')}</p>"


def test_inline_tags(into_japanese):
    page = into_japanese('Click <a href="/x?a=1&amp;b=2">the red button</a> now.', format="html")
    (link,) = etree.fromstring(f"<p>{page}</p>")
    assert link.attrib == {"href": "/x?a=1&b=2"}
    assert "ボタン" in link.text and "今" not in link.text


@pytest.mark.parametrize(
    "element",
    ["<code>red cat</code>", "<script>a < 'cat'</script>", "<style>a{}</style>", '<i translate="no">cat</i>'],
)
def test_untranslatable_html(into_japanese, element):
    assert into_japanese(f"<div>I like {element} very much.</div>", format="html").count(element) == 1


def test_escaped_text(into_japanese):
    page = etree.fromstring(into_japanese("<p>Type &lt;b&gt; here.</p>", format="html"))
    assert len(page) == 0 and "<b>" in page.text


def test_tags_in_plain_text(into_japanese):
    sentences = ["The shop is closed.", "It opens at nine."]
    assert into_japanese("<br />".join(sentences), formality="more") == "<br />".join(
        into_japanese(sentences, formality="more")
    )


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Send {{file.name}} to {user}.", ["{{file.name}}", "{user}"]),
        ("%1$s moved %2$d files.", ["%1$s", "%2$d"]),
        ("Write to ann@example.com about /etc/hosts.", ["ann@example.com", "/etc/hosts"]),
        ("We shipped 307705 units at $1,200.05.", ["307705", "1,200.05"]),
        ("Ask Oyelaran about Kubernetes.", ["Oyelaran", "Kubernetes"]),
        ("Open find.example.com/a/?q=%s&b=2 now.", ["find.example.com/a/?q=%s&b=2"]),
        ("Press Ctrl+Shift+C to stop.", ["Ctrl+Shift+C"]),
        ("The area is 10² now.", ["10²"]),
        *((f"I saw {odd} there.", [odd]) for odd in ["[]", "(((", "[X,1]", "|||", "<s>", "<unk>", "*pro*"]),
    ],
)
def test_what_must_survive_in_japanese(into_japanese, text, kept):
    output = into_japanese(text)
    assert [output.count(piece) for piece in kept] == [1] * len(kept)
    assert JAPANESE.search(output)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("=== 接続失敗: 残り %d 回 ===", r"^=== .*%d.* ===$"),
        ("着いたよ👨‍👩‍👧 駅で待っています。", r"\w.*👨‍👩‍👧.*\w"),
        (
            "https://example.com/a_b?x=1&y=2を開いてください。",
            r"(^| )https://example\.com/a_b\?x=1&y=2(,? |\.$)",
        ),
        ("売上は35億円だった。", r"3\.5 billion"),
        ("母は「もう遅い。寝なさい。」と言った。", r'^[^"]*"[^"]+"[^"]*$'),
        ("私は肉を食べません。", r"n't|\b(not|no|never)\b"),
        ("鷺ノ宮でズワイガニを買った。", r"(\w+\W+){3}"),
        ("田中さんはPythonとiPhoneが好きです。", r"Python.*iPhone|iPhone.*Python"),
        ("前半\0後半です。", r"\w\0\w"),
        ("上\u2028下", r"\w\u2028\w"),
    ],
)
def test_what_must_survive_in_english(into_english, text, kept):
    output = into_english(text)
    assert re.search(kept, output)
    assert not JAPANESE.search(output)


def test_width(into_english):
    assert into_english("ｶﾞｲﾄﾞはＡ３です。") == into_english("ガイドはA3です。")
    assert into_english("①２") == "①2"


def test_target_punctuation(into_japanese, into_english):
    for output in into_japanese(["Thanks.", "Yes, I know.", 'He said, "It is late. Go home."']):
        assert re.fullmatch(r"[^ ,.\"]+[。」]", output)
    for output in into_english(
        ["5時に起きます。", "彼は「はい。そうです。」と言った。", "それは彼女の本ではない。"]
    ):
        assert not re.search(r"^[a-z]|  | [,.?!']|[。、「」]", output)


def test_sentence_ends(translator):
    def count(text, source, target):
        return len(translator.translations([text], source, target, explain=True)[0].sentences)

    assert count("もう帰るの？まだ早いよ！座って。", "ja", "en") == 3
    assert count("Dr. Lee left at 3 p.m. on Monday.", "en", "ja") == 1


def test_words_never_become_punctuation_alone(into_japanese, into_english):
    outputs = into_japanese(["no.", "The.", "Of!", "(a)?"]) + into_english(
        ["です。", "ね。", "は？", "「の」"]
    )
    assert [output for output in outputs if not re.search(r"\w", output)] == []


def test_a_lone_surrogate_is_refused(into_english):
    with pytest.raises(InputError, match="surrogate"):
        into_english("前\ud83d後")


def test_no_punctuation(into_japanese, into_english):
    text = "そして歩いて" * 2000
    assert max(map(len, read_document(text, "ja", "en").sentences)) <= 160
    output = into_english(text)
    assert output.isascii() and len(output.split()) >= 100
    assert into_japanese("a" * 50_000) == "a" * 50_000


@pytest.mark.parametrize("text", ["", "   ", "🙂", "1987", "10²", "[]", "((("])
def test_nothing_to_translate(into_japanese, into_english, text):
    assert into_japanese(text) == into_english(text) == text


def test_language_detection(translator):
    best = [detect_language(text)[0][0] for text in ("请输入密码", "東京駅前郵便局", "青い空 (live)")]
    assert best == ["zh", "ja", "ja"]
    assert {language for language, _ in detect_language("大学")} == {"ja", "zh"}
    with pytest.raises(InputError):
        translator.translate("안녕하세요", "auto", "ja")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("请打开https://example.com/a_b?x=1&y=2查看结果。", r"https://example\.com/a_b\?x=1&y=2(?![!-~查])"),
        ("人口是1.2亿。", r"1\.2億"),
        ("你好，明天见！", r"^[^ ，,!]+！$"),
        ("老师说：“下课了。大家回家吧。”我们走了。", "^[^「」]*「[^「」]+」[^「」]+$"),
    ],
)
def test_chinese(translate, text, expected):
    assert re.search(expected, translate(text, "zh", "ja"))
