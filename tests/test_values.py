"""Quantities keep their values through the shipped models, with every backend and quality.

The expected spellings are built here from the random values, with no help from the text layer.
"""

import calendar
import random
import re
import unicodedata

import pytest

from tsugiki.translator import Translator

HAN = "〇一二三四五六七八九"
WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"]
# Each of these returns a quantity in English, Japanese and Chinese, and its right forms in the targets.


def date(draw):
    year, month, day = draw.randint(1990, 2018), draw.randint(1, 12), draw.randint(1, 28)
    english, japanese = f"{calendar.month_name[month]} {day}, {year}", f"{year}年{month}月{day}日"
    era = f"平成{year - 1988}年{month}月{day}日"
    return (english, draw.choice([japanese, era]), f"{year}年{month}月{day}号"), english, japanese


def clock(draw):
    hour = draw.randint(2, 9)
    sources = f"{hour}:30 pm", draw.choice([f"午後{hour}時半", f"{hour + 12}時30分"]), f"下午{HAN[hour]}点半"
    return sources, rf"{hour}:30 p\.m\.|{hour + 12}:30", f"午後{hour}時(?:半|30分)"


def money(draw):
    value = draw.choice([draw.randint(2, 12), draw.randint(13, 999)])
    names = [
        ("yen", "円", "日元"),
        ("yuan", "元", "元"),
        ("euros", "ユーロ", "欧元"),
        ("dollars", "ドル", "美元"),
    ]
    english, japanese, chinese = draw.choice(names)
    right = rf"\${value}" if english == "dollars" else f"{value} {english}"
    return (f"{value} {english}", f"{value}{japanese}", f"{value}{chinese}"), right, f"{value}{japanese}"


def share(draw):
    tenths = draw.randint(1, 9)
    return (f"{tenths}0%", f"{tenths}割", f"百分之{HAN[tenths]}十"), f"{tenths}0%", f"{tenths}0%"


def fraction(draw):
    above, below, name = draw.choice(
        [(2, 3, "thirds"), (3, 4, "quarters"), (2, 5, "fifths"), (5, 8, "eighths")]
    )
    sources = f"{WORDS[above]}-{name}", f"{below}分の{above}", f"{HAN[below]}分之{HAN[above]}"
    return sources, f"{WORDS[above]} {name}", f"{below}分の{above}"


def measure(draw):
    value, unit = draw.randint(1, 300), draw.choice(["MB", "GB", "ms", "V", "kg", "Mbps", "mm"])
    return (f"{value} {unit}", f"{value}{unit}", f"{value}{unit}"), f"{value} {unit}", f"{value} ?{unit}"


def minutes(draw):
    low, high = sorted(draw.sample(range(2, 12), 2))
    sources = f"{low} to {high} minutes", f"{low}～{high}分", f"{low}到{high}分钟"
    return sources, f"{low}-{high}", f"{low}～{high}"


WHEN = [
    ("The shop opened on #.", "店は#に開店しました。", "商店在#开业了。"),
    ("Please reply by #.", "#までに返信してください。", "请在#之前回复。"),
]
HOW_MUCH = [
    ("The limit is #.", "上限は#です。", "上限是#。"),
    ("We need about #.", "約#が必要です。", "我们需要大约#。"),
    ("He said that # was enough.", "彼は#で十分だと言った。", "他说#就够了。"),
]
KINDS = dict.fromkeys([date, clock], WHEN) | dict.fromkeys(
    [money, share, fraction, measure, minutes], HOW_MUCH
)
# What must not be left once the quantity is taken out.
INVENTED = {
    "en": re.compile(
        r"[0-9$%]|\b(?:yen|yuan|dollars?|euros?|percent|years?|age|o'clock|[ap]\.m\.|"
        + "|".join(name for name in calendar.month_name[1:] if name != "May")
        + r")(?!\w)"
    ),
    "ja": re.compile(r"[0-9%]|#(?:年|月|日|歳|才|円|ドル|元|時(?!点)|個|人|代目)"),
}


