"""Keeping a search from the rules that would give a wrong value, or put placeholders out of order.

Such a rule is made very dear and is not removed, so that every sentence still has some translation.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.tables import INVERTED_RULE, target_span
from tsugiki.core.arrays import NONE, Ints, Record, Records
from tsugiki.core.columns import cell
from tsugiki.core.compiled import kernel
from tsugiki.core.vocabulary import FIRST_WORD, VARIABLE

PENALTY = 1000.0

TIE = np.dtype([("token", np.int32), ("spelling", np.int32)])


class Constraints(NamedTuple):
    barred: Records  # TIE records: only a rule that covers one of its tokens may write a spelling
    required: Records  # TIE records, by token: the rule that covers a token must write one of its spellings
    ordered: Ints  # the positions of the words that must come out in the order in which they stand
    spellings: Ints  # for each target word, the first one that is spelt the same


@kernel
def holds_ordered(constraints: Constraints, start: int, end: int) -> bool:
    found = False
    for position in constraints.ordered:
        found |= start <= position < end
    return found


@kernel
def _covers(pieces: Records, match: Record, token: int) -> bool:
    found = False
    for at in range(match.size):
        found |= token != NONE and pieces[match.pieces[at]].token == token
    return found


@kernel
def _writes(table: Record, constraints: Constraints, rule: int, spelling: int) -> bool:
    found = False
    start, end = target_span(table, rule)
    for at in range(start, end):
        word = cell(table.targets, at)
        found |= word >= FIRST_WORD and constraints.spellings[word] == spelling
    return found


@kernel
def _keeps_order(table: Record, constraints: Constraints, pieces: Records, match: Record, rule: int) -> bool:
    latest = 0
    start, end = target_span(table, rule)
    for at in range(start, end):
        symbol, variable = cell(table.targets, at), VARIABLE
        for place in range(match.size):
            piece = pieces[match.pieces[place]]
            is_written = symbol == variable if piece.node != NONE else cell(table.links, at) >> place & 1 == 1
            variable += piece.node != NONE
            if is_written and holds_ordered(constraints, piece.start, piece.end):
                if place < latest:
                    return False
                latest = place
    return True


@kernel
def penalty(table: Record, constraints: Constraints, pieces: Records, match: Record, rule: int) -> float:
    """Return what a rule costs for the constraints that it would break at this match."""
    if rule <= INVERTED_RULE:  # the last of the built-in rules
        return 0.0
    broken = 0
    for tie in constraints.barred:
        if _writes(table, constraints, rule, tie.spelling):
            is_allowed = False
            for other in constraints.barred:
                is_allowed |= other.spelling == tie.spelling and _covers(pieces, match, other.token)
            broken |= not is_allowed
    is_met = False
    for at, tie in enumerate(constraints.required):
        if _covers(pieces, match, tie.token):
            is_met |= _writes(table, constraints, rule, tie.spelling)
            if at + 1 == len(constraints.required) or constraints.required[at + 1].token != tie.token:
                broken += not is_met
                is_met = False
    if len(constraints.ordered):
        broken += not _keeps_order(table, constraints, pieces, match, rule)
    return PENALTY * broken
