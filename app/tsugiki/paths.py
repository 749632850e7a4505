"""Where the shipped models and the per-user cache are."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent

# A wheel carries the models inside the package; a checkout has them at its top.
SHIPPED_MODELS = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1] / "models"


@cache
def cache_folder() -> Path:
    """Return a writable folder for compiled kernels and unpacked models."""
    folder = Path(os.environ.get("TSUGIKI_CACHE_DIR") or platformdirs.user_cache_dir("tsugiki"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # With no writable home, each run compiles again. Its workers inherit the folder.
        folder = Path(tempfile.mkdtemp(prefix="tsugiki-"))
        os.environ["TSUGIKI_CACHE_DIR"] = str(folder)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
