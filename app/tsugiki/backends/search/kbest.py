"""The k best distinct translations in a hypergraph, with their features and word alignments.

A derivation is its edges in pre-order. Each candidate differs from a finished derivation at one step, and
takes the best edges from there on, so its score is known before it is built.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import LanguageModels, sentence_score
from tsugiki.backends.search.features import FIRST_LM, PARSE, Scorer, charge
from tsugiki.backends.search.heap import ENTRY, pop, push
from tsugiki.backends.search.hypergraph import PREFIX, TAILS, Hypergraph
from tsugiki.backends.search.tables import Tables, rule_score, table_of, target_span
from tsugiki.core.arrays import NONE, Doubles, Ints, Records, mix
from tsugiki.core.columns import cell
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.vocabulary import COPY, FIRST_WORD, VARIABLE

EDGES_FOR_LISTS = 6  # edges to keep for each hypothesis when more than one translation is wanted
_TRIES_EACH = 8  # derivations looked at for each translation wanted, as many spell the same words

STEP = np.dtype(
    [
        ("hypothesis", np.int32),
        ("rank", np.int32),
        ("beam", np.int32),
        ("rule", np.int32),
        ("match", np.int32),
        ("children", np.int32, (TAILS,)),
    ]
)
OUTPUT = np.dtype(
    [
        ("word", np.int32),
        ("step", np.int32),
        ("links", np.int32),  # one bit for each piece of the step's match
        ("copied", np.int32),
    ]
)
_CANDIDATE = np.dtype([("score", np.float32), ("parent", np.int32), ("step", np.int32), ("rank", np.int32)])


class Derivations(NamedTuple):
    """Best first. Derivation d is steps[d, :step_counts[d]], and says outputs[d, :lengths[d]]."""

    scores: Doubles
    features: Doubles
    steps: Records
    step_counts: Ints
    outputs: Records
    lengths: Ints
    matches: Records
    pieces: Records

    def starting_at(self, number: int) -> "Derivations":
        return self._replace(**{name: getattr(self, name)[number:] for name in self._fields[:-2]})


@kernel
def _unfold(graph: Hypergraph, top: int, ranks: Ints, steps: Records, stack: Ints) -> int:
    """Write the derivation from hypothesis `top` that takes edge ranks[i] at step i. Return its size."""
    count, depth = 0, 1
    stack[0, 0], stack[0, 1] = top, NONE
    while depth:
        depth -= 1
        hypothesis, place = stack[depth, 0], stack[depth, 1]
        edge, step = graph.edges[hypothesis, ranks[count]], steps[count]
        step.hypothesis, step.rank, step.beam = hypothesis, ranks[count], hypothesis // graph.width
        step.rule, step.match = edge.rule, edge.match
        if place != NONE:
            steps[place // TAILS].children[place % TAILS] = count
        for tail in range(TAILS - 1, -1, -1):
            step.children[tail] = NONE
            if edge.tails[tail] != NONE:
                stack[depth, 0], stack[depth, 1] = edge.tails[tail], count * TAILS + tail
                depth += 1
        count += 1
    return count


@kernel
def _spell(
    tables: Tables, matches: Records, pieces: Records, steps: Records, out: Records, stack: Ints
) -> int:
    """Write a derivation's target words. Return how many there are."""
    length, depth = 0, 0
    stack[0, 0], stack[0, 1] = 0, -1  # a step, and how far its target side has been read
    while depth >= 0:
        number, at = stack[depth, 0], stack[depth, 1]
        step, child = steps[number], NONE
        table = tables.each[table_of(tables, step.rule)]
        start, end = target_span(table, step.rule)
        stack[depth, 1] += 1
        if at < 0:
            child = step.children[PREFIX]
        elif start + at == end:
            depth -= 1
        elif VARIABLE <= cell(table.targets, start + at) < FIRST_WORD:
            child = step.children[cell(table.targets, start + at) - VARIABLE]
        else:
            word, output = cell(table.targets, start + at), out[length]
            output.word = pieces[matches[step.match].pieces[0]].copy if word == COPY else word
            output.step, output.links, output.copied = number, cell(table.links, start + at), word == COPY
            length += 1
        if child != NONE:
            depth += 1
            stack[depth, 0], stack[depth, 1] = child, -1
    return length


