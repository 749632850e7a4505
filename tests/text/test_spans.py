import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.stand_in import shown
from tsugiki.text.anchors import Anchor, anchors
from tsugiki.text.markers import LITERAL, MARKERS, NUMBER, TIME, YEAR
from tsugiki.text.reading.width import fold_width
from tsugiki.text.spans import protect

LITERALS = [
    *[
        "{{file.name}}",
        "{{ user | upper }}",
        "{user}",
        "{0}",
        "{}",
        "${HOME}",
        "%{count}",
        "{名前}",
        "<%= x %>",
    ],
    *[
        "%1$s",
        "%2$d",
        "%.2f",
        "%(name)s",
        "%@",
        "%1",
        "%s/%s",
        "%PATH%",
        "%subject",
        "%email1",
        "%L1",
        "% d",
        "%.*s",
        "%<PRIu64>",
        "%3$#@people@",
        "%lld",
        "[X6X]",
        "$1",
        "Lôtî-Miçmîrî",
        "$HOME",
        "{a}{b}",
        "&nbsp;",
    ],
    *[
        "https://example.com/a_b?x=1&y=2",
        "http://localhost:8000/#top",
        "www.example.org/a(b)",
        "example.co.jp",
    ],
    *[
        "ann+tag@mail.example.com",
        "/usr/local/bin",
        "~/.config/a.toml",
        r"C:\Program Files\a.txt",
        "src/a.py",
    ],
    *["snake_case", "os.path.join(a, b)", "run()", "--dry-run", "C++", "UTF-8", "A3", "3D", "`a b`", "@ann"],
    *["[]", "(((", "[X,1]", "|||", "<s>", "<unk>", "*pro*", "<br />", '<a href="x y">', LITERAL, NUMBER],
    *["👨‍👩‍👧", "👍🏽", "🇯🇵", "1️⃣", "안녕 하세요", "x" * 70],
]


@pytest.mark.parametrize("literal", LITERALS)
def test_a_literal_is_one_span_in_every_language(literal):
    assert shown(f"Use {literal}, please.", "en") == f"Use ⟦{literal}⟧, please."
    assert shown(f"まず{literal}を使う。", "ja") == f"まず⟦{literal}⟧を使う。"
    assert shown(f"请打开{literal}查看。", "zh") == f"请打开⟦{literal}⟧查看。"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "307705 units at $1,200.05.", "⟦307705⟧ units at ⟦1,200.05ドル⟧."),
        ("en", "50% of 12, or -5", "⟦50%⟧ of 12, or ⟦-5⟧"),
        ("en", "twenty-five and two hundred and five thousand", "⟦25⟧ and ⟦20万5000⟧"),
        ("en", "between one hundred and two hundred", "between ⟦100⟧ and ⟦200⟧"),
        ("en", "A hundred, a thousand and one, half a million", "⟦100⟧, ⟦1001⟧, ⟦50万⟧"),
        ("en", "two and a half million, one point five", "⟦250万⟧, ⟦1.5⟧"),
        ("en", "3.5 billion, $5m, 5 to 10 million", "⟦35億⟧, ⟦500万ドル⟧, ⟦500万～1000万⟧"),
        ("en", "two or three hundred, 5-10 million", "⟦200⟧ or ⟦300⟧, ⟦500万～1000万⟧"),
        ("en", "the 21st, the twenty-first, the 3rd", "the ⟦21⟧th, the ⟦21⟧th, the 3rd"),
        ("en", "the 1980s, her twenties, nineteen eighty-four", "the ⟦1980⟧s, her ⟦20⟧s, ⟦1984⟧"),
        (
            "en",
            "twenty one-dollar bills, a thirty second delay",
            "⟦20⟧ ⟦1ドル⟧ bills, a ⟦30⟧ second delay",
        ),
        ("en", "at 7:30 or 5pm, 50km, 007, 10²", "at ⟦7:30⟧ or ⟦午後5時⟧, ⟦50km⟧, ⟦007⟧, ⟦10²⟧"),
        (
            "ja",
            "売上は35億円、1万5千人、1億2345万6789個",
            "売上は⟦3.5 billion yen⟧、⟦15,000⟧人、⟦123,456,789⟧個",
        ),
        ("ja", "二十五歳と三百と千円と一九八七年", "⟦25⟧歳と⟦300⟧と⟦1,000 yen⟧と⟦1987⟧年"),
        ("ja", "四五十人か3～5万人", "⟦40-50⟧人か⟦30,000-50,000⟧人"),
        ("ja", "７時３０分か七時半、３月", "⟦7:30⟧か⟦7:30⟧、3月"),
        ("ja", "１２０．５％、１，０００円", "⟦120.5%⟧、⟦1,000 yen⟧"),
        ("en", "twenty twenty-four, a million and a half", "⟦2024⟧, ⟦150万⟧"),
        ("en", "1 000 000 at 2024-01-05T10:00:00Z", "⟦1 000 000⟧ at ⟦2024-01-05T10:00:00Z⟧"),
        ("en", "#42 >{a} <ann@a.jp> (555) 010-0100", "⟦#42⟧ ⟦>⟧⟦{a}⟧ ⟦<ann@a.jp>⟧ ⟦(555) 010-0100⟧"),
        ("ja", "1305年-1358年", "⟦1305⟧年-⟦1358⟧年"),
        ("ja", "ｶﾞｲﾄﾞはＡ３です｡", "ガイドは⟦A3⟧です。"),
        ("ja", "か\u3099き\u200b①２", "がき⟦①⟧2"),
        ("zh", "人口是1.2亿，两千，两万五，一千零五", "人口是⟦1.2億⟧，⟦2000⟧，⟦2万5000⟧，⟦1005⟧"),
        ("zh", "百分之三十，三点五倍，3万亿，100，200", "⟦30%⟧，⟦3.5⟧倍，⟦3兆⟧，⟦100⟧，⟦200⟧"),
        ("en", " It’s\0 “ﬁne”\u00a0 - ok… ", 'It\'s "fine" – ok…'),
    ],
)
def test_numbers_and_variants(language, text, expected):
    assert shown(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Dr. Lee left the U.S. at 3, e.g. with files and/or a well-known party of twelve."),
        ("en", "A few hundred came, and thousands more."),
        *[
            ("ja", word)
            for word in ["十分だ", "一番", "万一", "千葉", "九州", "五十嵐さん", "八百屋", "四万十川"]
        ],
        *[
            ("ja", word)
            for word in ["百貨店", "数百万", "何十人", "十二月", "二、三日", "山本五十六", "百万長者"]
        ],
        *[
            ("zh", word)
            for word in ["千万不要", "万一", "老百姓", "十几个", "一点一点", "十分好", "零食", "几百"]
        ],
    ],
)
def test_ordinary_words_stay(language, text):
    assert shown(text, language) == text


