"""Pairs from two files that hold a sentence and its translation on the same line."""

import re
from collections.abc import Iterator
from pathlib import Path

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import heading_meaning
from tsugiki.formats.files.opening import lines, unpacked_name
from tsugiki.formats.pairs.columns import SAMPLE_ROWS, choose_columns
from tsugiki.formats.pairs.units import Unit


def _name_heading(path: Path) -> str:
    """Return the part of a name such as `train.en` or `manual_ja.txt` that gives its language."""
    parts = re.split(r"[._]", unpacked_name(path).name.removesuffix(".txt"))
    return parts[-1] if heading_meaning(parts[-1]) and "-" not in parts[-1] else ""


def aligned_units(files: list[tuple[Path, str]], source: str, target: str) -> Iterator[Unit]:
    """Pair up two files, given with their text, line for line."""
    paths = [path for path, _ in files]
    sides = [[line.strip() for line in lines(text.rstrip())] for _, text in files]
    lengths = [len(side) for side in sides]
    # Blank last lines do not count, unless they stand for the other file's last sentences.
    for side, (_, text) in zip(sides, files, strict=True):
        if len(side) < max(lengths) == sum(1 for _ in lines(text)):
            side += [""] * (max(lengths) - len(side))
    if len(sides[0]) != len(sides[1]):
        raise InputError(
            f"{paths[0]} has {lengths[0]:,} lines and {paths[1]} has {lengths[1]:,}, so line "
            f"{min(lengths) + 1:,} has no partner. Line-aligned files must be equally long."
        )
    rows = [cells for cells in zip(*sides, strict=True) if any(cells)]
    if rows:
        place = f"{paths[0]} and {paths[1]}, line 1"
        remedy = f"end the files' names in .{source} and .{target}"
        headings = [_name_heading(path) for path in paths]
        first, second = choose_columns(rows[:SAMPLE_ROWS], headings, source, target, place, remedy)
        yield from ((cells[first], cells[second]) for cells in rows)
