"""Reading the words and links of finished derivations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.cuts import LINK
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.tables import MAX_SOURCE
from tsugiki.core.arrays import NONE, Ragged, Records
from tsugiki.core.compiled import routine


class Word(NamedTuple):
    text: str
    tokens: list[int]  # the source tokens that it is aligned to
    step: int
    copied: bool  # no rule knew its token


@routine
def _links(outputs: Records, steps: Records, matches: Records, pieces: Records) -> Records:
    links, count = np.empty(len(outputs) * MAX_SOURCE, LINK), 0
    for at, output in enumerate(outputs):
        match = matches[steps[output.step].match]
        for bit in range(match.size):
            if output.links >> bit & 1 and pieces[match.pieces[bit]].token != NONE:
                links[count].source, links[count].target = pieces[match.pieces[bit]].token, at
                count += 1
    return links[:count]


@routine
def read_list(best: Derivations) -> tuple[Ragged, Ragged]:
    """Return a row of target words for each derivation, and one of LINK records from source slots."""
    count, total = len(best.scores), best.lengths[: len(best.scores)].sum()
    words = Ragged(np.empty(total, np.int32), np.zeros(count + 1, np.int64))
    links, offsets = np.empty(total * MAX_SOURCE, LINK), np.zeros(count + 1, np.int64)
    for number in range(count):
        outputs = best.outputs[number, : best.lengths[number]]
        for at, output in enumerate(outputs):
            words.values[words.offsets[number] + at] = output.word
        found = _links(outputs, best.steps[number], best.matches, best.pieces)
        for at in range(len(found)):
            links[offsets[number] + at] = found[at]
        words.offsets[number + 1] = words.offsets[number] + len(outputs)
        offsets[number + 1] = offsets[number] + len(found)
    return words, Ragged(links[: offsets[-1]], offsets)


def read_words(best: Derivations, number: int, target_words: Sequence[str], token_count: int) -> list[Word]:
    """Return a derivation's target words. Links to pseudo-particles are left out."""
    outputs = best.outputs[number, : best.lengths[number]]
    words = [Word(target_words[word], [], step, bool(copied)) for word, step, _, copied in outputs.tolist()]
    for slot, at in _links(outputs, best.steps[number], best.matches, best.pieces).tolist():
        if slot < token_count:
            words[at].tokens.append(slot)
    return words
