"""Japanese words, with what it takes to conjugate them."""

import re
import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tsugiki.text.japanese.mecab import PIECE, new_tagger
from tsugiki.text.markers import MARKERS

STAND_IN = "堺"  # MeCab takes a marker for a symbol, so it sees a name of one character instead
_AS_NAME = re.compile(f"[{MARKERS}\ud800-\udfff]")
_BLANK = re.compile(r"[\s\x00-\x1f]")
_LOCK = threading.Lock()


class Morpheme(NamedTuple):
    text: str
    tag: str  # UniDic's first three levels, such as 助詞-終助詞
    conjugation: str  # the class, such as 五段-カ行
    form: str  # such as 連用形
    base: str  # the dictionary form
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_mark(self) -> bool:
        return self.tag.startswith(("補助記号", "記号", "空白"))

    @property
    def is_verb(self) -> bool:
        """Auxiliaries that conjugate as verbs do, such as れる and ちゃう, count too."""
        return self.tag.startswith("動詞") or self.conjugation.startswith(("五段", "下一段", "助動詞-レル"))

    @property
    def is_adjective(self) -> bool:
        return self.conjugation in ("形容詞", "助動詞-タイ", "助動詞-ラシイ", "助動詞-ナイ")

    def is_auxiliary(self, name: str) -> bool:
        """`name` is UniDic's, such as マス or タ."""
        return self.conjugation == f"助動詞-{name}"


NOTHING = Morpheme("", "", "", "", "")


class Morphemes(list[Morpheme]):
    def at(self, index: int) -> Morpheme:
        """Return NOTHING beyond either end."""
        return self[index] if 0 <= index < len(self) else NOTHING


@cache
def _mecab() -> Any:
    return new_tagger(
        r"%m\t%f[0]-%f[1]-%f[2]\t%f[4]\t%f[5]\t%f[10]\n", r"%m\t%f[0]-%f[1]\t\t\t%m\n", "-E", "EOS"
    )


@lru_cache(maxsize=1 << 14)
def _fields(line: str) -> tuple[str, str, str, str, str]:
    text, tag, conjugation, form, base = line.split("\t")
    return text, tag.rstrip("-"), conjugation, form.partition("-")[0], base


def cut(text: str) -> Morphemes:
    """Return the words of a text. Blanks are left out."""
    seen = _BLANK.sub(" ", _AS_NAME.sub(STAND_IN, text))
    with _LOCK:
        outputs = [_mecab().parse(piece) for piece in PIECE.findall(seen)]
    morphemes, end = Morphemes(), 0
    for output in outputs:
        for line in output.split("\n")[:-1]:
            fields = _fields(line)
            start = seen.index(fields[0], end)
            morphemes.append(Morpheme(*fields, start))
            end = start + len(fields[0])
    return morphemes
