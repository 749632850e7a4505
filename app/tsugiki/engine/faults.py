"""What a check can find wrong with a candidate, and what the next search is told in order to avoid it."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from tsugiki.backends.backend import Demands


class Gravity(IntEnum):
    """If no candidate passes, the one whose worst fault is the least grave wins."""

    FORM = 0  # a mark or a clitic
    WORDS = 1  # some are left out or repeated
    NEGATION = 2
    VALUE = 3


class Added(NamedTuple):
    """A target word should not be there. Source words are named by the offset of their first character."""

    word: str
    grounds: frozenset[int]  # the source words that may give it all the same
    origins: frozenset[int]  # those that gave it here


class Lost(NamedTuple):
    """A source word has left no trace."""

    offset: int
    spellings: Sequence[str]  # any one of which would do
    plainly: Sequence[str] | None = None  # the words to write for it if no rule will


class Doubled(NamedTuple):
    """A subject is there twice: once for its empty category, and once from a rule that holds it anyway."""

    word: str


class Fault(NamedTuple):
    reason: str  # for explanations
    gravity: Gravity
    cause: Added | Lost | Doubled | None = None


def with_remedies(demands: Demands, faults: Iterable[Fault]) -> Demands:
    """Bar what was added and require what was lost. Where that was demanded already, fix the source word."""
    barred, required, fixed = dict(demands.barred), dict(demands.required), dict(demands.fixed)
    for _, gravity, cause in faults:
        if isinstance(cause, Added):
            if cause.word in demands.barred and gravity is Gravity.VALUE:
                fixed |= {
                    offset: fixed.get(offset) for offset in cause.origins - cause.grounds or cause.origins
                }
            barred[cause.word] = cause.grounds
        elif isinstance(cause, Lost):
            if cause.offset in demands.required and cause.plainly:
                fixed[cause.offset] = cause.plainly
            required[cause.offset] = cause.spellings
        elif isinstance(cause, Doubled):
            demands = demands._replace(states_persons=False)
    return demands._replace(barred=barred, required=required, fixed=fixed)
