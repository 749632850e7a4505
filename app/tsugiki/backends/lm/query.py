"""Scoring words from left to right. A state is the longest context so far that some n-gram extends.

Each n-gram is one 64-bit arc in a hash table, which leads from a state along a token to the next state.
Each state is one 64-bit context. `tsugiki.backends.lm.indexing` builds both.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Ints, Record, Records, mix
from tsugiki.core.columns import COLUMN, wide_cell
from tsugiki.core.compiled import kernel
from tsugiki.core.costs import COST_STEP
from tsugiki.core.vocabulary import BEGIN, END

MAX_ORDER = 9
NO_CONTEXT = 0  # the state that has seen nothing

# From its lowest bit, an arc holds the n-gram's cost, the next state, the last token, and which probe finds
# it, counting from one. A context holds its back-off cost, the state without its first token, a filter with
# one bit set for each token that extends it, and its length.
COST_BITS, STATE_BITS, TOKEN_BITS, FILTER_BITS = 8, 27, 22, 24
TOKEN_SHIFT = FILTER_SHIFT = COST_BITS + STATE_BITS
PROBE_SHIFT, LENGTH_SHIFT = TOKEN_SHIFT + TOKEN_BITS, FILTER_SHIFT + FILTER_BITS
MOST_PROBES = (1 << (63 - PROBE_SHIFT)) - 1
SLOTS_EACH_STATE = 3  # at least; see `home_slot`

_GOLDEN_TURN = -0x61C8864680B583EB  # 2^64 divided by the golden ratio, as a signed number

LANGUAGE_MODEL = np.dtype([(name, COLUMN) for name in ("unigrams", "arcs", "contexts")])


class LanguageModels(NamedTuple):
    """The language models that one translation model uses."""

    each: Records  # of LANGUAGE_MODEL
    tokens: Ints  # [model, target word]: the word itself, or one of its factors
    spellings: Ints  # for each target word, the first that is spelt the same


@kernel
def home_slot(state: int, token: int, slots: int) -> int:
    """Return where the search for an arc starts, in a table that has room for all its probes after `slots`.

    The first n multiples of the golden ratio lie more than 1/3n of a turn apart. So no two states share a
    home for the same token, and an arc's token and probe number identify it exactly, without its state.
    """
    return (((state * _GOLDEN_TURN >> 32) + mix(0, token)) & 0xFFFFFFFF) * slots >> 32


@kernel
def filter_bit(token: int) -> int:
    return 1 << (FILTER_SHIFT + ((mix(0, token) & 0xFFFF) * FILTER_BITS >> 16))


@kernel
def log_probability(entry: int) -> float:
    """Return an arc's log probability, or a context's back-off weight."""
    return np.float32((entry & ((1 << COST_BITS) - 1)) * -COST_STEP)  # type: ignore[return-value]


@kernel
def linked_state(entry: int) -> int:
    """Return the state that follows an arc, or that a context backs off to."""
    return (entry >> COST_BITS) & ((1 << STATE_BITS) - 1)


@kernel
def _find_arc(model: Record, state: int, token: int) -> int:
    """Return the arc, or 0. Arcs lie in the order of their homes, so a lower probe number ends the search."""
    slot, probe = home_slot(state, token, model.arcs.length - MOST_PROBES), 1
    while True:
        arc = wide_cell(model.arcs, slot)
        if arc >> TOKEN_SHIFT == probe << TOKEN_BITS | token:
            return arc
        if arc >> PROBE_SHIFT < probe:
            return 0
        slot, probe = slot + 1, probe + 1


@kernel
def advance(model: Record, state: int, token: int) -> tuple[float, int, int]:
    """Return the token's log probability, the next state, and the length of the n-gram that matched."""
    score, bit = 0.0, filter_bit(token)
    while state != NO_CONTEXT:
        context = wide_cell(model.contexts, state)
        if context & bit:
            arc = _find_arc(model, state, token)
            if arc:
                return score + log_probability(arc), linked_state(arc), (context >> LENGTH_SHIFT) + 1
        score += log_probability(context)
        state = linked_state(context)
    arc = wide_cell(model.unigrams, token)
    return score + log_probability(arc), linked_state(arc), 1


@kernel
def opening_state(model: Record) -> int:
    return linked_state(wide_cell(model.unigrams, BEGIN))


@kernel
def sentence_score(models: LanguageModels, number: int, words: Ints, length: int) -> float:
    """Return the log probability that one of the models gives words[:length] as a whole sentence."""
    model = models.each[number]
    total, state = 0.0, opening_state(model)
    for at in range(length):
        score, state, _ = advance(model, state, models.tokens[number, words[at]])
        total += score
    return total + advance(model, state, END)[0]
