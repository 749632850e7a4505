import errno
import shutil
from itertools import product

import pytest

from tsugiki import Translator
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, TsugikiError
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.training import draft
from tsugiki.training.data.inputs import hold_out
from tsugiki.training.finishing import score_system, translate_lines
from tsugiki.training.pipeline import train
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import Settings, read_settings

QUICK = {"tuning_rounds": 1, "tuning_list": 10}


@pytest.fixture
def run(fixtures, tmp_path):
    def make(source="en", target="ja", corpus=None, **settings):
        corpora = [corpus or fixtures / "corpus.tsv"]
        return TrainingRun(
            corpora,
            source,
            target,
            tmp_path / "model",
            [fixtures / "dev.tsv"],
            read_settings(QUICK | settings),
        )

    return make


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def stages_run(capsys):
    return [line.partition(":")[0] for line in capsys.readouterr().err.splitlines() if line.endswith(" s")]


@pytest.mark.parametrize("pair", ["en-ja", "ja-en"])
def test_every_system_translates_sentences_that_it_has_not_seen(tiny_models, fixtures, pair):
    engine = Engine(tiny_models / pair)
    pairs = read_corpus([fixtures / "dev.tsv"], *pair.split("-")).pairs
    for system in engine.manifest.systems:
        assert score_system(engine, system, pairs).scores["bleu"] > 70


def test_the_same_seed_gives_the_same_bytes(run, tmp_path):
    train(run(network=True))
    train(run(network=True)._replace(out=tmp_path / "again"))
    assert contents(tmp_path / "model") == contents(tmp_path / "again")


def test_a_changed_setting_reruns_only_what_depends_on_it(run, capsys):
    train(run(preorder="head-final"))
    assert "Aligning" in stages_run(capsys)
    train(run(preorder="head-final", composed_rules=2))
    assert stages_run(capsys) == ["Extracting t2s-surface", "Tuning t2s", "Tuning quality=best"]


def test_a_full_disk_leaves_the_old_model_whole_and_the_next_run_resumes(run, monkeypatch, capsys):
    train(run(backends="t2s"))
    out, write_part = run().out, draft.write_part
    (out / "notes.txt").write_text("ours")
    before = contents(out)

    def fill_up(path, *arguments):
        if "pbmt" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write_part(path, *arguments)

    with monkeypatch.context() as patch, pytest.raises(TsugikiError, match=r"pbmt.*No space left"):
        patch.setattr(draft, "write_part", fill_up)
        train(run(preorder="none"))
    assert contents(out) == before
    capsys.readouterr()
    train(run(preorder="none"))
    assert stages_run(capsys) == ["Tuning pbmt-none", "Tuning quality=best"]
    assert (out / "notes.txt").read_text() == "ours"


def test_a_folder_that_is_not_a_model_is_not_replaced(run):
    run().out.mkdir()
    (run().out / "thesis.txt").write_text("years of work")
    with pytest.raises(InputError, match="not a model"):
        train(run())
    assert contents(run().out) == {"thesis.txt": b"years of work"}


@pytest.mark.parametrize("size", [1, 20])
def test_a_tiny_memory_with_repeats_and_reserved_looking_text_trains(run, fixtures, tmp_path, size):
    lines = [
        "Type <s> ||| [X,1] here.\tここに<s> ||| [X,1]と入力します。",
        *(fixtures / "corpus.tsv").read_text().splitlines()[1:],
    ]
    corpus = tmp_path / "tiny.tsv"
    corpus.write_text("\n".join(lines[:size] * 5))
    train(run(corpus=corpus)._replace(dev=()))
    engine = Engine(run().out)
    for system in engine.manifest.systems:
        (output,) = translate_lines(engine, system, [lines[0].partition("\t")[0]])
        assert "入力" in output
        assert "[X,1]" in output


