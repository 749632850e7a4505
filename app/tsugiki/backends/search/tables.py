"""Rule tables. A phrase pair is a rule with no variables, so both backends use this one kind."""

from collections.abc import Sequence
from itertools import zip_longest
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import NO_CONTEXT, LanguageModels, advance
from tsugiki.backends.search.features import (
    COPIED,
    FIRST_LM,
    GLUE_INVERTED,
    GLUE_STRAIGHT,
    KIND_FOREIGN,
    KIND_SENSE,
    NEUTRAL_SENSE,
    ORIENTATIONS,
    RULE_FEATURE_COUNT,
    SENSE_STEP,
    WORDS,
    Scorer,
    charge,
)
from tsugiki.core.arrays import Bytes, Ints, Longs, Record, Records, offsets_of, read_only
from tsugiki.core.columns import COLUMN, cell, directory, find_sorted, pack
from tsugiki.core.compiled import kernel
from tsugiki.core.costs import COST_STEP
from tsugiki.core.trie import Trie, parents_of
from tsugiki.core.vocabulary import COPY, FIRST_WORD, MAX_VARIABLES, VARIABLE

MAX_SOURCE = 12  # symbols in a rule's source side
ROOT = 0  # the trie node of the empty source side

# Every set of tables starts with a table of these rules, which let any input translate.
BUILT_IN = 0
COPY_RULE, DROP_RULE, STRAIGHT_RULE, INVERTED_RULE = range(4)

_REMEMBERED_ESTIMATES = 1 << 18


class StoredTable(NamedTuple):
    """A trie of source sides, and the rules of its nodes in order."""

    fanout: Ints
    labels: Ints
    rule_counts: Ints
    lengths: Bytes
    targets: Ints
    links: Ints  # for each target symbol, one bit for each source symbol that it is aligned to
    costs: Bytes  # [feature, rule]
    orientation_costs: Bytes  # [orientation, rule]


class IndexedTable(NamedTuple):
    """One table as packed columns. It depends on no other part, so all that hold the table can share it."""

    first_child: Longs  # the children of node n are first_child[n]:first_child[n + 1]
    labels: Longs
    first_rule: Longs  # its rules are first_rule[n]:first_rule[n + 1]
    first_target: Longs  # the target side of rule r is at first_target[r]:first_target[r + 1]
    variables: Longs
    costs: Longs  # RULE_FEATURE_COUNT for each rule
    orientations: Longs  # for each rule, a place among the orientation costs
    orientation_costs: Longs  # each distinct set of them, a byte for each cost
    targets: Longs
    links: Longs
    highest_word: Longs  # not a column, but one number


class StoredKindScores(NamedTuple):
    scores: Bytes  # [rule, kind of text]


class IndexedKindScores(NamedTuple):
    columns: Longs  # a packed column for each kind, in rows that are padded to one length


TABLE = np.dtype(
    [
        *((name, COLUMN) for name in IndexedTable._fields[:-1]),
        ("kind_scores", COLUMN),  # each rule's for the kind of text in hand; empty if it has none
        ("first", np.int64),  # rules are numbered through all the tables, and its own are first:last
        ("last", np.int64),
        ("features", np.int64),  # where its block of features starts
        ("factor", np.int32),  # which of a source word's symbols it is keyed by
        ("backoff", np.int32),  # whether it serves only words that earlier tables lack
    ]
)


class Tables(NamedTuple):
    """The tables of one system, after the built-in one."""

    each: Records  # of TABLE
    estimates: Longs  # the latest results of `estimate`


_BUILT_IN_TABLE = StoredTable(
    fanout=np.array([0]),
    labels=np.array([0]),
    rule_counts=np.array([4]),
    lengths=np.array([1, 0, 2, 2]),
    targets=np.array([COPY, VARIABLE, VARIABLE + 1, VARIABLE + 1, VARIABLE]),
    links=np.array([1, 0, 0, 0, 0]),
    costs=np.zeros((RULE_FEATURE_COUNT, 4), np.uint8),
    orientation_costs=np.zeros((2 * ORIENTATIONS, 4), np.uint8),
)


