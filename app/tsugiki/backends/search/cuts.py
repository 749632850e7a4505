"""Where rules can be cut out of an aligned sentence pair. Both extractors describe their finds this way."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Longs, Record, Records
from tsugiki.core.compiled import kernel
from tsugiki.core.vocabulary import MAX_VARIABLES

MAX_TARGET = 12  # symbols in a rule's target side
UNLINKED = np.iinfo(np.int16).max  # the `low` of a token with no link, whose `high` is 0

LINK = np.dtype([("source", np.int16), ("target", np.int16)])
ALIGNED_TOKEN = np.dtype(
    [
        ("symbol", np.int32),
        ("low", np.int16),  # its links all lie in low:high on the other side
        ("high", np.int16),
        ("lexical", np.float32),  # the log probability of this word given those that it is linked to
        ("content", np.uint8),  # whether losing it would lose meaning
        ("negation", np.uint8),
        ("barred", np.uint8),  # a number or protected span that the other side lacks
    ]
)
_SPANS = [("start", np.int16), ("end", np.int16), ("target_start", np.int16), ("target_end", np.int16)]
CUT = np.dtype(
    [
        ("sentence", np.int32),
        *_SPANS,
        ("variables", np.int16),
        *((f"gap_{name}", kind, (MAX_VARIABLES,)) for name, kind in _SPANS),  # in source order
        ("gap_label", np.int32, (MAX_VARIABLES,)),
        ("orientations", np.uint8, (2,)),  # towards the previous and the next phrase
    ]
)


class AlignedCorpus(NamedTuple):
    source: Records
    source_offsets: Longs
    target: Records
    target_offsets: Longs
    links: Records
    link_offsets: Longs


@kernel
def is_closed(target: Records, low: int, high: int, start: int, end: int) -> bool:
    """Whether target[low:high] has no link that leaves the source span start:end."""
    for at in range(low, high):
        if target[at].high and (target[at].low < start or target[at].high > end):
            return False
    return True


@kernel
def place(cut: Record, sentence: int, start: int, end: int, target_start: int, target_end: int) -> None:
    cut.sentence, cut.start, cut.end, cut.target_start, cut.target_end = (
        sentence,
        start,
        end,
        target_start,
        target_end,
    )
    cut.variables = cut.orientations[0] = cut.orientations[1] = 0
