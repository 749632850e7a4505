"""Word alignments that people made, carried over to our own tokens by character offsets."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import numpy as np

from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.search.cuts import LINK
from tsugiki.core.arrays import Ragged, offsets_of
from tsugiki.errors import InputError
from tsugiki.formats.files.opening import read_text
from tsugiki.training.data.bitext import Reader


def _read_line(line: str, reader: Reader) -> tuple[str, list[tuple[int, int]]]:
    """Return the source text, and its links from a character offset to a target word."""
    *sides, links = line.split("\t")
    other, japanese = (side.split(" ") for side in sides)
    words, targets = (japanese, other) if reader.source == "ja" else (other, japanese)
    gap = " " if reader.source == "en" else ""
    starts = list(accumulate((len(word + gap) for word in words), initial=0))
    pairs = [
        tuple(map(int, link.split("-")))[:: -1 if reader.source == "ja" else 1] for link in links.split()
    ]
    if any(source >= len(words) or target >= len(targets) for source, target in pairs):
        raise ValueError
    return gap.join(words), [(starts[source], target) for source, target in pairs]


def read_manual_alignments(
    path: Path, reader: Reader, word_id: Callable[[str], int]
) -> tuple[Ragged, Ragged]:
    """Return rows of TOKEN and of LINK records. Empty categories have no links."""
    lines = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            if line.strip():
                lines.append(_read_line(line, reader))
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected English or Chinese words, Japanese words, and links "
                "such as 0-1 that count from 0, in three columns with tabs between."
            ) from None
    sentences, rows = [], []
    for (sentence, _, _), (_, links) in zip(
        reader.source_analyzer().analyze([text for text, _ in lines]), lines, strict=True
    ):
        if sentence:
            sentences.append(sentence)
            rows.append(
                sorted({(max(bisect_right(sentence.starts, at) - 1, 0), target) for at, target in links})
            )
    linked = Ragged(
        np.array([link for row in rows for link in row], LINK), offsets_of([len(row) for row in rows])
    )
    return encode_tokens(sentences, grammar_of(reader.source), word_id), linked
