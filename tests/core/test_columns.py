import gc
from typing import NamedTuple

import numpy as np
import pytest

from tsugiki.core.columns import COLUMN, cell, directory, find_sorted, pack


class Part(NamedTuple):
    values: np.ndarray


def records_of(values):
    return directory([Part(pack(values))], np.dtype([("values", COLUMN)]))


@pytest.mark.parametrize("width", [0, 1, 7, 8, 13, 31, 33, 57, 58, 63])
def test_values_of_any_width_come_back(width):
    values = np.random.default_rng(width).integers(0, (1 << width) - 1, 131, endpoint=True)
    records = records_of(values)
    gc.collect()
    assert [cell(records[0]["values"], at) for at in range(len(values))] == values.tolist()


def test_a_sorted_range_is_searched_within_its_bounds():
    values = [1, 4, 5, 9, 12, 13]
    column = records_of(np.array(values))[0]["values"]
    for start in range(7):
        for end in range(start, 7):
            for value in range(15):
                expected = values.index(value) if value in values[start:end] else -1
                assert find_sorted(column, start, end, value) == expected


@pytest.mark.parametrize("values", [[3, -1], [0.5]])
def test_what_is_no_count_is_refused(values):
    with pytest.raises(ValueError, match="negative or fractional"):
        pack(np.array(values))
