import json
import shutil
import zipfile

import numpy as np
import pytest

from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, ModelError
from tsugiki.model.manifest import MANIFEST, file_checksum, read_manifest, write_manifest
from tsugiki.model.parts import write_part


@pytest.fixture
def folder(tiny_models, tmp_path):
    return shutil.copytree(tiny_models / "en-ja", tmp_path / "model")


@pytest.mark.parametrize("name", [MANIFEST, "t2s-surface.npz", "lm-surface.npz"])
@pytest.mark.parametrize("damage", ["truncated", "altered", "missing"])
def test_a_damaged_file_is_refused_by_name(folder, name, damage):
    path, content = folder / name, (folder / name).read_bytes()
    at = content.index(b"0", len(content) // 2)
    path.write_bytes(content[:at] + (b"" if damage == "truncated" else b"1" + content[at + 1 :]))
    if damage == "missing":
        path.unlink()
    with pytest.raises(ModelError, match=name):
        Engine(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    path = folder / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))
    with pytest.raises(ModelError, match=r"format 99.*Upgrade"):
        Engine(folder)


@pytest.mark.parametrize("column", ["fanout", "rule_counts", "lengths", "targets"])
@pytest.mark.parametrize("value", [-3, 6, 10**6])
def test_impossible_arrays_with_a_right_checksum_never_reach_a_kernel(folder, column, value):
    path, manifest = folder / "t2s-surface.npz", read_manifest(folder)
    arrays = dict(np.load(path))
    arrays[column] = arrays[column].astype(np.int64)
    arrays[column][-1] = value
    write_part(path, arrays, zipfile.ZIP_STORED)
    manifest.checksums["t2s-surface"] = file_checksum(path)
    write_manifest(manifest, folder)
    with pytest.raises(ModelError, match=r"t2s-surface\.npz"):
        Engine(folder).warm_up()


@pytest.mark.parametrize("column", ["embeddings", "biases", "inward", "outward", "steps", "target_words"])
def test_a_network_whose_arrays_do_not_fit_is_refused(folder, column):
    path, manifest = folder / "network.npz", read_manifest(folder)
    arrays = dict(np.load(path))
    write_part(path, arrays | {column: arrays[column][:-1]}, zipfile.ZIP_STORED)
    manifest.checksums["network"] = file_checksum(path)
    write_manifest(manifest, folder)
    with pytest.raises(ModelError, match=r"network\.npz"):
        Engine(folder).warm_up()


def test_options_choose_a_system_or_name_the_choices(folder):
    manifest = read_manifest(folder)
    assert manifest.choose() == next(iter(manifest.systems))
    assert manifest.choose("t2s") == "t2s"
    assert manifest.choose("auto", "learned") == "pbmt-learned"
    with pytest.raises(InputError, match="auto, t2s, pbmt"):
        manifest.choose("neural")
    with pytest.raises(InputError, match="head-final"):
        manifest.choose("pbmt", "none")
