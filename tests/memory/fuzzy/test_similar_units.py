import random

from tsugiki.memory.fuzzy.hints import MOST_HINTS, find_hints
from tsugiki.memory.fuzzy.index import UnitIndex

HOME = ("Configure Home Screen", "ホーム画面の設定")


def hints(sentence, *indexes, source="en", target="ja"):
    return find_hints(sentence, indexes, source, target)


def test_letter_case_does_not_matter():
    assert hints("Configure home screen", UnitIndex([HOME])) == ((*HOME, 99),)


def test_a_unit_that_shares_only_function_words_is_no_hint():
    index = UnitIndex([("This is not in the list.", "これは一覧にありません。")])
    assert not hints("This is not in the box.", index)
    assert hints("Print the lists.", index)


def test_japanese_is_found_without_a_tokeniser():
    index = UnitIndex([HOME[::-1], ("これは猫です。", "This is a cat.")])
    (hint,) = hints("これはロック画面です。", index, source="ja", target="en")
    assert hint.target == HOME[0]


def test_a_correction_hides_the_unit_that_it_mends():
    older, newer = UnitIndex([HOME]), UnitIndex([(HOME[0], "甲"), (HOME[0].lower(), "乙")])
    assert [hint.target for hint in hints("Configure the home screen", newer, older)] == ["乙"]


def test_a_paragraph_gives_its_closest_sentence():
    index = UnitIndex([("Open the lid. Remove the filter.", "ふたを開けます。フィルターを外します。")])
    assert [hint.target for hint in hints("Remove the battery.", index)] == ["フィルターを外します。"]


def test_a_rare_word_is_shown_beside_many_closer_units():
    common = [(f"Delete the selected file from folder{number}.", "削除") for number in range(300)]
    found = hints(
        "Delete the selected file from the quarantine.", UnitIndex([("Quarantine", "隔離"), *common])
    )
    assert len(found) == MOST_HINTS
    assert "隔離" in [hint.target for hint in found]


def test_an_index_after_removals_answers_as_one_that_never_held_the_units():
    chance, words = random.Random(0), [f"word{letter}" for letter in "abcdefghijklmnopqrtuvw"]
    units = [(" ".join(chance.choices(words, k=5)), f"訳{number}") for number in range(300)]
    index, removed = UnitIndex(units), set(chance.sample(range(len(units)), 150))
    for id in [*removed, *removed, 10_000]:
        index.remove(id)
    fresh = UnitIndex(unit for id, unit in enumerate(units) if id not in removed)
    for sentence, _ in units[:40]:
        assert hints(sentence, index) == hints(sentence, fresh) != ()


def test_a_large_memory_that_the_model_has_learnt_gives_only_close_matches():
    others = [(f"Feed cat{number}.", "餌") for number in range(1000)]
    small, large = UnitIndex([HOME]), UnitIndex([HOME, *others])
    distant, close = "The screen went dark when I came home.", "Configure home screens"
    assert find_hints(distant, [], "en", "ja", small) == hints(distant, large) != ()
    assert not find_hints(distant, [], "en", "ja", large)
    assert find_hints(close, [], "en", "ja", large) == hints(close, large) != ()
