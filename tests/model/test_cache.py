import gc
import os
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tsugiki import Translator, paths
from tsugiki.errors import InputError
from tsugiki.model import unpacking, upkeep
from tsugiki.model.unpacking import unpacked
from tsugiki.training.pipeline import train
from tsugiki.training.run import TrainingRun

RELEASED = Path(__file__).parent / "format-1"
KEYS = [digit * 20 for digit in "0123"]


class Megabyte(NamedTuple):
    numbers: np.ndarray
    nothing: np.ndarray


def build():
    return Megabyte(np.arange(125_000).reshape(5, -1), np.zeros(0, np.int32))


@pytest.fixture
def parts(tmp_path, monkeypatch):
    """An empty cache for parts. Kernels stay in the usual one, so that none compiles again."""
    for module in (unpacking, upkeep):
        monkeypatch.setattr(module, "cache_folder", lambda: tmp_path / "cache")
    paths._prepare(tmp_path / "cache")
    return tmp_path / "cache" / paths.PARTS


def use(key):
    return unpacked(key, RELEASED / "lm-class.npz", Megabyte, build)


def stored(parts):
    return {path.name for path in parts.iterdir() if not path.suffix}


def zero_the_middle(path):
    with path.open("rb+") as file:
        file.seek(path.stat().st_size // 4)
        file.write(bytes(path.stat().st_size // 2))


def test_a_part_is_built_once(parts):
    use(KEYS[0])
    found = unpacked(KEYS[0], RELEASED / "lm-class.npz", Megabyte, pytest.fail)
    assert all(map(np.array_equal, found, build()))


@pytest.mark.parametrize(
    "damage", [zero_the_middle, lambda path: os.truncate(path, 4096), lambda path: os.truncate(path, 0)]
)
def test_a_damaged_part_is_built_again(parts, damage):
    use(KEYS[0])
    whole = (parts / KEYS[0]).read_bytes()
    damage(parts / KEYS[0])
    assert np.array_equal(use(KEYS[0]).numbers, build().numbers)
    assert (parts / KEYS[0]).read_bytes() == whole


def test_damage_to_parts_in_use_changes_no_translation(parts):
    translator = Translator(RELEASED)
    assert translator.translate("先生は鳥を見ました。", exact_matches=False) == "The teacher saw a bird."
    for name in stored(parts):
        zero_the_middle(parts / name)
    assert translator.translate("先生は鳥を見ました", exact_matches=False).startswith(
        "The teacher saw a bird"
    )


def test_the_least_recently_used_part_goes_unless_it_is_in_use(parts, monkeypatch):
    monkeypatch.setenv(upkeep.LIMIT_SETTING, "4")
    held = use(KEYS[0])
    for age, key in enumerate(KEYS[:3]):
        use(key)
        os.utime(parts / f"{key}.sources", (0, time.time() - 10 + age))
    use(KEYS[3])
    assert stored(parts) == set(KEYS) - {KEYS[1]}
    environment = os.environ | {upkeep.LIMIT_SETTING: "0", "TSUGIKI_CACHE_DIR": str(parts.parent)}
    tidy = "from tsugiki.model.upkeep import tidy; tidy()"
    subprocess.run([sys.executable, "-c", tidy], env=environment, check=True)
    assert stored(parts) == {KEYS[0]}
    assert held.numbers[-1, -1] == 124_999


def test_a_limit_that_is_no_number_is_named(parts, monkeypatch):
    monkeypatch.setenv(upkeep.LIMIT_SETTING, "2GB")
    with pytest.raises(InputError, match=upkeep.LIMIT_SETTING):
        use(KEYS[0])


def test_old_kernels_count_towards_the_limit_and_go(parts, monkeypatch):
    kernels = parts.with_name(paths.KERNELS)
    (kernels / KEYS[0]).mkdir()
    for name in (f"{KEYS[0]}/a.nbc", f"old-{KEYS[1]}", f"new-{KEYS[2]}", "not-ours"):
        (kernels / name).write_bytes(bytes(1_000_000))
    for name, days in ((KEYS[0], 5), (f"old-{KEYS[1]}", 40), ("not-ours", 40)):
        os.utime(kernels / name, (time.time() - days * 86_400,) * 2)
    monkeypatch.setattr(upkeep, "_KERNEL_BYTES_IN_USE", 1_500_000)
    monkeypatch.setenv(upkeep.LIMIT_SETTING, "3")
    upkeep.tidy()
    assert stored(kernels) == {KEYS[0], f"new-{KEYS[2]}", "not-ours"}
    monkeypatch.setenv(upkeep.LIMIT_SETTING, "0")
    upkeep.tidy()
    assert stored(kernels) == {f"new-{KEYS[2]}", "not-ours"}


def test_an_adapted_model_adds_nothing_to_the_cache_and_a_deleted_one_leaves_nothing(parts, tmp_path):
    base, adapted, memory = (
        shutil.copytree(RELEASED, tmp_path / "base"),
        tmp_path / "ours",
        tmp_path / "m.tsv",
    )
    Translator(base).translate("鳥を見ました。", quality="best")
    of_the_base = stored(parts)
    things = {"秘密": "secret", "暗号": "code", "予算": "budget"}
    rows = (f"トムは{ja}を見ました。\tTom saw a {en}.\n" for ja, en in things.items())
    memory.write_text("".join(rows), encoding="utf-8")
    train(TrainingRun([memory], "ja", "en", adapted, base=base, quiet=True))
    assert "secret" in Translator(adapted).translate("先生は秘密を見ました。", quality="best")
    assert stored(parts) == of_the_base != set()
    gc.collect()
    for folder, left in ((base, of_the_base), (adapted, set())):
        shutil.rmtree(folder)
        upkeep.tidy()
        assert stored(parts) == left
    assert not any(parts.iterdir())


def test_the_first_releases_cache_becomes_private_and_loses_its_copies_of_text(tmp_path):
    for name in (
        f"unpacked/memory-{KEYS[0]}",
        f"unpacked/{KEYS[1]}",
        "unpacked/tmpab12cd34/whole",
        "kernels",
    ):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / f"unpacked/memory-{KEYS[0]}/text.npy").write_text("secret")
    tmp_path.chmod(0o755)
    paths._prepare(tmp_path)
    assert {path.name for path in tmp_path.rglob("*")} == {paths.KERNELS, paths.PARTS}
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path, *tmp_path.iterdir())} == {0o700}


def test_a_cache_folder_with_other_uses_keeps_its_mode_and_files(tmp_path):
    (tmp_path / "unpacked" / "photos").mkdir(parents=True)
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    paths._prepare(tmp_path)
    assert (tmp_path / "unpacked" / "photos").exists()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path, tmp_path / paths.PARTS)] == [
        0o755,
        0o700,
    ]
