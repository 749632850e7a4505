"""Analysing a parallel corpus into arrays, with the same text and analysis code as translation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.preorderer import new_preorderer
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import SourceAnalyzer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens, label_symbols
from tsugiki.analysis.words.endings import split_endings
from tsugiki.core.arrays import Bytes, Ints, Longs, Ragged, Records, offsets_of, take
from tsugiki.core.vocabulary import Vocabulary, symbol
from tsugiki.executors import core_count, local_processes
from tsugiki.model.parts import pack_words, unpack_words
from tsugiki.text.anchors import Anchor, anchors
from tsugiki.text.document import split_sentences
from tsugiki.text.markers import NUMBER, YEAR
from tsugiki.text.spans import protect
from tsugiki.training.stages import Advance

TARGET_TOKEN = np.dtype([("word", np.int32), ("lemma", np.int32), ("tag", np.int32)])

_CHUNK = 1000
_MAX_LENGTH_RATIO = 9
_MAX_CHARACTERS_PER_WORD = 12


class Reader(NamedTuple):
    """How to analyse a corpus."""

    source: str
    target: str
    max_words: int
    analyzer: str = "onnx"
    parsers: Path | None = None
    empty_categories: bool = True
    endings_apart: bool = False

    def source_analyzer(self) -> SourceAnalyzer:
        return _source_analyzer(
            self.source, self.analyzer, self.parsers, self.empty_categories, self.endings_apart
        )


class Bitext(NamedTuple):
    """Within a pair, tokens that are the same thing have the same anchor, negated if it is not strict."""

    source_tokens: Records
    source_offsets: Longs
    source_anchors: Ints
    source_words: Bytes
    target_tokens: Records
    target_offsets: Longs
    target_anchors: Ints
    target_words: Bytes
    origins: Longs  # the pair of the corpus that each row came from
    unusable: Longs  # how many pairs were empty, too long or too uneven

    @property
    def source(self) -> Ragged:
        return Ragged(self.source_tokens, self.source_offsets)

    @property
    def target(self) -> Ragged:
        return Ragged(self.target_tokens, self.target_offsets)

    def only(self, rows: Longs) -> "Bitext":
        def side(tokens: Ragged, anchors: Ints, words: Bytes) -> tuple[Records, Longs, Ints, Bytes]:
            return *take(tokens, rows), take(tokens._replace(values=anchors), rows).values, words

        return Bitext(
            *side(self.source, self.source_anchors, self.source_words),
            *side(self.target, self.target_anchors, self.target_words),
            self.origins[rows],
            self.unusable,
        )


_analyzer, _source_analyzer = cache(Analyzer), cache(SourceAnalyzer)


def read_targets(texts: Sequence[str], language: str, endings_apart: bool, tagged: bool) -> list[Sentence]:
    texts = [text.replace(YEAR, NUMBER) for text in texts]  # what a rule writes is a number like any other
    sentences = _analyzer(language).tag(texts) if tagged else _analyzer(language).tokenize(texts)
    return list(map(split_endings, sentences)) if endings_apart and language == "ja" else sentences


def _sentence_pairs(pairs: Iterable[tuple[str, str]], reader: Reader) -> Iterable[tuple[int, str, str]]:
    """Cut pairs of several sentences where both sides agree on how many there are."""
    for number, (source, target) in enumerate(pairs):
        sources, targets = split_sentences(source, reader.source), split_sentences(target, reader.target)
        parts = zip(sources, targets, strict=True) if len(sources) == len(targets) > 1 else [(source, target)]
        yield from ((number, *part) for part in parts)


def _number_anchors(found: list[Anchor | None], keys: Counter[str]) -> list[int]:
    return [
        0 if anchor is None else keys.setdefault(anchor.key, len(keys) + 1) * (1 if anchor.strict else -1)
        for anchor in found
    ]


def _analyse_chunk(reader: Reader, pairs: Sequence[tuple[str, str]]) -> Bitext:
    whole = list(_sentence_pairs(pairs, reader))
    short = [pair for pair in whole if max(map(len, pair[1:])) <= reader.max_words * _MAX_CHARACTERS_PER_WORD]
    protected = [
        (protect(source, reader.source, reader.target), protect(target, reader.target, reader.source))
        for _, source, target in short
    ]
    sources = reader.source_analyzer().analyze([side.text for side, _ in protected])
    targets = read_targets(
        [side.text for _, side in protected], reader.target, reader.endings_apart, tagged=True
    )
    kept, origins, source_anchors, target_anchors = [], [], [], []
    for (source, _, parsed), target, (source_text, target_text), (origin, _, _) in zip(
        sources, targets, protected, short, strict=True
    ):
        shorter, longer = sorted((len(parsed), len(target)))
        if shorter and longer <= min(reader.max_words, shorter * _MAX_LENGTH_RATIO):
            kept.append((source, target))
            origins.append(origin)
            keys: Counter[str] = Counter()
            source_anchors += _number_anchors(anchors(source.words, source_text.spans), keys)
            target_anchors += _number_anchors(anchors(target.words, target_text.spans), keys)

    source_words, target_words = Vocabulary(), Vocabulary()
    source_tokens = encode_tokens([source for source, _ in kept], grammar_of(reader.source), source_words.add)
    target_tokens = [
        (target_words.add(word), target_words.add(lemma.lower()), target_words.add(symbol("tag", tag)))
        for _, target in kept
        for word, lemma, tag in zip(target.words, target.lemmas, target.xpos, strict=True)
    ]
    return Bitext(
        *source_tokens,
        np.array(source_anchors, np.int32),
        pack_words(source_words.words),
        np.array(target_tokens, TARGET_TOKEN),
        offsets_of([len(target) for _, target in kept]),
        np.array(target_anchors, np.int32),
        pack_words(target_words.words),
        np.array(origins, np.int64),
        np.array([len(whole) - len(kept)]),
    )


def _merge_side(
    chunks: list[tuple[Records, Longs, Ints, Bytes]], first_words: list[str]
) -> tuple[Records, Longs, Ints, Bytes]:
    """Give the chunks one vocabulary, with the commonest entries first: small ids compress best."""
    merged, parts = Vocabulary(), []
    for tokens, _, _, words in chunks:
        ids = np.array([merged.add(word) for word in unpack_words(words)], np.int32)
        parts.append(_renumber(tokens, ids))
    tokens = np.concatenate(parts)
    counts = sum(np.bincount(tokens[field], minlength=len(merged)) for field in TARGET_TOKEN.names or ())
    final = Vocabulary(first_words)
    ids = np.empty(len(merged), np.int32)
    for number in np.argsort(np.negative(counts), kind="stable").tolist():
        ids[number] = final.add(merged.words[number])
    lengths = np.concatenate([np.diff(offsets) for _, offsets, _, _ in chunks])
    all_anchors = np.concatenate([found for _, _, found, _ in chunks])
    return _renumber(tokens, ids), offsets_of(lengths), all_anchors, pack_words(final.words)


def _renumber(tokens: Records, ids: Ints) -> Records:
    tokens = tokens.copy()
    for field in TARGET_TOKEN.names or ():
        tokens[field] = ids[tokens[field]]
    return tokens


def analyse_corpus(
    pairs: Sequence[tuple[str, str]],
    reader: Reader,
    known_words: list[str],
    executor: Executor | None,
    advance: Advance,
) -> Bitext:
    """`known_words` are source words that keep their ids. With no executor, local processes do the work."""
    batches = [pairs[start : start + _CHUNK] for start in range(0, len(pairs), _CHUNK)]
    chunks = []
    with nullcontext(executor) if executor else local_processes(core_count()) as pool:
        for chunk in (pool.map if len(batches) > 1 else map)(partial(_analyse_chunk, reader), batches):
            chunks.append(chunk)
            advance(1 / len(batches))
    symbols = Vocabulary(known_words)
    label_symbols(grammar_of(reader.source), symbols.add)
    new_preorderer(reader.source, rules_for(reader.source, "head-final"), symbols.add)
    return Bitext(
        *_merge_side([chunk[:4] for chunk in chunks], symbols.words),
        *_merge_side([chunk[4:8] for chunk in chunks], Vocabulary().words),
        np.concatenate([chunk.origins + number * _CHUNK for number, chunk in enumerate(chunks)]),
        np.sum([chunk.unusable for chunk in chunks], axis=0),
    )
