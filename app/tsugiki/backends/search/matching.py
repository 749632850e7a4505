"""Finding the rules that fit a sentence.

A rule's source side is a run of pieces that tile a span. A piece is a word or, for the tree decoder, a
constituent that stands as a variable. So one walk through the tables' tries serves both decoders.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import LanguageModels
from tsugiki.backends.search.constraints import Constraints, penalty
from tsugiki.backends.search.features import FIRST_LM, Scorer
from tsugiki.backends.search.tables import (
    BUILT_IN,
    COPY_RULE,
    DROP_RULE,
    MAX_SOURCE,
    ROOT,
    Tables,
    child,
    estimate,
    rule_score,
    rules_at,
    table_of,
    variable_count,
)
from tsugiki.core.arrays import NONE, Flags, Ints, Longs, Record, Records
from tsugiki.core.compiled import kernel, routine

SOURCE_FACTORS = ("surface", "lemma", "pos")  # the last is the word together with its tag

PIECE = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),
        ("symbols", np.int32, (len(SOURCE_FACTORS),)),
        ("node", np.int32),  # the constituent of a variable; NONE for a word
        ("token", np.int32),  # the analysed token behind a word
        ("copy", np.int32),  # the target word that stands in where no rule fits; NONE to drop it
    ]
)
MATCH = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),
        ("first", np.int32),  # its rules, and after ranking its options, are first:last
        ("last", np.int32),
        ("variables", np.int32),
        ("size", np.int32),
        ("pieces", np.int32, (MAX_SOURCE,)),
    ]
)
OPTION = np.dtype([("rule", np.int32), ("score", np.float32), ("estimate", np.float32)])


class Lattice(NamedTuple):
    """The pieces that start at position p are pieces[first[p]:first[p + 1]]."""

    pieces: Records
    first: Longs
    constituents_only: bool  # whether a match must have the span of some piece


class Matches(NamedTuple):
    """The matches that start at position p are matches[first[p]:first[p + 1]]."""

    matches: Records
    first: Longs
    options: Records  # each match's rules, best estimate first


@kernel
def knows(tables: Tables, symbol: int) -> bool:
    """Whether the first table has a rule for this word alone."""
    table = tables.each[BUILT_IN + 1]
    node = child(table, ROOT, symbol)
    if node == NONE:
        return False
    first, last = rules_at(table, node)
    return first < last


@kernel
def _note(
    matches: Records, count: int, lattice: Lattice, path: Ints, size: int, first: int, last: int
) -> int:
    """Store a match if there is room. Count it either way."""
    if count < len(matches):
        match = matches[count]
        match.start, match.end = lattice.pieces[path[0]].start, lattice.pieces[path[size - 1]].end
        match.first, match.last, match.size, match.variables = first, last, size, 0
        for at in range(size):
            match.pieces[at] = path[at]
            match.variables += lattice.pieces[path[at]].node != NONE
    return count + 1


@kernel
def _walk(
    table: Record,
    lattice: Lattice,
    start: int,
    work: tuple[Ints, Ints, Flags],
    out: Records,
    count: int,
) -> int:
    """Add one table's matches from `start`, depth first. `known` marks words that have a rule alone."""
    path, nodes, known = work
    pieces, reach = lattice.pieces, len(lattice.first) - 1
    if lattice.constituents_only:
        reach = start
        for at in range(lattice.first[start], lattice.first[start + 1]):
            reach = max(reach, pieces[at].end)
    depth, path[0], nodes[0] = 0, lattice.first[start] - 1, ROOT
    while depth >= 0:
        path[depth] += 1
        position = pieces[path[depth - 1]].end if depth else start
        if path[depth] >= lattice.first[position + 1]:
            depth -= 1
            continue
        piece = pieces[path[depth]]
        if piece.end > reach or (table.backoff and known[path[depth]]):
            continue
        node = child(table, nodes[depth], piece.symbols[table.factor])
        if node == NONE:
            continue
        fits = not lattice.constituents_only or (depth == 0 and piece.node == NONE)
        if depth and not fits:
            for at in range(lattice.first[start], lattice.first[start + 1]):
                fits |= pieces[at].end == piece.end
        first, last = rules_at(table, node) if fits else (0, 0)
        if first < last:
            count = _note(out, count, lattice, path, depth + 1, first, last)
            known[path[0]] |= depth == 0
        if piece.end < reach and depth + 1 < MAX_SOURCE:
            depth += 1
            path[depth], nodes[depth] = lattice.first[piece.end] - 1, node
    return count


@kernel
def _collect(
    tables: Tables, lattice: Lattice, work: tuple[Ints, Ints, Flags], out: Records, first: Longs
) -> int:
    path, _, known = work
    count = 0
    for start in range(len(lattice.first) - 1):
        for table in range(BUILT_IN + 1, len(tables.each)):
            count = _walk(tables.each[table], lattice, start, work, out, count)
        for at in range(lattice.first[start], lattice.first[start + 1]):
            if lattice.pieces[at].node == NONE and not known[at]:
                path[0] = at
                rule = DROP_RULE if lattice.pieces[at].copy == NONE else COPY_RULE
                count = _note(out, count, lattice, path, 1, rule, rule + 1)
        first[start + 1] = count
    return count


@kernel
def add_option(
    tables: Tables,
    models: LanguageModels,
    scorer: Scorer,
    rule: int,
    cost: float,
    options: Records,
    first: int,
    last: int,
) -> None:
    """Insert a rule, at a further cost, among options[first:last], keeping the best estimates in front."""
    table = tables.each[table_of(tables, rule)]
    expected = score = rule_score(table, rule, scorer) - cost
    for model in range(len(models.each)):
        expected += scorer.weights[FIRST_LM + model] * estimate(tables, table, rule, models, model)
    while last > first and options[last - 1].estimate < expected:
        options[last] = options[last - 1]
        last -= 1
    options[last].rule, options[last].score, options[last].estimate = rule, score, expected


@routine
def find_matches(
    tables: Tables,
    models: LanguageModels,
    lattice: Lattice,
    scorer: Scorer,
    constraints: Constraints,
    spare_options: int,
) -> Matches:
    """Match and rank. Every word gets a match of its own. The first `spare_options` are left unset."""
    first = np.zeros(len(lattice.first), np.int64)
    room = 8 * len(lattice.pieces)
    while True:
        matches: Records = np.empty(room, MATCH)
        work = (
            np.empty(MAX_SOURCE, np.int32),
            np.empty(MAX_SOURCE, np.int32),
            np.zeros(len(lattice.pieces), np.bool_),
        )
        room = _collect(tables, lattice, work, matches, first)
        if room <= len(matches):
            break
    matches = matches[:room]
    count = spare_options
    for match in matches:
        count += match.last - match.first
    options = np.empty(count, OPTION)
    count = spare_options
    is_constrained = len(constraints.barred) + len(constraints.required) + len(constraints.ordered) > 0
    for match in matches:
        start, table = count, tables.each[table_of(tables, match.first)]
        for rule in range(match.first, match.last):
            if variable_count(table, rule) == match.variables:
                cost = penalty(table, constraints, lattice.pieces, match, rule) if is_constrained else 0.0
                add_option(tables, models, scorer, rule, cost, options, start, count)
                count += 1
        match.first, match.last = start, count
    return Matches(matches, first, options)
