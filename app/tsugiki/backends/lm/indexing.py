"""Turning stored language models into the form that `tsugiki.backends.lm.query` searches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import (
    COST_BITS,
    LANGUAGE_MODEL,
    LENGTH_SHIFT,
    MAX_ORDER,
    MOST_PROBES,
    PROBE_SHIFT,
    SLOTS_EACH_STATE,
    STATE_BITS,
    TOKEN_BITS,
    TOKEN_SHIFT,
    LanguageModels,
    filter_bit,
    home_slot,
)
from tsugiki.core.arrays import Bytes, Ints, Longs, offsets_of, read_only
from tsugiki.core.columns import directory, pack_wide
from tsugiki.core.compiled import routine
from tsugiki.core.trie import Trie, parents_of
from tsugiki.core.vocabulary import END, UNKNOWN

_SLOTS_EACH_ARC = 1.3
_ATTEMPTS = 8  # each with a larger table; the first all but always succeeds


class StoredLanguageModel(NamedTuple):
    """A trie of n-grams with two costs for each node."""

    fanout: Ints
    labels: Ints
    costs: Bytes
    backoff_costs: Bytes
    tokens: Ints  # what this model sees of each target word: the word itself, or one of its factors


class IndexedLanguageModel(NamedTuple):
    """One model, ready to search. It depends on no other part, so all that hold the model can share it."""

    unigrams: Longs
    arcs: Longs
    contexts: Longs
    tokens: Ints


def _check(model: StoredLanguageModel) -> None:
    unigrams = model.labels[1 : 1 + int(model.fanout[0])]
    if not len(model.costs) == len(model.backoff_costs) == len(model.labels):
        raise ValueError("a language model's columns differ in length")
    if any(costs.min() < 0 or costs.max() >= 1 << COST_BITS for costs in (model.costs, model.backoff_costs)):
        raise ValueError("a language model has a cost that does not fit in a byte")
    if (
        (unigrams != np.arange(len(unigrams))).any()
        or len(unigrams) <= max(model.tokens.max(), model.labels.max(), END)
        or model.tokens.min() < 0
    ):
        raise ValueError("a language model lacks a word")
    if len(unigrams) > 1 << TOKEN_BITS or np.count_nonzero(model.fanout) > 1 << STATE_BITS:
        raise ValueError(
            f"a language model has over {1 << TOKEN_BITS:,} words or {1 << STATE_BITS:,} contexts"
        )


def index_language_model(model: StoredLanguageModel) -> IndexedLanguageModel:
    """Raise ValueError for arrays that the kernels could not safely read."""
    parents = parents_of(Trie(model.fanout, model.labels))
    _check(model)
    labels, extensible = model.labels.astype(np.int32), model.fanout > 0
    states = (np.cumsum(extensible) - 1).astype(np.int32)  # those of the other nodes are set by `_link`
    contexts = model.backoff_costs[extensible].astype(np.int64)
    if not _link(parents, labels, 1 + offsets_of(model.fanout), states, contexts):
        raise ValueError("a language model has an n-gram that is too long or lacks its suffix")
    arcs = model.costs.astype(np.int64) | states.astype(np.int64) << COST_BITS
    longer = 1 + int(model.fanout[0])
    slots = max(int(_SLOTS_EACH_ARC * (len(arcs) - longer)), SLOTS_EACH_STATE * len(contexts))
    for attempt in range(_ATTEMPTS):
        table = _hash(states[parents[longer:]], labels[longer:], arcs[longer:], slots + attempt * slots // 4)
        if len(table):
            columns = pack_wide(arcs[1:longer]), pack_wide(table), pack_wide(contexts)
            return IndexedLanguageModel(*columns, model.tokens.astype(np.int32))
    raise ValueError("a language model's n-grams do not fit a hash table")


@routine
def _link(parents: Ints, labels: Ints, first_child: Longs, states: Ints, contexts: Longs) -> bool:
    """Complete the contexts, and give each n-gram that nothing extends the state of its suffix."""
    suffixes = np.zeros(len(parents), np.int32)
    for node in range(1, len(parents)):
        parent = parents[node]
        length = (contexts[states[parent]] >> LENGTH_SHIFT) + 1
        contexts[states[parent]] |= filter_bit(labels[node])
        if parent:
            start, end = first_child[suffixes[parent]], first_child[suffixes[parent] + 1]
            suffix = start + np.searchsorted(labels[start:end], labels[node])
            if suffix == end or labels[suffix] != labels[node] or length > MAX_ORDER:
                return False
            suffixes[node] = suffix
        if first_child[node] == first_child[node + 1]:
            states[node] = states[suffixes[node]]
        else:
            contexts[states[node]] |= length << LENGTH_SHIFT | np.int64(states[suffixes[node]]) << COST_BITS
    return True


@routine
def _hash(states: Ints, tokens: Ints, arcs: Longs, slots: int) -> Longs:
    """Return a Robin Hood hash table of the arcs, or an empty one if an arc would lie too far from home."""
    table = np.zeros(slots + MOST_PROBES, np.int64)
    for number in range(len(arcs)):
        slot = home_slot(states[number], tokens[number], slots)
        arc = arcs[number] | np.int64(tokens[number]) << TOKEN_SHIFT | 1 << PROBE_SHIFT
        while table[slot]:
            if table[slot] >> PROBE_SHIFT < arc >> PROBE_SHIFT:
                table[slot], arc = arc, table[slot]
            if arc >> PROBE_SHIFT == MOST_PROBES:
                return table[:0]
            slot, arc = slot + 1, arc + (1 << PROBE_SHIFT)
        table[slot] = arc
    return table


def join_language_models(models: Sequence[IndexedLanguageModel], spellings: Ints) -> LanguageModels:
    """Put models side by side, for a vocabulary in which word i is spelt as word spellings[i] is."""
    tokens = np.full((len(models), len(spellings)), UNKNOWN, np.int32)
    for seen, model in zip(tokens, models, strict=True):
        known = len(model.tokens)
        seen[:known] = model.tokens
        # A base's model sees each word that adapting added as it sees its own of that spelling, if any.
        seen[known:] = seen[spellings[known:]]
    return LanguageModels(
        *map(read_only, (directory(models, LANGUAGE_MODEL), tokens, spellings.astype(np.int32)))
    )
