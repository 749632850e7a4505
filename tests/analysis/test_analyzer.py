import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.analysis.analyzer import LONGEST_PIECE, Analyzer
from tsugiki.analysis.conllu import read_conllu, to_conllu
from tsugiki.analysis.parsing.parser_folder import ParserFolder
from tsugiki.analysis.sentence import ROOT
from tsugiki.errors import InputError, ModelError
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.text.markers import LITERAL, NUMBER

ANALYZERS = {language: Analyzer(language) for language in ("en", "ja", "zh")}
TEXTS = {
    "en": [
        "The cat that I saw yesterday didn't eat the fish.",
        "where did you put my keys",
        "Open the door, please!",
        "Close the gate, Ann.",
        "a small red apple",
        "Yes",
        "Snorglers were blithely reframbulating Qwyx_9 ?!?",
        f"Send {LITERAL} to {NUMBER} people.",
    ],
    "ja": [
        "昨日見た猫は魚を食べなかった。",
        "鍵はどこに置いたの",
        "ドアを開けてください。",
        "窓を閉めてください。",
        "赤いりんご",
        "はい",
        "ズモグラピがqwyxっちゃった！？",
        f"{LITERAL}を{NUMBER}人に送る。",
    ],
    "zh": [
        "我昨天看见的猫没有吃鱼。",
        "你把钥匙放在哪里了",
        "请打开门。",
        "請關上窗戶。",
        "红色的苹果",
        "好",
        "鑫淼犇骉qwyx了！？",
        f"把{LITERAL}发给{NUMBER}个人。",
    ],
}


def columns(sentence):
    return sentence.words, sentence.lemmas, sentence.upos, sentence.xpos, sentence.heads, sentence.relations


def assert_is_tree(sentence):
    assert {len(column) for column in columns(sentence)} == {len(sentence)}
    assert sentence.heads.count(ROOT) == min(len(sentence), 1)
    assert [head == ROOT for head in sentence.heads] == [name == "root" for name in sentence.relations]
    for word in range(len(sentence)):
        seen = set()
        while word != ROOT:
            assert word not in seen
            seen.add(word)
            word = sentence.heads[word]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "She gave me a book.", "nsubj:gave root iobj:gave det:book obj:gave punct:gave"),
        ("en", "did tom like the film", "aux:like nsubj:like root det:film obj:like"),
        ("en", "Book a room in Kyoto", "root det:room obj:Book case:Kyoto nmod:room"),
        ("en", "a very old house", "det:house advmod:old amod:house root"),
        ("ja", "猫が魚を食べた。", "nsubj:食べ case:猫 obj:食べ case:魚 root aux:食べ punct:食べ"),
        ("ja", "どこに行くの", "obl:行く case:どこ root mark:行く"),
        ("zh", "猫吃了鱼。", "nsubj:吃 root aux:吃 obj:吃 punct:吃"),
        ("zh", "你从哪里来", "nsubj:来 case:哪里 obl:来 root"),
    ],
)
def test_everyday_trees(language, text, expected):
    (sentence,) = ANALYZERS[language].parse([text])
    arcs = zip(sentence.relations, sentence.heads, strict=True)
    assert [
        name if head == ROOT else f"{name}:{sentence.words[head]}" for name, head in arcs
    ] == expected.split()


def test_english_tags_and_lemmas():
    text = "The children swam, stopped, and weren't hoping for bigger leaves."
    (sentence,) = ANALYZERS["en"].tag([text])
    assert " ".join(sentence.lemmas) == "the child swim , stop , and be not hope for big leaf ."
    assert " ".join(sentence.xpos) == "DT NNS VBD , VBD , CC VBD RB VBG IN JJR NNS ."
    assert sentence.upos[:3] == ["DET", "NOUN", "VERB"]
    assert not sentence.heads


@pytest.mark.parametrize("language", TEXTS)
def test_markers_are_names_and_numerals_anywhere(language):
    for sentence in ANALYZERS[language].parse([TEXTS[language][-1], f"I will {LITERAL} the {NUMBER}"]):
        for marker, tag in ((LITERAL, "PROPN"), (NUMBER, "NUM")):
            at = sentence.words.index(marker)
            assert (sentence.lemmas[at], sentence.upos[at]) == (marker, tag)


@pytest.mark.parametrize("language", TEXTS)
def test_a_batch_changes_nothing(language):
    analyzer, texts = ANALYZERS[language], TEXTS[language]
    alone = [analyzer.parse([text], arc_scores=True)[0] for text in texts]
    for one, batched in zip(alone * 70, analyzer.parse(texts * 70, arc_scores=True), strict=True):
        assert columns(one) == columns(batched)
        assert np.array_equal(one.arc_scores, batched.arc_scores)


@pytest.mark.parametrize("language", TEXTS)
def test_arc_scores_are_the_log_probabilities_of_heads(language):
    (sentence,) = ANALYZERS[language].parse(TEXTS[language][:1], arc_scores=True)
    assert sentence.arc_scores.shape == (len(sentence), len(sentence) + 1)
    assert np.exp(sentence.arc_scores).sum(1) == pytest.approx(1, abs=1e-5)
    assert (sentence.arc_scores.argmax(1) - 1).tolist() == sentence.heads


