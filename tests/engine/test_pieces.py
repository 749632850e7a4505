"""A translation cut into its sentences, as the texts have them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki import Translator
from tsugiki.request.pieces import cut_into_pieces
from tsugiki.request.reviewing import joined_rows

PLURAL = "You have {n, plural, one {# dog} other {# dogs}}."


@pytest.fixture(scope="module")
def translator():
    return Translator()


def cut(translator, text, format="text", source="en", target="ja"):
    (found,) = translator.translations(text, source, target, format=format, review=True, quality="fast")
    pieces = cut_into_pieces(text, found, format)
    assert (
        "".join(piece if isinstance(piece, str) else piece["translation"] for piece in pieces) == found.text
    )
    return pieces, [piece for piece in pieces if not isinstance(piece, str)]


@pytest.mark.parametrize(
    ("format", "text", "sources"),
    [
        ("text", "I ran. I ran.\n\n- He is ill. 😀\n123\n", ["I ran.", "I ran.", "He is ill."]),
        ("text", "**Tom** ran. See [the book](/a).", ["**Tom** ran.", "See [the book](/a)."]),
        ("text", '"I ran. He is ill."', ["I ran.", "He is ill."]),
        (
            "text",
            'He said, "I ran. It is hot." Tom is ill. I ran.',
            ['He said, "I ran. It is hot."', "Tom is ill.", "I ran."],
        ),
        ("text", f"I ran.\n{PLURAL}\nHe is ill.", ["I ran.", PLURAL, "He is ill."]),
        (
            "html",
            "<pre>I ran.</pre><p><b>I ran.</b> Tom &amp; Ann are <i>ill</i></p>",
            ["I ran.", "Tom &amp; Ann are <i>ill</i>"],
        ),
        (
            "html",
            "<p><code>a()</code> is big.<br><b>Tom</b> ran.</p>",
            ["<code>a()</code> is big.", "<b>Tom</b> ran."],
        ),
    ],
)
def test_each_sentence_is_found_on_both_sides(translator, format, text, sources):
    pieces, rows = cut(translator, text, format)
    assert [row["source"] for row in rows] == sources
    assert all(not row["translation"].isascii() for row in rows)
    between = "".join(piece for piece in pieces if isinstance(piece, str))
    assert not any(letter.isalpha() and not letter.isascii() for letter in between)
    for row in rows:
        for mark in ("<b>", "</b>", "<i>", "</i>", "<code>", "**", "]("):
            assert row["source"].count(mark) == row["translation"].count(mark)


BITS = [
    "I ran.",
    "He is",
    "犬だ。",
    "3",
    " ",
    "\n",
    '"',
    "「",
    "」",
    "(",
    ")",
    "**",
    "[",
    "](/a)",
    "<b>",
    "</b>",
    "<br>",
]
BITS += ["</犬>", "<code>a</code>", "<p>", "&amp;", "&", "%s", "😀", "…", "\ue000", "İ", PLURAL]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(BITS), max_size=12),
    st.sampled_from(["text", "html"]),
    st.permutations(["en", "ja"]),
)
def test_the_pieces_of_any_text_make_up_its_translation(translator, bits, format, pair):
    _, rows = cut(translator, text := "".join(bits), format, *pair)
    assert all(row["source"] and row["source"] in text for row in rows)


def test_a_row_names_its_register(translator):
    for formality, register in (("more", "polite"), ("less", "plain")):
        (found,) = translator.translations("I read a book.", "en", "ja", review=True, formality=formality)
        assert cut_into_pieces("I read a book.", found, "text")[0]["register"] == register


def test_sentences_that_went_through_japanese_are_found(translator):
    _, rows = cut(translator, "我喜欢狗。他是老师。", source="zh", target="en")
    assert [row["source"] for row in rows] == ["我喜欢狗。", "他是老师。"]


def test_only_the_sentences_that_do_not_pair_up_share_a_row():
    def rows(*pairs):
        rest = {"origin": "machine", "unknown_words": [], "confidence": 50}
        return [{"source": source, "translation": translation, **rest} for source, translation in pairs]

    first = rows(("一。", "あ。"), ("二。", "い。う。"), ("三。", "え。"))
    second = rows(("あ。", "A."), ("い。", "I."), ("う。", "U."), ("え。", "E."))
    joined = [(row["source"], row["translation"]) for row in joined_rows(first, second)]
    assert joined == [("一。", "A."), ("二。", "I. U."), ("三。", "E.")]
