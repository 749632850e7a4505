"""Where the shipped models and the per-user cache are."""

import atexit
import contextlib
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent

# A wheel carries the models inside the package; a checkout has them at its top.
SHIPPED_MODELS = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1] / "models"

PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
KERNELS, PARTS = "kernels", "parts"  # the cache's folders

_FIRST_RELEASE_PARTS = "unpacked"
_CACHE_NAMES = {KERNELS, PARTS, _FIRST_RELEASE_PARTS, "compiling.lock"}


@cache
def cache_folder() -> Path:
    """Return a private, writable folder for compiled kernels and unpacked parts of models."""
    folder = Path(os.environ.get("TSUGIKI_CACHE_DIR") or platformdirs.user_cache_dir("tsugiki")).expanduser()
    try:
        _prepare(folder)
    except OSError:
        # With no writable home, each run compiles again. Its workers inherit the folder.
        folder = Path(tempfile.mkdtemp(prefix="tsugiki-"))
        os.environ["TSUGIKI_CACHE_DIR"] = str(folder)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        _prepare(folder)
    return folder


def _prepare(folder: Path) -> None:
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    _remove_first_release_parts(folder / _FIRST_RELEASE_PARTS)
    # The setting may name a folder that has other uses, such as /tmp, whose mode is not ours to change.
    if {path.name for path in folder.iterdir()} <= _CACHE_NAMES:
        _make_private(folder)
    for name in (KERNELS, PARTS):
        (folder / name).mkdir(PRIVATE_FOLDER, exist_ok=True)
        _make_private(folder / name)
    tempfile.TemporaryFile(dir=folder / PARTS).close()


def _make_private(folder: Path) -> None:
    with contextlib.suppress(PermissionError):  # such as a volume that belongs to another user
        folder.chmod(PRIVATE_FOLDER)


def _remove_first_release_parts(folder: Path) -> None:
    """The first release kept the text of memories here, where anyone could read it."""
    key = "[0-9a-f]" * 20
    for pattern in (key, f"memory-{key}", "tmp????????/whole"):
        for path in list(folder.glob(pattern)):
            shutil.rmtree(folder / path.relative_to(folder).parts[0], ignore_errors=True)
    with contextlib.suppress(OSError):
        folder.rmdir()
