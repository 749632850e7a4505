"""Where each sentence's translation came from, in a reply and in the files that can say so."""

import polib
import pytest
from lxml import etree

from tsugiki import Translator
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.calibration import fit, samples

UNITS = {
    "Save the file.": "ファイルを保存します。",
    "Drag the red ball here.": "赤いボールをここへドラッグ。",
}
TEXTS = ["Save the file.", "Drag the red apple here.", "My zorblatt sleeps."]


@pytest.fixture(scope="module")
def translator():
    return Translator()


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    path = tmp_path_factory.mktemp("memory") / "units.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in UNITS.items()), encoding="utf-8")
    return path


@pytest.fixture
def translate_file(translator, memory, tmp_path):
    def translate(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return translator.translate_file(tmp_path / name, "en", "ja", memory=memory)

    return translate


def test_each_sentence_has_its_origin(translator, memory):
    (found,) = translator.translations(" ".join(TEXTS), "en", "ja", memory=memory, review=True)
    exact, close, new = found.segments
    assert [row["source"] for row in found.segments] == TEXTS
    assert "".join(row["translation"] for row in found.segments) == found.text
    assert [row["origin"] for row in found.segments] == ["memory", "fuzzy", "machine"]
    assert (exact["match"]["percent"], close["match"]["percent"], new["match"]) == (100, 83, None)
    assert new["unknown_words"] == ["zorblatt"]
    assert exact["confidence"] == 100 > close["confidence"] > new["confidence"] >= 0


def test_nonsense_is_trusted_less_and_a_review_changes_nothing(translator):
    texts = ["I like dogs.", "Blick the quarterly of whence frobnicate amid sundry escrow thereto."]
    plain, odd = translator.translations(texts, "en", "ja", review=True)
    assert plain.segments[0]["confidence"] > odd.segments[0]["confidence"] + 10
    assert [plain.text, odd.text] == translator.translate(texts, "en", "ja")


def test_a_pivot_gives_a_row_from_source_to_target(translator):
    (found,) = translator.translations("我喜欢狗。", "zh", "en", review=True)
    assert [(row["source"], row["translation"]) for row in found.segments] == [("我喜欢狗。", found.text)]


def test_po_tells_the_origins_apart(translate_file):
    content = "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in TEXTS)
    entries = polib.pofile(translate_file("app.po", content).decode())
    marks = [(entry.fuzzy, entry.previous_msgid) for entry in entries]
    assert marks == [(False, None), (True, "Drag the red ball here."), (True, None)]


def test_xliff_1_tells_the_origins_apart(translate_file):
    units = "".join(
        f'<trans-unit id="{at}"><source>{text}</source></trans-unit>' for at, text in enumerate(TEXTS)
    )
    content = f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>'
    targets = etree.fromstring(translate_file("app.xlf", content)).iter("target")
    assert [(target.get("state"), target.get("state-qualifier")) for target in targets] == [
        ("translated", "exact-match"),
        ("needs-review-translation", "fuzzy-match"),
        ("needs-review-translation", "mt-suggestion"),
    ]


def test_xliff_2_tells_the_origins_apart(translate_file):
    segments = "".join(f"<segment><source>{text}</source></segment>" for text in TEXTS)
    content = f'<xliff version="2.0" srcLang="en"><file id="f"><unit id="u">{segments}</unit></file></xliff>'
    states = [
        one.get("subState") for one in etree.fromstring(translate_file("app.xlf", content)).iter("segment")
    ]
    assert states == ["tsugiki:exact-match", "tsugiki:fuzzy-match", "tsugiki:needs-review"]


def test_calibration_learns_which_signs_go_with_good_translations(translator):
    good = [f"I like {thing}." for thing in ("dogs", "cats", "music", "tea", "books", "fish")]
    pairs = [(text, translator.translate(text, "en", "ja")) for text in good]
    pairs += [
        (f"The {name} glorps the blick.", "全然別") for name in ("wug", "dax", "fep", "toma", "zav", "kiki")
    ]
    found = samples(Engine(SHIPPED_MODELS / "en-ja"), [pair for pair in pairs for _ in range(2)], 12, "fast")
    weights, held_out = fit(found)
    assert weights["unknown"] < 0
    assert held_out[:6].min() > held_out[6:].max()
