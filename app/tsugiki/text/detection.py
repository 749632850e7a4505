"""Telling English, Japanese and Chinese apart, and from languages that are not served."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import regex

from tsugiki.errors import InputError
from tsugiki.text.document import check_unicode
from tsugiki.text.reading.markup import MAX_DEPTH, split_markup
from tsugiki.text.scripts import HAN, HIRAGANA, KATAKANA
from tsugiki.text.spans import protect

SAMPLE = 2000  # characters
UNKNOWN_LANGUAGE = ("en", 0)  # English with no confidence, as LibreTranslate has it

_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the a an of to and in is are was were be been it that this for on with as at by from or not no
        you i he she we they my your his her our their me him us them have has had do does did will would
        can could what who how why when where which there please if but so all about mean means say""",
    )
)
# Frequent in other languages of the Latin alphabet, and rare in English.
_NOT_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """le la les un une des du de et est je tu il elle nous vous ils suis sont pas que qui ce cette
        dans avec pour sur très mais tout bonjour merci oui où ça beaucoup el los las una y es está estás
        estoy son por para como cómo qué muy pero hola gracias buenos buenas dónde tengo esta este del se
        su mi yo der das und ist ich nicht ein eine sie wir zu mit auf für von den dem sind wie geht guten
        danke bitte auch nach di che è sono non della gli questo ciao grazie buongiorno molto não você eu
        uma os em com obrigado olá bom tudo het een ik niet zijn voor och att är jag det inte og er ikke
        jeg nie jest się na że jak bir ve bu için merhaba yang dan ini itu saya tidak anda apa selamat
        terima kasih tôi là của không và bạn xin chào ang ng mga ako ja ei""",
    )
)
# English has borrowed these with their accents.
_BORROWED = frozenset(
    re.findall(
        r"\w+",
        """à açaí appliqué après attaché blasé brûlée café canapé château cliché communiqué consommé coupé
        crème crêpe début décor déjà détente doppelgänger éclair élite émigré entrée exposé façade fête
        fiancé fiancée flambé frappé gruyère jalapeño macramé mâché matinée mêlée naïve naïveté née passé
        pâté piña piñata première protégé purée résumé resumé risqué rôle rosé sauté sautéed séance soirée
        soufflé touché über voilà""",
    )
)
_CHINESE_GRAMMAR = re.compile(
    "[我你她它是很也就这个們，吗嗎呢吧啊只]|[的了在不有没他](?=.{3})|(?<=.{3})[了的]"
)
_HAN = re.compile(f"[{HAN}]")
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_KATAKANA = re.compile(f"(?!ー)[{KATAKANA}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_LETTER = regex.compile(
    r"[\p{L}--[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Common}\p{Inherited}]]{2,}|\p{Hangul}", regex.V1
)
# Each standard lists its common characters first: the encoding, and the code at which the rare ones start.
_STANDARDS = {"ja": ("euc_jp", b"\xd0"), "simplified": ("gb2312", b"\xd8"), "traditional": ("big5", b"\xc9")}
_RARE, _ABSENT = 2.5, 5.0  # the log odds against a standard, for each such character


class UnservedLanguage(InputError):
    """The text is in none of the languages that Tsugiki translates from."""


def _surprise(characters: list[str], standard: str) -> float:
    encoding, first_rare = _STANDARDS[standard]
    codes = (character.encode(encoding, "ignore") for character in characters)
    return sum(_ABSENT if len(code) != 2 else _RARE if code >= first_rare else 0 for code in codes)


def _chance_of_japanese(text: str, han: list[str], kana: int) -> float:
    odds = min(_surprise(han, "simplified"), _surprise(han, "traditional")) - _surprise(han, "ja")
    odds += 5 * kana - 0.8 * len(_CHINESE_GRAMMAR.findall(text)) - min(1.5, 0.15 * max(0, len(han) - 6))
    return 1 / (1 + math.exp(-max(-30, min(30, odds + 0.1))))


def _is_english(words: list[str]) -> bool:
    english = sum(word.lower() in _ENGLISH for word in words)
    # Names such as Los Angeles and José say nothing of the sentence around them.
    common = [word for at, word in enumerate(words) if not at or word.islower()]
    if common and common[0].isupper() and not all(map(str.isupper, words)):
        del common[0]  # nor does an abbreviation, as in "OS version"
    common = [word.lower() for word in common]
    listed = sum(word in _NOT_ENGLISH for word in common)
    accented = sum(
        not word.isascii() and word not in _NOT_ENGLISH and word.removesuffix("s") not in _BORROWED
        for word in common
    )
    # One accented word among plain ones is no evidence by itself: "Zürich office".
    if not listed and accented == 1 and (len(words) == 1 or any(map(str.isascii, words))):
        return True
    is_name = (
        len(words) > 1 and words[0].lower() in ("la", "las", "los", "el", "le", "de") and words[1].istitle()
    )
    return listed + accented <= english or (listed + accented == 1 and (len(words) > 2 or is_name))


def visible_text(text: str, format: str, max_depth: int) -> str:
    """The start of what a reader would see."""
    if format == "html":
        runs = (run.text for run in split_markup(text, max_depth) if not isinstance(run, str))
        text = " ".join(islice(runs, SAMPLE))
    return text.strip()[:SAMPLE]


def detect_language(text: str, format: str = "text", max_depth: int = MAX_DEPTH) -> list[tuple[str, int]]:
    """Return the likely languages, best first, each with a confidence from 0 to 100.

    Text with no words at all is English, with no confidence.
    """
    check_unicode(text)
    text = visible_text(text, format, max_depth)
    other = sum(map(len, _OTHER_LETTER.findall(text))) / 3
    prose = protect(text, "zh", "ja").text  # addresses and code are in no language
    han, words = _HAN.findall(prose) or _HAN.findall(text), _LATIN_WORD.findall(prose)
    hiragana, katakana = len(_HIRAGANA.findall(prose)), len(_KATAKANA.findall(prose))
    # Latin words are common in Japanese and Chinese, but English grammar is not.
    latin = sum(2.5 if word.lower() in _ENGLISH else 0.6 for word in words)
    eastern = len(han) + 1.5 * hiragana + 0.7 * katakana
    if other > max(latin, eastern) or (latin > eastern and not _is_english(words)):
        raise UnservedLanguage(
            "The text's language is not served. Tsugiki translates from English (en), Japanese (ja) and "
            "Chinese (zh); if the text is in one of them, name it as the source."
        )
    if not latin + eastern:
        return [UNKNOWN_LANGUAGE]
    total = latin**2 + eastern**2 + other**2
    japanese = _chance_of_japanese(text, han, hiragana + katakana)
    shares = {"en": latin**2, "ja": eastern**2 * japanese, "zh": eastern**2 * (1 - japanese)}
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    return [(language, percent) for language, share in ranked if (percent := round(100 * share / total))]


def detect_languages(texts: Sequence[str]) -> list[tuple[str, int]]:
    """Return the likely languages of several texts taken together, best first. A longer text counts for more.

    A text in a language that is not served is not refused: it lowers the confidence in the others.
    """
    weights: Counter[str] = Counter()
    for text in texts:
        with contextlib.suppress(UnservedLanguage):
            weights.update({language: share * len(text) for language, share in detect_language(text)})
    total = sum(map(len, texts)) or 1
    shares = [(language, round(weight / total)) for language, weight in weights.most_common()]
    return [found for found in shares if found[1]] or [UNKNOWN_LANGUAGE]
