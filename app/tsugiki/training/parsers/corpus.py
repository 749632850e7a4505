"""Tokenised and labelled sentences as flat arrays, and their batches."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

DEV, PLAIN = -1, -2  # a sentence's group, unless it is the index of a training treebank
UNLABELLED = -1
LABEL_COLUMNS = ("upos", "xpos", "relations")


class Token(NamedTuple):
    text: str
    word: str  # this and `detail` are the language's inputs to the networks
    detail: str
    xpos: str  # the tokeniser's tag, if it gives one


@dataclass
class Corpus:
    types: list[Token]
    label_names: dict[str, list[str]]
    lengths: Indices  # by sentence
    groups: Indices
    tokens: Indices  # by token: an index into `types`
    labels: dict[str, Indices]  # by token: LABEL_COLUMNS, and "heads" counted from 1 with 0 for the root

    @property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    def save(self, path: Path) -> None:
        strings = np.frombuffer(json.dumps([self.types, self.label_names]).encode(), np.uint8)
        arrays = {"lengths": self.lengths, "groups": self.groups, "tokens": self.tokens, **self.labels}
        narrow = {name: a.astype(np.min_scalar_type(-a.max() - 3)) for name, a in arrays.items()}
        np.savez_compressed(path, allow_pickle=False, strings=strings, **narrow)

    @staticmethod
    def load(path: Path) -> "Corpus":
        with np.load(path) as file:
            types, names = json.loads(file["strings"].tobytes())
            arrays = {name: file[name].astype(np.int64) for name in file.files if name != "strings"}
        lengths, groups, tokens = (arrays.pop(name) for name in ("lengths", "groups", "tokens"))
        return Corpus([Token(*token) for token in types], names, lengths, groups, tokens, arrays)


def batches(
    starts: Indices, lengths: Indices, size: int, random: np.random.Generator
) -> Iterator[tuple[Indices, Indices]]:
    """Yield about `size` tokens at a time: their positions, padded with -1, and the sentences' lengths.

    A batch holds sentences of similar length, the longest first, as Stanza's networks require.
    """
    order = np.lexsort((random.random(len(lengths)), -lengths))
    parts = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // size)) + 1)
    for part in random.permutation(len(parts)):
        chosen = parts[part]
        offsets = np.arange(lengths[chosen[0]])
        yield np.where(offsets < lengths[chosen, None], starts[chosen, None] + offsets, -1), lengths[chosen]


def training_batches(
    corpus: Corpus, sentences: Indices, size: int, random: np.random.Generator, unpunctuated: float
) -> Iterator[tuple[Indices, Indices]]:
    """Yield batches without end, in which a share of the sentences lacks the final punctuation."""
    starts, lengths = corpus.starts[sentences], corpus.lengths[sentences]
    is_last_head = corpus.labels["heads"] == np.repeat(corpus.lengths, corpus.lengths)
    ends_in_leaf = ~np.logical_or.reduceat(is_last_head, corpus.starts)[sentences]
    is_punctuation = corpus.labels["relations"] == corpus.label_names["relations"].index("punct")
    can_lose_end = is_punctuation[starts + lengths - 1] & ends_in_leaf & (lengths > 1)
    while True:
        loses_end = can_lose_end & (random.random(len(lengths)) < unpunctuated)
        yield from batches(starts, lengths - loses_end, size, random)
