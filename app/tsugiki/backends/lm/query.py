"""Scoring words from left to right. A state is one trie node: the longest context that can be extended."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Bytes, Floats, Ints, Records, offsets_of, read_only
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.costs import COST_STEP
from tsugiki.core.trie import Trie, find_arc, index_tries
from tsugiki.core.vocabulary import BEGIN, END

MAX_ORDER = 9

CONTEXT = np.dtype([("backoff", np.float32), ("suffix", np.int32), ("length", np.int32)])


class StoredLanguageModel(NamedTuple):
    """A trie of n-grams with two costs for each node."""

    fanout: Ints
    labels: Ints
    costs: Bytes
    backoff_costs: Bytes
    tokens: Ints  # what this model sees of each target word: the word itself, or one of its factors


class LanguageModels(NamedTuple):
    """Any number of models in one set of arrays. An arc holds an n-gram's score and the state after it."""

    arcs: Records
    contexts: Records
    roots: Ints  # each model's state with no context
    tokens: Ints  # [model, target word]
    spellings: Ints  # for each target word, the first that is spelt the same


def load_language_models(models: list[StoredLanguageModel], spellings: Ints) -> LanguageModels:
    """Build the searchable form. Raise ValueError for arrays that the kernels could not safely read."""
    for model in models:
        unigrams = model.labels[1 : 1 + model.fanout[0]]
        if not len(model.costs) == len(model.backoff_costs) == len(model.labels):
            raise ValueError("a language model's columns differ in length")
        if (
            (unigrams != np.arange(len(unigrams))).any()
            or len(unigrams) <= max(model.tokens.max(), END)
            or model.tokens.min() < 0
        ):
            raise ValueError("a language model lacks a word")
    arcs, parents, labels = index_tries([Trie(model.fanout, model.labels) for model in models])
    contexts = np.zeros(len(parents), CONTEXT)
    contexts["backoff"] = np.concatenate([model.backoff_costs for model in models]) * -COST_STEP
    scores = (np.concatenate([model.costs for model in models]) * -COST_STEP).astype(np.float32)
    extensible = np.concatenate([model.fanout for model in models]).astype(np.int32)
    if not _link(arcs, contexts, parents, labels, scores, extensible):
        raise ValueError("a language model has an n-gram that is too long or lacks its suffix")
    roots = offsets_of([len(model.labels) for model in models])[:-1].astype(np.int32)
    # Words that were added to the vocabulary after a model was made are unknown to it.
    tokens = np.stack([np.pad(model.tokens, (0, len(spellings) - len(model.tokens))) for model in models])
    return LanguageModels(
        *map(read_only, (arcs, contexts, roots, tokens.astype(np.int32), spellings.astype(np.int32)))
    )


@routine
def _link(
    arcs: Records, contexts: Records, parents: Ints, labels: Ints, scores: Floats, fanout: Ints
) -> bool:
    """Find each node's suffix, and point each arc at the state that follows it."""
    states = np.arange(len(parents))
    for node in range(len(parents)):
        parent = parents[node]
        if parent == NONE:
            continue
        contexts[node].length = contexts[parent].length + 1
        contexts[node].suffix = parent
        if parents[parent] != NONE:
            slot = find_arc(arcs, contexts[parent].suffix, labels[node])
            if slot == NONE or contexts[node].length > MAX_ORDER:
                return False
            contexts[node].suffix = arcs[slot].node
        if fanout[node] == 0:
            states[node] = states[contexts[node].suffix]
    for arc in arcs:
        if arc.key != NONE:
            arc.score, arc.node = scores[arc.node], states[arc.node]
    return True


@kernel
def advance(models: LanguageModels, state: int, token: int) -> tuple[float, int, int]:
    """Return the token's log probability, the next state, and the length of the n-gram that matched."""
    score = 0.0
    while True:
        slot = find_arc(models.arcs, state, token)
        context = models.contexts[state]
        if slot != NONE:
            return score + models.arcs[slot].score, models.arcs[slot].node, context.length + 1
        score += context.backoff
        state = context.suffix


@kernel
def opening_state(models: LanguageModels, model: int) -> int:
    return advance(models, models.roots[model], BEGIN)[1]


@kernel
def sentence_score(models: LanguageModels, model: int, words: Ints, length: int) -> float:
    """Return the log probability of words[:length] as a whole sentence."""
    total, state = 0.0, opening_state(models, model)
    for at in range(length):
        score, state, _ = advance(models, state, models.tokens[model, words[at]])
        total += score
    return total + advance(models, state, END)[0]
