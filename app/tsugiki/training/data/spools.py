"""Rows of text kept on disk for the length of a run, and cut into the batches that are analysed together."""

import itertools
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

Row = Sequence[str]

_SHORTEST_BATCH, _FURTHER_ROWS, _LONGEST_BATCH = 1000, 1000, 5000


class Spool(NamedTuple):
    path: Path
    size: int

    def read(self) -> Iterator[Row]:
        with self.path.open(encoding="utf-8", newline="\n") as lines:
            yield from (line[:-1].split("\t") for line in lines)

    def spread(self, count: int) -> Iterator[Row]:
        """Yield `count` rows, evenly spaced."""
        return (row for number, row in enumerate(self.read()) if number * count % self.size < count)


class Spooler:
    def __init__(self, folder: Path) -> None:
        self._paths = (folder / f"rows-{number}" for number in itertools.count())

    def write(self, rows: Iterable[Row]) -> Spool:
        """No cell may hold a tab or a line feed."""
        path, size = next(self._paths), 0
        with path.open("w", encoding="utf-8", newline="\n") as file:
            for row in rows:
                file.write("\t".join(row) + "\n")
                size += 1
        return Spool(path, size)


def batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Cut where a row's own hash says so, so that a row more or less changes only the batches near it."""
    batch: list[Row] = []
    for row in rows:
        batch.append(row)
        is_cut = len(batch) >= _SHORTEST_BATCH and zlib.crc32(row[0].encode()) % _FURTHER_ROWS == 0
        if is_cut or len(batch) == _LONGEST_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch
