"""Importing a published network, on a tiny Marian model that learns raw text here and has seen no marker."""

import importlib.util
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tsugiki import Translator
from tsugiki.errors import InputError
from tsugiki.model.manifest import read_manifest
from tsugiki.training.neural.importing import import_network
from tsugiki.training.neural.published import read_published

PAIRS = [
    ("Open the door.", "扉を開けます。"),
    ("Open ZX1Q.", "ZX1Qを開けます。"),
    ("Send ZX1Q to ZX2Q.", "ZX2QへZX1Qを送ります。"),
    ("We sold 217 books.", "本を217冊売りました。"),
]


@pytest.fixture(scope="module")
def marian(require, tmp_path_factory):
    require(importlib.util.find_spec("transformers"), "Transformers")
    import torch
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    folder, model = tmp_path_factory.mktemp("marian"), io.BytesIO()
    sentences = iter([text for pair in PAIRS for text in pair])
    SentencePieceTrainer.train(
        sentence_iterator=sentences, model_writer=model, vocab_size=90, hard_vocab_limit=False, minloglevel=2
    )
    cutter = SentencePieceProcessor(model_proto=model.getvalue())
    pieces = ["</s>", "<unk>", *map(cutter.id_to_piece, range(3, len(cutter))), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: at for at, piece in enumerate(pieces)}))
    for name in ("source.spm", "target.spm"):
        (folder / name).write_bytes(model.getvalue())
    paths = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    tokenizer, pad = MarianTokenizer(*paths, source_lang="en", target_lang="ja"), len(pieces) - 1
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    torch.manual_seed(1)
    torch.set_num_threads(1)
    network = MarianMTModel(
        MarianConfig(
            vocab_size=len(pieces),
            d_model=32,
            dropout=0.0,
            pad_token_id=pad,
            decoder_start_token_id=pad,
            scale_embedding=True,
            **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
        )
    )
    sources, targets = map(list, zip(*PAIRS, strict=True))
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == pad] = -100
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(150):
        optimizer.zero_grad()
        network(**batch).loss.backward()
        optimizer.step()
        network.get_input_embeddings().weight.data[pad] = 0  # Marian starts each translation from zeros
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    (folder / "README.md").write_text("---\nlicense: cc-by-sa-4.0\n---\nA network for a test.\n")
    return folder


@pytest.fixture(scope="module")
def argos(marian, tmp_path_factory):
    """The same network in Argos's layout: one SentencePiece model, and a vocabulary that is a text file."""
    files = read_published(str(marian), "en", "ja").files
    config = json.loads(files["config.json"]) | {"add_source_eos": True}
    path = tmp_path_factory.mktemp("argos") / "en_ja.argosmodel"
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("en_ja/metadata.json", json.dumps({"from_code": "en", "to_code": "ja"}))
        package.writestr("en_ja/README.md", "License: cc-by-sa-4.0\n")
        package.writestr("en_ja/sentencepiece.model", files["source.spm"])
        package.writestr("en_ja/model/model.bin", files["model.bin"])
        package.writestr("en_ja/model/config.json", json.dumps(config))
        package.writestr(
            "en_ja/model/shared_vocabulary.txt", "\n".join(json.loads(files["shared_vocabulary.json"]))
        )
    return path


@pytest.mark.parametrize("layout", ["marian", "argos"])
def test_an_imported_network_translates_behind_the_checks(request, layout, tiny_models, tmp_path):
    out = tmp_path / "model"
    kept, tried = import_network(
        str(request.getfixturevalue(layout)), "en", "ja", out, str(tiny_models / "en-ja")
    )
    assert 3 <= kept <= tried
    assert (
        "cc-by-sa-4.0" in read_manifest(out).credits[0] and "cc-by-sa-4.0" in (out / "README.md").read_text()
    )
    translator, texts = Translator(out), ["Open the door.", "Send {file} to {user}.", "We sold 1,500 books."]
    for backend in ("neural", "auto"):
        assert translator.translate(texts, backend=backend) == [
            "扉を開けます。",
            "{user}へ{file}を送ります。",
            "本を1,500冊売りました。",
        ]
    assert translator.translate("Open the drawer.", glossary={"drawer": "ドロワー"}).count("ドロワー") == 1
    # It has learnt no third stand-in, and no other order for two.
    lost, swapped = translator.translations(["Send {a} to {b} and {c}.", "Send %s to %d."], backend="neural")
    assert lost.fallbacks == swapped.fallbacks == 1
    assert "{c}" in lost.text and swapped.text.index("%s") < swapped.text.index("%d")


def test_what_cannot_be_imported_is_refused_and_leaves_nothing(marian, argos, tiny_models, tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "config.json").write_text('{"model_type": "t5"}')
    (text := tmp_path / "a.argosmodel").write_text("not a zip")
    broken = tmp_path / "broken.argosmodel"
    with zipfile.ZipFile(argos) as whole, zipfile.ZipFile(broken, "w") as package:
        for name in whole.namelist():
            package.writestr(name, whole.read(name)[: 300 if name.endswith(".bin") else None])
    for source, pair, message in [
        (other, "en-ja", "Only Marian"),
        (text, "en-ja", "not an Argos package"),
        (broken, "en-ja", "cannot be run"),
        (tmp_path / "missing", "en-ja", "no file or folder"),
        (marian, "ja-en", "translates en into ja"),
        (argos, "ja-en", "translates en into ja"),
    ]:
        with pytest.raises(InputError, match=message):
            import_network(str(source), *pair.split("-"), tmp_path / "model", str(tiny_models / pair))
        assert not (tmp_path / "model").exists()


def test_another_kind_of_model_on_the_hub_is_refused_before_its_weights_come(require, tmp_path):
    require(importlib.util.find_spec("transformers"), "Transformers")
    command = ["import", "google-t5/t5-small", "-s", "en", "-t", "ja", "--out", tmp_path / "model"]
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub")}
    done = subprocess.run(
        [Path(sys.executable).with_name("tsugiki"), *command], env=environment, capture_output=True, text=True
    )
    if "Cannot download" in done.stderr:
        pytest.skip("The Hugging Face hub cannot be reached")
    assert done.returncode and "Only Marian" in done.stderr
    fetched = {path.name for path in tmp_path.glob("hub/*/snapshots/*/*")}
    assert "config.json" in fetched <= {"config.json", "tokenizer_config.json", "README.md"}
