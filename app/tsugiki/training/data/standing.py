"""What the rows of a corpus count for."""

from typing import NamedTuple


class Standing(NamedTuple):
    weight: float = 1.0
    kind: str | None = None
    is_terms: bool = False  # a term is a rule only as a whole, and no language model reads it
