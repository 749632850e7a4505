"""The aligned corpus as the pieces that a network learns from, kept on disk, and its batches."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sentencepiece import SentencePieceTrainer

from tsugiki.backends.backend import Unit
from tsugiki.backends.neural.word_pieces import (
    CAPITAL,
    CAPITALS,
    MARKER_NAMES,
    MOST_PIECES,
    SIMILAR,
    WordPieces,
    named_target,
    tag_piece,
    uncased,
)
from tsugiki.core.arrays import Longs, Records
from tsugiki.text.markers import MARKERS

BEGIN, END = 1, 2  # SentencePiece's ids of <s> and </s>
# A target piece, and the source pieces first:last that it translates. They are equal if it has no link.
_TARGET = np.dtype([("piece", np.uint16), ("first", np.uint8), ("last", np.uint8)])
_ROW = np.dtype(
    [("source", np.int64), ("target", np.int64), ("sizes", np.uint8, (2,)), ("weight", np.float32)]
)
_FILE_TYPES: tuple[Any, ...] = np.uint16, _TARGET, _ROW
_UNTAGGED = 0.15  # the share of examples that lack each tag, so that the network can also do without it
_LENGTH_NOISE = 2.0  # pieces, so that batches are not the same in every pass


class Example(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[tuple[int, int]] = ()
    tags: Sequence[str] = ()
    weight: float = 1.0
    lemmas: Sequence[str] = ()  # of the source
    similar: "Example | None" = None

    @property
    def unit(self) -> Unit:
        return Unit(self.source, self.target, self.links)


def learn_pieces(examples: Iterable[Example], size: int) -> tuple[bytes, bytes]:
    """Return a SentencePiece model for each side, of at most `size` pieces."""
    counts: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    tags: set[str] = set()
    for example in examples:
        counts[0].update(example.source)
        counts[1].update(example.target)
        tags.update(example.tags)
    models = []
    for words, own_tags in zip(counts, (sorted(tags), []), strict=True):
        letters: Counter[str] = Counter()
        for word, count in words.items():
            letters[uncased(word, False)[1]] += count * (word not in MARKERS)
        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in sorted(letters.items()) if count),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            byte_fallback=True,
            normalization_rule_name="identity",
            split_by_unicode_script=False,  # a Japanese word mixes scripts
            control_symbols=[CAPITAL, CAPITALS, SIMILAR, *MARKER_NAMES, *map(tag_piece, own_tags)],
            minloglevel=2,
        )
        models.append(model.getvalue())
    return models[0], models[1]


class Examples:
    def __init__(self, examples: Iterable[Example], spelling: WordPieces, folder: Path, seed: int) -> None:
        """Write the examples to an empty folder, from which they are then read as they are needed."""
        self._spelling, self._random = spelling, np.random.default_rng(seed)
        self._ids = [{piece: at for at, piece in enumerate(own)} for own in spelling.vocabularies()]
        paths, offsets = [folder / name for name in ("source", "target", "rows")], [0, 0]
        with paths[0].open("wb") as sources, paths[1].open("wb") as targets, paths[2].open("wb") as rows:
            for example in examples:
                if encoded := self._encode(example):
                    sizes = len(encoded[0]), len(encoded[1])
                    rows.write(np.array([(*offsets, sizes, example.weight)], _ROW).tobytes())
                    sources.write(np.array(encoded[0], np.uint16).tobytes())
                    targets.write(np.array(encoded[1], _TARGET).tobytes())
                    offsets = [offsets[0] + sizes[0], offsets[1] + sizes[1]]
        self._source, self._target, self.rows = (
            np.memmap(path, kind, "r") if offsets[0] else np.zeros(0, kind)
            for path, kind in zip(paths, _FILE_TYPES, strict=True)
        )

    def _encode(self, example: Example) -> tuple[list[int], list[tuple[int, int, int]]] | None:
        """A pair whose markers are not linked one to one would teach to drop or invent them."""
        if not (named := named_target(example.unit)):
            return None
        tags = [tag for tag in example.tags if self._random.random() >= _UNTAGGED]
        words = list(zip(example.source, example.lemmas or example.source, repeat("")))
        source, tokens, _ = self._spelling.spell(words, tags, example.similar and example.similar.unit)
        target = self._spelling.cut_target(named)
        if not source or max(len(source), sum(map(len, target))) > MOST_PIECES:
            return None
        ends = {token: at for at, token in enumerate(tokens, 1)}
        spans = [(0, 0)] * len(target)
        for at, place in example.links:  # in order: a word keeps its first link, and those next to it
            first, last = spans[place]
            if at in ends and (first == last or (last < len(tokens) and tokens[last] == at)):
                spans[place] = first if first < last else tokens.index(at), ends[at]
        source_ids, target_ids = self._ids
        return (
            [source_ids[piece] for piece in source],
            [
                *(
                    (target_ids[piece], *span)
                    for own, span in zip(target, spans, strict=True)
                    for piece in own
                ),
                (END, 0, 0),
            ],
        )

    def batches(self, pieces: int, seed: Sequence[int]) -> list[Longs]:
        """Return one pass, with each row as often as it weighs, in batches of like length and of `pieces`."""
        random = np.random.default_rng(seed)
        times = (self.rows["weight"] + random.random(len(self.rows))).astype(np.int64)
        rows = np.repeat(np.arange(len(self.rows)), times)
        sizes = self.rows["sizes"][rows].astype(np.int64)
        # Both sides are padded, so rows are sorted by the one in coarse steps, and then by the other.
        coarse = np.log(sizes[:, 1] + _LENGTH_NOISE * random.random(len(rows))) // 0.12
        order = np.lexsort((sizes[:, 0] + _LENGTH_NOISE * random.random(len(rows)), coarse))
        totals = np.cumsum(sizes[order, 1])
        batches = np.split(rows[order], np.flatnonzero(np.diff(totals // pieces)) + 1) if len(rows) else []
        return [batches[number] for number in random.permutation(len(batches))]

    def arrays(self, rows: Longs) -> Iterator[tuple[Records, Records]]:
        """Yield the sources and then the targets, each padded to one length, with a mask of what is real."""
        chosen = self.rows[rows]
        for side, (name, values) in enumerate((("source", self._source), ("target", self._target))):
            sizes = chosen["sizes"][:, side, np.newaxis]
            places = np.arange(sizes.max())
            yield values[chosen[name][:, np.newaxis] + np.minimum(places, sizes - 1)], places < sizes