def index_table(table: StoredTable) -> IndexedTable:
    """Raise ValueError for arrays that the kernels could not safely read."""
    parents_of(Trie(table.fanout, table.labels))
    rules = len(table.lengths)
    if len(table.rule_counts) != len(table.labels) or table.rule_counts.sum() != rules:
        raise ValueError("a table has the wrong number of rules")
    if min(table.rule_counts.min(), table.lengths.min(initial=0)) < 0:
        raise ValueError("a table has a negative count")
    if not table.lengths.sum() == len(table.targets) == len(table.links):
        raise ValueError("a table has the wrong number of target words")
    if (table.costs.shape, table.orientation_costs.shape) != (
        (RULE_FEATURE_COUNT, rules),
        (2 * ORIENTATIONS, rules),
    ):
        raise ValueError("a table has the wrong number of costs")
    if (table.targets < VARIABLE).any():
        raise ValueError("a table has a word that the vocabulary lacks")
    return _packed(table)


def _count_variables(targets: Ints, first_target: Longs) -> Longs:
    """Count each rule's variables. Raise ValueError unless they are the first few, once each."""
    counts = np.zeros(len(first_target) - 1, np.int64)
    for variable in range(MAX_VARIABLES):
        rules = first_target.searchsorted(np.flatnonzero(targets == VARIABLE + variable), "right") - 1
        if (np.diff(rules) == 0).any() or (counts[rules] != variable).any():
            raise ValueError("a table has a rule whose variables do not add up")
        counts[rules] += 1
    return counts


def _packed(table: StoredTable) -> IndexedTable:
    first_target = offsets_of(table.lengths)
    as_bytes = np.zeros((len(table.lengths), 8), np.uint8)
    as_bytes[:, : 2 * ORIENTATIONS] = table.orientation_costs.T
    orientation_costs, orientations = np.unique(as_bytes.view(np.int64).ravel(), return_inverse=True)
    return IndexedTable(
        first_child=pack(1 + offsets_of(table.fanout)),
        labels=pack(table.labels),
        first_rule=pack(offsets_of(table.rule_counts)),
        first_target=pack(first_target),
        variables=pack(_count_variables(table.targets, first_target)),
        costs=pack(table.costs.T),
        orientations=pack(orientations),
        orientation_costs=pack(orientation_costs),
        targets=pack(table.targets),
        links=pack(table.links),
        highest_word=np.array([table.targets.max(initial=0)], np.int64),
    )


def index_kind_scores(stored: StoredKindScores) -> IndexedKindScores:
    columns = [pack(scores) for scores in stored.scores.T]
    longest = max(map(len, columns))
    return IndexedKindScores(np.stack([np.pad(column, (0, longest - len(column))) for column in columns]))


def join_tables(
    tables: Sequence[IndexedTable],
    uses: Sequence[tuple[int, bool]],
    models: LanguageModels,
    kind_scores: Sequence[Longs | None] = (),
) -> Tables:
    """Put tables side by side, given each one's source factor and whether it is a back-off.

    `kind_scores` has a column for each table that has scores for kinds of text. Raise ValueError if a table
    does not fit those, or the vocabulary of the language models.
    """
    if any(table.highest_word[0] >= len(models.spellings) for table in tables):
        raise ValueError("a table has a word that the vocabulary lacks")
    columns = [
        SimpleNamespace(
            **table._asdict(), kind_scores=pack(np.zeros(0, np.uint8)) if scores is None else scores
        )
        for table, scores in zip_longest([_packed(_BUILT_IN_TABLE), *tables], [None, *kind_scores])
    ]
    each = directory(columns, TABLE)
    scored = each["kind_scores"]["length"]
    if ((scored > 0) & (scored != each["variables"]["length"])).any():
        raise ValueError("a table has the wrong number of scores for kinds of text")
    bounds = offsets_of(each["variables"]["length"])
    each["first"], each["last"] = bounds[:-1], bounds[1:]
    added = each[BUILT_IN + 1 :]
    added["features"] = FIRST_LM + len(models.each) + np.arange(len(tables)) * (RULE_FEATURE_COUNT + 1)
    added["factor"], added["backoff"] = zip(*uses, strict=True)
    return Tables(read_only(each), np.zeros(_REMEMBERED_ESTIMATES, np.int64))


