"""The detector's recipe, on a small treebank in Keyaki's notation."""

import io
import tarfile

import pytest

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.detector import Detector
from tsugiki.analysis.empty.features import (
    HEARER,
    OBJECT_STEP,
    OTHER,
    PRO,
    SPEAKER,
    SUBJECT_STEP,
    TRACE,
    UNSAID,
    UNSURE,
)
from tsugiki.errors import InputError
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.empty.carrying import Score, carry_over, score
from tsugiki.training.empty.keyaki import Gold, read_treebank, read_trees
from tsugiki.training.empty.parallel import main_person
from tsugiki.training.empty.pipeline import Parallel, Recipe, train_detector

ANALYZER = Analyzer("ja")
HE = "(PP (NP (PRO 彼)) (P は)) (NP-SBJ *)"
NOUNS = {"本": "book", "車": "car", "机": "desk", "傘": "umbrella", "花": "flower", "卵": "egg"}


def bought(subject, noun="(N 本)"):
    return f"""( (IP-MAT {subject} (PP (NP {noun}) (P を)) (NP-OB1 *を*) (VB 買い) (AX まし) (AXD た) (PU 。))
      (ID 1_sample;JP))\n"""


def write_archive(path, files):
    with tarfile.open(path, "w:xz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            tar.addfile(member, io.BytesIO(content.encode()))
    return path


@pytest.mark.parametrize(
    ("leaf", "person"),
    [("*speaker*", SPEAKER), ("*hearer*", HEARER), ("*pro*", UNSURE), ("*speaker+hearer*", OTHER)],
)
def test_reads_a_dropped_subject(leaf, person):
    [tree] = read_trees(bought(f"(NP-SBJ;{{MAN}} {leaf})"), "sample")
    assert tree == ("本を買いました。", [Gold(PRO, "SBJ", person, 2, 4)])


@pytest.mark.parametrize("subject", [HE, "(NP-SBJ *exp*)", "(NP-SBJ *arb*)"])
def test_role_marks_and_expletives_are_not_empty_categories(subject):
    assert read_trees(bought(subject), "sample")[0].gold == []


@pytest.mark.parametrize("content", ["( (IP-MAT (VB 走る)", "(VB 走る))", "走る"])
def test_names_the_file_with_unbalanced_brackets(content):
    with pytest.raises(InputError, match="sample"):
        read_trees(content, "sample")


def test_holds_out_every_tenth_file_in_name_order(tmp_path):
    files = {f"t/{number:02}.psd": f"( (FRAG (NUM {number})))" for number in range(21, 0, -1)}
    splits = read_treebank(write_archive(tmp_path / "t.tar.xz", files | {"t/00.txt": "notes"}))
    assert [tree.text for tree in splits["test"]] == ["10", "20"]
    assert [tree.text for tree in splits["dev"]] == ["5", "15"]
    assert len(splits["train"]) == 17


def test_refuses_what_is_no_treebank(tmp_path):
    (tmp_path / "text").write_text("no archive")
    for path in (tmp_path / "text", tmp_path / "missing", write_archive(tmp_path / "empty.tar.xz", {})):
        with pytest.raises(InputError, match=path.name):
            read_treebank(path)


def test_labels_follow_their_characters_when_a_number_becomes_a_marker():
    noun = "(IP-REL (NP-OB1 *T*) (PP (NP (N 母)) (P が)) (NP-SBJ *が*) (VB 選ん) (AXD だ)) (N 本)"
    trees = read_trees(bought("(NP-SBJ *speaker*) (PP (NP (NUM 12,345) (CL 円)) (P で))", noun), "sample")
    [(sentence, items)] = carry_over(trees, ANALYZER)
    assert len(sentence.text) < len(trees[0].text)
    assert [(sentence.words[item.predicate], item.step, item.kind) for item in items] == [
        ("選ん", OBJECT_STEP, TRACE),
        ("買い", SUBJECT_STEP, PRO),
    ]


def test_a_match_needs_the_predicate_and_role_and_a_lost_item_is_a_miss():
    trees = read_trees(
        bought("(NP-SBJ *pro*) (NP-OB2 *hearer*)") + "( (IP-MAT (NP-SBJ *pro*) (N 本)))", "sample"
    )
    found = [
        [(2, SUBJECT_STEP, PRO), (2, OBJECT_STEP, PRO), (0, SUBJECT_STEP, TRACE)],
        [(0, SUBJECT_STEP, PRO)],
    ]
    scores = score(carry_over(trees, ANALYZER), found)
    assert scores == {PRO: Score(gold=3, found=3, right=1), TRACE: Score(gold=0, found=1, right=0)}
    assert scores[PRO].f == pytest.approx(100 / 3)


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("I think you are right.", SPEAKER),
        ("Do you want to go home?", HEARER),
        ("We went home.", OTHER),
        ("It is raining.", OTHER),
        ("Please close the door.", UNSAID),
    ],
)
def test_person_of_an_english_sentence(text, person):
    assert main_person(Analyzer("en").parse([text])[0]) == person


def test_learns_detection_from_the_treebank_and_person_from_parallel_text(tmp_path):
    red = "(IP-REL (NP-SBJ *T*) (ADJI 赤い)) (N 車)"
    trees = (
        bought("(NP-SBJ *pro*)")
        + bought(HE)
        + bought(HE, red)
        + "( (IP-MAT (NP-SBJ *pro*) (NP-OB1 *pro*) (VB 見る)))"
    )
    write_archive(tmp_path / "t.tar.xz", {f"{number}.psd": trees for number in range(10)})
    rows = [
        row
        for noun, english in NOUNS.items()
        for row in (
            f"I bought the {english}.\t{noun}を買いました。",
            f"Did you buy the {english}?\t{noun}を買いましたか。",
            f"He bought the {english}.\t彼は{noun}を買いました。",
        )
    ]
    (tmp_path / "p.tsv").write_text("\n".join(rows), encoding="utf-8")
    recipe = Recipe.read(SHIPPED_MODELS / "empty-categories/recipe.toml")
    train_detector(
        recipe._replace(treebank="t.tar.xz", parallel=[Parallel(["p.tsv"], 0.1, 1.0)]),
        tmp_path,
        tmp_path / "out",
    )
    sentences = ANALYZER.parse(["靴を買いました。", "靴を買いましたか。", "彼は青い靴を買いました。"])
    assert ["".join(sentence.words) for sentence, _ in Detector(tmp_path / "out").restore(sentences)] == [
        "*pro:speaker*靴を買いました。",
        "*pro:hearer*靴を買いましたか。",
        "彼は*T*青い靴を買いました。",
    ]
