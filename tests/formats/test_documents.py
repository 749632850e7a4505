import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from text.stand_in import backwards, careless
from tsugiki.errors import InputError
from tsugiki.formats.common.wrapping import unwrap
from tsugiki.formats.reading import read_file


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The shop on the corner\r\n  opens at nine.\r\nSee you.\r\n",
            "The shop on the corner opens at nine.\r\nSee you.\r\n",
        ),
        (
            "On the first Monday of each month we meet Dr.\nLee.\n",
            "On the first Monday of each month we meet Dr. Lee.\n",
        ),
        (
            "この店は毎朝九時に開きますが、日曜日は休\nみです。\n",
            "この店は毎朝九時に開きますが、日曜日は休みです。\n",
        ),
        ("Dear Ann,\nThanks\n\napples\npears\n", None),
        ("Things that you should bring with you on the day\n- a hat\n- a coat\n", None),
        ("A heading that is about as long as the line below\n=================\n", None),
    ],
)
def test_wrapped_lines_are_joined_and_others_are_not(text, expected):
    assert unwrap(text) == (expected or text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_encodings(encoding):
    text = "春が来た。駅で母を待っています。\r\nもう遅いので、寝なさい。\r\n"
    file = read_file("A.TXT", text.encode(encoding), "ja", "en")
    assert [found.text for found in file.texts] == [text]
    assert file.write(["é"]) == "é".encode("utf-8-sig" if encoding in ("utf-8-sig", "utf-16") else "utf-8")


@pytest.mark.parametrize("text", ["APIの", "パターンに ``if``", "``re", "🙂", "|é|★|"])
def test_short_utf_8_is_never_taken_for_another_encoding(text):
    assert read_file("a.txt", text.encode(), "ja", "en").texts[0].text == text


@pytest.mark.parametrize(
    ("encoding", "text"), [("Shift_JIS", "東京"), ("EUC-JP", "東京"), ("GBK", "东京"), ("Big5", "東京")]
)
def test_a_declared_encoding_is_believed(encoding, text):
    page = '<meta charset="{}"><p>{}</p>'
    file = read_file("a.html", page.format(encoding, text).encode(encoding), "auto", "ja")
    assert file.texts[0].text == page.format("utf-8", text)


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("example", ['<meta charset="iso-8859-1">', '<?xml version="1.0" encoding="GBK"?>'])
def test_a_declaration_in_prose_is_only_an_example(name, example):
    text = f"{example}\n\n文字コードは、このように指定してください。\n"
    file = read_file(name, text.encode("cp932"), "ja", "en")
    assert file.write([found.text for found in file.texts]).decode() == text


def test_a_page_declares_its_new_language_and_encoding(translated):
    page = '<html lang="en"><head><meta charset="windows-1252"><title>Cat</title></head></html>'
    expected = '<html lang="ja"><head><meta charset="utf-8"><title>猫</title></head></html>'
    assert translated("a.html", page) == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "extension must be one of"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\xff\xfe\x81", "a.txt"),
    ],
)
def test_refusals(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_file(name, content, "en", "ja")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.srt", "a.po"])
def test_an_empty_file(translated, name):
    assert translated(name, "") == ""


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "---\ntitle: cat\n---\n# Cat {#cat} #\n\nDog\n===\n",
            "---\ntitle: cat\n---\n# 猫 {#cat} #\n\n犬\n===\n",
        ),
        ("```\ncat\n```\n\n    dog\n\n$$\ncat\n$$\n", None),
        (
            "> 1. Good\r\n>    morning.\r\n> 2. [x] Cat  \r\n>    dog\r\n",
            "> 1. 良い朝。\r\n> 2. [x] 猫  \r\n>    犬\r\n",
        ),
        ("| Cat | cat |\n|---|:-:|\n| `a\\|b` dog | 5 |\n", "| 猫 | 猫 |\n|---|:-:|\n| `a\\|b`犬 | 5 |\n"),
        ('See [red *cat*](a_(b).md "cat") ![cat](c.png)', '会う[赤い*猫*](a_(b).md "cat")![cat](c.png)'),
        (
            "[Cat], [dog][] and [red][cat]\n\n[cat]: /c\n[dog]: /d\n",
            "[猫][Cat]、[犬][dog]and[赤い][cat]\n\n[cat]: /c\n[dog]: /d\n",
        ),
        ("Red _cat_ likes ***dog***", "赤い _猫_ 好き***犬***"),
        ("**The** cat [the](x)", "**猫**[the](x)"),
        ("> [!tip]- Red cat\n> dog\n", "> [!tip]- 赤い猫\n> 犬\n"),
        ("> <div>\n> Cat\n> </div>\n", "> <div>\n> 猫\n> </div>\n"),
        ("<b>\nCat *\n</b>\n", "<b>\n猫 *\n</b>\n"),
        ("*Cat* *dog*", "*猫* *犬*"),
        ("Cat\t  \ndog  \t\nred", "猫  \n犬赤い"),
        ("Cat \\* dog &amp; <kbd>cat</kbd>", "猫\\*犬&amp;<kbd>cat</kbd>"),
        ("Open https://example.com/a_b now", "開け https://example.com/a_b 今"),
        (
            '<p align="cat">\nCat\n</p>\n\n> [!NOTE]\n> Cat[^a]\n\n[^a]: Red dog\n',
            '<p align="cat">\n猫\n</p>\n\n> [!NOTE]\n> 猫[^a]\n\n[^a]: 赤い犬\n',
        ),
        ("Cat\n\u3000\n\nDog\n", "猫\n\u3000\n\n犬\n"),
        ("> \xa0\n> Cat\n", "> \xa0\n> 猫\n"),
        ("Cat[^a]\n\n[^a]: Dog\n", "猫[^a]\n\n[^a]: 犬\n"),
    ],
)
def test_markdown(translated, markdown, expected):
    assert translated("a.md", markdown) == (expected or markdown)