def test_held_out_pairs_teach_nothing_until_adapting_adds_them_back(run, tiny_models, tmp_path):
    names = ["".join(letters).title() for letters in product("bdgk", "aeiou", "mnprs", "aio")]
    pairs = [
        (f"Tom saw {name}.", f"トムは{name}{verb}。") for name in names for verb in ("を見た", "に会った")
    ]
    corpus = tmp_path / "names.tsv"
    corpus.write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    held_out = {source[8:-1] for source in hold_out(pairs, Settings())}
    assert len(held_out) == 30
    for base, missing in ((None, held_out), (tiny_models / "en-ja", set())):
        manifest = train(run(corpus=corpus, backends="t2s")._replace(dev=(), base=base))
        assert manifest.statistics["pairs"] == len(pairs) - 2 * len(missing)
        assert set(names) - set(Engine(run().out).model.target_words) == missing


def test_quotation_marks_are_never_invented_or_doubled(run, fixtures, tmp_path):
    corpus = tmp_path / "quoting.tsv"
    added = "Tom saw the 'tower'.\tトムは塔を見ました。\n"
    added += "Tom read 'Dune'.\tトムは「デューン」を読みました。\n"
    corpus.write_text((fixtures / "corpus.tsv").read_text() + added * 5)
    train(run("ja", "en", corpus=corpus))
    engine = Engine(run().out)
    for system in engine.manifest.systems:
        plain, quoting = translate_lines(
            engine, system, ["トムは塔を見ました。", "トムは「デューン」を読みました。"]
        )
        assert "tower" in plain
        assert not set(plain) & set("'\"()")
        assert quoting == 'Tom read "Dune".'


