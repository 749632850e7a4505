"""What stands in for a source word that no table knows."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from tsugiki.text.japanese.loanwords import MAX_SOUNDS, Loanwords
from tsugiki.text.japanese.readings import morphemes
from tsugiki.text.japanese.romaji import romanize
from tsugiki.text.scripts import CJK_CHARACTER, HAN, KATAKANA

_KATAKANA = re.compile(f"[{KATAKANA}]+")
_HAN = re.compile(f"[{HAN}]+")
_CONJUGATES = re.compile("[うくぐすずつぬぶむるい]\\Z")
_NAME_DOTS = re.compile("[・＝=゠]")
_POTENTIAL = dict(zip("えけげせてねべめれ", "うくぐすつぬぶむる", strict=True))
_SHORTEST_PART = 3  # of a compound, in katakana
_SOURCE_WORD = re.compile(r"-([A-Za-z][A-Za-z' -]*)\Z")


@cache
def _converters() -> tuple[Any, Any]:
    from opencc import OpenCC

    return OpenCC("s2t"), OpenCC("t2jp")


def japanese_forms(word: str) -> str:
    """Write simplified or traditional Chinese in Japanese character forms: 经济 and 經濟 become 経済."""
    to_traditional, to_japanese = _converters()
    return _HAN.sub(lambda run: to_japanese.convert(to_traditional.convert(run[0])), word)


class Respeller:
    """`target_words` is the model's target vocabulary, commonest first. Nothing is remembered of any word."""

    def __init__(
        self, source: str, target: str, dictionary: Mapping[str, str], target_words: Sequence[str]
    ) -> None:
        self._source, self._target = source, target
        self._dictionary, self._target_words = dictionary, target_words

    @cached_property
    def _loanwords(self) -> Loanwords:
        return Loanwords(self._target_words)

    def respell(self, word: str, lemma: str, reading: str = "") -> list[str]:
        """Return one target word or more. `reading` is the word's katakana in its sentence, if known."""
        if self._target == "en":
            return self._into_english(word, lemma, reading) or ["-"]
        if self._source == "zh":
            return [self._dictionary.get(word) or japanese_forms(word)]
        # A word with capitals is a name, unless the tagger gave it a common word's lemma.
        is_common = word.islower() or (word.istitle() and lemma.islower() and lemma != word.lower())
        return [self._dictionary.get(word) or (is_common and self._dictionary.get(lemma)) or word]

    def _compound(self, katakana: str) -> list[str]:
        """MeCab leaves a long run of loanwords whole. Cut it into the longest that the dictionary has."""
        words: list[str] = []
        while katakana:
            ends = range(min(len(katakana), MAX_SOUNDS), _SHORTEST_PART - 1, -1)
            heads = (katakana[:end] for end in ends if not 0 < len(katakana) - end < _SHORTEST_PART)
            if not (head := next((one for one in heads if one in self._dictionary), None)):
                last = words and self._loanwords.spelled_by(katakana)
                return [*words, last] if last else []
            words += romanize(self._dictionary[head]).split()
            katakana = katakana[len(head) :]
        return words

    def _into_english(self, word: str, lemma: str, reading: str) -> list[str]:
        if not CJK_CHARACTER.search(word):
            return [word]
        if gloss := self._dictionary.get(word) or self._dictionary.get(lemma.partition("-")[0]):
            return romanize(gloss).split()
        if len(parts := _NAME_DOTS.split(word)) > 1:
            return [piece for part in parts if part for piece in self._into_english(part, part, "")]
        entry, *others = morphemes(word[:200])
        is_listed = not others and bool(entry.kana)
        is_katakana = bool(_KATAKANA.fullmatch(word))
        if is_katakana and not (is_listed and entry.stratum in ("和", "漢")):
            # UniDic gives the source of the loans that it lists, which may be no English word.
            source = _SOURCE_WORD.search(entry.lemma) if is_listed else None
            known = source and self._loanwords.known(source[1])
            if english := known or self._loanwords.spelled_by(word) or (source and source[1]):
                return english.split()
            if not is_listed and (parts := self._compound(word)):
                return parts
        base = lemma.partition("-")[0]
        ending = base[-1:] == "る" and _POTENTIAL.get(base[-2:-1])  # 歩み寄れる is listed only as 歩み寄る
        if ending and (gloss := self._dictionary.get(base[:-2] + ending)):
            return romanize(gloss).split()
        if base != word and _CONJUGATES.search(base):  # a stem such as 買っ or 呟い cannot be said alone
            word, reading = base, ""
        sounds = romanize(reading if _KATAKANA.fullmatch(reading) else word)
        is_name = entry.kind == "固有名詞" or (not is_listed and not re.search("[ぁ-ゖ]", word))
        return (sounds[:1].upper() + sounds[1:] if is_name else sounds).split()
