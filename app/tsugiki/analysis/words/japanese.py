"""Japanese tokens and tags from MeCab with UniDic, and what the parser sees of them."""

import csv
import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.japanese_tags import universal_tags
from tsugiki.text.japanese.mecab import PIECE, new_tagger
from tsugiki.text.markers import (
    COMPLETE,
    DATE,
    LITERAL,
    MARKERS,
    MEASURE,
    MONEY,
    MONTH,
    NUMBER,
    ORDERED,
    SHARE,
    TIME,
    YEAR,
)
from tsugiki.text.reading.width import fold_width

_NAME, _NUMERAL = "堺", "5"  # one character each, so that MeCab cannot cut them
_FOR_MECAB = {LITERAL: _NAME, ORDERED: _NAME} | dict.fromkeys(COMPLETE, "円")
MARKER_TAGS = dict.fromkeys(LITERAL + ORDERED, "名詞-固有名詞-一般") | dict.fromkeys(
    NUMBER + YEAR, "名詞-数詞"
)
# A number with its unit parses as the unit would, since that is the head of the two.
MARKER_TAGS |= dict.fromkeys(COMPLETE, "名詞-普通名詞-助数詞可能")
STAND_INS = {LITERAL: _NAME, ORDERED: _NAME, NUMBER: _NUMERAL, YEAR: _NUMERAL}
STAND_INS |= {DATE: "日", MONTH: "月", TIME: "時", MONEY: "円", SHARE: "割", MEASURE: "メートル"}
# UniDic lacks these variants. Only MeCab sees the replacements.
_VARIANTS = {",": "，", "｡": "。", "､": "、", "｢": "「", "｣": "」", '"': "”", "'": "’", "‘": "’", "“": "”"}

_BLANK = re.compile(r"[\s\x00-\x1f\x7f\u200b\ufeff]")
_WHOLE = re.compile(rf"[{MARKERS}\ud800-\udfff]|(?<![0-9])[0-9]++(?:[.,][0-9]++)++")
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")
_LOCK = threading.Lock()


class _Entry(NamedTuple):
    surface: str
    lemma: str  # "" for a word that UniDic lacks
    xpos: str
    inflection: str
    reading: str


@cache
def _mecab() -> Any:
    # By default an unknown word of over 24 letters falls into single letters.
    return new_tagger(r"%m\t%H\n", r"%m\t%H\n", "-E", "EOS", "--max-grouping-size", "500")


@lru_cache(maxsize=1 << 15)
def _entries(line: str) -> tuple[_Entry, ...]:
    """Read a line of MeCab's output. A run of symbols that it does not know becomes one token each."""
    surface, features = line.split("\t")
    fields = ["" if field == "*" else field for field in next(csv.reader([features]))]
    xpos = "-".join(filter(None, fields[:4]))
    if len(fields) > 17:
        return (_Entry(surface, fields[10], xpos, fields[5], fields[17]),)
    if all(unicodedata.category(character)[0] in "PS" for character in surface):
        return tuple(_Entry(character, "", "補助記号-一般", "", "") for character in surface)
    return (_Entry(surface, "", xpos, "", ""),)


def _stand_in(whole: re.Match[str]) -> str:
    return f" {_FOR_MECAB.get(whole[0], _NUMERAL)} "


def tokenize(text: str) -> Sentence:
    plain = _BLANK.sub(" ", fold_width(text))
    # MeCab skips spaces but keeps the context across them, so they force a cut and do no more.
    seen = _VARIANT.sub(lambda variant: _VARIANTS[variant[0]], _WHOLE.sub(_stand_in, plain))
    whole_ends = {whole.start(): whole.end() for whole in _WHOLE.finditer(plain)}
    with _LOCK:
        outputs = [_mecab().parse(piece) for piece in PIECE.findall(seen)]

    sentence = Sentence(text, [], [], [])
    end = 0
    for output in outputs:
        for line in output.split("\n")[:-1]:
            for surface, lemma, xpos, inflection, reading in _entries(line):
                start = end
                while plain[start] == " ":
                    start += 1
                end = whole_ends.get(start) or start + len(surface)
                word = plain[start:end]
                if word != surface:
                    lemma, reading = word, ""
                    xpos = MARKER_TAGS.get(word, xpos)
                sentence.words.append(word)
                sentence.starts.append(start)
                sentence.ends.append(end)
                sentence.lemmas.append(lemma or word)
                sentence.xpos.append(xpos)
                sentence.inflections.append(inflection)
                sentence.readings.append(reading)
    sentence.upos = universal_tags(sentence.lemmas, sentence.xpos)
    return sentence


def inputs(sentence: Sentence) -> tuple[list[str], list[str]]:
    """The parser sees the dictionary form and the conjugation form."""
    return [STAND_INS.get(lemma, lemma) for lemma in sentence.lemmas], sentence.inflections


def word_keys(lemma: str) -> list[str]:
    if lemma[0].isdigit():
        return ["<digits>"]
    script = unicodedata.name(lemma[-1], "unnamed").split()[0].lower()
    return [lemma, f"<{script}>{lemma[-1]}", f"<{script}>"]


def inflection_keys(inflection: str) -> list[str]:
    return [f"<{inflection}>", f"<{inflection.partition('-')[0]}>"]
