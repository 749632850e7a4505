"""Analysing sentence pairs into arrays, with the same text and analysis code as translation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import SourceAnalyzer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.analysis.words.endings import split_endings
from tsugiki.core.arrays import Ints, Longs, Ragged, Records, offsets_of, ragged, take
from tsugiki.core.vocabulary import Vocabulary, symbol
from tsugiki.text.anchors import Anchor, anchors
from tsugiki.text.document import split_sentences
from tsugiki.text.markers import NUMBER, YEAR
from tsugiki.text.spans import protect
from tsugiki.training.data.units import unit_bits

TARGET_TOKEN = np.dtype([("word", np.int32), ("lemma", np.int32), ("tag", np.int32)])
# What ties a token to those on the other side of its pair.
TIE = np.dtype(
    [
        ("anchor", np.int16),  # the same for tokens that are the same thing, and negated if it is not strict
        ("units", np.uint16),  # a bit for each unit that a target token writes, or a source token allows
    ]
)

_MAX_LENGTH_RATIO = 9
_MAX_CHARACTERS_PER_WORD = 12
_TAGGED_SHARE = 8  # one sentence in this many


class Reader(NamedTuple):
    """How to analyse a corpus."""

    source: str
    target: str
    max_words: int
    analyzer: str = "onnx"
    parsers: Path | None = None
    empty_categories: bool = True
    endings_apart: bool = False
    tags_in_context: bool = True  # whether each target word needs its own tag, or its usual one will do

    def source_analyzer(self) -> SourceAnalyzer:
        return _source_analyzer(
            self.source, self.analyzer, self.parsers, self.empty_categories, self.endings_apart
        )


class Bitext(NamedTuple):
    """Rows of analysed sentence pairs. Each side's arrays have one entry for each of its tokens."""

    source_tokens: Records
    source_ties: Records
    source_spellings: Ints  # the word as it was written, where the token has it in lower case
    source_offsets: Longs
    target_tokens: Records
    target_ties: Records
    target_offsets: Longs
    origins: Longs  # the pair of its corpus that each row came from

    @property
    def source(self) -> Ragged:
        return Ragged(self.source_tokens, self.source_offsets)

    @property
    def target(self) -> Ragged:
        return Ragged(self.target_tokens, self.target_offsets)

    def only(self, rows: Longs) -> "Bitext":
        def side(*arrays: Any) -> tuple[Any, ...]:
            *columns, offsets = arrays
            places = take(Ragged(np.arange(offsets[-1]), offsets), rows)
            return *(column[places.values] for column in columns), places.offsets

        return Bitext._make((*side(*self[:4]), *side(*self[4:7]), self.origins[rows]))


def join_bitexts(parts: Sequence[Bitext]) -> Bitext:
    def joined(name: str, arrays: Sequence[Any]) -> Any:
        if name.endswith("offsets"):
            return offsets_of(np.concatenate([np.diff(offsets) for offsets in arrays]))
        return np.concatenate(arrays)

    return Bitext._make(map(joined, Bitext._fields, zip(*parts, strict=True)))


class AnalysedPairs(NamedTuple):
    bitext: Bitext
    source_words: list[str]
    target_words: list[str]
    unusable: int  # how many pairs were empty, too long or too uneven


_analyzer, _source_analyzer = cache(Analyzer), cache(SourceAnalyzer)


def read_targets(texts: Sequence[str], language: str, endings_apart: bool, tagged: bool) -> list[Sentence]:
    texts = [text.replace(YEAR, NUMBER) for text in texts]  # what a rule writes is a number like any other
    sentences = _analyzer(language).tag(texts) if tagged else _analyzer(language).tokenize(texts)
    return list(map(split_endings, sentences)) if endings_apart and language == "ja" else sentences


def _give_usual_tags(sentences: Sequence[Sentence], language: str) -> None:
    """Tag a few of the sentences, and each word that those lack alone. That takes a quarter of the time."""
    tag = _analyzer(language).tag
    seen = Counter(
        token
        for one in tag([sentence.text for sentence in sentences[::_TAGGED_SHARE]])
        for token in zip(one.words, one.lemmas, one.xpos, strict=True)
    )
    usual = {word: (lemma, xpos) for (word, lemma, xpos), _ in reversed(seen.most_common())}
    others = sorted({word for sentence in sentences for word in sentence.words} - usual.keys())
    for word, one in zip(others, tag(others), strict=True):
        usual[word] = (one.lemmas[0], one.xpos[0]) if len(one) == 1 else (word, "X")
    for sentence in sentences:
        sentence.lemmas = [usual[word][0] for word in sentence.words]
        sentence.xpos = [usual[word][1] for word in sentence.words]


