"""A batch of sentences as the statistical backends take it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tsugiki.analysis.source import Analysed
from tsugiki.backends.search.matching import PIECE, SOURCE_FACTORS
from tsugiki.core.arrays import NONE, Doubles, Ints, Longs, Ragged, Records, row_numbers

if TYPE_CHECKING:
    from tsugiki.backends.search.advised import Advised

_BEYOND_ANY_VOCABULARY = 1 << 30


class Source(NamedTuple):
    sentences: Sequence[Analysed]
    tokens: Ragged  # of TOKEN records; no row is empty
    copies: Ints  # for each token, the target word that stands in where no rule fits, or NONE to drop it


class Prepared(NamedTuple):
    """One sentence, ready to be decoded."""

    analysed: Analysed
    tokens: Records  # its TOKEN records
    pieces: Records  # the PIECE records that rules are matched to
    forest: Any  # for the tree decoder
    kind: int = 0  # of text: the likeliest of the model's
    kind_shares: Doubles = np.ones(1)  # how likely each is
    advised: "Advised | None" = None  # what to decode with, if a memory has advice for the sentence


def original_order(tokens: Ragged) -> Ragged:
    positions = np.arange(len(tokens.values)) - tokens.offsets[row_numbers(tokens)]
    return Ragged(positions.astype(np.int32), tokens.offsets)


def slot_symbols(tokens: Ragged, slots: Ragged, particles: Ints | None) -> tuple[Ints, Longs]:
    """Return each slot's symbols, one for each source factor, and its index in the batch's tokens.

    A pseudo-particle, which `particles` names by role, has the index NONE.
    """
    sentences = row_numbers(slots)
    sizes = np.diff(tokens.offsets)[sentences]
    indices = tokens.offsets[sentences] + slots.values % sizes
    records = tokens.values[indices]
    symbols = np.empty((len(indices), len(SOURCE_FACTORS)), np.int32)
    symbols[:, 0], symbols[:, 1] = records["word"], records["lemma"]
    tagged = records["word"].astype(np.int64) * 1_000_003 + records["tag"]
    symbols[:, 2] = _BEYOND_ANY_VOCABULARY + tagged % (_BEYOND_ANY_VOCABULARY - 1)
    if particles is not None:
        inserted = slots.values >= sizes
        symbols[inserted] = particles[records["role"][inserted], np.newaxis]
        indices[inserted] = NONE
    return symbols, indices


def word_pieces(source: Source, slots: Ragged, particles: Ints | None = None) -> Ragged:
    """Return a row of PIECE records for each arranged sentence."""
    pieces: Records = np.empty(len(slots.values), PIECE)
    pieces["symbols"], indices = slot_symbols(source.tokens, slots, particles)
    pieces["start"] = original_order(slots).values
    pieces["end"] = pieces["start"] + 1
    pieces["node"], pieces["token"] = NONE, slots.values
    pieces["copy"] = np.where(indices == NONE, NONE, source.copies[indices])
    return Ragged(pieces, slots.offsets)
