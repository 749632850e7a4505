import html
import random
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.stand_in import backwards, careless, translate
from tsugiki.errors import InputError
from tsugiki.text.document import read_document


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>The shop\n\topens at nine.</p>", "<p>九時開く店。</p>"),
        (
            "Click <a href=\"/x?a=1&amp;b=2\" title='a>b'>the red button</a> now.",
            "今<a href=\"/x?a=1&amp;b=2\" title='a>b'>ボタン赤い</a>クリック。",
        ),
        ("<p>Type &lt;b&gt; here.</p>", "<p>ここ&lt;b&gt;入力。</p>"),
        ("Type <code>red &amp; cat</code> now", "今<code>red &amp; cat</code>入力"),
        ("<B>Cat <i>red</i></B> dog<!-- cat -->", "犬<B><i>赤い</i>猫</B><!-- cat -->"),
        ("<b>Red cat. Red dog.</b> Wait.<br>Now", "<b>猫赤い。犬赤い。</b>待つ。<br>今"),
        (
            "<ul>\n <li>cat\n <li translate=no>cat\n <li>dog</ul>",
            "<ul>\n <li>猫\n <li translate=no>cat\n <li>犬</ul>",
        ),
        ("<a>cat</a> <a>dog</a>", "<a>猫</a> <a>犬</a>"),
        ("Send 10<sup>2</sup> files", "ファイル10<sup>2</sup>送る"),
        ("<a href=x><div>cat</div></a>", "<a href=x><div>猫</div></a>"),
        ("<b>cat <i>dog</b> red</i>", "<b>猫 <i>犬</b> 赤い</i>"),
        ("<x-who>Cat</x-who> likes dog", "犬好き<x-who>猫</x-who>"),
        ("<item>cat</item><item>dog</item>", "<item>猫</item><item>犬</item>"),
        ("<span>Cat</span><span>Dog</span>", "<span>犬</span><span>猫</span>"),
        ("cat <i", "&lt;猫"),
    ],
)
def test_html(page, expected):
    assert translate(page, "en", "html", backwards) == expected


@pytest.mark.parametrize(
    "page",
    [
        '<script>if (a<b) say("<p>cat</p>")</script><style>p > a { color: red }</style>',
        '<!DOCTYPE html><p translate="no">red <b>cat</b></p><span class="a notranslate">cat</span>',
        "<pre>red\n  cat</pre><textarea><b>cat</textarea><p>&nbsp;&copy; 2020</p>",
    ],
)
def test_what_is_not_to_be_translated_is_unchanged(page):
    assert translate(page, "en", "html") == page


def test_wrapped_japanese_reads_as_one_line():
    assert read_document("<p>猫が\n  好き。</p>", "ja", "en", "html").sentences == ["猫が好き。"]


def test_ruby_readings_do_not_reach_english():
    page = "<ruby>猫<rt>ねこ</rt></ruby>が好き"
    assert translate(page, "ja", "html") == "<ruby>Cat<rt></rt></ruby> likes"


@pytest.mark.parametrize("tag", ["div", "b"])
def test_nesting_limit(tag):
    page = f"<{tag}>" * 200 + "cat" + f"</{tag}>" * 200
    assert translate(page, "en", "html") == page.replace("cat", "猫")
    with pytest.raises(InputError, match="200"):
        translate(f"<{tag}>{page}</{tag}>", "en", "html")


def test_omitted_end_tags_are_not_nesting():
    assert translate("<li>cat<p>dog" * 300, "en", "html") == "<li>猫<p>犬" * 300


TEXT = st.sampled_from(
    ["cat ", "Red dog. ", "猫。", '"', "「", "」", "<b>", "&", "{a}", "25", " ", "]]>", "(", ")"]
)
PAGES = st.recursive(
    TEXT.map(html.escape) | st.sampled_from(["<br/>", '<img src="a"/>', "<!-- c -->"]),
    lambda inner: st.builds(
        lambda tag, parts: f'<{tag} id="{len(parts)}">{"".join(parts)}</{tag}>',
        st.sampled_from(["b", "a", "span", "sup", "div", "code"]),
        st.lists(inner, max_size=6),
    ),
    max_leaves=20,
)


def elements(page):
    return Counter(
        (node.tag, *node.attrib.items()) for node in ElementTree.fromstring(f"<r>{page}</r>").iter()
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PAGES, max_size=6).map("".join), st.sampled_from(["en", "ja"]), st.integers(0, 99))
def test_well_formed_html_keeps_its_elements(page, source, seed):
    output = translate(page, source, "html", careless(random.Random(seed)))
    assert elements(output) == elements(page)
    assert output.count("{a}") == page.count("{a}")