@pytest.mark.parametrize(
    ("english", "japanese"),
    [("3.5 billion", "35億"), ("10,000", "一万"), ("twenty", "２０"), ("7:30", "7時半"), ("A3", "Ａ３")],
)
def test_the_same_thing_has_one_key(english, japanese):
    [ours], [theirs] = protect(english, "en", "ja").spans, protect(japanese, "ja", "en").spans
    assert ours.key == theirs.key


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(13, 10**15 - 1))
def test_a_value_survives_both_ways_of_writing_it(value):
    [there] = protect(f"{value} thousand" if value < 10**11 else f"{value:,}", "en", "ja").spans
    [back] = protect(there.output + "個", "ja", "en").spans
    [again] = protect(back.output, "en", "ja").spans
    assert there.key == back.key == again.key == str(value * 1000 if value < 10**11 else value)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text("abet .,'\"-?Aあ一二十点、。「！") | st.text(), st.sampled_from(["en", "ja", "zh"]))
def test_markers_match_spans(text, language):
    protected = protect(text, language, "ja")
    assert [c for c in protected.text if c in MARKERS] == [span.marker for span in protected.spans]


def test_anchors():
    spans = protect("{a} 7:00", "en", "ja").spans
    assert anchors([LITERAL, "March", "3rd", "三つ", "cat", TIME], spans) == [
        Anchor(LITERAL + "{a}", True),
        Anchor("3", False),
        Anchor("3", True),
        Anchor("3", False),
        None,
        Anchor(TIME + "7:00", True),
    ]


def test_fold_width_is_not_nfkc():
    assert fold_width("Ａｚ９²①ｶ") == "Az9²①ｶ"


@pytest.mark.parametrize(
    ("figures", "marker"),
    [
        *((figures, YEAR) for figures in ("1987", "2019", "1368-1394", "nineteen eighty-four")),
        *(
            (figures, NUMBER)
            for figures in ("150", "600", "794", "1024", "1500", "2000", "1,987", "19.87", "3000")
        ),
    ],
)
def test_only_what_looks_like_a_year_is_marked_as_one(figures, marker):
    text, spans = protect(f"It was about {figures} then.", "en", "ja")
    assert [character for character in text if character in MARKERS] == [marker]
    assert anchors([marker], spans)[0].key.startswith(NUMBER)


@pytest.mark.parametrize(
    ("text", "markers"),
    [
        ("It was built in 794.", YEAR),
        ("He died 632 AD.", YEAR),
        ("It ran from 1603 to 1867.", YEAR * 2),
        ("between 1333 and 1336", YEAR * 2),
        ("by 2000", YEAR),
        ("from 640 to 1280", NUMBER * 2),
        ("Divide it by 512.", NUMBER),
        ("Port 587", NUMBER),
    ],
)
def test_an_early_year_needs_a_word_that_says_so(text, markers):
    assert (
        "".join(character for character in protect(text, "en", "ja").text if character in MARKERS) == markers
    )
