"""From tokens to text as people write it: spaces, capitals and the target's own marks."""

import re
from collections.abc import Container

from tsugiki.text.scripts import CJK

_CLITICS = frozenset(["n't", "'s", "'m", "'re", "'ve", "'ll", "'d", "'clock", "'am"])
_FUSED = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta"), ("lem", "me"), ("gim", "me")}
_CLINGS_LEFT = frozenset([*".,!?;:%)]}”’/-—°℃…", "...", "--"]) | _CLITICS
_CLINGS_RIGHT = frozenset([*"([{“‘$£€¥#/-—", "--"])
_PAIRED = frozenset('()[]"')
_STOPS = frozenset(".!?")
_NOTABLE = _CLINGS_LEFT | _CLINGS_RIGHT | {"i", '"', "'", "th", "s", "–"} | {second for _, second in _FUSED}
_TITLES = frozenset(["Mr", "Mr.", "Mrs", "Mrs.", "Ms.", "Dr."])
# Where spelling settles a or an before a span, whose sound the decoder could not know.
_FIRST_SOUND = re.compile(
    "(?P<vowel>[AEIO][A-Z]|(?![Ee][uw]|[Oo]n[ce])[AEIOaeio][a-z]|8|[Uu](?:p|n[^i]|[lmr][^aeiou])|[Hh](?:our|onest))"
    "|(?![Hh](?:on|eir))[B-DF-HJ-NP-TV-WYZb-df-hj-np-tv-wyz][a-z]"
)
# A model may give "p.m." in two to four tokens.
_HALF_OF_MERIDIEM = re.compile(r"\b[ap]\.\Z", re.I)
_MERIDIEM = re.compile(r"\b[ap]\.m\.?\Z", re.I)
_RUN_OF_MARKS = re.compile(r"[.!?]+")
ENGLISH_MARKS = str.maketrans(
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict(zip("。、「」『』《》〈〉【】〔〕〜・―", '.,""""""""[][]~-—', strict=True))
)
STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_JAPANESE_MARKS = dict(zip(".．,，!?()[]:;“”", "。。、、！？（）［］：；「」", strict=True))
_LATIN_END = re.compile(rf"[^\W{CJK}]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_NOT_JAPANESE = re.compile(f"[^{CJK}、。「」！？]")
_HAN_NUMERALS = "〇一二三四五六七八九十"


def ordinal_ending(figures: str) -> str:
    if figures[-2:-1] == "1":
        return "th"
    return {"1": "st", "2": "nd", "3": "rd"}.get(figures[-1], "th")


def _ends_with(written: list[str], gaps: list[str], pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search("".join(map(str.__add__, gaps[-4:], written[-4:]))))


def _space_english(words: list[str], verbatim: Container[int], capital: bool) -> tuple[list[str], list[str]]:
    gaps: list[str] = []
    written: list[str] = []
    previous, clings = "", True
    open_quotes: set[str] = set()
    for at, word in enumerate(words):
        gap = "" if clings else " "
        clings = False
        if at in verbatim and word not in _PAIRED:
            capital = False
            gap = "" if word in "®™©" else gap
            if at and words[at - 1] in ("a", "an") and (sound := _FIRST_SOUND.match(word)):
                written[-1] = written[-1][0] + ("n" if sound["vowel"] else "")
        else:
            if not word.isascii():
                word = word.translate(ENGLISH_MARKS)
            if word in _NOTABLE:
                if word == "i":
                    word = "I"
                elif word == "–":
                    word = "-"
                elif word in ("th", "s"):
                    if previous[-1:].isdigit():
                        gap, word = "", ordinal_ending(previous) if word == "th" else word
                elif word in ('"', "'"):
                    if word in open_quotes or (word == "'" and previous.endswith(("s", "in"))):
                        open_quotes.discard(word)
                        gap = ""
                    elif word == "'" and (previous, *words[at + 1 : at + 2]) == ("o", "clock"):
                        gap, clings = "", True
                    elif word == "'" and "'" not in words[at + 1 :]:  # half of a pair, learnt from a corpus
                        gap, word, clings = "", "", not gap
                    else:
                        open_quotes.add(word)
                        clings = True
                        capital = capital or (word == '"' and previous in (",", ":"))
                else:
                    if word in _CLINGS_LEFT or (previous.lower(), word) in _FUSED:
                        gap = ""
                    clings = word in _CLINGS_RIGHT
                    capital = capital or (word == "“" and previous in (",", ":"))
                    word = word.translate(STRAIGHT_QUOTES) if word in "“”‘’" else word
            elif not word[0].isalnum() and _RUN_OF_MARKS.fullmatch(word):
                gap = ""
            if word.lower() in ("m", "m.") and _ends_with(written, gaps, _HALF_OF_MERIDIEM):
                gap, word, capital = "", word.lower(), False
            elif word in _STOPS:
                capital = word != "." or not _ends_with(written, gaps, _MERIDIEM)
                word = "" if word == "." and previous.endswith(".") and previous[-2:-1].isalpha() else word
            elif previous in _TITLES and word.islower() and word not in _CLITICS:
                word = word[0].upper() + word[1:]
            elif capital and word[:1].isalnum():
                # In `"Why?" he asked`, the sentence goes on after the quotation.
                goes_on = at > 1 and previous == '"' and gap and words[at - 2] in "!?"
                if word.islower() and not goes_on:
                    word = word[0].upper() + word[1:]
                capital = False
        gaps.append(gap)
        written.append(word)
        previous = word or previous
    return gaps, written


def _space_japanese(words: list[str], verbatim: Container[int]) -> tuple[list[str], list[str]]:
    gaps, written = [], []
    previous, quoting = "", False
    for at, word in enumerate(words):
        if at not in verbatim:
            if word == '"':
                word, quoting = "」" if quoting else "「", not quoting
            elif word != "." or at + 1 == len(words) or not _LATIN_LETTER.match(previous[-1:]):  # not Dr.
                word = _JAPANESE_MARKS.get(word, word)
        left = previous[-1:]
        latin_left = _LATIN_END.match(left) or (
            at - 1 in verbatim and "!" <= left <= "~" and left not in "(["
        )
        latin_right = _LATIN_END.match(word) or (
            at in verbatim and "!" <= word[0] <= "~" and word not in '")]'
        )
        # 3万 and 500, or 二 and 30, side by side would read as one number.
        fuses = (
            at - 1 in verbatim and left in "万億兆" and (word[0].isdigit() or word[0] in _HAN_NUMERALS)
        ) or (at in verbatim and word[0].isdigit() and left and left in _HAN_NUMERALS)
        gaps.append(" " if (latin_left and latin_right) or fuses else "")
        written.append(word)
        previous = word
    return gaps, written


def space_words(
    words: list[str], language: str, verbatim: Container[int] = (), capital: bool = True
) -> tuple[list[str], list[str]]:
    """Return the gap before each word, and each word as it is written. No word may be empty.

    Words whose index is in `verbatim` keep their spelling.
    """
    return _space_english(words, verbatim, capital) if language == "en" else _space_japanese(words, verbatim)


def detokenize(words: list[str], language: str) -> str:
    """Join UD tokens of English, or UniDic tokens of Japanese, into a sentence."""
    if language != "en" and not _NOT_JAPANESE.search(joined := "".join(words)):
        return joined
    gaps, written = space_words([word for word in words if word], language)
    return "".join(map(str.__add__, gaps, written))
