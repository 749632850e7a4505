"""What UniDic knows about a scrap of Japanese: where its words end and how they are read."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_NOT_FOR_MECAB = re.compile(r"[\s\x00\ud800-\udfff]")


class Morpheme(NamedTuple):
    surface: str
    kana: str  # in katakana; empty for a word that UniDic lacks
    kind: str  # the second level of the part of speech, such as 数詞 or 固有名詞


@cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    folder = Path(unidic_lite.DICDIR).as_posix()
    # Formatted output is copied in one call, so threads cannot see one another's stale nodes.
    formats = r'-O "" -F "%m,%f[17],%f[1]\\n" -U "%m,,\\n" -E ""'
    return fugashi.GenericTagger(f'-r "{folder}/mecabrc" -d "{folder}" {formats}')


def morphemes(text: str) -> list[Morpheme]:
    """Cut `text` into words whose surfaces together are as long as it is."""
    lines = _tagger().parse(_NOT_FOR_MECAB.sub("・", text)).split("\n")
    return [Morpheme(*line.rsplit(",", 2)) for line in lines if line.count(",") >= 2]
