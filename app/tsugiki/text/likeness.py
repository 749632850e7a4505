"""Comparing sentences with no tokeniser, and without regard to letter case or width."""

import re
import unicodedata

from tsugiki.text.scripts import CJK, HAN, KATAKANA

FUNCTION_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being both but by ca can cannot
    could d did didn do does doesn don each either for from had has have having he her here him his how i if
    in into is isn it its ll m may me might must my neither no nor not of on only onto or other our over
    please re s shall she should so some such t than that the their them then there these they this those
    through to too under until up upon us ve very via was we were what when where whether which while who
    whom whose why will with within without wo would you your n't 's 'm 're 've 'll 'd
    的 了 是 在 和 与 或 也 都 就 不 没 我 你 他 她 它 这 那 吗 呢 吧 把 被 请 有 个 我们 你们 他们
    """.split()  # noqa: SIM905
)

_WORD = rf"[^\W{CJK}]+"
_TOKEN = re.compile(rf"{_WORD}|\S")
_CONTENT = re.compile(rf"({_WORD}|[{KATAKANA}]{{2,}})|([{HAN}]+)")
_HIRAGANA = re.compile("[ぁ-ゖ]{3,}")


def _folded(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower()


def singular(word: str) -> str:
    """Take the ending off what looks like an English plural, so that `file` and `files` are one word."""
    if word[-1:] != "s" or len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def tokens_of(text: str) -> list[str]:
    """Return the words and marks. Each character of Japanese or Chinese counts as one."""
    return _TOKEN.findall(_folded(text))


def keywords_of(text: str) -> set[str]:
    """Return the content words. A run of Han characters gives each two neighbours, for want of its words."""
    text, found = _folded(text), set()
    for word, han in _CONTENT.findall(text):
        if word:
            if word not in FUNCTION_WORDS and not word.isdigit():
                found.add(singular(word))
        elif len(han) <= 2:
            found.add(han)
        else:
            found.update(map(str.__add__, han, han[1:]))
    return found or set(_HIRAGANA.findall(text))
