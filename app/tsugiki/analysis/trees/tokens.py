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

    Words are looked up in lower case, but those tagged NNP first as they stand: May is not may, nor US us.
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
    """Return the source symbol that stands for each label as a variable of a rule."""
    return np.array([word_id(symbol("label", label)) for label in grammar.labels], np.int32)
