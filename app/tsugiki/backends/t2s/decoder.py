"""Forest-to-string decoding (Mi et al. 2008) with cube pruning. A tree is the simplest forest."""

from typing import NamedTuple

import numpy as np

from tsugiki.analysis.trees.forest import Forest
from tsugiki.backends.lm.fragments import (
    FRAGMENT,
    append_fragment,
    append_token,
    begin_fragment,
    fragment_signature,
)
from tsugiki.backends.lm.query import NO_CONTEXT, LanguageModels, opening_state
from tsugiki.backends.search.constraints import Constraints, holds_ordered
from tsugiki.backends.search.features import FIRST_LM, PARSE, Scorer, lm_weight
from tsugiki.backends.search.heap import ENTRY, pop, push
from tsugiki.backends.search.hypergraph import Hypergraph, Limits, finish_beam, new_hypergraph, offer
from tsugiki.backends.search.kbest import EDGES_FOR_LISTS, Derivations, best_derivations
from tsugiki.backends.search.matching import Matches, add_option, find_matches
from tsugiki.backends.search.tables import INVERTED_RULE, STRAIGHT_RULE, Tables, table_of, target_span
from tsugiki.backends.t2s.covering import Covering, cover_score, forest_lattice, new_covering
from tsugiki.core import columns
from tsugiki.core.arrays import NONE, Doubles, Ints, Record, Records, mix
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.vocabulary import COPY, END, FIRST_WORD, MAX_VARIABLES, VARIABLE

_EITHER_GLUE, _GLUE_OPTIONS = 2, 3  # the first two options are both kinds of glue, and the third is straight

# One way to translate a constituent: an option of a match, and a ranked hypothesis for each variable.
_CELL = np.dtype(
    [
        ("match", np.int32),
        ("option", np.int32),
        ("last_option", np.int32),
        ("variables", np.int32),
        ("nodes", np.int32, (MAX_VARIABLES,)),
        ("ranks", np.int32, (MAX_VARIABLES,)),
        ("axis", np.int32),  # neighbours are made along this axis and later ones, so each is made once
        ("parse", np.float32),
    ]
)


class _Search(NamedTuple):
    tables: Tables
    models: LanguageModels
    weights: Doubles
    forest: Forest
    pieces: Records
    found: Matches
    covering: Covering
    graph: Hypergraph
    fragments: Records  # [hypothesis, LM]; the last row is a draft
    cells: Records
    heap: Records
    pops: int
    constraints: Constraints


@kernel
def _join(search: _Search, rule: int, match: int, tails: Ints, whole: bool) -> float:
    """Score a rule's words around its variables' words, leaving the result in the draft fragments."""
    models, table, total = search.models, search.tables.each[table_of(search.tables, rule)], 0.0
    start, end = target_span(table, rule)
    for model in range(len(models.each)):
        lm, fragment, score = models.each[model], search.fragments[-1, model], 0.0
        begin_fragment(fragment, opening_state(lm) if whole else NO_CONTEXT, whole)
        for at in range(start, end):
            word = columns.cell(table.targets, at)
            if VARIABLE <= word < FIRST_WORD:
                score += append_fragment(lm, fragment, search.fragments[tails[word - VARIABLE], model])
            else:
                word = search.pieces[search.found.matches[match].pieces[0]].copy if word == COPY else word
                score += append_token(lm, fragment, models.tokens[model, word])
        if whole:
            score += append_token(lm, fragment, END)
        total += search.weights[FIRST_LM + model] * score
    return total


@kernel
def _try_cell(search: _Search, node: int, number: int) -> float:
    """Score a cell in full, offer it to the node's beam, and return its score."""
    graph, cell = search.graph, search.cells[number]
    option, edge = search.found.options[cell.option], graph.draft[0]
    score = option.score + search.weights[PARSE] * cell.parse
    for variable in range(MAX_VARIABLES):
        edge.tails[variable] = NONE
        if variable < cell.variables:
            edge.tails[variable] = graph.ranked[cell.nodes[variable] * graph.width + cell.ranks[variable]]
            score += graph.priorities[edge.tails[variable]]
    whole = node == len(graph.beams) - 1
    score += _join(search, option.rule, cell.match, edge.tails, whole)
    if score > graph.beams[node].floor:
        signature = mix(0, number) if whole else 0  # whole sentences stay apart, for the k-best list
        for model in range(len(search.models.each)):
            signature = fragment_signature(signature, search.fragments[-1, model])
        edge.rule, edge.match, edge.score, edge.parse = option.rule, cell.match, score, cell.parse
        created = offer(graph, node, signature, score)
        if created != NONE:
            for model in range(len(search.models.each)):
                search.fragments[created, model] = search.fragments[-1, model]
    return score


