"""Tell a language from its code, from a column's heading, or from the script of its text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import regex

LONGEST_CODE = 40  # characters

_NAMES = {
    "en": "en eng english 英語 英文 英訳 英语",
    "ja": "ja jp jpn japanese 日本語 和文 和訳 日文 日语 日語 日本语",
    "zh": "zh cn zho chi chs cmn chinese 中国語 中文 汉语 漢語 简体中文 繁體中文 簡体字 繁体字",
    # These are never read, but a column that is headed by one must not pass for English.
    "de": "de german deutsch ドイツ語",
    "es": "es spanish español スペイン語",
    "fr": "fr french français フランス語",
    "it": "italian italiano イタリア語",
    "ko": "ko korean 한국어 韓国語",
    "pt": "pt portuguese português ポルトガル語",
    "vi": "vi vietnamese ベトナム語",
}
ROLES = {
    "source": "source src original msgid 原文 翻訳元 ソース 源文本",
    "target": "target tgt trg translation translated msgstr 訳文 訳 翻訳 翻訳文 翻訳先 ターゲット 译文",
}
_MEANINGS = {word: meaning for meaning, words in (_NAMES | ROLES).items() for word in words.split()}
_QUALIFIERS = regex.compile(
    "text|sentence|segment|string|term|language|lang|テキスト|simplified|traditional|hans|hant"
    "|us|uk|gb|au|ca|tw|hk|sg|br|united|states|kingdom|japan|china|prc|taiwan|日本|米国|中国"
)
_CODE = re.compile(r"(?i)(?:[a-z]{2}|eng|jpn|zho)(?:[-_][a-z0-9]{2,4}){0,2}")
_WORD = regex.compile(r"\p{L}+")
_TRADITIONAL = re.compile(r"(?i)(?<![a-z])(?:tw|hk|hant|traditional|taiwan)(?![a-z])|繁")
_KANA = regex.compile(r"[\p{Script=Hiragana}\p{Script=Katakana}]")
_HAN = regex.compile(r"\p{Script=Han}")
_LATIN = regex.compile(r"\p{Script=Latin}")
_INSIDE_IDENTIFIER = re.compile(r"[\d_]|\w[./:]\w")


@lru_cache(maxsize=256)
def _primary_language(code: str) -> str:
    primary = re.split(r"[-_.@]", code.lower())[0]
    return _MEANINGS.get(primary, primary)


def code_language(code: str) -> str:
    """Return the language of a code such as `EN-US` or `ja_JP`, or "" for an empty one."""
    return _primary_language(code.strip()[:LONGEST_CODE])  # the cache keeps what it is given


def are_language_codes(values: set[str]) -> bool:
    """Say whether a column holds codes such as `EN` and `pt-BR`, and not text."""
    return all(map(_CODE.fullmatch, values)) and any(code_language(v) in ("en", "ja", "zh") for v in values)


def is_traditional(label: str) -> bool:
    """Say whether a code or heading names Traditional Chinese, which gives way to Simplified."""
    return bool(_TRADITIONAL.search(label))


def heading_meaning(heading: str) -> str:
    """Return the language that a heading names, or else its role in ROLES, or else ""."""
    words = _WORD.findall(unicodedata.normalize("NFKC", heading).lower())
    meanings = [_MEANINGS.get(word, "") for word in words if not _QUALIFIERS.fullmatch(word)]
    if not meanings or "" in meanings:
        return ""
    return min(meanings, key=lambda meaning: meaning in ROLES)


def _script(text: str) -> str:
    if _KANA.search(text):
        return "kana"
    if han := "".join(_HAN.findall(text)):
        return "han" if han.encode("cp932", "replace").decode("cp932") == han else "han not used in Japan"
    if " " not in text and _INSIDE_IDENTIFIER.search(text):
        return "identifier" if _LATIN.search(text) else "no words"
    return "latin" if _LATIN.search(text) else "other" if _WORD.search(text) else "no words"


def possible_languages(texts: Iterable[str]) -> set[str]:
    """Return the languages that a column's script allows. Kanji alone may be Japanese or Chinese."""
    scripts = Counter(map(_script, texts))
    worded = scripts.total() - scripts["no words"]
    kana, chinese = scripts["kana"], scripts["han not used in Japan"]
    cjk = kana + chinese + scripts["han"]
    languages: set[str] = set()
    if 10 * worded < scripts.total():  # numbers under a heading
        return languages
    if scripts["latin"] > max(cjk, scripts["other"], worded / 5):
        languages.add("en")
    if cjk > worded / 4:  # untranslated names and code leave many cells in Latin letters
        if kana > chinese:
            languages.add("ja")
        elif chinese > max(kana, cjk / 10):
            languages.add("zh")
        else:
            languages |= {"ja", "zh"}
    return languages
