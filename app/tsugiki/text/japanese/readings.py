"""What UniDic knows about a scrap of Japanese: where its words end and how they are read."""

import re
from functools import cache
from typing import Any, NamedTuple

from tsugiki.text.japanese.mecab import new_tagger

_NOT_FOR_MECAB = re.compile(r"[\s\x00\ud800-\udfff]")


class Morpheme(NamedTuple):
    surface: str
    kana: str  # in katakana; empty for a word that UniDic lacks
    kind: str  # the second level of the part of speech, such as 数詞 or 固有名詞
    stratum: str  # 和 native, 漢 Sino-Japanese, 外 borrowed, 固 a name
    lemma: str  # that of a borrowed word ends with its source, as in ガイド-guide
    part: str  # the first level of the part of speech, such as 動詞
    base: str  # the dictionary form, spelled as the surface is
    form: str  # of conjugation, such as 連用形-一般


@cache
def _tagger() -> Any:
    return new_tagger(r"%m\t%f[17]\t%f[1]\t%f[12]\t%f[7]\t%f[0]\t%f[10]\t%f[5]\n", r"%m\n", "-E", "")


def morphemes(text: str) -> list[Morpheme]:
    """Cut `text` into words whose surfaces together are as long as it is."""
    lines = _tagger().parse(_NOT_FOR_MECAB.sub("・", text)).split("\n")
    # An unknown word has no fields, and fugashi strips the last line's empty ones.
    return [Morpheme(*(line + "\t" * 7).split("\t")[:8]) for line in lines if line]
