"""A unit's two sides as tokens, cut and protected as the model's sentences are."""

import re
from typing import NamedTuple

from tsugiki.analysis.sentence import Sentence
from tsugiki.text.likeness import FUNCTION_WORDS, singular
from tsugiki.text.markers import LITERAL, MARKERS, NUMBER, ORDERED, YEAR

_CONTENT_TAGS = frozenset(("NOUN", "PROPN", "VERB", "ADJ", "ADV", "INTJ", "NUM"))
_LIGHT = re.compile("[ぁ-ゖ]{1,2}|でき[るれ]?|くださ[いる]|下さい")
_LIKE_MARKERS = {ORDERED: LITERAL, YEAR: NUMBER}


class Side(NamedTuple):
    words: list[str]
    keys: list[str]  # equal for words that can take each other's place
    is_content: list[bool]  # a marker counts as content


def side_of(sentence: Sentence, language: str) -> Side:
    """The sentence needs no more than `Analyzer.tokenize` gives. Its empty categories are left out."""
    spoken = [at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]]
    words = [sentence.words[at] for at in spoken]
    if language == "ja":
        is_content = [
            word in MARKERS
            or (word.isascii() and word.isalnum())
            or (sentence.upos[at] in _CONTENT_TAGS and not _LIGHT.fullmatch(word))
            for at, word in zip(spoken, words, strict=True)
        ]
    else:
        is_content = [
            word in MARKERS or (word[0].isalnum() and word.lower() not in FUNCTION_WORDS) for word in words
        ]
    keys = [_LIKE_MARKERS.get(word) or word.lower() for word in words]
    if language == "en":  # Japanese marks no number
        keys = [singular(key) if content else key for key, content in zip(keys, is_content, strict=True)]
    return Side(words, keys, is_content)
