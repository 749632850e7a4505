import tomllib

import pytest

from tsugiki.errors import InputError
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.data.inputs import read_inputs
from tsugiki.training.data.spools import batches
from tsugiki.training.recipe import Data, read_recipe, weighted_corpora
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import read_settings
from tsugiki.training.stages import Stages


@pytest.fixture
def read(tmp_path):
    def inputs(recipe, files, source="en"):
        (tmp_path / "data").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / "data" / name).write_text(text)
        (tmp_path / "recipe.toml").write_text(recipe)
        settings, data = read_recipe(tmp_path / "recipe.toml", {}, tmp_path / "data")
        run = TrainingRun((), source, "ja", tmp_path / "model", settings=settings, data=data)
        return read_inputs(run, Stages(tmp_path / "stages", quiet=True), tmp_path)

    return inputs


def test_corpora_are_found_by_wildcards_selected_and_given_their_standing(read):
    recipe = """
        [[corpora]]
        files = "basic-*.tsv"
        weight = 2.5
        kind = "everyday"
        without = "X"
        add_stop = true
        [[corpora]]
        files = ["names.tsv"]
        terms = true
        limit = 2
    """
    files = {
        "basic-1.tsv": "I like X.\tXが好きだ\nIt rains.\t雨が降る\n",
        "basic-2.tsv": "Is it you?\tあなたですか？\n",
        "names.tsv": "Paris\tパリ\nRome\tローマ\nOslo\tオスロ\nLima\tリマ\n",
    }
    basic, names = read(recipe, files).corpora
    assert list(basic.rows.read()) == [["It rains.", "雨が降る。"], ["Is it you?", "あなたですか？"]]
    assert [source for source, _ in names.rows.read()] == ["Paris", "Oslo"]
    assert (basic.standing, names.standing) == ((2.5, "everyday", False), (1, None, True))


@pytest.mark.parametrize(("source", "expected"), [("en", "Thank you."), ("zh", "谢谢你们。")])
def test_a_file_of_three_languages_gives_the_two_that_are_asked_for(read, source, expected):
    files = {"three.tsv": "Thank you.\tありがとう。\t谢谢你们。\n"}
    assert list(read('[[corpora]]\nfiles = "three.tsv"', files, source).pairs()) == [
        (expected, "ありがとう。")
    ]


def test_lm_text_loses_the_sentences_of_dev_and_test_sets(read):
    recipe = """
        keep_out = "*.test.tsv"
        corpora = [{files = "train.tsv"}]
        dev = [{files = "dev.tsv"}]
        lm_text = [{files = "other.tsv", column = 2}]
    """
    files = {
        "train.tsv": "Hello.\tこんにちは。\n",
        "dev.tsv": "Go.\t行け。\n",
        "a.test.tsv": "来。\t来い。\r\n",
        "other.tsv": "去。\t行け。\n过来。\t来い。\n看。\t見ろ。\n看！\t見ろ。\n",
    }
    assert list(read(recipe, files).lm_text[0].rows.read()) == [["見ろ。"]]


def test_favoured_pairs_become_a_corpus_of_their_own(read):
    recipe = 'favoured_pairs = 1\nfavour = 3\ncorpora = [{files = "a.tsv"}]'
    corpora = read(recipe, {"a.tsv": "Go.\t行け。\nCome.\t来い。\nLook.\t見ろ。\n"}).corpora
    assert [(rows.size, standing.weight) for rows, standing in corpora] == [(1, 3), (2, 1)]


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ('[[corpora]]\nfiles = "b*.tsv"', r"corpora, entry 1, files: there is no file .*b\*.tsv.*--data"),
        ('[[corpora]]\nfiles = "a.tsv"\nweight = 0', "entry 1, weight: .*0.01"),
        ('[[corpora]]\nfiles = "a.tsv"\nlm_order = 3', "lm_order: .*Settings go above"),
        ('[[corpora]]\nfiles = "a.tsv"\nwithout = "Go"', "Found no 'en' and 'ja' pairs in .*a.tsv"),
        ("lm_order = 3", "nothing to train on"),
    ],
)
def test_a_wrong_recipe_names_the_place(read, recipe, message):
    with pytest.raises(InputError, match=message):
        read(recipe, {"a.tsv": "Go.\t行け。\n"})


def test_weights_keep_the_order_of_files_and_the_sides_of_a_corpus_together(tmp_path):
    en, ja, memory, fixes = (tmp_path / name for name in ("a.en", "a.ja", "memory.tmx", "fixes.csv"))
    corpora = weighted_corpora([en, ja, memory], {tmp_path / "x" / ".." / "memory.tmx": 4, fixes: 9})
    assert [(one.files, one.weight) for one in corpora] == [((en, ja), 1), ((memory,), 4), ((fixes,), 9)]
    with pytest.raises(InputError, match=r"weight of .*memory.tmx must be from"):
        weighted_corpora([], {memory: float("nan")})


def test_a_row_more_changes_only_one_batch():
    rows = [(f"Sentence {number}.", "文。") for number in range(20_000)]
    before, after = list(batches(rows)), list(batches([*rows[:100], ("New.", "新。"), *rows[100:]]))
    assert len(before) > 5 and [batch in before for batch in after].count(False) == 1


@pytest.mark.parametrize("pair", ["en-ja", "ja-en", "zh-ja"])
def test_a_shipped_recipe_credits_its_data_and_learns_from_no_test_set(pair):
    values = tomllib.loads((SHIPPED_MODELS / pair / "recipe.toml").read_text(encoding="utf-8"))
    data = Data.model_validate({name: values.pop(name) for name in Data.model_fields if name in values})
    read_settings(values)
    assert all(entry.credit for entry in (*data.corpora, *data.lm_text, *data.dictionaries))
    names = [path.name for entry in (*data.corpora, *data.lm_text, *data.dev) for path in entry.files]
    assert not [name for name in names if ".test" in name or name.startswith(("flores", "pud", "pydocs"))]
