"""The unit of caching, scheduling and removing duplicates. Any layer may import this module."""

from typing import NamedTuple

CLOSE = 60  # the least percentage of a hint whose translation is kept, and repaired


class Hint(NamedTuple):
    """A memory's unit that is similar to a sentence."""

    source: str
    target: str
    percent: int  # how alike the two sources are, up to 99


class Segment(NamedTuple):
    """A sentence, with all else of its own that decides its translation.

    Equal segments share one result. The cache key and the workers' messages are derived from the fields and
    their annotations, so a new field needs no change there. Give it a default, and a type that is hashable
    and fits JSON: a string, number, boolean or None, or a tuple or named tuple of those.
    """

    text: str  # normalised, with a marker in place of each protected span
    formality: str = "default"  # a backend may heed it, but the request sees to it afterwards in any case
    hints: tuple[Hint, ...] = ()  # newest first. They are in the key, so no cache can hide a correction.