@kernel
def child(table: Record, node: int, label: int) -> int:
    """Return the trie node that `label` leads to from `node`, or NONE."""
    return find_sorted(table.labels, cell(table.first_child, node), cell(table.first_child, node + 1), label)


@kernel
def rules_at(table: Record, node: int) -> tuple[int, int]:
    """Return the range of the rules whose source side ends at a trie node."""
    return table.first + cell(table.first_rule, node), table.first + cell(table.first_rule, node + 1)


@kernel
def table_of(tables: Tables, rule: int) -> int:
    number = 0
    while rule >= tables.each[number].last:
        number += 1
    return number


@kernel
def target_span(table: Record, rule: int) -> tuple[int, int]:
    """Return the range of a rule's target side among its table's `targets` and `links`."""
    return cell(table.first_target, rule - table.first), cell(table.first_target, rule - table.first + 1)


@kernel
def variable_count(table: Record, rule: int) -> int:
    return cell(table.variables, rule - table.first)


@kernel
def orientation_costs(tables: Tables, rule: int) -> int:
    """Return a rule's costs of each orientation to the previous phrase and then the next, a byte each."""
    table = tables.each[table_of(tables, rule)]
    return cell(table.orientation_costs, cell(table.orientations, rule - table.first))


def target_side(tables: Tables, rule: int) -> list[int]:
    table = tables.each[table_of(tables, rule)]
    return [cell(table["targets"], at) for at in range(*target_span(table, rule))]


@kernel
def estimate(tables: Tables, table: Record, rule: int, models: LanguageModels, model: int) -> float:
    """Return what one language model scores a rule's words with no context.

    A rule's number and its result are remembered in one word, so threads never see half of an entry.
    """
    slot = (rule * len(models.each) + model) & (_REMEMBERED_ESTIMATES - 1)
    entry = tables.estimates[slot]
    if entry >> 32 == rule + 1:
        return np.int32(entry).view(np.float32)  # type: ignore[return-value]
    total, state = np.float32(0), NO_CONTEXT
    start, end = target_span(table, rule)
    for at in range(start, end):
        word = cell(table.targets, at)
        if VARIABLE <= word < FIRST_WORD:
            state = NO_CONTEXT
        else:
            score, state, _ = advance(models.each[model], state, models.tokens[model, word])
            total = np.float32(total + score)
    tables.estimates[slot] = (rule + 1) << 32 | np.int64(np.float32(total).view(np.uint32))
    return total  # type: ignore[return-value]


@kernel
def rule_score(table: Record, rule: int, scorer: Scorer) -> float:
    """Return all of a rule's score that does not depend on where it is used."""
    start, end = target_span(table, rule)
    score = charge(scorer, WORDS, float(end - start - variable_count(table, rule)))
    if rule > INVERTED_RULE:
        for feature in range(RULE_FEATURE_COUNT):
            cost = cell(table.costs, (rule - table.first) * RULE_FEATURE_COUNT + feature)
            score += charge(scorer, table.features + feature, -COST_STEP * cost)
        if table.kind_scores.length:
            by_kind = cell(table.kind_scores, rule - table.first)
            score += charge(scorer, KIND_SENSE, SENSE_STEP * ((by_kind >> 1) - NEUTRAL_SENSE))
            score += charge(scorer, KIND_FOREIGN, -1.0 * (by_kind & 1))
        return score + charge(scorer, table.features + RULE_FEATURE_COUNT, 1.0)
    if rule == STRAIGHT_RULE:
        return score + charge(scorer, GLUE_STRAIGHT, 1.0)
    if rule == INVERTED_RULE:
        return score + charge(scorer, GLUE_INVERTED, 1.0)
    return score + charge(scorer, COPIED, 1.0)
