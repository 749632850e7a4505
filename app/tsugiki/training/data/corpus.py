"""The whole analysed corpus: its vocabularies, and blocks of rows on disk that are read one at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.preorderer import new_preorderer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import label_symbols
from tsugiki.core.arrays import Flags, Ints, Longs, Ragged, Records, concatenate, take
from tsugiki.core.vocabulary import FIRST_WORD, Vocabulary
from tsugiki.model.parts import Arrays, pack_words, unpack_words
from tsugiki.training.data.bitext import TARGET_TOKEN, Bitext, join_bitexts
from tsugiki.training.data.standing import Standing
from tsugiki.training.stages import Advance, Shards, load_arrays

BLOCK_TOKENS = 500_000  # of both sides together

_SIDES = ("source", "target")
_WORD_FIELDS = TARGET_TOKEN.names or ()
_FUNCTION_WORD_SHARE = 0.001  # a commoner word than this may go unaligned without loss
_RAREST_FUNCTION_WORD = 20  # times seen

BLOCK = np.dtype([("corpus", np.int64), ("shards", np.int64), ("rows", np.int64), ("tokens", np.int64)])


class Side(NamedTuple):
    words: list[str]
    content: Flags  # for each word, whether losing it would lose meaning
    counts: Longs  # the most times that it is a token's word, lemma or tag
    model_size: int  # the words from here on are only ways of writing others, and no model needs them

    @property
    def model_words(self) -> list[str]:
        return self.words[: self.model_size]


class Corpus(NamedTuple):
    """A block never mixes corpora, so weights and kinds can change with no stage up to alignment redone."""

    source: Side
    target: Side
    shards: Shards
    blocks: Records  # of BLOCK
    standings: Sequence[Standing]  # of each block

    @property
    def key(self) -> str:
        return self.shards.key

    @property
    def weights(self) -> list[float]:
        return [standing.weight for standing in self.standings]

    @property
    def sentence_count(self) -> int:
        return int(self.blocks["rows"][[not standing.is_terms for standing in self.standings]].sum())

    def kind_numbers(self, kinds: Sequence[str]) -> Longs:
        """Return each block's place among `kinds`, or -1. Terms have no kind."""
        return np.array(
            [
                kinds.index(kind) if kind in kinds and not is_terms else -1
                for _, kind, is_terms in self.standings
            ]
        )

    def bitext(self, block: int) -> Bitext:
        return Bitext(**load_arrays(self.shards.paths[block]))

    def draw(self, tokens: int, seed: int, weighted: bool) -> list[Longs]:
        """Return rows of each block, with about `tokens` tokens in all if the corpus has more.

        A weighted draw repeats rows in proportion to their weights, and has no terms.
        """
        rates = np.array([(not one.is_terms) * one.weight if weighted else 1.0 for one in self.standings])
        rates /= rates[rates > 0].min()
        rates *= min(1, tokens / (rates @ self.blocks["tokens"]))
        random = np.random.default_rng(seed)
        return [
            np.repeat(np.arange(rows), (rate + random.random(rows)).astype(np.int64))
            for rows, rate in zip(self.blocks["rows"].tolist(), rates.tolist(), strict=True)
        ]

    def sample(self, drawn: Sequence[Longs]) -> Bitext:
        return join_bitexts([self.bitext(block).only(rows) for block, rows in enumerate(drawn)])

    def source_sample(self, drawn: Sequence[Longs]) -> Ragged:
        return concatenate([take(self.bitext(block).source, rows) for block, rows in enumerate(drawn)])


def rows_of(shards: Shards, block: int) -> Ragged:
    """Return one block of a stage that has a row for each row of the corpus."""
    return Ragged(**load_arrays(shards.paths[block]))


def sample_rows(shards: Shards, drawn: Sequence[Longs]) -> Ragged:
    return concatenate([take(rows_of(shards, block), rows) for block, rows in enumerate(drawn)])


