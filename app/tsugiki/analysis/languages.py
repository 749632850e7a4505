"""What differs between the languages that can be analysed."""

from collections.abc import Callable
from typing import NamedTuple

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words import chinese, english, japanese
from tsugiki.text.markers import LITERAL, NUMBER, ORDERED, YEAR

# From a string to the vocabulary entries that may stand for it, the most telling first.
Keys = Callable[[str], list[str]]
Tokenize = Callable[[str], Sentence]

_MARKER_LEMMAS = {YEAR: NUMBER, ORDERED: LITERAL}
_UNIVERSAL_TAGS = {"NNP": "PROPN", "NN": "NOUN", "CD": "NUM"}


class Language(NamedTuple):
    tokenizer: Callable[[Callable[[str], bytes]], Tokenize]  # given a reader of the parser's files
    inputs: Callable[[Sentence], tuple[list[str], list[str]]]  # each token's word and detail
    word_keys: Keys
    detail_keys: Keys  # Stanza's parser takes the detail in its lemma column
    stand_ins: dict[str, str]  # the words that networks see for the markers
    marker_tags: dict[str, str]  # the markers' fine tags
    has_tagger: bool  # otherwise the tokeniser gives lemmas and tags

    def set_tags(self, sentence: Sentence, lemmas: list[str], upos: list[str], xpos: list[str]) -> None:
        """Fill in a tagger's columns, and overrule them for the markers."""
        sentence.lemmas, sentence.upos, sentence.xpos = lemmas, upos, xpos
        if not self.marker_tags.keys().isdisjoint(sentence.words):
            for at, word in enumerate(sentence.words):
                if word in self.marker_tags:
                    tag = self.marker_tags[word]
                    lemmas[at], upos[at], xpos[at] = _MARKER_LEMMAS.get(word, word), _UNIVERSAL_TAGS[tag], tag


LANGUAGES = {
    "en": Language(
        lambda _: english.tokenize,
        english.inputs,
        english.word_keys,
        english.ending_keys,
        english.STAND_INS,
        english.MARKER_TAGS,
        has_tagger=True,
    ),
    "ja": Language(
        lambda _: japanese.tokenize,
        japanese.inputs,
        japanese.word_keys,
        japanese.inflection_keys,
        japanese.STAND_INS,
        japanese.MARKER_TAGS,
        has_tagger=False,
    ),
    "zh": Language(
        chinese.tokenizer,
        chinese.inputs,
        chinese.word_keys,
        chinese.beginning_keys,
        chinese.STAND_INS,
        chinese.MARKER_TAGS,
        has_tagger=True,
    ),
}
