"""Letting language models see a placeholder or a copied word as the name that it mostly is.

A model knows nothing of what follows a word that it has never seen, so the decoder would save itself the
particle or preposition beside it.
"""

from collections.abc import Sequence

import numpy as np

from tsugiki.core.arrays import Ints
from tsugiki.core.vocabulary import UNKNOWN, symbol
from tsugiki.model.parts import unpack_words
from tsugiki.text.markers import LITERAL
from tsugiki.training.lm.target_side import TargetSide

_NAME_TAGS = symbol("tag", "NNP"), symbol("tag", "名詞-固有名詞")


def with_stand_ins(tokens: Ints, side: TargetSide, tag_names: Sequence[str], language: str) -> Ints:
    """Return an LM's tokens, with the commonest name's for words that the corpus says less about."""
    tags = [number for number, word in enumerate(tag_names) if word.startswith(_NAME_TAGS)]
    literals = [number for number, word in enumerate(unpack_words(side.words)) if word == LITERAL]
    counts = side.counts * (np.isin(side.tags, tags) & (tokens != UNKNOWN))
    if not counts.any():
        return tokens
    tokens, name = tokens.copy(), tokens[counts.argmax()]
    if side.counts[literals].sum() < counts.max() or not tokens[literals].any():
        tokens[literals] = name
    if language == "ja":  # into English, a copied word is as often a dictionary's noun or verb
        tokens[UNKNOWN] = name
    return tokens
