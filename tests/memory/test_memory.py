import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.stand_in import decode
from tsugiki.errors import ModelError
from tsugiki.memory.building import build_memory
from tsugiki.memory.glossary.terms import Glossary
from tsugiki.memory.lookup import Memory
from tsugiki.text.document import read_document

PAIRS = [
    ("Save the file.", "古い訳"),
    ("Save the file.", "ﾌｧｲﾙを 保存(Ｓ)します."),
    ("Copied 3 of 1,200 files to {dir}.", "{dir} に 1200 件中３件をコピーしました。"),
    ("It failed. Try again in 20 seconds.", "失敗しました。20 秒後にお試しください。"),
    ("Stop. Look. Listen.", "止まって見て聞く。"),
    ("Click Save now.", "今すぐ[保存]をクリック。"),
    ("Save", "保存"),
    ("Run {ph1} & wait.", "{ph1} を実行 & 待機。"),
    ("Read <b>this</b> first.", "まず<b>これ</b>を読む。"),
    ("Open <i>it</i>.", "<script>x</script><i>それ</i>を開く。"),
]
MEMORY = Memory(build_memory(PAIRS, "en", "ja"))


def translate(text, format="text", glossary=None):
    document = read_document(text, "en", "ja", format, glossary and Glossary(glossary), MEMORY)
    return document.write([decode(sentence, "ja") for sentence in document.sentences])


def carried(source, target, asked, languages=("en", "ja")):
    match = Memory(build_memory([(source, target)], *languages)).find(asked)
    return match and match.translation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Save the file.", PAIRS[1][1]),
        ("Ｓave  the file.", PAIRS[1][1]),
        ("  - Save the file. 🙂\r\n", f"  - {PAIRS[1][1]} 🙂\r\n"),
        ("Copied 45 of 99 files to %(path)s.", "%(path)s に 99 件中４５件をコピーしました。"),
        ("It failed. Try again in 5 seconds.", "失敗しました。5 秒後にお試しください。"),
        (
            "Try again in 30 seconds. Good morning. It failed.",
            "30 秒後にお試しください。良い朝。失敗しました。",
        ),
        ("Thanks. Stop. Look. Listen. Thanks.", "感謝。止まって見て聞く。感謝。"),
        ("Look.", "Look。"),
        ("Read <b>this</b> first.", "まず<b>これ</b>を読む。"),
        ("**It failed.**", "**失敗しました。**"),
    ],
)
def test_text(text, expected):
    assert translate(text) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p><b>It\n failed.</b> Thanks.</p>", "<p><b>失敗しました。</b>感謝。</p>"),
        ("Run <code>a&lt;b</code> &amp; wait.", "<code>a&lt;b</code> を実行 &amp; 待機。"),
        ('Click <a href="x">Save</a> now.', '今すぐ[<a href="x">保存</a>]をクリック。'),
        ("<p>Read <b>this</b> first.</p>", "<p>まず<b>これ</b>を読む。</p>"),
        ("Click Save <a>now</a>.", "クリックSave<a>今</a>。"),  # nothing says where the link belongs
        ("Open <i>it</i>.", "開け<i>it</i>。"),  # a memory adds no markup
    ],
)
def test_html(page, expected):
    assert translate(page, "html") == expected


def test_a_glossary_is_still_obeyed():
    assert translate("It failed.", glossary={"fail": "失敗"}) == "失敗しました。"
    assert "不成功" in translate("It failed.", glossary={"fail": "不成功"})
    assert "コレ" in translate("Read <b>this</b> first.", glossary={"this": "コレ"})


@pytest.mark.parametrize(
    ("source", "target", "asked", "expected"),
    [
        ("Page 5 of 5", "5/5 ページ中 5", "Page 2 of 5", None),
        ("Page 5 of 5", "5 ページ中 5", "Page 7 of 7", "7 ページ中 7"),
        ("Due on 3 March", "3月3日締切", "Due on 4 March", None),
        ("Chapter 1", "第一章", "Chapter 2", None),
        ("Chapter 1 has 20 pages", "第一章は20頁", "Chapter 1 has 31 pages", "第一章は31頁"),
        ("It costs 3 billion", "30億かかる", "It costs 4 billion", None),
        ("Pick 3", "3つ選ぶ", "Pick 25", None),
        ("Pick 3", "3個選ぶ", "Pick {n}", None),
        ("{a} of {b}", "{b}の{a}", "{b} of {a}", "{a}の{b}"),
        ("{a} of {b}", "{b}の{a}", "%s of %d", None),
        ("%s of %d", "%2$d の %1$s", "%s of %u", None),
        (
            "See http://a.example/1",
            "http://a.example/1を参照",
            "See http://b.example/",
            "http://b.example/を参照",
        ),
        ("The 2nd try", "2回目", "The 3rd try", "3回目"),
        ("Save it", "保存", "save it", None),
    ],
)
def test_only_safe_changes_are_carried(source, target, asked, expected):
    assert carried(source, target, asked) == expected


@pytest.mark.parametrize(
    ("source", "target", "asked", "expected"),
    [
        ("3件あります", "There are 3 files", "４０件あります", "There are 40 files"),
        ("3件あります", "There are 3 files", "1件あります", None),
        ("2回目", "The 2nd try", "23回目", "The 23rd try"),
        ("5日の旅", "A 5-day trip", "8日の旅", None),
    ],
)
def test_english_grammar_is_not_broken(source, target, asked, expected):
    assert carried(source, target, asked, ("ja", "en")) == expected


def test_a_unit_of_its_own_beats_a_changed_or_a_cut_one():
    pairs = [("Step 1", "最初"), ("Wait.", "待て。"), ("Go on. Wait.", "進む。待つ。")]
    memory = Memory(build_memory(pairs + [(f"Step {n}", f"手順{n}") for n in range(2, 99)], "en", "ja"))
    found = [memory.find(text).translation for text in ("Step 1", "Step 500", "Wait.", "Go on.")]
    assert found == ["最初", "手順500", "待て。", "進む。"]


def test_sentences_that_changed_places_are_not_paired():
    assert carried("Open {a}. Close {b}.", "{b}を閉じる。{a}を開く。", "Open {a}.") is None


def test_explanations_stand_in_order():
    document = read_document("Good morning. It failed. Thanks.", "en", "ja", memory=MEMORY)
    assert document.explanations([{"text": text} for text in document.sentences]) == [
        {"text": "Good morning."},
        {"text": "It failed.", "exact_match": {"source": "It failed.", "target": "失敗しました。"}},
        {"text": "Thanks."},
    ]


LINES = st.text('ab .!?"(){}%15-*<>&。🙂ｱ', min_size=1, max_size=25).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(LINES, LINES, max_size=4))
def test_every_unit_comes_back_as_it_is(units):
    memory = Memory(build_memory(units.items(), "en", "ja"))
    for source, target in units.items():
        assert read_document(source, "en", "ja", memory=memory).write([]) == target


def test_arrays_are_plain_and_checked(tmp_path):
    arrays = build_memory(PAIRS, "en", "ja")
    for name, array in arrays.items():
        np.save(tmp_path / name, array, allow_pickle=False)
    mapped = Memory({name: np.load(tmp_path / f"{name}.npy", mmap_mode="r") for name in arrays})
    assert mapped.find("Save").translation == "保存"
    assert Memory(build_memory([], "en", "ja")).find("Save") is None
    with pytest.raises(ModelError, match="damaged"):
        Memory(arrays | {"text": arrays["text"][:-1]})