def _sentence_pairs(pairs: Iterable[Sequence[str]], reader: Reader) -> Iterable[tuple[int, str, str]]:
    """Cut pairs of several sentences where both sides agree on how many there are."""
    japanese, other = (0, 1) if reader.source == "ja" else (1, 0)
    for number, pair in enumerate(pairs):
        # Japanese is the quicker to split, and most pairs are one sentence.
        sides = {japanese: split_sentences(pair[japanese], "ja")}
        if len(sides[japanese]) > 1:
            sides[other] = split_sentences(pair[other], reader[other])  # type: ignore[arg-type]
        if len(sides[japanese]) == len(sides.get(other, ())):
            yield from ((number, *part) for part in zip(sides[0], sides[1], strict=True))
        else:
            yield number, pair[0], pair[1]


def _ties(
    found: Sequence[Anchor | None], keys: dict[str, int], units: Sequence[int]
) -> Iterable[tuple[int, int]]:
    numbers = (
        0 if anchor is None else keys.setdefault(anchor.key, len(keys) + 1) * (1 if anchor.strict else -1)
        for anchor in found
    )
    return zip(numbers, units, strict=True)


def analyse_pairs(reader: Reader, pairs: Sequence[Sequence[str]]) -> AnalysedPairs:
    """Return the pairs that can be used, with vocabularies of their own."""
    whole = list(_sentence_pairs(pairs, reader))
    longest = reader.max_words * _MAX_CHARACTERS_PER_WORD
    short = [pair for pair in whole if max(map(len, pair[1:])) <= longest]
    written = [protect(target, reader.target, reader.source) for _, _, target in short]
    tagged = reader.tags_in_context or reader.target == "ja"  # whose tokeniser gives tags
    targets = read_targets([side.text for side in written], reader.target, reader.endings_apart, tagged)
    fitting = [number for number, target in enumerate(targets) if 0 < len(target) <= reader.max_words]
    if not tagged:
        _give_usual_tags([targets[number] for number in fitting], reader.target)
    read = [protect(short[number][1], reader.source, reader.target) for number in fitting]
    analysed = reader.source_analyzer().analyze([side.text for side in read])

    kept, origins, source_ties, target_ties = [], [], list[Any](), list[Any]()
    for number, source_text, (source, _, parsed) in zip(fitting, read, analysed, strict=True):
        target = targets[number]
        shorter, longer = sorted((len(parsed), len(target)))
        if shorter and longer <= min(reader.max_words, shorter * _MAX_LENGTH_RATIO):
            kept.append((source, target))
            origins.append(short[number][0])
            keys: dict[str, int] = {}
            allowed, stated = unit_bits(source.words, target.words, reader.source, reader.target)
            source_ties += _ties(anchors(source.words, source_text.spans), keys, allowed)
            target_ties += _ties(anchors(target.words, written[number].spans), keys, stated)

    source_words, target_words = Vocabulary(), Vocabulary()
    source_tokens = encode_tokens(
        [one for one, _ in kept], grammar_of(reader.source), cache(source_words.add)
    )
    spellings = [source_words.add(word) for source, _ in kept for word in source.words]

    @cache
    def target_token(word: str, lemma: str, tag: str) -> tuple[int, int, int]:
        return target_words.add(word), target_words.add(lemma.lower()), target_words.add(symbol("tag", tag))

    target_tokens = [token for _, one in kept for token in map(target_token, one.words, one.lemmas, one.xpos)]
    bitext = Bitext(
        source_tokens.values,
        np.array(source_ties, TIE),
        np.array(spellings, np.int32),
        source_tokens.offsets,
        np.array(target_tokens, TARGET_TOKEN),
        np.array(target_ties, TIE),
        offsets_of([len(target) for _, target in kept]),
        np.array(origins, np.int64),
    )
    return AnalysedPairs(bitext, source_words.words, target_words.words, len(whole) - len(kept))


def tokenise_text(reader: Reader, rows: Sequence[Sequence[str]]) -> tuple[Ragged, list[str]]:
    """Return the words of sentences in the target language, and the vocabulary that numbers them."""
    protected = [protect(text, reader.target, reader.source).text for (text,) in rows]
    sentences = read_targets(protected, reader.target, reader.endings_apart, tagged=False)
    words = Vocabulary()
    word_id = cache(words.add)
    return ragged([list(map(word_id, sentence.words)) for sentence in sentences if sentence]), words.words