@kernel
def _corner(cell: Record, match: int, first_option: int, last_option: int, parse: float) -> None:
    cell.match, cell.option, cell.last_option, cell.parse = match, first_option, last_option, parse
    cell.axis = cell.variables = 0
    for variable in range(MAX_VARIABLES):
        cell.ranks[variable] = 0


@kernel
def _corners(search: _Search, node_number: int) -> int:
    """Make a cell for the best guess of each match of the node, and of glue on each of its branches."""
    node, found, count = search.forest.nodes[node_number], search.found, 0
    for number in range(found.first[node.start], found.first[node.start + 1]):
        match, cell = found.matches[number], search.cells[count]
        if match.end != node.end or match.first == match.last or (node.label == NONE and match.size > 1):
            continue
        parse = cover_score(search.forest, search.pieces, match, node_number, search.covering)
        if parse > -np.inf:
            _corner(cell, number, match.first, match.last, parse)
            for at in range(match.size):
                if search.pieces[match.pieces[at]].node != NONE:
                    cell.nodes[cell.variables] = search.pieces[match.pieces[at]].node
                    cell.variables += 1
            count += 1
    for number in range(node.first_branch, node.last_branch):
        branch, cell = search.forest.branches[number], search.cells[count]
        middle, constraints = search.forest.nodes[branch.right].start, search.constraints
        if holds_ordered(constraints, node.start, middle) and holds_ordered(constraints, middle, node.end):
            _corner(cell, NONE, _EITHER_GLUE, _GLUE_OPTIONS, branch.score)
        else:
            _corner(cell, NONE, 0, _EITHER_GLUE, branch.score)
        cell.variables, cell.nodes[0], cell.nodes[1] = 2, branch.left, branch.right
        count += 1
    return count


@kernel
def _translate_node(search: _Search, node: int) -> None:
    """Try every corner, then neighbours best first, guessing that the LM likes each as it did the last."""
    graph, cells, options = search.graph, search.cells, search.found.options
    corners = made = _corners(search, node)
    queued = 0
    for attempt in range(corners + search.pops):
        if attempt >= corners and (
            not queued or search.heap[0].priority < graph.beams[node].best - graph.margin
        ):
            break
        number = attempt
        if attempt >= corners:
            number = pop(search.heap, queued)
            queued -= 1
        score, cell = _try_cell(search, node, number), cells[number]
        for axis in range(cell.axis, cell.variables + 1):
            cells[made] = cells[number]
            cells[made].axis = axis
            if axis == cell.variables:
                if cell.option + 1 == cell.last_option:
                    continue
                cells[made].option += 1
                change = options[cell.option + 1].estimate - options[cell.option].estimate
            else:
                if cell.ranks[axis] + 1 == graph.beams[cell.nodes[axis]].size:
                    continue
                cells[made].ranks[axis] += 1
                at = cell.nodes[axis] * graph.width + cell.ranks[axis]
                change = graph.priorities[graph.ranked[at + 1]] - graph.priorities[graph.ranked[at]]
            push(search.heap, queued, score + change, made)
            made, queued = made + 1, queued + 1
    finish_beam(graph, node)


@routine
def decode_forest(
    tables: Tables,
    models: LanguageModels,
    weights: Doubles,
    limits: Limits,
    constraints: Constraints,
    words: Records,
    forest: Forest,
    wanted: int,
) -> Derivations:
    """Translate a forest over `words`, which are PIECE records. Its labels are source symbols."""
    scorer = Scorer(weights, np.zeros(0))
    nat = lm_weight(weights, len(models.each))
    lattice = forest_lattice(forest, words)
    found = find_matches(tables, models, lattice, scorer, constraints, _GLUE_OPTIONS)
    add_option(tables, models, scorer, STRAIGHT_RULE, 0.0, found.options, 0, 0)
    add_option(tables, models, scorer, INVERTED_RULE, 0.0, found.options, 0, 1)
    add_option(tables, models, scorer, STRAIGHT_RULE, 0.0, found.options, _EITHER_GLUE, _EITHER_GLUE)

    graph = new_hypergraph(
        len(forest.nodes), limits.beam, limits.margin * nat, EDGES_FOR_LISTS if wanted > 1 else 1
    )
    fragments = np.empty((len(graph.ranked) + 1, len(models.each)), FRAGMENT)
    cells = np.empty(
        (len(found.matches) + len(forest.branches) + limits.pops) * (MAX_VARIABLES + 2) + 1, _CELL
    )
    heap, covering = np.empty(len(cells), ENTRY), new_covering(forest)
    search = _Search(
        tables,
        models,
        weights,
        forest,
        lattice.pieces,
        found,
        covering,
        graph,
        fragments,
        cells,
        heap,
        limits.pops,
        constraints,
    )
    for node in range(len(forest.nodes)):
        _translate_node(search, node)
    return best_derivations(graph, tables, models, weights, found.matches, lattice.pieces, wanted)
