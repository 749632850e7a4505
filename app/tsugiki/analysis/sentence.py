"""An analysed sentence."""

from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

ROOT = -1


@dataclass(slots=True)
class Sentence:
    """Parallel columns with one entry per token. Those of steps that have not run are empty."""

    text: str
    words: list[str]
    starts: list[int]  # character offsets into `text`
    ends: list[int]
    lemmas: list[str] = field(default_factory=list)
    upos: list[str] = field(default_factory=list)
    xpos: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)  # a token's index, or ROOT for exactly one token
    relations: list[str] = field(default_factory=list)  # UD relations, with their subtypes
    # On request: log P(head of token i is token j) at [i, j + 1], and of its being the root at [i, 0].
    arc_scores: NDArray[np.float32] | None = None
    # Japanese only, from UniDic, and "" where it has none.
    inflections: list[str] = field(default_factory=list)  # the conjugation form, such as 連用形-促音便
    readings: list[str] = field(default_factory=list)  # of the word as it stands, in katakana

    def __len__(self) -> int:
        return len(self.words)


COLUMNS = tuple(column.name for column in fields(Sentence) if column.name not in ("text", "arc_scores"))
