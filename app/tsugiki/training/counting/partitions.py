"""Records dealt into files, so that all those with one key can be counted together in little memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Longs, Records, offsets_of

_MOST_PARTITIONS = np.iinfo(np.uint16).max


class Dealt(NamedTuple):
    """Partition p gets records[bounds[p]:bounds[p + 1]]."""

    records: Records
    bounds: Longs


def partition_count(records: int, each: int) -> int:
    return min(records // each + 1, _MOST_PARTITIONS)


def deal(records: Records, hashes: Longs, count: int) -> Dealt:
    """Put records with equal hashes into the same one of `count` partitions, keeping their order."""
    partitions = ((hashes >> 20) % count).astype(np.uint16)  # so narrow that the sort takes linear time
    order = np.argsort(partitions, kind="stable")
    return Dealt(records.take(order), offsets_of(np.bincount(partitions, minlength=count)))


class Partitions:
    def __init__(self, folder: Path, count: int, dtype: np.dtype[np.void]) -> None:
        folder.mkdir()
        self._paths, self._dtype = [folder / str(number) for number in range(count)], dtype

    def __len__(self) -> int:
        return len(self._paths)

    def append(self, number: int, records: Records) -> None:
        with self._paths[number].open("ab") as file:
            file.write(records.view(np.uint8))

    def add(self, dealt: Dealt) -> None:
        for number, records in enumerate(np.split(dealt.records, dealt.bounds[1:-1])):
            self.append(number, records)

    def drain(self) -> Iterator[Records]:
        """Yield each partition's records, and give its room on disk back."""
        for path in filter(Path.exists, self._paths):
            records = np.fromfile(path, self._dtype)
            path.unlink()
            yield records
