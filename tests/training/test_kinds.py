"""A model that knows two kinds of text, in which one word has different senses."""

import shutil

import numpy as np
import pytest

from tsugiki import Translator
from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, ModelError
from tsugiki.evaluation.report import evaluate
from tsugiki.model.manifest import file_checksum, open_model, read_manifest, write_manifest
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.training.finishing import _better_by_kind, translate_lines
from tsugiki.training.pipeline import train
from tsugiki.training.recipe import CorpusFiles, Data, DevFiles, TextFiles
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import read_settings

SUBJECTS = {
    "outdoors": {"farmer": "農夫", "bear": "熊", "hunter": "猟師", "beaver": "ビーバー"},
    "software": {"server": "サーバー", "script": "スクリプト", "plugin": "プラグイン", "daemon": "デーモン"},
}
SENSES = {"outdoors": "丸太", "software": "ログ"}
VERBS = {"found": "見つけ", "moved": "動かし", "checked": "調べ", "used": "使い"}


def pairs(kind, wanted):
    """The subject is too far from the word for a rule or a language model to choose its sense."""
    return "".join(
        f"The {subject} {verb} a {thing} yesterday.\t{who}は昨日とうとう{what}を{does}ました。\n"
        for row, (subject, who) in enumerate(SUBJECTS[kind].items())
        for column, (verb, does) in enumerate(VERBS.items())
        for thing, what in (("log", SENSES[kind]), ("box", "箱"), ("key", "鍵"))
        if (row == column) == wanted or (thing != "log" and not wanted)
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, corpora, dev = tmp_path_factory.mktemp("kinds"), [], []
    for kind, weight in zip(SUBJECTS, (3, 1), strict=True):
        (folder / f"{kind}.tsv").write_text(pairs(kind, wanted=False))
        (folder / f"{kind}.dev.tsv").write_text(pairs(kind, wanted=True))
        corpora.append(CorpusFiles(files=[folder / f"{kind}.tsv"], kind=kind, weight=weight))
        dev.append(DevFiles(files=[folder / f"{kind}.dev.tsv"], name=kind))
    settings = {"preorder": "learned", "tuning_rounds": 1, "tuning_list": 10, "target_factors": "surface"}
    settings |= {"lm_order": 3, "network": True, "network_width": 8, "phrase_words": 2, "composed_rules": 1}
    (folder / "more.txt").write_text("デーモンは鍵の鍵を調べました。\n")
    data = Data(corpora=corpora, dev=dev, lm_text=[TextFiles(files=[folder / "more.txt"], kind="software")])
    made = TrainingRun((), "en", "ja", folder / "model", (), read_settings(settings), quiet=True, data=data)
    train(made)
    return made


@pytest.mark.parametrize("system", ["t2s", "pbmt-learned"])
def test_the_kind_of_a_sentence_chooses_a_sense_and_is_explained(run, system):
    engine, texts = (
        Engine(run.out),
        ["The farmer found a log yesterday.", "The server found a log yesterday."],
    )
    results = engine.translate(list(map(Segment, texts)), Options(system, explain=True)).sentences
    for kind, text, result in zip(SUBJECTS, texts, results, strict=True):
        why = result.explanation
        assert SENSES[kind] in why["target_tokens"]
        assert why["kind"] == kind == max(why["kinds"], key=why["kinds"].get)
        total = sum(value * why["weights"][feature] for feature, value in why["features"].items())
        assert total == pytest.approx(why["score"], abs=0.01)
        assert why["features"][f"{kind}:words"] > 0
        assert engine.translate([Segment(text)], Options(system, explain=True)).sentences == [result]
    assert why["features"]["kind_sense"] > 0  # the lighter corpus likes its sense more than the whole does
    assert list(engine.manifest.statistics["dev_sets"][system]) == list(SUBJECTS)


def test_adapting_keeps_the_kinds_and_the_network_and_the_new_wording_wins(run, tmp_path):
    (memory := tmp_path / "memory.tsv").write_text(pairs("outdoors", wanted=False).replace("丸太", "ログ"))
    adapted = train(TrainingRun([memory], "en", "ja", tmp_path / "adapted", base=run.out, quiet=True))
    base, engine = open_model(run.out), Engine(tmp_path / "adapted")
    assert adapted.kinds == base.kinds and adapted.checksums["network"] == base.checksums["network"]
    texts = ["The server found a log yesterday.", "The farmer found a log yesterday."]
    for options in (*adapted.systems, Options(adapted.choose(quality="best"), quality="best")):
        assert ["ログ" in text for text in translate_lines(engine, options, texts)] == [True, True]


def test_text_of_a_kind_joins_that_kinds_language_model_and_makes_none_of_its_own(run):
    manifest = open_model(run.out)
    sizes = manifest.statistics["language_models"]
    assert list(manifest.language_models) == ["surface"]
    assert sizes["lm-kind-software"]["ngrams"] > sizes["lm-kind-outdoors"]["ngrams"]


def test_scores_for_the_wrong_number_of_rules_are_refused(run, tmp_path):
    folder, manifest = shutil.copytree(run.out, tmp_path / "model"), open_model(run.out)
    np.savez(folder / "t2s-surface-kinds.npz", scores=np.ones((3, 2), np.uint8))
    manifest.checksums["t2s-surface-kinds"] = file_checksum(folder / "t2s-surface-kinds.npz")
    write_manifest(manifest, folder)
    with pytest.raises(ModelError, match="wrong number of scores"):
        Engine(folder).backend("t2s")


def test_too_many_kinds_are_refused(run, tmp_path):
    corpora = [run.data.corpora[0].model_copy(update={"kind": f"kind{number}"}) for number in range(9)]
    with pytest.raises(InputError, match="9 kinds"):
        train(run._replace(out=tmp_path / "model", data=Data(corpora=corpora)))


def test_fast_gives_each_kind_of_text_to_its_own_system(run, tmp_path):
    folder = shutil.copytree(run.out, tmp_path / "model")
    manifest = read_manifest(folder)
    first, other = manifest.systems
    manifest.fast_by_kind = {"software": other}
    write_manifest(manifest, folder)
    texts = [
        "The farmer found a log yesterday.",
        "The server found a log yesterday.",
        "The farmer found a log.",
    ]
    found = Translator(folder).translations(texts, quality="fast", explain=True)
    backends = [manifest.systems[name].backend for name in (first, other, first)]
    assert [one.sentences[0]["backend"] for one in found] == backends
    assert [one.text for one in found] == [
        Translator(folder).translate(text, quality="fast", backend=backend)
        for text, backend in zip(texts, backends, strict=True)
    ]


def test_a_kind_changes_system_only_on_enough_evidence():
    right, wrong = ["a b c d e"] * 700, ["a b c d x"] * 700
    reports = {
        "pbmt": evaluate(right[:300] + wrong[300:], right, "en", ["bleu"]),
        "t2s": evaluate(wrong[:300] + right[300:], right, "en", ["bleu"]),
    }
    kinds = ["prose"] * 300 + ["manual"] * 300 + ["rare"] * 99 + [None]
    assert dict(_better_by_kind(reports, kinds)) == {"manual": "t2s"}
