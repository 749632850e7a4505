"""A memory's similar units at work in the shipped models."""

import pytest

from tsugiki import Translator

UNITS = [
    ("Configure Home Screen", "ホーム画面のカスタマイズ"),
    ("Drag the red ball into the basket.", "赤いボールをかごの中へドラッグしてやってください。"),
    ("Open the zorblatt.", "ヌポポフを開きます。"),
    ("Close the ticket.", "案件を閉じます。"),
    ("Do not restart the server.", "サーバーを再起動しないでください。"),
    ("Send %s to 20 friends now.", "今すぐ20人の仲間へ%sをお届け。"),
]
WAYS = [{"quality": "fast"}, {"quality": "default"}, {"quality": "best"}, {"backend": "t2s"}]


@pytest.fixture(scope="module")
def translator():
    return Translator()


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    path = tmp_path_factory.mktemp("memory") / "units.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in UNITS), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def translate(translator, memory):
    return lambda text, **options: translator.translate(text, "en", "ja", memory=memory, **options)


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_close_match_keeps_its_wording(translate, way):
    assert translate("Configure home screen", **way) == "ホーム画面のカスタマイズ"
    repaired = translate("Drag the red apple into the basket.", **way)
    assert repaired.startswith("赤い")
    assert repaired.endswith("をかごの中へドラッグしてやってください。")
    assert "ボール" not in repaired


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_corrected_term_carries_over(translate, way):
    assert "ヌポポフ" in translate("My brother bought a new zorblatt yesterday.", **way)
    assert "案件" in translate("She sent me a new ticket this morning.", **way)


def test_a_terms_honorific_is_said_once(translator, tmp_path):
    path = tmp_path / "units.tsv"
    path.write_text("请联系客户。\tお得意様に連絡してください。\n", encoding="utf-8")
    for found in translator.translate(
        ["客户明天来公司。", "我们已经给客户发了邮件。"], "zh", "ja", memory=path
    ):
        assert "得意様" in found and found.count("様") == 1


def test_a_word_that_a_unit_spells_with_two_keeps_both(translator, tmp_path):
    path = tmp_path / "units.tsv"
    path.write_text("Rename color scheme\t配色の名前を変更する\n", encoding="utf-8")
    assert "名前" in translator.translate("Rename this tab", "en", "ja", memory=path)
    assert "名前" not in translator.translate("Set color scheme", "en", "ja", memory=path)
    assert "rename" not in translator.translate("ユーザーの名前", "ja", "en", memory=path).lower()


def test_a_repair_keeps_a_small_word_that_the_two_translations_place_differently(translator, tmp_path):
    path = tmp_path / "units.tsv"
    path.write_text(
        "Discard all unsaved settings.\t保存されていない設定をすべて破棄します。\n", encoding="utf-8"
    )
    assert "すべて" in translator.translate("Save all unsaved settings.", "en", "ja", memory=path)


def test_a_negation_that_the_sentence_lacks_is_not_kept(translate):
    assert "ない" not in translate("Do restart the server.")


def test_placeholders_and_numbers_are_the_sentences_own(translate):
    assert translate("send %d to 35 friends now.") == "今すぐ35人の仲間へ%dをお届け。"


def test_tags_follow_their_words(translate):
    assert "<b>かご</b>" in translate("Drag the red apple into the <b>basket</b>.", format="html")


def test_other_sentences_do_not_change(translator, translate):
    texts = ["Do not feed the cat.", "Put the blue pen into the box."]
    assert translate(texts) == translator.translate(texts, "en", "ja")


def test_explanations_show_what_came_from_the_memory(translator, memory):
    texts = ["Drag the red apple into the basket.", "My brother bought a new zorblatt yesterday."]
    found = translator.translations(texts, "en", "ja", memory=memory, explain=True, quality="fast")
    repaired, advised = (translation.sentences[0] for translation in found)
    assert repaired["memory"]["match"]["source"] == UNITS[1][0]
    assert [rule["kind"] for rule in repaired["rules"]] == ["memory", "machine", "memory"]
    assert advised["memory"]["match"] is None
    assert any(rule["kind"] == "memory" and "zorblatt" in rule["source"] for rule in advised["rules"])
    total = sum(value * advised["weights"][name] for name, value in advised["features"].items())
    assert total == pytest.approx(advised["score"], abs=0.05)


def test_into_english(translator, tmp_path):
    path = tmp_path / "units.tsv"
    path.write_text("ヌポポフを開きます。\tOpen the zorblatt.\n", encoding="utf-8")
    assert "zorblatt" in translator.translate("兄は新しいヌポポフを買った。", "ja", "en", memory=path)
