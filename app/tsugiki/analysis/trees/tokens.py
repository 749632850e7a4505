"""Parsed sentences as arrays, which is how everything after the parser sees them."""

from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.grammar import Grammar
from tsugiki.core.arrays import Ints, Ragged, offsets_of, ragged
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


def _word_id(word: str, tag: str, word_id: Callable[[str], int]) -> int:
    """Words are looked up in lower case. A name is first tried as it is, so that May is not taken for may."""
    return (tag in _NAME_TAGS and word_id(word)) or word_id(word.lower())


def encode_words(sentences: Sequence[Sentence], word_id: Callable[[str], int]) -> Ragged:
    """Return rows of TOKEN records that have only their spoken words, and so need no parse."""
    ids = ragged(
        [
            [
                _word_id(word, tag, word_id)
                for word, tag, start, end in zip(
                    one.words, one.xpos or repeat(""), one.starts, one.ends, strict=False
                )
                if start < end
            ]
            for one in sentences
        ]
    )
    tokens = np.zeros(len(ids.values), TOKEN)
    tokens["word"] = ids.values
    return Ragged(tokens, ids.offsets)


def encode_tokens(sentences: Sequence[Sentence], grammar: Grammar, word_id: Callable[[str], int]) -> Ragged:
    """Return a row of TOKEN records for each sentence."""
    rows = [
        (
            _word_id(word, tag, word_id),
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
