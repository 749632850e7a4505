"""The shipped detector, on the shipped parser's trees."""

import copy
import hashlib
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.decisions import Thresholds
from tsugiki.analysis.empty.detector import Detector
from tsugiki.analysis.empty.features import CLASSES, MOST_FEATURES, PERSON_STEP, ROWS, STEPS, features
from tsugiki.analysis.empty.folder import MANIFEST, WEIGHTS, write_folder
from tsugiki.analysis.empty.nodes import OPENING_BRACKETS, build_tree, encode
from tsugiki.analysis.sentence import ROOT
from tsugiki.errors import InputError, ModelError
from tsugiki.paths import SHIPPED_MODELS

ANALYZER = Analyzer("ja")
COLUMNS = ("words", "starts", "ends", "lemmas", "upos", "xpos", "relations", "inflections", "readings")
PIECES = (
    "私は|彼が|本を|読んだ|読んで|高い|ので|、|。|「|」|と|お待ち|人|しかし|なんて|ですか|の|*pro*| |\ud800"
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join) | st.text(max_size=20)


@pytest.fixture(scope="module")
def detector():
    return Detector()


@pytest.fixture(scope="module")
def eager(tmp_path_factory):
    """A detector that gives every predicate a subject and an object."""
    folder = tmp_path_factory.mktemp("eager")
    write_folder(folder, np.zeros((STEPS, ROWS, CLASSES), np.int8), Thresholds(0.0, 0.0, 1.0))
    return Detector(folder)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED_MODELS / "empty-categories", tmp_path / "detector")


def restore(detector, text):
    return detector.restore(ANALYZER.parse([text]))[0]


def is_projective(heads):
    arcs = [sorted((at, head)) for at, head in enumerate(heads)]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("急いでいるんです。", "*pro:speaker*急いでいるんです。"),
        ("果物や植物を持っていますか。", "*pro:hearer*果物や植物を持っていますか。"),
        ("冷たい水が飲みたい。", "*pro:speaker**T*冷たい水が飲みたい。"),
        ("窓を閉めてください。", "*pro*窓を閉めてください。"),
        ("彼は駅まで走った。", "彼は駅まで走った。"),
        ("私は猫を飼っています。", "私は猫を飼っています。"),
        ("これは母が作った料理です。", "これは母が*T*作った料理です。"),
        ("雨が降ったので、傘を買いました。", "雨が降ったので、*pro:speaker*傘を買いました。"),
    ],
)
def test_restores(detector, text, expected):
    assert "".join(restore(detector, text)[0].words) == expected


def test_describes_what_it_inserts(detector):
    sentence, [found] = restore(detector, "果物や植物を持っていますか。")
    assert (found.token, found.type, found.role, found.person) == (0, "pro", "subject", "hearer")
    assert sentence.words[found.predicate] == "持っ"
    assert 0.5 < found.confidence <= 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("しかし、駅へ行った。", "しかし、S駅へO行った。"),
        ("はい、本を読みます。", "はい、S本をO読みます。"),
        ("「駅へ行った」", "「S駅へO行った」"),
        ("「羅生門」を読んだ。", "S「羅生門」をO読んだ。"),
        ("高いから買わない。", "SO高いからSO買わない。"),
        ("早く帰った。", "SSO早くO帰った。"),
        ("駅でお待ちします。", "S駅でOお待ちします。"),
    ],
)
def test_places_arguments_where_overt_ones_would_stand(eager, text, expected):
    sentence, found = restore(eager, text)
    for category in found:
        sentence.words[category.token] = category.role[0].upper()
    assert "".join(sentence.words) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(text=TEXTS)
def test_insertion_keeps_the_sentence_and_its_tree(detector, eager, text):
    [parsed] = ANALYZER.parse([text])
    before = copy.deepcopy(parsed)
    for each in (detector, eager):
        [(sentence, found)] = each.restore([parsed])
        overt = [at for at in range(len(sentence)) if sentence.starts[at] < sentence.ends[at]]
        assert parsed == before
        assert [c.token for c in found] == [at for at in range(len(sentence)) if at not in overt]
        for column in COLUMNS:
            assert len(getattr(sentence, column)) == len(sentence)
            assert [getattr(sentence, column)[at] for at in overt] == getattr(parsed, column)
        for at, head, word in zip(overt, parsed.heads, parsed.lemmas, strict=True):
            assert sentence.heads[at] == (ROOT if head == ROOT else overt[head]) or word in OPENING_BRACKETS
        assert all(sentence.heads[c.token] == c.predicate and c.predicate in overt for c in found)
        assert sentence.starts == sorted(sentence.starts)
        assert is_projective(sentence.heads) or not is_projective(parsed.heads)


def test_a_batch_changes_nothing(detector):
    sentences = ANALYZER.parse(["急いでいるんです。", "", "昨日買った本を読みましたか。", "雨だ。"])
    assert detector.restore(sentences) == [detector.restore([sentence])[0] for sentence in sentences]


def test_the_widest_clause_fits_the_feature_buffer():
    [sentence] = ANALYZER.parse(["駅で" * 30 + "食べ" + "させられ" * 20 + "た。"])
    sentence.heads = [60] * len(sentence)
    sentence.heads[60] = ROOT
    sentence.relations[60:] = ["root"] + ["aux"] * (len(sentence) - 61)
    choices, out = np.zeros((len(sentence), STEPS), np.int64), np.empty(2 * MOST_FEATURES, np.int32)
    count = features(build_tree(*encode(sentence)), choices, 60, PERSON_STEP, out)
    assert MOST_FEATURES / 2 < count <= MOST_FEATURES


def test_refuses_a_sentence_that_is_not_a_japanese_tree(detector):
    [stray] = ANALYZER.parse(["走った。"])
    stray.heads[1] = 7
    for sentence in (*ANALYZER.tokenize(["走った。"]), *Analyzer("en").parse(["I ran."]), stray):
        with pytest.raises(InputError):
            detector.restore([sentence])


@pytest.mark.parametrize("name", [MANIFEST, WEIGHTS])
@pytest.mark.parametrize("content", [None, b"", b"[1]", b'{"format": 1}', b'{"format": 99}'])
def test_names_a_damaged_file(folder, name, content):
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=name):
        restore(Detector(folder), "走った。")


def test_refuses_weights_of_another_shape_even_with_a_matching_checksum(folder):
    np.savez(folder / WEIGHTS, weights=np.zeros(3, np.int8))
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["sha256"][WEIGHTS] = hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="damaged"):
        restore(Detector(folder), "走った。")


def test_checksum_follows_the_model(detector, eager, folder):
    assert Detector(folder).checksum == detector.checksum != eager.checksum


def test_needs_no_training_code():
    code = "import sys, tsugiki.analysis.empty.detector; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"sklearn", "tsugiki.training"}.isdisjoint(modules)


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("明日そちらに伺います。", "speaker"),
        ("もうご覧になりましたか。", "hearer"),
        ("少々お待ちください。", None),
    ],
)
def test_keigo_tells_the_person(detector, text, person):
    ((_, found),) = detector.restore(ANALYZER.parse([text]))
    assert [one.person for one in found if one.role == "subject"] == [person]
