"""What each row of the analysed corpus counts for. Sentence pairs come first, then a dictionary's entries."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Bytes, Longs, Ragged


class Rows(NamedTuple):
    sentences: int  # how many rows are running text
    weights: Bytes  # how many times each row counts

    def of_sentences(self, rows: Ragged) -> Ragged:
        return Ragged(rows.values[: rows.offsets[self.sentences]], rows.offsets[: self.sentences + 1])


def weigh_rows(origins: Longs, pair_count: int, favoured_pairs: int, favour: int) -> Rows:
    """`origins` numbers the pair that each row came from, and goes on from there through the entries."""
    is_favoured = (origins < favoured_pairs) | (origins >= pair_count)
    return Rows(int(np.searchsorted(origins, pair_count)), np.where(is_favoured, favour, 1).astype(np.uint8))
