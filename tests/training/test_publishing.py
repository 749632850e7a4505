import shutil
import stat
import threading
from pathlib import Path

import pytest

from tsugiki.errors import InputError
from tsugiki.model.manifest import MANIFEST, open_model, read_manifest, write_manifest
from tsugiki.training import publishing
from tsugiki.training.model_card import model_card
from tsugiki.training.publishing import drafting

RELEASED = Path(__file__).parents[1] / "model" / "format-1"


def publish(out, memory=True, credit="first"):
    """Do what a training run does, with ready-made parts."""
    with drafting(out) as draft:
        manifest = read_manifest(RELEASED)
        manifest.credits = [credit]
        if not memory:
            del manifest.checksums["memory"]
        for part in manifest.checksums:
            (draft / f"{part}.npz").write_bytes((RELEASED / f"{part}.npz").read_bytes())
        write_manifest(manifest, draft)
        (draft / "README.md").write_text(model_card(manifest), encoding="utf-8")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


@pytest.mark.parametrize(
    "manifest", ['{"name": "An app"}', '{"format": 1, "checksums": {"results": ""}}', "[]", "{"]
)
def test_another_programs_folder_is_refused_before_any_work(out, manifest):
    out.mkdir()
    files = {MANIFEST: manifest.encode(), "README.md": b"Our site", "results.npz": b"numbers"}
    for name, content in files.items():
        (out / name).write_bytes(content)
    with pytest.raises(InputError, match="not a model"), drafting(out):
        pytest.fail("the work began")
    assert contents(out.parent) == {f"model/{name}": content for name, content in files.items()}


@pytest.mark.parametrize("can_exchange", [True, False])
def test_retraining_keeps_all_that_is_not_the_models_own(out, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(publishing, "_exchange", lambda *_: False)
    publish(out, memory=False)
    (out / "runs" / "empty").mkdir(parents=True)
    (out / "latest").symlink_to("nowhere")
    ours = {name: name.encode() for name in ("README.md", "recipe.toml", "results.npz", "runs/1.npz")}
    for name, content in (ours | {"memory.npz": b"ours"}).items():
        (out / name).write_bytes(content)
    for credit in ("second", "third"):
        publish(out, credit=credit)
        assert open_model(out).credits == [credit]
        assert contents(out).items() >= (ours | {"memory.kept.npz": b"ours"}).items()
        assert {path.name for path in out.glob("README*")} == {"README.md", "README.new.md"}
        assert credit in (out / "README.new.md").read_text()
    assert (out / "runs" / "empty").is_dir()
    assert (out / "latest").readlink() == Path("nowhere")
    assert [path.name for path in out.parent.iterdir() if path.is_dir()] == ["model"]


def test_retraining_replaces_a_released_models_card_and_drops_parts_that_are_no_longer_used(out):
    shutil.copytree(RELEASED, out)
    (out / "t2s-surface.npz").write_bytes(b"damaged")
    publish(out, memory=False, credit="second")
    assert contents(out).keys() == contents(RELEASED).keys() - {"memory.npz"}
    assert "second" in (out / "README.md").read_text()


def test_modes_are_kept_and_a_new_memory_is_private(out):
    publish(out, memory=False)
    out.chmod(0o750)
    (out / MANIFEST).chmod(0o640)
    publish(out)
    assert [mode(out), mode(out / MANIFEST), mode(out / "memory.npz")] == [0o750, 0o640, 0o600]


def test_only_a_model_with_a_memory_is_private(tmp_path):
    (tmp_path / "usual").mkdir()
    publish(tmp_path / "plain", memory=False)
    publish(tmp_path / "private")
    assert mode(tmp_path / "plain") == mode(tmp_path / "usual")
    assert mode(tmp_path / "private") == 0o700
    assert {mode(path) for path in (tmp_path / "private").iterdir()} == {0o600}


def test_a_second_run_is_refused_and_leaves_the_first_ones_private_draft_alone(out):
    with pytest.raises(KeyboardInterrupt), drafting(out) as draft:
        (draft / "part").write_text("work")
        with pytest.raises(InputError, match="Another run"):
            publish(out)
        assert (draft / "part").read_text() == "work"
        assert mode(draft.parent) == 0o700
        raise KeyboardInterrupt
    assert not draft.parent.exists()
    publish(out)


def test_a_reader_always_finds_a_manifest(out):
    publish(out)
    writer = threading.Thread(target=lambda: [publish(out, credit=str(number)) for number in range(10)])
    writer.start()
    while writer.is_alive():
        assert (out / MANIFEST).exists()
    assert open_model(out).credits == ["9"]
