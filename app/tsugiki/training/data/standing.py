"""What pairs count for: in learning, or as a dev set."""

from collections.abc import Sequence
from typing import NamedTuple


class Standing(NamedTuple):
    weight: float = 1.0
    kind: str | None = None
    is_terms: bool = False  # a term is a rule only as a whole, and no language model reads it


class DevPairs(NamedTuple):
    name: str
    pairs: Sequence[tuple[str, str]]
