"""Cutting a unit of several sentences into a pair for each."""

import re

from tsugiki.memory.variables import variables
from tsugiki.text.document import split_sentences

_STOP_INSIDE = re.compile(r"[.!?][\"'”’)]*\s+\S|[。！？].")
_MOST_UNEVEN = 2  # times that a sentence's share of one side may be its share of the other


def sentence_pairs(original: str, translation: str, source: str, target: str) -> list[tuple[str, str]]:
    """Pair up a unit's sentences, if its sides split alike: in number, in length and in their variables."""
    if not (_STOP_INSIDE.search(original) and _STOP_INSIDE.search(translation)):
        return []
    ours, theirs = split_sentences(original, source), split_sentences(translation, target)
    if len(ours) != len(theirs) or len(ours) < 2:
        return []
    pairs = list(zip(ours, theirs, strict=True))
    keys = [[{variable.key for variable in variables(side)} for side in pair] for pair in pairs]
    shared = set().union(*(one for one, _ in keys)) & set().union(*(other for _, other in keys))
    for (one, other), (our_keys, their_keys) in zip(pairs, keys, strict=True):
        # Short sentences vary too much to be judged by length, so each counts as somewhat longer.
        ratio = (len(one) / len(original) + 0.1) / (len(other) / len(translation) + 0.1)
        if not 1 / _MOST_UNEVEN <= ratio <= _MOST_UNEVEN or (our_keys ^ their_keys) & shared:
            return []
    return pairs