def test_markdown_marks_follow_their_words(translated):
    assert translated("a.md", "**Cat** likes [dog](d).", rearrange=backwards) == "[犬](d)好き**猫**。"


def test_a_translation_makes_no_markdown():
    file = read_file("a.md", b"cat", "en", "ja")
    assert MarkdownIt().render(file.write(["1. *a* &lt;b&gt;"]).decode()) == "<p>1. *a* &lt;b&gt;</p>\n"


BITS = [
    "cat",
    "dog",
    " ",
    " ",
    "\n",
    "\n\n",
    "*",
    "**",
    "_",
    "`",
    "[",
    "](x)",
    "]",
    "> ",
    "- ",
    "# ",
    "|",
    "<b>",
    "</b>",
    "\\",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join), st.integers(0, 99))
def test_any_markdown_keeps_its_structure(translated, markdown, seed):
    def outline(tokens):
        inner = (child for token in tokens for child in token.children or ())
        kept = (t for t in [*tokens, *inner] if t.type not in ("text", "softbreak"))
        return sorted((t.type, str(t.attrs), t.content if t.type == "code_inline" else "") for t in kept)

    output = translated("a.md", markdown, rearrange=careless(random.Random(seed)))
    assert outline(MarkdownIt().parse(output)) == outline(MarkdownIt().parse(markdown))


@pytest.mark.parametrize(
    "markdown",
    [
        "[cat [red [dog]]](u) likes",
        "cat * dog * red",
        "cat*red *dog",
        "**cat *the red* dog**",
        "cat [dog] (u)",
        "dog # 1. cat",
    ],
)
def test_reordered_markdown_is_translated_and_keeps_its_tags(translated, markdown):
    output = translated("a.md", markdown, rearrange=backwards)
    before, after = (sorted(re.findall("<[^>]*>", MarkdownIt().render(text))) for text in (markdown, output))
    assert "猫" in output and before == after


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "The shop on the corner\r\n  opens at nine.\r\n"),
        ("a.md", "> A [cat] &#42; and\n> a  \n> dog\n\n[cat]: u\n"),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nA cat,\nand\n\n2\n00:00:02,000 --> 00:00:03,000\na dog\n",
        ),
        ("a.html", "<P class=a>A &#99;at<br>\r\n"),
    ],
)
def test_the_identity_gives_back_the_same_file(name, content):
    file = read_file(name, content.encode(), "en", "ja")
    assert file.texts and file.write([text.text for text in file.texts]).decode() == content


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    "whole",
    [
        "H<sub>2</sub>O",
        "C<sub>6</sub>H<sub>12</sub>O<sub>6</sub>",
        "Ca(OH)<sub>2</sub>",
        "20 m<sup>2</sup>",
        '<span class="material-icons">cat</span>',
        "<mat-icon>dog</mat-icon>",
    ],
)
def test_formulas_and_icons_are_copied_whole(translated, name, whole):
    output = translated(name, f"Cat {whole} likes dog", rearrange=backwards)
    assert output.replace(whole, "@").replace(" ", "") == "犬好き@猫"


def test_names_that_a_sign_joins_keep_their_order(translated):
    assert translated("a.md", "Click *cat* + *dog*", rearrange=backwards) == "*猫* + *犬*クリック"
    assert (
        translated("a.html", "<b>Cat</b> &gt; <b>dog</b>", rearrange=backwards) == "<b>猫</b> &gt; <b>犬</b>"
    )


@pytest.mark.parametrize(("name", "line_break"), [("a.html", "<br>"), ("a.md", "  \n"), ("a.md", "<br>")])
def test_a_break_inside_a_sentence_does_not_end_it(translated, name, line_break):
    output = translated(name, f"Red cat likes the{line_break}good dog.", rearrange=backwards)
    assert output.count(line_break) == 1 and output.replace(line_break, "") == "犬良い好き猫赤い。"
