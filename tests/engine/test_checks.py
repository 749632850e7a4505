"""The list of checks, on translations that are written out here, and the searches that mend what it finds."""

from functools import cache

import pytest

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.source import Depth
from tsugiki.backends.backend import Candidate, Demands, Search
from tsugiki.engine.checks import Checker
from tsugiki.engine.engine import Engine
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.text.markers import LITERAL, MARKERS, NUMBER, ORDERED, TIME, YEAR
from tsugiki.text.rendering import Link, Rendering

SIGNS = str.maketrans({"#": NUMBER, "@": LITERAL, "^": YEAR, "~": TIME})
analyzer = cache(Analyzer)


def reasons(pair, source, translation):
    """The n-th marker of the translation is linked to the n-th of the source."""
    (sentence,) = analyzer(pair[:2]).tag([source.translate(SIGNS)])
    words = translation.translate(SIGNS).split()
    offsets = (at for at, character in enumerate(sentence.text) if character in MARKERS)
    places = (at for at, word in enumerate(words) if word in MARKERS)
    links = [Link(offset, offset + 1, at) for offset, at in zip(offsets, places, strict=False)]
    # Other words are linked one to one, as far as they go.
    others = (at for at, word in enumerate(words) if word not in MARKERS)
    spans = (
        span
        for span in zip(sentence.starts, sentence.ends, strict=True)
        if sentence.text[span[0]] not in MARKERS
    )
    links += [Link(*span, at) for span, at in zip(spans, others, strict=False)]
    return [
        fault.reason
        for fault in Checker(sentence, *pair.split("-")).faults(Candidate(Rendering(words, links), 0))
    ]


@pytest.mark.parametrize(
    ("pair", "source", "right", "wrong"),
    [
        ("en-ja", "Step 2 of 5", "ステップ 2 / 5", "2 月 5 日 の 段"),
        ("en-ja", "Wait 3 to 5 minutes.", "3 から 5 分 待つ", "3 月 5 分 待つ"),
        ("en-ja", "Wait 5 minutes.", "五 分 待つ", "5 待つ"),
        ("ja-en", "~に始まる。", "it begins at ~", "it begins at the age of ~"),
        ("ja-en", "#で終わる。", "it ends at #", "it ends at the age of #"),
        ("zh-ja", "詹姆士来了。", "ジェームズ が 来 た", "詩\ufffd が 来 た"),
        ("en-ja", "Tom came.", "トム が 来 た", "ト\x00ム が 来 た"),
        ("ja-en", "鯖を見た。", "i saw a mackerel", "i saw a ⁇"),
        ("en-ja", "\ufffd came.", "\ufffd が 来 た", "⁇ が 来 た"),
        ("en-ja", "Wait three months.", "3 か月 待つ", "3 月 待つ"),
        ("en-ja", "He left in May.", "5 月 に 出 た", "6 月 に 出 た"),
        ("en-ja", "May I go?", "行っ て いい か", "5 月 に 行っ て いい か"),
        ("en-ja", "I have two cats.", "猫 が 二 匹 いる", "猫 が いる"),
        ("en-ja", "I have a cat.", "猫 が 1 匹 いる", "猫 が 3 匹 いる"),
        ("en-ja", "Copy 4 files.", "4 つ コピー", "4 4 コピー"),
        ("en-ja", "Over # people came.", "# 人 以上 来 た", "# 歳 以上 の 人 が 来 た"),
        ("en-ja", "I am #.", "私 は # 歳 です", "私 は # です"),
        ("en-ja", "He died at #.", "# 歳 で 死ん だ", "# 円 で 死ん だ"),
        ("en-ja", "The limit is #.", "上限 は # です", "上限 は # 歳 です"),
        ("en-ja", "Around ^", "^ 年 頃", "^ 歳 頃"),
        ("en-ja", "Come at 5.", "5 時 に 来 て", "5 日 に 来 て"),
        ("en-ja", "Come at ~ for two hours.", "~ に 2 時間 来 て", "~ 時間 に 2 時間 来 て"),
        ("en-ja", "Come on Monday.", "月曜 日 に 来 て", "火曜 日 に 来 て"),
        ("en-ja", "We do not sell it.", "売り ませ ん", "いらっしゃい ませ"),
        ("en-ja", "Send @ to @.", "@ を @ に 送る", "@ に 送る"),
        ("en-ja", "Send @.", "@ を 送る", "@ を @ 送る"),
        ("en-ja", "Open it.", "開け て", "開け て 開け て 開け て"),
        ("en-ja", "The small red kitchen door opened.", "小さな 台所 の 赤い ドア が 開い た", "た"),
        ("en-ja", "Open it (now).", "（ 今 ） 開く", "今 ） 開く"),
        ("ja-en", "3分待つ", "wait three minutes", "wait March minutes"),
        ("ja-en", "@円です", "it is @ yen", "it is @ dollars"),
        ("ja-en", "#時に来る", "come at #", "come at # a.m."),
        ("ja-en", "十二月に来る", "come in December", "come in 12 months"),
        ("ja-en", "彼は#歳だ", "he is #", "he is # years"),
        ("ja-en", "じゃあ、います", "then , I 'm here", "'m , then , here"),
        ("ja-en", "急いでいる", "I 'm in a hurry", "I I 'm in a hurry"),
        ("ja-en", "送ってもらえるか", "could you send it", "You could you send it"),
        ("ja-en", "権限が要る", "you need access", "You requires access"),
        ("ja-en", "君に要るのは休みだ", "what is good for you is rest", "for rest , you is good"),
        ("ja-en", "いつも歩いた", "I always walked", "I has walked"),
        ("ja-en", "帰ろう", "if I were you , I 'd go", "I we 'd go"),
        ("zh-ja", "要@元", "@ 元 です", "@ ドル です"),
        ("zh-ja", "我等了三个月", "3 ヶ月 待っ た", "3 日 待っ た"),
        ("zh-ja", "星期三见", "水曜 日 に 会う", "3 日 に 会う"),
        ("en-ja", "We apologize.", "申し訳 ござい ませ ん 。", "申し訳 ござい ます 。"),
        ("en-ja", "It may rain.", "雨 かも しれ ませ ん 。", "雨 かも しれ ます 。"),
        ("en-ja", "I had to go.", "行か なけれ ば なり ませ ん でし た", "行か なけれ ば なり まし た"),
        ("zh-ja", "非常抱歉", "申し訳 あり ませ ん", "申し訳 あり ます"),
    ],
)
def test_a_right_translation_passes_and_a_wrong_one_does_not(pair, source, right, wrong):
    assert reasons(pair, source, right) == []
    assert reasons(pair, source, wrong)


