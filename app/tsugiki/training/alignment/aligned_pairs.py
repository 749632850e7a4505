"""The aligned corpus as plain words, for stages that need none of its arrays."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tsugiki.core.arrays import Ragged
from tsugiki.training.data.corpus import Corpus, rows_of
from tsugiki.training.stages import Shards


class AlignedPair(NamedTuple):
    """Words are as they were written, with markers for protected spans and with any empty categories."""

    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]  # a source position and a target position, sorted
    kind: str | None
    weight: float
    is_term: bool  # whether it is a name or a dictionary's entry, and not a sentence
    lemmas: list[str]  # of the source


def _spelt(rows: Ragged, words: list[str]) -> Iterator[list[str]]:
    text = [words[word] for word in rows.values.tolist()]
    return (text[start:end] for start, end in pairwise(rows.offsets.tolist()))


def aligned_pairs(corpus: Corpus, links: Shards) -> Iterator[AlignedPair]:
    """Yield every row, in the order of the corpora. Only one block is in memory at a time."""
    for block, (weight, kind, is_terms) in enumerate(corpus.standings):
        bitext, own = corpus.bitext(block), rows_of(links, block)
        sources = _spelt(Ragged(bitext.source_spellings, bitext.source_offsets), corpus.source.words)
        targets = _spelt(Ragged(bitext.target_tokens["word"], bitext.target_offsets), corpus.target.words)
        lemmas = _spelt(Ragged(bitext.source_tokens["lemma"], bitext.source_offsets), corpus.source.words)
        listed = own.values.tolist()
        for source, target, own_lemmas, (start, end) in zip(
            sources, targets, lemmas, pairwise(own.offsets.tolist()), strict=True
        ):
            # Slots beyond the words are the particles that preordering adds.
            real = sorted(link for link in listed[start:end] if link[0] < len(source))
            yield AlignedPair(source, target, real, kind, weight, is_terms, own_lemmas)