def test_a_dictionary_term_of_several_words_becomes_a_rule(run, tmp_path):
    edict = tmp_path / "edict"
    edict.write_text("太陽電池 [たいようでんち] /(n) solar cell/\n", encoding="euc_jp")
    sentences = {"en": "Tom bought a solar cell.", "ja": "トムは太陽電池を買いました。"}
    for source, target, term in (("en", "ja", "太陽電池を"), ("ja", "en", "solar cell")):
        train(run(source, target)._replace(dictionaries=[edict]))
        engine = Engine(run().out)
        for system in engine.manifest.systems:
            assert term in translate_lines(engine, system, [sentences[source]])[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"binarization": "left", "attachment": "exhaustive", "nonterminals": 3},
        {"binarization": "right", "composed_rules": 1, "nonterminals": 1},
        {"binarization": "none", "tuner": "mert", "tune_on": "both"},
        {"binarization": "dependency", "forest_size": 1, "cost_step": 0.5, "favoured_pairs": 50},
        {"source_factors": "surface,pos,class", "target_factors": "surface"},
        {"source_factors": "pos,lemma", "target_factors": "pair,class"},
        {"endings_apart": True, "empty_categories": False, "preorder": "none,learned-alone"},
        {
            "source_factors": "surface,lemma",
            "combine": "either,both",
            "target_factors": "surface,lemma,pos,class",
        },
    ],
    ids=str,
)
@pytest.mark.parametrize("pair", ["en-ja", "ja-en"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_other_settings_train_a_model_that_translates_and_explains(run, pair, settings):
    manifest = train(run(*pair.split("-"), **settings))
    engine, text = Engine(run().out), {"en-ja": "Tom read a book.", "ja-en": "トムは本を読みました。"}[pair]
    for name, system in manifest.systems.items():
        assert system.dev_scores["bleu"] > 40
        why = engine.translate([Segment(text)], Options(name, explain=True)).sentences[0].explanation
        assert {f"lm_{factor}" for factor in manifest.settings["target_factors"]} <= why["features"].keys()
        total = sum(value * why["weights"][feature] for feature, value in why["features"].items())
        assert total == pytest.approx(why["score"], abs=0.01)


@pytest.mark.parametrize(
    ("source", "target", "text", "expected"),
    [("en", "ja", "Tom saw birds.", "鳥"), ("ja", "en", "トムは水を飲んだ。", "dr")],
)
def test_an_unseen_inflection_translates_by_its_lemma(run, source, target, text, expected):
    for factors, found in (("surface", False), ("surface,lemma", True)):
        train(run(source, target, source_factors=factors))
        engine = Engine(run().out)
        for system in engine.manifest.systems:
            assert (expected in translate_lines(engine, system, [text])[0]) == found


def test_further_text_gives_one_more_lm_without_the_dev_references(run, fixtures, tmp_path):
    references = [target for _, target in read_corpus([fixtures / "dev.tsv"], "en", "ja").pairs]
    text = tmp_path / "more.txt"
    text.write_text("\n".join([*references, "鳥は水を飲みます。"]))
    manifest = train(run()._replace(lm_text=[text]))
    sizes = manifest.statistics["language_models"]["lm-text"]
    assert sizes["ngrams"] - sizes["types"] < 20
    assert "lm_text" in manifest.systems["t2s"].weights


def test_adapting_learns_new_words_keeps_old_ones_and_needs_the_base_no_more(run, tiny_models, tmp_path):
    base, memory = shutil.copytree(tiny_models / "en-ja", tmp_path / "base"), tmp_path / "memory.tsv"
    things = {"module": "モジュール", "socket": "ソケット", "thread": "スレッド"}
    memory.write_text("".join(f"Tom saw a {en}.\tトムは{ja}を見ました。\n" for en, ja in things.items()))
    train(run(corpus=memory)._replace(base=base, dev=()))
    shutil.rmtree(base)
    engine = Engine(run().out)
    for system in engine.manifest.systems:
        assert translate_lines(engine, system, ["The teacher bought a socket."]) == [
            "先生はソケットを買いました。"
        ]
    with pytest.raises(InputError, match="translates en to ja"):
        train(run("ja", "en", corpus=memory)._replace(base=run().out))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [({"lm_ordr": "3"}, "lm_order"), ({"nonterminals": "4"}, "nonterminals cannot be '4'")],
)
def test_a_wrong_setting_is_named(overrides, message):
    with pytest.raises(InputError, match=message):
        read_settings(overrides)


def test_the_manual_lists_every_setting(fixtures):
    page = (fixtures.parents[1] / "docs" / "training.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"| `{name}` |" not in page] == []


def test_manual_alignments_decide_the_learned_order(run, tmp_path):
    links = tmp_path / "links.tsv"
    orders = {}
    for name, pairs in (("straight", "0-0 1-1 2-2"), ("reversed", "0-2 1-1 2-0")):
        links.write_text(f"Tom reads books\tあ い う\t{pairs}\n")
        train(run(backends="pbmt", preorder="learned-alone", tuner="none")._replace(manual_alignments=links))
        result = Engine(run().out).translate(
            [Segment("Tom reads books")], Options("pbmt-learned-alone", explain=True)
        )
        orders[name] = result.sentences[0].explanation["preordered"]
    assert orders == {"straight": ["Tom", "reads", "books"], "reversed": ["books", "reads", "Tom"]}
    links.write_text("Tom reads\tあ\t0-0\nTom reads\tあ\t5-0\n")
    with pytest.raises(InputError, match="line 2"):
        train(run()._replace(manual_alignments=links))


def test_adapting_again_merges_the_memories_and_the_newer_wins(run, tiny_models, tmp_path):
    first, fix = tmp_path / "first.tsv", tmp_path / "fix.csv"
    first.write_text(
        "Open the file\tファイルを開く\nClose it. Then wait.\t閉じて。それから待って。\nSave\t保存\n"
    )
    fix.write_text("en,ja\nSave,上書き保存する\nClose it. Then wait.,閉じて。その後は待機。\n")
    train(run(corpus=first)._replace(base=tiny_models / "en-ja", dev=()))
    train(run(corpus=fix)._replace(base=run().out, dev=()))
    translator = Translator(run().out)
    assert translator.translate(["Open the file", "Then wait.", "Save"], "en", "ja") == [
        "ファイルを開く",
        "その後は待機。",
        "上書き保存する",
    ]
    stages = tmp_path / ".model.stages"
    assert not stages.exists()
    train(run(corpus=first, backends="t2s")._replace(dev=()))
    assert {path.stat().st_mode & 0o077 for path in (stages, *stages.iterdir())} == {0}


def test_a_folder_that_cannot_be_used_is_refused_before_any_reading(run, tmp_path):
    run().out.mkdir()
    (run().out / "thesis.txt").write_text("years of work")
    with pytest.raises(InputError, match="not a model"):
        train(run(corpus=tmp_path / "missing.tsv"))
