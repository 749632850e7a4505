"""Chinese tokens, cut as in UD Chinese GSD, and what the networks see of them."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.english import ANY_OTHER
from tsugiki.text.markers import DATE, LITERAL, MEASURE, MONEY, MONTH, NUMBER, ORDERED, SHARE, TIME, YEAR
from tsugiki.text.reading.width import fold_width

if TYPE_CHECKING:
    from opencc import OpenCC

SEGMENTER = "segmenter.bin"
# A number with its unit parses as the unit would, since that is the head of the two.
_NOUNS = {DATE: "今天", MONTH: "去年", TIME: "下午", MONEY: "美元", MEASURE: "公里"}
STAND_INS = {LITERAL: "Zarko", ORDERED: "Zarko", NUMBER: "12", YEAR: "1987", SHARE: "12%"} | _NOUNS
MARKER_TAGS = {LITERAL: "NNP", ORDERED: "NNP", NUMBER: "CD", YEAR: "CD", SHARE: "CD"} | dict.fromkeys(
    _NOUNS, "NN"
)

HAN = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HAN_RUN = re.compile(f"[{HAN}]{{1,200}}")  # bounded, because the dictionaries are slow on endless runs
_LETTER = rf"(?:[^\W{HAN}]|[\u0300-\u036f])"
_PIECE = re.compile(
    rf"""
      (?P<han>(?:(?!第\d)[{HAN}]){{1,200}})
    | 第?\d++(?:[.,:]\d++)*+(?:[%％]|[百千万亿]++|[多余])?
    | {_LETTER}++(?:[-.'][A-Za-z0-9]{_LETTER}*+)*+
    | …++ | —++ | \.++ | -++
    | {ANY_OTHER}
    """,
    re.VERBOSE,
)
_DIGITS = re.compile(r"\d")
_ENDS_NUMBER = re.compile(rf"[\d{NUMBER}{YEAR}]")
_NUMERAL = "两"
_SAME_MARKS = str.maketrans("「」『』‘’｡､", "“”“”“”。、")


@cache
def _converters() -> tuple["OpenCC", "OpenCC"]:
    from opencc import OpenCC

    return OpenCC("t2s"), OpenCC("tw2s")


def simplify(text: str) -> str:
    """Give simplified characters and ASCII letters and digits, one for one, so that offsets still hold."""
    standard, taiwanese = _converters()

    def convert(run: re.Match[str], converter: "OpenCC") -> str:
        converted = converter.convert(run[0])
        return converted if len(converted) == len(run[0]) else run[0]

    text = fold_width(text).replace("妳", "你")
    if _HAN_RUN.sub(lambda run: convert(run, standard), text) == text:
        return text
    # Taiwan writes 著 for the particle 着, but its table would also turn a simplified 么 into 幺.
    return _HAN_RUN.sub(lambda run: convert(run, taiwanese), text.replace("么", "麼")).replace("甚么", "什么")


def han_runs(plain: str) -> list[tuple[int, int]]:
    """Return the spans of simplified text that a segmenter has to cut."""
    return [piece.span() for piece in _PIECE.finditer(plain) if piece.lastgroup]


def tokenizer(read: Callable[[str], bytes]) -> Callable[[str], Sentence]:
    """Return the tokeniser that goes with a parser, given a reader of the parser's files."""
    from tsugiki.analysis.words.segmenter import (
        Segmenter,  # English and Japanese need not load the dictionary
    )

    segmenter = Segmenter(read(SEGMENTER))

    def tokenize(text: str) -> Sentence:
        plain = simplify(text)
        starts: list[int] = []
        ends: list[int] = []
        for piece in _PIECE.finditer(plain):
            start, end = piece.span()
            cuts = []
            if piece.lastgroup:
                # 本书 is one word, but two after a number.
                lead = _NUMERAL if ends and _ENDS_NUMBER.match(plain, ends[-1] - 1) else ""
                cuts = [start + cut - len(lead) for cut in segmenter.cuts(lead + piece[0]) if cut > len(lead)]
            starts += [start, *cuts]
            ends += [*cuts, end]
        return Sentence(
            text, [plain[start:end] for start, end in zip(starts, ends, strict=True)], starts, ends
        )

    return tokenize


def inputs(sentence: Sentence) -> tuple[list[str], list[str]]:
    """The networks see each word twice: as itself or its last character, and as its first character."""
    words = [STAND_INS.get(word, word) for word in sentence.words]
    return words, words


def _kind(word: str) -> str:
    """Return a word's tag in jieba's dictionary, or its shape."""
    from rjieba import tag

    if _HAN_RUN.fullmatch(word):
        tags = [part_tag for _, part_tag in tag(word, False)]
        return tags[0] if len(tags) == 1 else "name" if any(t.startswith("nr") for t in tags) else "new"
    if _DIGITS.search(word[:2]):
        return "digits"
    return "letters" if any(map(str.isalpha, word)) else "symbol"


def word_keys(word: str) -> list[str]:
    word = _DIGITS.sub("0", unicodedata.normalize("NFKC", word.translate(_SAME_MARKS)))
    kind = _kind(word)
    classes = [f"<{kind}>{word[-1:]}", f"<{kind}{min(len(word), 4)}>", f"<{kind}>"]
    return classes[1:] if kind == "letters" else [word, *classes]


def beginning_keys(word: str) -> list[str]:
    kind = _kind(word)
    return [f"<{kind}>{word[:1]}", f"<{kind}>"][kind in ("letters", "digits") :]
