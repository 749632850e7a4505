"""Finding terms in Japanese and Chinese, where a tokeniser must say where words end."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate

from tsugiki.memory.glossary.english import EnglishIndex
from tsugiki.text.japanese.mecab import PIECE
from tsugiki.text.japanese.readings import Morpheme, morphemes
from tsugiki.text.markers import LITERAL
from tsugiki.text.scripts import CJK, CJK_CHARACTER, KATAKANA

_MOST_WORDS = 12  # of a term that ends in a verb or an adjective
_INSIDE_LATIN = re.compile(rf"(?<=[^\W{CJK}])[^\W{CJK}]")
_INSIDE_KATAKANA = re.compile(f"(?<=[{KATAKANA}])[{KATAKANA}]")
_INSIDE_CJK = re.compile(f"(?<=[{CJK}])(?<![{KATAKANA}])(?![{KATAKANA}])[{CJK}]")
_LONG_LAST_VOWEL = re.compile(f"(?<=[{KATAKANA}]{{3}})ー$")  # サーバー is also written サーバ
# A term is parsed as a noun. These stand in for its conjugation, so that tense and negation are not lost.
_AS_VERB = {"未然形": "し", "連用形": "し", "仮定形": "すれ", "命令形": "しろ", "意志推量形": "しよう"}
_AS_ADJECTIVE = {"連用形-促音便": "だっ", "連用形": "で", "連体形": "な", "仮定形": "であれ", "終止形": "だ"}
_AFTER_VERB = {"だ": "した", "で": "して", "だら": "したら", "だり": "したり", "でる": "してる"}
_AFTER_VERB |= {
    ending: "さ" + ending.lstrip("らさ")
    for ending in ("れ", "れる", "られ", "られる", "せ", "せる", "させ", "させる")
}


def _stand_in_ending(word: Morpheme, following: str) -> tuple[str, int]:
    """Return what follows the marker in place of `word`'s ending, and how much of `following` it replaces."""
    form = word.form.partition("-")[0]
    if word.part == "形容詞":
        if following in ("て", "です"):
            return ("で", 1) if following == "て" else ("", 0)
        return _AS_ADJECTIVE.get(word.form) or _AS_ADJECTIVE.get(form, ""), 0
    if word.part != "動詞":
        return word.surface, 0
    if form in ("未然形", "連用形") and following in _AFTER_VERB:
        return _AFTER_VERB[following], len(following)
    return _AS_VERB.get(form, "する"), 0


class UnspacedIndex:
    def __init__(self, keys: Collection[str], language: str) -> None:
        self._language = language
        self._latin = EnglishIndex([key for key in keys if not CJK_CHARACTER.search(key)], ())
        unspaced = {key: key for key in keys if CJK_CHARACTER.search(key)}
        self._keys = {_LONG_LAST_VOWEL.sub("", key): key for key in unspaced} | unspaced  # by spelling
        self._lengths: dict[str, set[int]] = {}
        for spelling in self._keys:
            self._lengths.setdefault(spelling[0], set()).add(len(spelling))

    def find(self, text: str) -> Iterator[tuple[int, int, str, str]]:
        """Yield the start, end and key of each match, and what the decoders see in its place."""
        yield from ((start, end, key, LITERAL) for start, end, key, _ in self._latin.find(text))
        if self._lengths.keys().isdisjoint(text) and self._language == "zh":
            return
        words = self._words(text)
        edges = [0, *accumulate(len(word.surface) for word in words)]
        if self._language == "ja":
            yield from self._conjugated(text, words, edges)
        owners = [at for at, word in enumerate(words) for _ in word.surface]
        for start, character in enumerate(text):
            for length in self._lengths.get(character, ()):
                end = start + length
                if end <= len(text) and (key := self._keys.get(text[start:end])):
                    end += text[end : end + 1] == "ー" and length > 2
                    first, last = owners[start], owners[end - 1]
                    before = text[max(edges[first], start - 20) : start]
                    after = text[end : min(edges[last + 1], end + 20)]
                    begins = self._is_boundary(text, start, before, words[first], length)
                    if begins and self._is_boundary(text, end, after, words[last], length):
                        yield start, end, key, LITERAL

    def _words(self, text: str) -> list[Morpheme]:
        if self._language == "ja":
            return [word for piece in PIECE.findall(text) for word in morphemes(piece)]
        import rjieba

        return [Morpheme(word, *[""] * 7) for word in rjieba.cut(text, False)]

    def _is_boundary(self, text: str, at: int, rest: str, word: Morpheme, length: int) -> bool:
        """Whether a term of `length` characters may begin or end at `at`, leaving `rest` of `word`."""
        if _INSIDE_LATIN.match(text, at):
            return False
        if not rest or rest in self._keys:
            return True
        if _INSIDE_KATAKANA.match(text, at):  # MeCab takes a run with an unknown word in it for one word
            return not word.kana and length > 2 and len(rest) > 2 and text[at] not in "ーァィゥェォャュョッン"
        if not _INSIDE_CJK.match(text, at):
            return True
        if self._language == "zh":  # its dictionary holds whole phrases, such as 今天天气
            return length > 1 and len(rest) > 1
        return length > 3  # so long a term is no accident, but a name that MeCab cut wrongly

    def _conjugated(
        self, text: str, words: list[Morpheme], edges: list[int]
    ) -> Iterator[tuple[int, int, str, str]]:
        for at, word in enumerate(words):
            if not word.form or word.part not in ("動詞", "形容詞", "助動詞"):
                continue
            following = words[at + 1].surface if at + 1 < len(words) else ""
            # A potential form such as 読める has a base of its own, and 読む as its lemma.
            forms = [word.base, word.lemma] if word.lemma[:1] == word.base[:1] else [word.base]
            for start in edges[max(0, at - _MOST_WORDS) : at + (word.part != "助動詞")]:
                for form in forms:
                    if key := self._keys.get(text[start : edges[at]] + form):
                        ending, replaced = _stand_in_ending(word, following)
                        if (
                            form != word.base
                            and word.part == "動詞"
                            and word.base[-2:-1] in "えけげせてねべめれ"
                        ):
                            ending, replaced = "でき" + "る" * word.surface.endswith("る"), 0
                        yield start, edges[at + 1] + replaced, key, LITERAL + ending
                        break