@routine
def best_derivations(
    graph: Hypergraph,
    tables: Tables,
    models: LanguageModels,
    weights: Doubles,
    matches: Records,
    pieces: Records,
    wanted: int,
) -> Derivations:
    """List translations from the last beam. Features that only one decoder has are left for it to add."""
    goal = len(graph.beams) - 1
    most_steps, tries = len(graph.beams), 1 + (wanted - 1) * _TRIES_EACH
    longest = 0
    for hypothesis in range(0, len(graph.beams) * graph.width, graph.width):
        in_beam = 0
        for ranked in graph.ranked[hypothesis : hypothesis + graph.beams[hypothesis // graph.width].size]:
            for rank in range(graph.edge_counts[ranked]):
                rule = graph.edges[ranked, rank].rule
                start, end = target_span(tables.each[table_of(tables, rule)], rule)
                in_beam = max(in_beam, end - start)
        longest += in_beam

    scores, features = np.zeros(wanted), np.zeros((wanted, len(weights)))
    steps, step_counts = np.empty((wanted, most_steps), STEP), np.zeros(wanted, np.int32)
    outputs, lengths = np.empty((wanted, longest), OUTPUT), np.zeros(wanted, np.int32)
    words, digests = np.empty(longest, np.int32), np.empty(wanted, np.int64)
    stack, ranks, tops = (
        np.empty((most_steps + 1, 2), np.int32),
        np.zeros((tries, most_steps), np.int32),
        np.empty(tries, np.int32),
    )
    candidates = np.empty(graph.width + tries * most_steps, _CANDIDATE)
    heap = np.empty(len(candidates), ENTRY)

    made = queued = graph.beams[goal].size
    for number in range(made):
        top, candidate = graph.ranked[goal * graph.width + number], candidates[number]
        candidate.score, candidate.parent, candidate.step, candidate.rank = (
            graph.edges[top, 0].score,
            ~top,
            0,
            0,
        )
        push(heap, number, candidate.score, number)

    found = 0
    for attempt in range(tries):
        if not queued or found == wanted:
            break
        candidate = candidates[pop(heap, queued)]
        queued -= 1
        tops[attempt] = ~candidate.parent if candidate.parent < 0 else tops[candidate.parent]
        for number in range(candidate.step):
            ranks[attempt, number] = ranks[candidate.parent, number]
        ranks[attempt, candidate.step] = candidate.rank
        size = _unfold(graph, tops[attempt], ranks[attempt], steps[found], stack)
        for number in range(candidate.step, size):
            step = steps[found, number]
            if step.rank + 1 < graph.edge_counts[step.hypothesis]:
                edges, successor = graph.edges[step.hypothesis], candidates[made]
                successor.score = candidate.score - edges[step.rank].score + edges[step.rank + 1].score
                successor.parent, successor.step, successor.rank = attempt, number, step.rank + 1
                push(heap, queued, successor.score, made)
                made, queued = made + 1, queued + 1

        length = _spell(tables, matches, pieces, steps[found], outputs[found], stack)
        digests[found] = 0
        for at in range(length):
            words[at] = outputs[found, at].word
            digests[found] = mix(digests[found], models.spellings[words[at]])
        repeated = False
        for earlier in range(found):
            repeated |= digests[earlier] == digests[found]
        if repeated:
            continue
        scorer = Scorer(weights, features[found])
        for step in steps[found, :size]:
            rule_score(tables.each[table_of(tables, step.rule)], step.rule, scorer)
            charge(scorer, PARSE, graph.edges[step.hypothesis, step.rank].parse)
        for model in range(len(models.each)):
            charge(scorer, FIRST_LM + model, sentence_score(models, model, words, length))
        scores[found], step_counts[found], lengths[found] = candidate.score, size, length
        found += 1
    return Derivations(
        scores[:found], features[:found], steps, step_counts, outputs, lengths, matches, pieces
    )