@pytest.mark.parametrize("language", TEXTS)
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text() | st.text(" .,aのは猫\x00"), max_size=4))
def test_any_string_gets_a_tree(language, texts):
    sentences = ANALYZERS[language].parse(texts)
    assert [sentence.text for sentence in sentences] == texts
    for sentence in sentences:
        assert_is_tree(sentence)


@pytest.mark.parametrize(
    ("language", "clause"), [("en", "the dog ran and "), ("ja", "犬が走って"), ("zh", "狗跑了，")]
)
def test_a_very_long_sentence_is_one_tree(language, clause):
    (sentence,) = ANALYZERS[language].parse([clause * LONGEST_PIECE + "x"], arc_scores=True)
    assert len(sentence) == 4 * LONGEST_PIECE + 1
    assert_is_tree(sentence)
    assert sentence.arc_scores is None
    assert ANALYZERS[language].tag([sentence.text])[0].xpos == sentence.xpos


def test_conllu():
    (sentence,) = ANALYZERS["en"].parse(["Dogs\nbark."])
    assert to_conllu(sentence) == (
        "# text = Dogs bark.\n"
        "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n"
        "2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\tSpaceAfter=No\n"
        "3\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n\n"
    )
    (read,) = read_conllu(to_conllu(sentence))
    assert (columns(read), read.starts, read.ends) == (columns(sentence), sentence.starts, sentence.ends)
    assert to_conllu(ANALYZERS["en"].tokenize(["Hi"])[0]) == "# text = Hi\n1\tHi" + "\t_" * 8 + "\n\n"


@pytest.mark.parametrize(
    "name", ["parser.json", "tables.json", "tagger.onnx", "parser.onnx", "labeller.onnx"]
)
@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(path.read_bytes()[:-9]), os.remove])
def test_a_damaged_file_is_refused_by_name(tmp_path, name, damage):
    folder = shutil.copytree(SHIPPED_MODELS / "parsers" / "en", tmp_path / "en")
    damage(folder / name)
    with pytest.raises(ModelError, match=f"file {folder / name}"):
        Analyzer("en", folder=folder).parse(["Hello."])


def test_a_damaged_segmenter_is_refused_by_name(tmp_path):
    folder = shutil.copytree(SHIPPED_MODELS / "parsers" / "zh", tmp_path / "zh")
    (folder / "segmenter.bin").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"segmenter\.bin"):
        Analyzer("zh", folder=folder).tokenize(["你好"])


def test_wrong_choices_are_named():
    with pytest.raises(InputError, match=r"'fr'.*en, ja"):
        Analyzer("fr")
    with pytest.raises(InputError, match=r"'spacy'.*onnx, stanza"):
        Analyzer("en", "spacy")
    with pytest.raises(ModelError, match="of 'ja', not of 'en'"):
        Analyzer("en", folder=SHIPPED_MODELS / "parsers" / "ja").parse(["Hello."])


def test_without_stanza_only_its_route_is_refused():
    script = """
import sys
sys.modules.update(stanza=None, torch=None, onnx=None)
from tsugiki.analysis.analyzer import Analyzer
print(Analyzer("en").parse(["Dogs bark."])[0].heads)
Analyzer("en", "stanza")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "[1, -1, 1]\n"
    assert (
        "InputError: The Stanza analyzer is not installed. Run: pip install 'tsugiki[stanza]'" in run.stderr
    )


@pytest.mark.parametrize("language", TEXTS)
def test_both_routes_agree(language, require):
    require(find_spec("stanza"), "Stanza")
    stanza, texts = Analyzer(language, "stanza"), [*TEXTS[language], "_ ??"]
    pairs = zip(ANALYZERS[language].parse(texts, True), stanza.parse(texts, True), strict=True)
    for ours, theirs in pairs:
        assert columns(ours) == columns(theirs)
        assert np.exp(ours.arc_scores) == pytest.approx(np.exp(theirs.arc_scores), abs=1e-4)
    assert stanza.checksum != ANALYZERS[language].checksum


def test_a_folder_of_stanza_models(tmp_path, require):
    require(find_spec("stanza"), "Stanza")
    from tsugiki.analysis.parsing.stanza_route import write_stanza_models

    write_stanza_models(ParserFolder(SHIPPED_MODELS / "parsers" / "en", "en"), tmp_path)
    resources = json.loads((tmp_path / "resources.json").read_text())
    resources["en"]["lemma"] = {"identity": {}}
    resources["en"]["packages"]["default"]["lemma"] = "identity"
    (tmp_path / "resources.json").write_text(json.dumps(resources))
    analyzer = Analyzer("en", "stanza", tmp_path)
    for sentence in analyzer.parse(TEXTS["en"], arc_scores=True):
        assert_is_tree(sentence)
        assert sentence.lemmas == sentence.words
        assert sentence.arc_scores.shape == (len(sentence), len(sentence) + 1)

    checksum = analyzer.checksum
    (tmp_path / "en" / "depparse" / "compact.pt").write_bytes(b"cut short")
    damaged = Analyzer("en", "stanza", tmp_path)
    assert damaged.checksum != checksum
    with pytest.raises(ModelError, match=str(tmp_path)):
        damaged.parse(["Hello."])
