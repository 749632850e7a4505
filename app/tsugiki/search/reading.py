"""Reading a finished derivation in Python."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.arrays import NONE, Ints, Records
from tsugiki.compiled import routine
from tsugiki.search.kbest import Derivations
from tsugiki.search.tables import MAX_SOURCE


class Word(NamedTuple):
    text: str
    tokens: list[int]  # the source tokens that it is aligned to
    step: int
    copied: bool  # no rule knew its token


@routine
def _links(outputs: Records, steps: Records, matches: Records, pieces: Records) -> Ints:
    """Return rows of a target position and a source slot."""
    links, count = np.empty((len(outputs) * MAX_SOURCE, 2), np.int32), 0
    for at, output in enumerate(outputs):
        match = matches[steps[output.step].match]
        for bit in range(match.size):
            if output.links >> bit & 1 and pieces[match.pieces[bit]].token != NONE:
                links[count, 0], links[count, 1] = at, pieces[match.pieces[bit]].token
                count += 1
    return links[:count]


def read_words(best: Derivations, number: int, target_words: Sequence[str], token_count: int) -> list[Word]:
    """Return a derivation's target words. Links to pseudo-particles are left out."""
    outputs = best.outputs[number, : best.lengths[number]]
    words = [Word(target_words[word], [], step, bool(copied)) for word, step, _, copied in outputs.tolist()]
    for at, slot in _links(outputs, best.steps[number], best.matches, best.pieces).tolist():
        if slot < token_count:
            words[at].tokens.append(slot)
    return words
