"""Parsed sentences as arrays, which is how everything after the parser sees them."""

from collections.abc import Callable, Sequence

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.grammar import Grammar
from tsugiki.core.arrays import Ints, Ragged, offsets_of
from tsugiki.core.vocabulary import symbol

_NAME_TAGS = frozenset(("NNP", "NNPS"))

TOKEN = np.dtype(
    [
        ("word", np.int32),
        ("lemma", np.int32),
        ("tag", np.int32),
        ("head", np.int32),
        ("role", np.int16),
        ("category", np.int16),
    ]
)


def encode_tokens(sentences: Sequence[Sentence], grammar: Grammar, word_id: Callable[[str], int]) -> Ragged:
    """Return a row of TOKEN records for each sentence.

    Words are looked up in lower case. A word that is tagged as a name is first tried with its capitals, so
    that the month May is not taken for the verb may.
    """
    rows = [
        (
            (tag in _NAME_TAGS and word_id(word)) or word_id(word.lower()),
            word_id(lemma.lower()),
            word_id(symbol("tag", tag)),
            head,
            grammar.role_ids[role],
            grammar.categories[upos],
        )
        for sentence in sentences
        for word, lemma, tag, head, role, upos in zip(
            sentence.words,
            sentence.lemmas,
            sentence.xpos,
            sentence.heads,
            grammar.role_names(sentence),
            sentence.upos,
            strict=True,
        )
    ]
    return Ragged(np.array(rows, TOKEN), offsets_of([len(sentence) for sentence in sentences]))


def label_symbols(grammar: Grammar, word_id: Callable[[str], int]) -> Ints:
    """Return, for each phrase label, the source symbol that stands for a gap with that label in a rule."""
    return np.array([word_id(symbol("label", label)) for label in grammar.labels], np.int32)