@pytest.fixture(scope="module")
def translator():
    with Translator() as shipped:
        yield shipped


@pytest.mark.parametrize("quality", ["default", "best"])
@pytest.mark.parametrize("backend", ["auto", "t2s", "pbmt"])
@pytest.mark.parametrize(("side", "source", "target"), [(0, "en", "ja"), (1, "ja", "en"), (2, "zh", "ja")])
def test_random_quantities_keep_their_values(translator, side, source, target, backend, quality):
    draw = random.Random(f"{source} {backend} {quality}")
    cases = []
    for kind, frames in KINDS.items():
        for frame in frames:
            sources, english, japanese = kind(draw)
            cases.append((frame[side].replace("#", sources[side]), english if target == "en" else japanese))
    outputs = translator.translate(
        [text for text, _ in cases], source, target, backend=backend, quality=quality
    )
    wrong = []
    for (text, right), output in zip(cases, outputs, strict=True):
        rest, count = re.subn(f"(?<![0-9])(?i:{right})(?![0-9])", "#", output)
        if count != 1 or INVENTED[target].search(unicodedata.normalize("NFKC", rest)):
            wrong.append((text, output))
    assert wrong == []


@pytest.mark.parametrize("backend", ["auto", "t2s", "pbmt"])
@pytest.mark.parametrize(
    ("source", "rows"),
    [
        (
            "en",
            {
                "Page 3 of 7": "^[^月日]*3/7[^月日]*$",
                "Cook for 4 to 6 minutes.": "^[^月日]*4～6分",
                "The bus leaves at half past nine.": "9時半",
                "It is a quarter to four.": "3時45分",
                "Use a 9 V battery.": "9V",
                "Renée Côté-Lévêque called.": "Côté-Lévêque",
                "Loading…": "[^。.…]…$",
                "More stories »": "^[^「」]+ »$",
                "Delete the folder(s)": "^[^（）()]+$",
                "Modified: %1$s.": r"^[^：]+：%1\$s。$",
                "Moved %s to %d.": "%s.+%d",
                "Mail %title to %user2 in %L1 days.": "(?=.*%title)(?=.*%user2)(?=.*%L1)",
                "Read [X5X]the book[X16X] now.": r"\[X5X\][^a-z]*本[^a-z]*\[X16X\]",
                "It is 80 percent full.": "^[^%]*80％[^%]*$",
            },
        ),
        (
            "ja",
            {
                "図書館は21時に閉まります。": r"21:00(?! ?[ap]\.)",
                "祖父は昭和12年に生まれた。": "1937",
                "今日は2割引です。": "20% off",
                "本町１丁目６－３に住んでいます。": "1-6-3",
                "番号は０３ー１２３４ー５６７８です。": "03-1234-5678",
                "えー、では、他の店にはありますかね？": r"^(?!.*(?:^|[ ,])(?:'[a-z]|n't))",
            },
        ),
        ("zh", {"这些书打八折。": "2割引", "这双鞋六五折。": "35%引き", "这杯茶18元。": "18元"}),
    ],
)
def test_faults_that_users_met(translator, backend, source, rows):
    outputs = translator.translate(list(rows), source, "en" if source == "ja" else "ja", backend=backend)
    pairs = zip(rows.values(), outputs, strict=True)
    assert [output for right, output in pairs if not re.search(right, output)] == []


@pytest.mark.parametrize("backend", ["auto", "t2s", "pbmt"])
def test_capitals_translate_as_small_letters_do(translator, backend):
    texts = ["Stay with us.", "Please call us tomorrow.", "It is not my car.", "Who are you?"]
    small, capitals = (
        translator.translate(batch, "en", "ja", backend=backend)
        for batch in (texts, [t.upper() for t in texts])
    )
    assert capitals == small