def test_unnumbered_placeholders_must_keep_their_order():
    (sentence,) = analyzer("en").tag([f"{ORDERED} to {ORDERED}"])
    checker, words = Checker(sentence, "en", "ja"), [ORDERED, "に", ORDERED]
    assert not checker.faults(Candidate(Rendering(words, [Link(0, 1, 0), Link(5, 6, 2)]), 0))
    assert checker.faults(Candidate(Rendering(words, [Link(0, 1, 2), Link(5, 6, 0)]), 0))


@pytest.fixture(scope="module")
def engine(tiny_models):
    return Engine(tiny_models / "en-ja")


SYSTEMS = pytest.mark.parametrize("system", ["t2s", "pbmt-learned"])


def search(engine, system, text, demands):
    backend = engine.backend(system)
    (prepared,) = backend.prepare(engine.analyze([text], system))
    return backend.translate(prepared, Search(), demands).candidate(0).rendering


@SYSTEMS
def test_a_search_obeys_each_kind_of_demand(engine, system):
    text = "The teacher saw a bird."
    assert {"を", "鳥"} <= set(search(engine, system, text, Demands()).words)
    assert "を" not in search(engine, system, text, Demands(barred={"を": frozenset()})).words
    assert "鳥" in search(engine, system, text, Demands(barred={"鳥": frozenset([18])})).words
    assert "小鳥" in search(engine, system, text, Demands(fixed={18: ["小鳥"]})).words


@SYSTEMS
@pytest.mark.parametrize(
    "frame", ["Tom saw {0} in {0}.", "{0} read the {0} of {0} in the {0}", "In {0}, {0} saw {0}."]
)
def test_the_first_search_keeps_unnumbered_placeholders_in_order(engine, system, frame):
    words, links, _ = search(engine, system, frame.format(ORDERED), Demands())
    carried = sorted((at, start) for start, _, at in links if words[at] in MARKERS)
    assert [start for _, start in carried] == [
        at for at, sign in enumerate(frame.format(ORDERED)) if sign == ORDERED
    ]


class WordForWord:
    """A backend that needs no tree and has no word ids. It writes 歳 after a number unless that is barred."""

    depth, backend, can_invent = Depth.TAGS, "words", False

    def prepare(self, sentences, wishes=()):
        assert not any(one.sentence.heads for one in sentences)
        return [one.sentence for one in sentences]

    def translate(self, sentence, search, demands):
        links = [Link(*span, at) for at, span in enumerate(zip(sentence.starts, sentence.ends, strict=True))]
        self.rendering = Rendering(sentence.words + ["歳"] * ("歳" not in demands.barred), links)
        return self

    def __len__(self):
        return 1

    def candidate(self, number):
        return Candidate(self.rendering, 0)


def test_any_backend_is_checked_and_asked_again(engine, monkeypatch):
    monkeypatch.setattr(engine, "backend", lambda _: WordForWord())
    limit, age = engine.translate([Segment("Set it to 5"), Segment("She is 5")], Options("words")).sentences
    assert limit.renderings[0].words[-1] == "5"
    assert age.renderings[0].words[-1] == "歳"
