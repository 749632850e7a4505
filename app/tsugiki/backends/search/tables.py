"""Rule tables. A phrase pair is a rule with no variables, so both backends use this one kind."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import LanguageModels, advance
from tsugiki.backends.search.features import (
    COPIED,
    FIRST_LM,
    GLUE_INVERTED,
    GLUE_STRAIGHT,
    ORIENTATIONS,
    RULE_FEATURE_COUNT,
    WORDS,
    Scorer,
    charge,
)
from tsugiki.core.arrays import NONE, Bytes, Floats, Ints, Records, offsets_of, read_only
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.costs import COST_STEP
from tsugiki.core.trie import Trie, index_tries
from tsugiki.core.vocabulary import COPY, FIRST_WORD, MAX_VARIABLES, VARIABLE

MAX_SOURCE = 12  # symbols in a rule's source side

# Every table set starts with these rules, which let any input translate.
COPY_RULE, DROP_RULE, STRAIGHT_RULE, INVERTED_RULE = range(4)
_BUILT_IN: tuple[list[int], ...] = ([COPY], [], [VARIABLE, VARIABLE + 1], [VARIABLE + 1, VARIABLE])

RULE = np.dtype(
    [
        ("start", np.int32),  # its target side is targets[start:start + length]
        ("length", np.uint8),
        ("variables", np.uint8),
        ("table", np.int16),  # NONE for a built-in rule
        ("costs", np.uint8, (RULE_FEATURE_COUNT,)),
        ("orientation_costs", np.uint8, (2 * ORIENTATIONS,)),
    ]
)
TABLE = np.dtype(
    [
        ("root", np.int32),
        ("factor", np.int32),  # which of a source word's symbols it is keyed by
        ("backoff", np.int32),  # whether it serves only words that earlier tables lack
    ]
)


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


class Tables(NamedTuple):
    """Any number of tables in one set of arrays. The rules of trie node n are first[n]:first[n + 1]."""

    tables: Records
    arcs: Records
    first: Ints
    rules: Records
    targets: Ints
    links: Ints
    estimates: Floats  # [rule, LM]: what its words score with no context


def load_tables(stored: list[StoredTable], uses: list[tuple[int, bool]], models: LanguageModels) -> Tables:
    """Build the searchable form, given each table's source factor and whether it is a back-off.

    Raise ValueError for arrays that the kernels could not safely read.
    """
    for table in stored:
        if len(table.rule_counts) != len(table.labels) or table.rule_counts.sum() != len(table.lengths):
            raise ValueError("a table has the wrong number of rules")
        if not table.lengths.sum() == len(table.targets) == len(table.links):
            raise ValueError("a table has the wrong number of target words")
        if ((table.targets < VARIABLE) | (table.targets >= models.tokens.shape[1])).any():
            raise ValueError("a table has a word that the vocabulary lacks")
    roots = offsets_of([len(table.labels) for table in stored])
    tables = np.array([(root, *use) for root, use in zip(roots[:-1], uses, strict=True)], TABLE)
    arcs, _, _ = index_tries([Trie(table.fanout, table.labels) for table in stored])
    first = len(_BUILT_IN) + offsets_of(np.concatenate([table.rule_counts for table in stored]))

    built_in = np.array([symbol for target in _BUILT_IN for symbol in target], np.int32)
    targets = np.concatenate([built_in, *(table.targets for table in stored)]).astype(np.int32)
    links = np.concatenate([built_in == COPY, *(table.links for table in stored)]).astype(np.int32)
    rules = np.zeros(first[-1], RULE)
    rules["length"] = np.concatenate(
        [[len(target) for target in _BUILT_IN], *(table.lengths for table in stored)]
    )
    rules["start"] = offsets_of(rules["length"])[:-1]
    rules["table"] = NONE
    for number, table in enumerate(stored):
        own = rules[first[roots[number]] : first[roots[number + 1]]]
        own["table"], own["costs"], own["orientation_costs"] = (
            number,
            table.costs.T,
            table.orientation_costs.T,
        )
    estimates = np.zeros((len(rules), len(models.roots)), np.float32)
    if not _survey_targets(rules, targets, models, estimates):
        raise ValueError("a table has a rule whose variables do not add up")
    return Tables(*map(read_only, (tables, arcs, first.astype(np.int32), rules, targets, links, estimates)))


@routine
def _survey_targets(rules: Records, targets: Ints, models: LanguageModels, estimates: Floats) -> bool:
    """Count each rule's variables, check that they are the first few once each, and score its words."""
    for number in range(len(rules)):
        rule, seen = rules[number], 0
        for at in range(rule.start, rule.start + rule.length):
            if VARIABLE <= targets[at] < FIRST_WORD:
                seen |= 1 << (targets[at] - VARIABLE)
                rule.variables += 1
        if rule.variables > MAX_VARIABLES or seen != (1 << rule.variables) - 1:
            return False
        for model in range(len(models.roots)):
            state = models.roots[model]
            for at in range(rule.start, rule.start + rule.length):
                if VARIABLE <= targets[at] < FIRST_WORD:
                    state = models.roots[model]
                else:
                    score, state, _ = advance(models, state, models.tokens[model, targets[at]])
                    estimates[number, model] += score
    return True


@kernel
def rule_score(tables: Tables, number: int, scorer: Scorer) -> float:
    """Return all of a rule's score that does not depend on where it is used."""
    rule = tables.rules[number]
    score = charge(scorer, WORDS, float(rule.length) - float(rule.variables))
    if rule.table != NONE:
        block = FIRST_LM + tables.estimates.shape[1] + rule.table * (RULE_FEATURE_COUNT + 1)
        for feature in range(RULE_FEATURE_COUNT):
            score += charge(scorer, block + feature, -COST_STEP * rule.costs[feature])
        return score + charge(scorer, block + RULE_FEATURE_COUNT, 1.0)
    if number == STRAIGHT_RULE:
        return score + charge(scorer, GLUE_STRAIGHT, 1.0)
    if number == INVERTED_RULE:
        return score + charge(scorer, GLUE_INVERTED, 1.0)
    return score + charge(scorer, COPIED, 1.0)
