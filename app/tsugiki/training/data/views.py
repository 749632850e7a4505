"""The corpus with its source side in some arrangement, as aligners and extractors see it."""

from typing import NamedTuple

import numpy as np

from tsugiki.analysis.preorder.preorderer import Preorderer, arrange
from tsugiki.backends.search.source import original_order, slot_symbols
from tsugiki.core.arrays import NONE, Ints, Longs, Ragged, Records, row_numbers, select
from tsugiki.training.data.bitext import Bitext


class View(NamedTuple):
    slots: Ragged
    symbols: Ints  # [position in the corpus, source factor]
    tokens: Longs  # each position's index among the corpus's tokens, or NONE
    ties: Records


def view_of(bitext: Bitext, preorderer: Preorderer | None) -> View:
    slots = arrange(preorderer, bitext.source) if preorderer else original_order(bitext.source)
    symbols, indices = slot_symbols(bitext.source, slots, preorderer.particles if preorderer else None)
    ties = bitext.source_ties[indices]
    ties[indices == NONE] = 0
    return View(slots, symbols, indices, ties)


def links_to_slots(links: Ragged, view: View) -> Ragged:
    """Turn links from positions in the view into links from slots, which any view can use."""
    converted = links.values.copy()
    converted["source"] = view.slots.values[view.slots.offsets[row_numbers(links)] + links.values["source"]]
    return Ragged(converted, links.offsets)


def links_in_view(links: Ragged, view: View, bitext: Bitext) -> Ragged:
    """Turn links from slots into links from positions in the view, leaving out slots that it lacks."""
    bases = 2 * bitext.source_offsets
    positions = np.full(bases[-1], NONE, np.int32)
    positions[bases[row_numbers(view.slots)] + view.slots.values] = original_order(view.slots).values
    sentences = row_numbers(links)
    converted = links.values.copy()
    converted["source"] = positions[bases[sentences] + links.values["source"]]
    return select(Ragged(converted, links.offsets), converted["source"] != NONE)
