"""English tokens, cut as in the English Web Treebank, and what the networks see of them."""

import re

from tsugiki.analysis.sentence import Sentence
from tsugiki.text.markers import DATE, GENERAL, LITERAL, MARKERS, MONTH, NUMBER, ORDERED, TIME, YEAR
from tsugiki.text.reading.width import fold_width

_STRAIGHT_QUOTES = str.maketrans("‘’ʼ“”„", "'''\"\"\"")
MARKER_TAGS = {marker: "NNP" if GENERAL.get(marker, marker) == LITERAL else "CD" for marker in MARKERS}
STAND_INS = dict.fromkeys(MARKERS, "12") | {LITERAL: "Zarko", ORDERED: "Zarko", TIME: "10:30"}
STAND_INS |= {YEAR: "1987", DATE: "01/31/2001", MONTH: "1987"}

_LETTER = r"[^\W\d_]"
_WORD_CHARACTER = r"(?:[^\W_]|[\u0300-\u036f\xad])"  # with combining accents and the soft hyphen
_END = rf"(?!{_WORD_CHARACTER})"
_CLITIC = rf"(?:n't|'(?:s|m|d|ll|re|ve)){_END}"
_TITLES = "mrs?|ms|dr|prof|st|mt|jr|sr|vs|messrs|capt|lt|sgt"
_ABBREVIATIONS = "etc|inc|corp|ltd|co|ft|ave|blvd|dept|approx|jan|feb|aug|sept?|oct|nov|dec|vol|gen|gov|rev"
_PREFIXES = "e|anti|co|counter|de|ex|inter|mid|mis|multi|non|over|post|pre|pro|re|semi|sub|un|vice"
_EMOJI_PART = r"(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[\u2600-\u2bff\U0001f300-\U0001faff])"
# A marker, a visible character, or a whole emoji.
ANY_OTHER = rf"(?:[{MARKERS}]|[^\s\x00-\x1f\x7f\u200b\ufeff]{_EMOJI_PART}*+)"
_MORE_WORDS = r"(?=[\s,;:)]{1,3}\w)"  # otherwise the full stop ends the sentence

# Whatever can fail after reading ahead has a bounded length, so that time stays linear.
_TOKEN = re.compile(
    rf"""
      (?!cannot|gonna|wanna|gotta|[a-z]{{2,6}}nt\b)[a-z]++(?=[ ]|[,?!]|\.$)  # most words
    | (?:https?://|www\.)[!#-'*-;=?-~]{{0,2000}}[a-z0-9/]
    | [a-z0-9][a-z0-9._+-]{{0,63}}+@[a-z0-9-]{{1,63}}+(?:\.[a-z0-9-]{{1,63}}+)+
    | [a-z0-9][a-z0-9.-]{{0,63}}\.(?:com|org|net|edu|gov|html?|docx?|xlsx?|pdf|txt|jpg){_END}
    | (?:{_TITLES})\. | no\.(?=[ ]?[\d{NUMBER}{YEAR}]) | ph\.d\.?
    | (?:{_ABBREVIATIONS})\.{_MORE_WORDS}
    | [a-z](?:\.[a-z]){{1,8}}{_END}(?:\.{_MORE_WORDS})?
    | (?-i:[A-HJ-Z]\.(?=[ ][A-Z]))  # an initial
    | can(?=not{_END}) | (?:gon|wan)(?=na{_END}) | got(?=ta{_END})
    | (?:do|does|did|is|was|are|were|has|have|would|could|should)(?=nt{_END})
    | (?<=\S){_CLITIC} | n't{_END}
    | '\d\ds?{_END} | \d{{2,4}}'?s{_END} | \d{{1,9}}(?:st|nd|rd|th){_END}
    | \d{{3}}-\d{{3,4}}(?:-\d{{4}})?(?!\d) | \d\d?/\d\d?(?:/\d{{2,4}})?(?!\d)
    | \d++(?:[.,:]\d++)*+
    | {_LETTER}{{1,2}}&{_LETTER}{{1,2}}{_END}
    | (?:(?:{_PREFIXES})-(?={_LETTER}))?
      (?:(?!{_CLITIC})(?:{_WORD_CHARACTER}|(?<={_LETTER})['_](?={_LETTER})))++
    | [:;]-?[()](?!\S) | [.?!]++ | -++ | \*++ | =++ | _++ | <++ | >++ | \+++
    | [\U0001f1e6-\U0001f1ff]{{2}}  # a flag
    | {ANY_OTHER}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DIGITS = re.compile(r"\d")


def tokenize(text: str) -> Sentence:
    plain = text if text.isascii() else fold_width(text).translate(_STRAIGHT_QUOTES)
    matches = list(_TOKEN.finditer(plain))
    return Sentence(text, [m[0] for m in matches], [m.start() for m in matches], [m.end() for m in matches])


def inputs(sentence: Sentence) -> tuple[list[str], list[str]]:
    """The networks see each word twice: as itself, and as its shape and ending."""
    words = [STAND_INS.get(word, word) for word in sentence.words]
    return words, words


def word_keys(word: str) -> list[str]:
    word = _DIGITS.sub("0", word)
    # A capital says more about a rare word than its lower-case namesake does, unless all is in capitals.
    return [word, word.lower() if word.isupper() else word, *ending_keys(word)]


def ending_keys(word: str) -> list[str]:
    if _DIGITS.search(word):
        shape = "digits"
    elif word.isupper():
        shape = "upper"
    elif word.islower():
        shape = "lower"
    else:
        shape = "title" if any(map(str.isalpha, word)) else "symbol"
    word = _DIGITS.sub("0", word[-4:]).lower()
    return [f"<{shape}>{word[-length:]}" for length in (4, 3, 2, 1)] + [f"<{shape}>"]