class _WordCounter:
    """Gathers one side's words from the shards, each of which numbers them in its own way."""

    def __init__(self) -> None:
        self._seen = Vocabulary()
        self._counts = np.zeros((len(_WORD_FIELDS), 0), np.int64)
        self._before = np.zeros((len(_WORD_FIELDS), 0), np.int64)  # as it was when the last corpus ended
        self._votes, self._voters = np.zeros(0), 0.0

    def add(self, words: list[str], tokens: Records) -> None:
        ids = np.array(list(map(self._seen.add, words)))
        if len(self._seen) > len(self._votes):
            self._counts, self._before = (
                np.pad(counts, ((0, 0), (0, len(self._seen)))) for counts in (self._counts, self._before)
            )
            self._votes = np.pad(self._votes, (0, len(self._seen)))
        for counts, field in zip(self._counts, _WORD_FIELDS, strict=True):
            counts[ids] += np.bincount(tokens[field], minlength=len(ids))

    def end_corpus(self, votes: bool) -> None:
        """A word that is common in only a few of the corpora is their subject, and no function word."""
        own, self._before = self._counts - self._before, self._counts.copy()
        size = own[0].sum() * votes
        is_common = own.max(axis=0) >= max(_FUNCTION_WORD_SHARE * size, _RAREST_FUNCTION_WORD)
        self._votes += is_common * np.sqrt(size)
        self._voters += np.sqrt(size)

    def listed(self, name: str, first_words: Sequence[str]) -> Arrays:
        """Put the commonest words first, as small ids compress best. Those that no token has come last."""
        counts, final = self._counts[:, : len(self._seen)], Vocabulary(first_words)
        ids = np.empty(len(self._seen), np.int32)
        for number in np.argsort(-counts.sum(axis=0), kind="stable").tolist():
            ids[number] = final.add(self._seen.words[number])
        content, most = np.zeros(len(final), np.bool_), np.zeros(len(final), np.int64)
        most[ids] = counts.max(axis=0)
        content[ids] = (2 * self._votes[: len(ids)] < self._voters) & (most[ids] > 0)
        size = max(len(first_words), int(np.flatnonzero(most).max(initial=0)) + 1)
        arrays: list[np.ndarray] = [pack_words(final.words), content, most, np.array(size)]
        return {f"{name}_{field}": array for field, array in zip(Side._fields, arrays, strict=True)}


def survey(
    corpora: Sequence[Shards],
    are_terms: Sequence[bool],
    language: str,
    known: Sequence[str],
    advance: Advance,
) -> Arrays:
    """Return the vocabularies of analysed corpora, and how their shards go into blocks.

    `known` are source words that keep their ids.
    """
    counters, blocks, unusable = (_WordCounter(), _WordCounter()), list[list[int]](), 0
    share = 1 / sum(len(shards.paths) for shards in corpora)
    for number, (shards, is_terms) in enumerate(zip(corpora, are_terms, strict=True)):
        for path in shards.paths:
            shard = load_arrays(path)
            if not blocks or blocks[-1][0] != number or blocks[-1][-1] >= BLOCK_TOKENS:
                blocks.append([number, 0, 0, 0])
            size = 0, 1, len(shard["origins"]), len(shard["source_tokens"]) + len(shard["target_tokens"])
            blocks[-1] = [so_far + more for so_far, more in zip(blocks[-1], size, strict=True)]
            unusable += int(shard["unusable"])
            for counter, side in zip(counters, _SIDES, strict=True):
                counter.add(unpack_words(shard[f"{side}_words"]), shard[f"{side}_tokens"])
            advance(share)
        for counter in counters:
            counter.end_corpus(votes=not is_terms)
    symbols = Vocabulary(known)
    label_symbols(grammar_of(language), symbols.add)
    new_preorderer(language, rules_for(language, "head-final"), symbols.add)
    return {
        **counters[0].listed("source", symbols.words),
        **counters[1].listed("target", symbols.words[:FIRST_WORD]),
        "blocks": np.array(list(map(tuple, blocks)), BLOCK),
        "unusable": np.array(unusable),
    }


def side_of(surveyed: Arrays, name: str) -> Side:
    words, content, counts, size = (surveyed[f"{name}_{field}"] for field in Side._fields)
    return Side(unpack_words(words), content, counts, int(size))


def _renumbered(path: Path, vocabularies: Sequence[Vocabulary]) -> tuple[Bitext, int]:
    """Return a shard in the corpus's own ids, and how many pairs it was made from."""
    shard = load_arrays(path)
    for side, vocabulary in zip(_SIDES, vocabularies, strict=True):
        ids: Ints = np.array(list(map(vocabulary.find, unpack_words(shard[f"{side}_words"]))), np.int32)
        for field in _WORD_FIELDS:
            shard[f"{side}_tokens"][field] = ids[shard[f"{side}_tokens"][field]]
        if side == "source":
            shard["source_spellings"] = ids[shard["source_spellings"]]
    return Bitext._make(shard[name] for name in Bitext._fields), int(shard["pairs"])


def make_blocks(corpora: Sequence[Shards], surveyed: Arrays, advance: Advance) -> Iterator[Arrays]:
    """Yield each block that has rows."""
    vocabularies = [Vocabulary(side_of(surveyed, name).words) for name in _SIDES]
    paths, pairs_before = (path for shards in corpora for path in shards.paths), [0] * len(corpora)
    for corpus, shard_count, rows, _ in surveyed["blocks"].tolist():
        parts = []
        for _ in range(shard_count):
            bitext, pairs = _renumbered(next(paths), vocabularies)
            parts.append(bitext._replace(origins=bitext.origins + pairs_before[corpus]))
            pairs_before[corpus] += pairs
        advance(1 / len(surveyed["blocks"]))
        if rows:
            yield join_bitexts(parts)._asdict()
