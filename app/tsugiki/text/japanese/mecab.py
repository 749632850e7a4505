"""MeCab with unidic-lite."""

import re
import shlex
from pathlib import Path
from typing import Any

# MeCab's time is quadratic in a run of one script, so it gets a long text in pieces.
PIECE = re.compile(r".{1,500}(?:$|[。、 ])|.{1,500}", re.DOTALL)


def new_tagger(known: str, unknown: str, *options: str) -> Any:
    """Return a tagger that writes known and unknown words in these formats.

    Formatted output is copied in one call, where fugashi's nodes would go stale at the next.
    """
    import fugashi
    import unidic_lite

    folder = Path(unidic_lite.DICDIR)
    dictionary = "-r", str(folder / "mecabrc"), "-d", str(folder)
    return fugashi.GenericTagger(shlex.join([*dictionary, "-O", "", "-F", known, "-U", unknown, *options]))
