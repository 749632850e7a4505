"""Each of these runs on SQLite and on PostgreSQL."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tsugiki.errors import InputError
from tsugiki.memory.building import build_memory
from tsugiki.memory.lookup import Memory
from tsugiki.memory.store import editing, queries, records
from tsugiki.memory.store.records import Draft, MissingError


def draft(text, translation):
    return Draft("en", "ja", text, translation)


@pytest.fixture
def recall(library, owner):
    def find(text, older=None, direction=("en", "ja")):
        memory = library.choose(owner, "memory", None).memory(*direction, older)
        return (match := memory and memory.find(text)) and match.translation

    return find


def test_the_newest_unit_wins_until_it_is_deleted(memories, recall):
    model = Memory(build_memory([("Copy 3 files.", "3件を複写。"), ("Quit", "終了")], "en", "ja"))
    (first,) = memories.add("default", draft("Copy 4 files.", "4個をコピー。"))
    (second,) = memories.add("default", draft("Copy 4 files.", "4ファイルをコピー。"))
    assert recall("Copy 3 files.", model) == "3ファイルをコピー。" and recall("Quit", model) == "終了"
    assert recall("Copy 4 files.", direction=("ja", "en")) is None
    memories.remove("default", [second.id])
    assert recall("Copy 3 files.", model) == "3個をコピー。"
    memories.remove("default", [first.id])
    assert recall("Copy 3 files.", model) == "3件を複写。" and recall("Copy 4 files.") is None


def test_a_paragraph_gives_its_sentences_and_gives_way_to_their_corrections(memories, recall):
    paragraph = draft("Open the door. Close the window.", "ドアを開ける。窓を閉める。")
    memories.add("default", paragraph)
    assert recall(paragraph.text) == paragraph.translation and recall("Open the door.") == "ドアを開ける。"
    memories.add("default", draft("Open the door.", "扉を開く。"))
    assert recall(paragraph.text) is None and recall("Open the door.") == "扉を開く。"
    memories.add("default", paragraph)
    assert recall(paragraph.text) == paragraph.translation


def test_it_matches_as_a_models_memory_does(memories, recall, monkeypatch):
    monkeypatch.setattr(editing, "_BATCH", 7)
    choose = random.Random(1).choice
    shapes = [
        ("Page {}", "{}ページ"),
        ("Go to {}. Wait there.", "{}へ行く。そこで待つ。"),
        ("Hi {}, it is good to see you again", "やあ{}"),
    ]
    values = ["1", "2", "30", "%s", "{name}"]
    pairs = [
        (text.format(value), choose("あいう") + translation.format(value))
        for (text, translation), value in ((choose(shapes), choose(values[:4])) for _ in range(60))
    ]
    pairs = [pair for at, pair in enumerate(pairs) if pair not in pairs[:at]]
    memories.add_all("default", (draft(*pair) for pair in pairs))
    model = Memory(build_memory(pairs, "en", "ja"))
    for text in [shape.format(value) for shape, _ in shapes for value in [*values, "7"]]:
        assert recall(text) == model.find(text).translation


def test_an_index_that_follows_the_log_has_what_the_memory_has(memories, monkeypatch):
    monkeypatch.setattr(queries, "_PAGE", 3)
    chance, index, seen = random.Random(2), {}, 0
    for _ in range(12):
        memories.add_all("m", [draft(chance.choice("abcd"), chance.choice("あい")) for _ in range(4)])
        memories.remove("m", [chance.choice(list(memories.units("m"))).id])
        for change in memories.changes("m", seen):
            assert change.revision > seen
            seen = change.revision
            index[change.id] = change.unit
        collection = memories.named("m")
        assert [unit for unit in index.values() if unit] == list(memories.units("m"))
        assert seen == collection.revision
        assert collection.sizes == ((("en", "ja"), len(list(memories.units("m")))),)


def test_writers_at_once_lose_nothing(memories):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: memories.add("new", draft(f"a{number}", "あ")), range(12)))
    assert [unit.id for unit in memories.units("new")] == list(range(1, 13))


def test_a_term_has_one_translation(glossaries, library, owner):
    glossaries.add_all("default", [draft("dog", "犬"), draft("Dog", "ドッグ"), draft("dog", "いぬ")])
    glossaries.add("default", draft("dog", "イヌ"))
    terms = library.choose(owner, "glossary", None).glossary("en", "ja").terms
    assert terms == {"Dog": "ドッグ", "dog": "イヌ"} and len(list(glossaries.units("default"))) == 2


def test_searching(memories):
    memories.add_all(
        "m", [draft("100% done", "完了"), draft("Not DONE", "未完了"), draft('a_b "null"', "甲\\乙")]
    )
    for words, ids in (("done", [2, 1]), ("%", [1]), ("_", [3]), ("\\", [3]), ("未完", [2]), ("x\0y", [])):
        assert [unit.id for unit in memories.search("m", words)] == ids
    assert [unit.id for unit in memories.search("m", before=3, limit=1)] == [2]
    assert memories.search("m", source="ja") == memories.search("m", before=-(10**30)) == []


def test_owners_and_kinds_are_apart(library, memories, glossaries):
    (unit,) = memories.add("m", draft("secret", "秘密"))
    for shelf in (library.shelf("another", "memory"), glossaries):
        assert shelf.collections() == []
        for attempt in (shelf.search, shelf.units, shelf.changes, shelf.delete):
            with pytest.raises(MissingError):
                attempt("m")
    assert list(memories.units("m")) == [unit]


def test_a_deleted_memorys_id_is_never_used_again(library, owner, memories):
    memories.add("m", draft("mine", "私の"))
    held = library.choose(owner, "memory", "m")
    memories.delete("m")
    library.shelf("a-successor", "memory").add("m", draft("mine", "秘密"))
    assert held.memory("en", "ja", None).find("mine") is None and memories.collections() == []


def test_a_correction_is_stored_line_by_line(memories):
    units = memories.add("m", draft(" One.\r\n\nTwo.", "一。\n二。"))
    assert [unit[3:5] for unit in units] == [("One.", "一。"), ("Two.", "二。")]


@pytest.mark.parametrize(
    "name, given, cause",
    [
        ("m", draft("a\nb", "あ"), "2 lines"),
        ("m", draft("a", " "), "empty"),
        ("m", draft("\n", "あ"), "empty"),
        ("m", draft("a" * 5001, "あ"), "5,000"),
        ("m", draft("a\ud800", "あ"), "Unicode"),
        ("m", Draft("en", "en", "a", "b"), "two languages"),
        ("../m", draft("a", "あ"), "cannot be the name"),
        ("none", draft("a", "あ"), "reserved"),
    ],
)
def test_a_bad_unit_is_refused(memories, name, given, cause):
    with pytest.raises(InputError, match=cause):
        memories.add(name, given)
    assert memories.collections() == []


def test_past_a_limit_nothing_changes(memories, monkeypatch):
    monkeypatch.setitem(records.MOST_UNITS, "memory", 3)
    monkeypatch.setattr(records, "MOST_COLLECTIONS", 2)
    monkeypatch.setattr(editing, "_BATCH", 1)
    memories.add_all("a", [draft("a", "あ"), draft("b", "い")])
    before = memories.collections()
    with pytest.raises(InputError, match="3 memory units"):
        memories.add_all("b", [draft("c", "う"), draft("d", "え")])
    with pytest.raises(MissingError):
        memories.remove("a", [1, 10**30])
    assert memories.collections() == before
    memories.create("b")
    with pytest.raises(InputError, match="may have 2"):
        memories.create("c")
