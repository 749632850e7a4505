"""No change to the code, and no damage to the cache, can leave a wrong kernel or stage."""

import os
import subprocess
import sys

import numba
import pytest

from tsugiki.core.arrays import mix
from tsugiki.core.code_keys import source_key


def key_of(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    return source_key(folder / "top.py", folder)


@pytest.mark.parametrize(
    "statement",
    [
        "from tsugiki.inner.leaf import SIZE",
        "from tsugiki.inner import other, leaf as renamed",
        "from tsugiki.inner import (\n    other,\n    leaf,\n)",
        "import tsugiki.inner.leaf",
        "def late():\n    from tsugiki.inner.leaf import SIZE",
        "from tsugiki import middle",
    ],
)
def test_a_key_follows_every_form_of_import(tmp_path, statement):
    files = {
        "top.py": statement,
        "middle.py": "from tsugiki.inner.leaf import SIZE",
        "inner/leaf.py": "SIZE = 1\nimport tsugiki.top",
        "unused.py": "",
    }
    key = key_of(tmp_path / "a", files)
    assert key_of(tmp_path / "b", files | {"unused.py": "changed = True"}) == key
    assert key_of(tmp_path / "c", files | {"inner/leaf.py": "SIZE = 2\nimport tsugiki.top"}) != key


def test_a_key_changes_when_its_module_moves(tmp_path):
    key = key_of(tmp_path, {"top.py": "SIZE = 1", "inner/top.py": "SIZE = 1"})
    assert source_key(tmp_path / "inner/top.py", tmp_path) != key


def test_a_damaged_kernel_is_compiled_again(tmp_path):
    def run():
        code = "from tsugiki.core.arrays import mix; print(mix(1, 2), len(mix.stats.cache_hits))"
        environment = os.environ | {"TSUGIKI_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split()

    value, hits = run()
    assert hits == "0"
    (stored,) = (tmp_path / "kernels").iterdir()
    stored.write_bytes(stored.read_bytes()[:500])
    assert [run(), run()] == [[value, "0"], [value, "1"]]


def test_the_hash_wraps_around_as_stored_models_expect():
    """With a signed product, the optimiser gave some features other hashes once their kernels were cached."""
    fresh = numba.njit(mix.py_func)
    for digest, value in (0, 0), (-1, 5), (2**62, -7):
        product = (digest ^ value ^ 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15 % 2**64
        assert fresh(digest, value) % 2**64 == product ^ (product >> 32)
    assert "mul nsw" not in fresh.inspect_llvm(fresh.signatures[0])
