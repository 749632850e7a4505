"""Phrase-based beam search (Koehn et al. 2003) with future costs and lexicalised reordering."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import LanguageModels, advance, opening_state
from tsugiki.backends.search.constraints import Constraints, holds_ordered
from tsugiki.backends.search.features import (
    DISCONTINUOUS,
    DISTORTION,
    FIRST_LM,
    MONOTONE,
    ORIENTATION,
    ORIENTATIONS,
    SWAP,
    Scorer,
    charge,
    lm_weight,
)
from tsugiki.backends.search.hypergraph import PREFIX, Hypergraph, Limits, finish_beam, new_hypergraph, offer
from tsugiki.backends.search.kbest import EDGES_FOR_LISTS, Derivations, best_derivations
from tsugiki.backends.search.matching import Lattice, Matches, find_matches
from tsugiki.backends.search.tables import Tables, estimate, orientation_costs, table_of, target_span
from tsugiki.core.arrays import NONE, Doubles, Floats, Ints, Record, Records, mix
from tsugiki.core.columns import cell
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.costs import COST_STEP
from tsugiki.core.vocabulary import COPY, END

_JUMP_OUTLOOK = 2.0  # nats that each jump still to come is expected to cost in orientation

_STATE = np.dtype(
    [
        ("covered", np.int64),  # one bit for each word from `gap` on
        ("orientation_costs", np.int64),  # of the last phrase
        ("gap", np.int32),  # the first word not yet translated
        ("start", np.int32),  # the last phrase
        ("end", np.int32),
        ("future", np.float32),
    ]
)


class _Search(NamedTuple):
    tables: Tables
    models: LanguageModels
    scorer: Scorer
    words: Records
    found: Matches
    futures: Floats  # [start, end]: the best estimate for translating that span
    graph: Hypergraph
    states: Records  # the last one is a draft
    contexts: Ints  # [hypothesis, LM]; the last row is a draft
    limits: Limits
    constraints: Constraints
    nat: float


@kernel
def _orientation(previous_start: int, previous_end: int, start: int, end: int) -> int:
    if start == previous_end:
        return MONOTONE
    return SWAP if end == previous_start else DISCONTINUOUS


@kernel
def _entering(scorer: Scorer, costs: int, orientation: int) -> float:
    cost = (costs >> 8 * orientation) & 0xFF
    return charge(scorer, ORIENTATION + orientation, -COST_STEP * cost)


@kernel
def _leaving(scorer: Scorer, costs: int, orientation: int) -> float:
    return _entering(scorer, costs, ORIENTATIONS + orientation)


@kernel
def _fill_futures(found: Matches, futures: Floats) -> None:
    size = len(futures) - 1
    for start in range(size, -1, -1):
        futures[start, start] = 0.0
        for end in range(start + 1, size + 1):
            futures[start, end] = -np.inf
        for number in range(found.first[start], found.first[min(start + 1, size)]):
            match = found.matches[number]
            if match.first < match.last:
                estimate = found.options[match.first].estimate
                for end in range(match.end, size + 1):
                    futures[start, end] = max(futures[start, end], estimate + futures[match.end, end])


@kernel
def _context_gain(search: _Search, hypothesis: int, match: Record, rule: int, needed: float) -> float:
    """Return how much better than its estimate a rule's words score after a hypothesis.

    The new LM states are left in the draft row. It stops early once `needed` is out of reach.
    """
    tables, models, weights = search.tables, search.models, search.scorer.weights
    table = tables.each[table_of(tables, rule)]
    start, end = target_span(table, rule)
    gain, hope = 0.0, search.nat
    for model in range(len(models.each)):
        lm, state = models.each[model], search.contexts[hypothesis, model]
        total = 0.0 - estimate(tables, table, rule, models, model)
        for at in range(start, end):
            word = cell(table.targets, at)
            word = search.words[match.pieces[0]].copy if word == COPY else word
            score, state, _ = advance(lm, state, models.tokens[model, word])
            total += score
        if search.states[-1].gap == len(search.words):
            total += advance(lm, state, END)[0]
        search.contexts[-1, model] = state
        gain += weights[FIRST_LM + model] * total
        hope -= abs(weights[FIRST_LM + model])
        if gain + hope * (search.limits.context_gain + max(total, 0.0)) <= needed:
            return -np.inf
    return gain


@kernel
def _apply(search: _Search, hypothesis: int, beam_number: int, match_number: int) -> None:
    """Extend a hypothesis by each promising option of a match. The draft state holds the new coverage."""
    graph, tables, scorer = search.graph, search.tables, search.scorer
    match, before, after = search.found.matches[match_number], search.states[hypothesis], search.states[-1]
    beam, edge, size = graph.beams[beam_number], graph.draft[0], len(search.words)
    orientation = _orientation(before.start, before.end, match.start, match.end)
    base = graph.edges[hypothesis, 0].score + _leaving(scorer, before.orientation_costs, orientation)
    base += charge(scorer, DISTORTION, -abs(match.start - before.end))
    # Jumping back to the gap is a cost that is certain to come (Moore and Quirk 2007).
    outlook = np.float64(after.future)
    if after.gap < size:
        jumps = int(after.gap != match.end) + int(after.covered != 0)
        outlook -= (
            scorer.weights[DISTORTION] * abs(after.gap - match.end) + jumps * _JUMP_OUTLOOK * search.nat
        )

    for number in range(match.first, match.last):
        option = search.found.options[number]
        if base + outlook + option.estimate + search.limits.context_gain * search.nat <= beam.floor:
            break
        costs = orientation_costs(tables, option.rule)
        score = base + option.estimate + _entering(scorer, costs, orientation)
        if after.gap == size:
            score += _leaving(scorer, costs, _orientation(match.start, match.end, size, size + 1))
        score += _context_gain(search, hypothesis, match, option.rule, beam.floor - score - outlook)
        if score + outlook <= beam.floor:
            continue
        # Where the phrase starts matters only while the word before it can still be swapped in.
        swappable = match.start > after.gap and not (after.covered >> (match.start - 1 - after.gap)) & 1
        signature = mix(
            mix(mix(0, after.covered), after.gap << 32 | match.end), match.start if swappable else NONE
        )
        signature = mix(signature, costs >> 8 * ORIENTATIONS)
        for model in range(len(search.models.each)):
            signature = mix(signature, search.contexts[-1, model])
        edge.rule, edge.match, edge.score = option.rule, match_number, score
        edge.tails[PREFIX] = hypothesis if hypothesis >= graph.width else NONE
        created = offer(graph, beam_number, signature, score + outlook)
        if created != NONE:
            after.start, after.end, after.orientation_costs = match.start, match.end, costs
            search.states[created] = search.states[-1]
            for model in range(len(search.models.each)):
                search.contexts[created, model] = search.contexts[-1, model]


@kernel
def _expand(search: _Search, hypothesis: int, covered_count: int) -> None:
    """Try every phrase that the distortion limit allows, and from which the gap can still be reached."""
    before, after, futures = search.states[hypothesis], search.states[-1], search.futures
    size, limit, gap = len(search.words), search.limits.distortion, before.gap
    hole_start = hole_end = gap
    for start in range(gap, min(size, gap + limit + 1)):
        if (before.covered >> (start - gap)) & 1:
            continue
        if start >= hole_end:
            hole_start, hole_end, rest = start, start, before.covered >> (start - gap)
            while rest and not rest & 1:
                hole_end, rest = hole_end + 1, rest >> 1
            hole_end = hole_end if rest else size
        if abs(start - before.end) > limit:
            continue
        skips_ordered = False
        for position in search.constraints.ordered:
            skips_ordered |= gap <= position < start and not (before.covered >> (position - gap)) & 1
        around = before.future - futures[hole_start, hole_end] + futures[hole_start, start]
        for number in range(search.found.first[start], search.found.first[start + 1]):
            end = search.found.matches[number].end
            if end > hole_end or (start > gap and end - gap > limit):
                continue
            if skips_ordered and holds_ordered(search.constraints, start, end):
                continue
            after.future = around + futures[end, hole_end]
            after.covered, after.gap = before.covered | ((1 << (end - start)) - 1) << (start - gap), gap
            while after.covered & 1:
                after.covered >>= 1
                after.gap += 1
            _apply(search, hypothesis, covered_count + end - start, number)


@kernel
def _search(search: _Search) -> None:
    graph, origin = search.graph, search.states[0]
    _fill_futures(search.found, search.futures)
    origin.covered, origin.gap, origin.start, origin.end, origin.orientation_costs = 0, 0, NONE, 0, 0
    origin.future = search.futures[0, len(search.words)]
    for model in range(len(search.models.each)):
        search.contexts[0, model] = opening_state(search.models.each[model])
    offer(graph, 0, 0, 0.0)
    for count in range(len(search.words) + 1):
        finish_beam(graph, count)
        for rank in range(graph.beams[count].size):
            _expand(search, graph.ranked[count * graph.width + rank], count)


@routine
def decode_phrases(
    tables: Tables,
    models: LanguageModels,
    weights: Doubles,
    limits: Limits,
    constraints: Constraints,
    words: Records,
    wanted: int,
) -> Derivations:
    """Translate one or more words: PIECE records, one for each position, in order."""
    size, scorer = len(words), Scorer(weights, np.zeros(0))
    nat = lm_weight(weights, len(models.each))
    found = find_matches(tables, models, Lattice(words, np.arange(size + 1), False), scorer, constraints, 0)
    graph = new_hypergraph(size + 1, limits.beam, limits.margin * nat, EDGES_FOR_LISTS if wanted > 1 else 1)
    futures = np.empty((size + 1, size + 1), np.float32)
    states = np.empty(len(graph.ranked) + 1, _STATE)
    contexts = np.empty((len(states), len(models.each)), np.int32)
    _search(
        _Search(
            tables, models, scorer, words, found, futures, graph, states, contexts, limits, constraints, nat
        )
    )

    best = best_derivations(graph, tables, models, weights, found.matches, words, wanted)
    for number in range(len(best.scores)):
        scorer = Scorer(weights, best.features[number])
        start, end, costs = NONE, 0, 0
        for at in range(best.step_counts[number] - 1, -1, -1):
            step = best.steps[number, at]
            match = found.matches[step.match]
            orientation = _orientation(start, end, match.start, match.end)
            _leaving(scorer, costs, orientation)
            costs = orientation_costs(tables, step.rule)
            _entering(scorer, costs, orientation)
            charge(scorer, DISTORTION, -abs(match.start - end))
            start, end = match.start, match.end
        _leaving(scorer, costs, _orientation(start, end, size, size + 1))
    return best
