"""The search space that both decoders fill: beams of recombined hypotheses, each with its best edges.

The phrase decoder has a beam for each number of covered words, the tree decoder one for each constituent.
Beam b owns the hypotheses from b * width on, so nothing grows during search.
"""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Floats, Ints, Longs, Records
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.vocabulary import MAX_VARIABLES

PREFIX = MAX_VARIABLES  # the tail whose words come before the rule's own: a phrase's predecessor
TAILS = MAX_VARIABLES + 1

EDGE = np.dtype(
    [
        ("rule", np.int32),
        ("match", np.int32),  # NONE for glue
        ("tails", np.int32, (TAILS,)),  # hypotheses, or NONE
        ("score", np.float32),  # of the best derivation through this edge
        ("parse", np.float32),  # the log probability of the part of the tree that it covers
    ]
)
BEAM = np.dtype(
    [
        ("size", np.int32),
        ("worst", np.int32),
        ("floor", np.float32),  # the priority that a newcomer must beat
        ("best", np.float32),
    ]
)


class Limits(NamedTuple):
    """How hard to search. Margins are in nats of the language models."""

    beam: int  # hypotheses kept for each beam
    pops: int  # rule applications tried for each constituent
    margin: float  # how far below the best a hypothesis may be
    context_gain: float  # how much a phrase is expected to gain at most from its left context
    distortion: int  # the longest jump between phrases


class Hypergraph(NamedTuple):
    beams: Records
    signatures: Longs  # hypotheses of a beam with the same signature have the same future
    priorities: Floats
    edge_counts: Ints
    edges: Records  # [hypothesis, rank]
    ranked: Ints  # each finished beam's hypotheses, best first
    draft: Records  # one edge, which the decoder fills in and then offers
    width: int
    margin: float


@routine
def new_hypergraph(beam_count: int, width: int, margin: float, edges_each: int) -> Hypergraph:
    beams: Records = np.zeros(beam_count, BEAM)
    for beam in beams:
        beam.floor = beam.best = -np.inf
    draft = np.zeros(1, EDGE)
    for tail in range(TAILS):
        draft[0].tails[tail] = NONE
    size = beam_count * width
    return Hypergraph(
        beams,
        np.empty(size, np.int64),
        np.empty(size, np.float32),
        np.empty(size, np.int32),
        np.empty((size, edges_each), EDGE),
        np.empty(size, np.int32),
        draft,
        width,
        margin,
    )


@kernel
def _add_edge(graph: Hypergraph, hypothesis: int) -> None:
    room, score = graph.edges.shape[1], graph.draft[0].score
    at = graph.edge_counts[hypothesis]
    graph.edge_counts[hypothesis] = min(at + 1, room)
    while at and graph.edges[hypothesis, at - 1].score < score:
        if at < room:
            graph.edges[hypothesis, at] = graph.edges[hypothesis, at - 1]
        at -= 1
    if at < room:
        graph.edges[hypothesis, at] = graph.draft[0]


@kernel
def offer(graph: Hypergraph, beam_number: int, signature: int, priority: float) -> int:
    """Offer the draft edge to a beam. Return the hypothesis if it is new and needs its state, else NONE."""
    beam, base = graph.beams[beam_number], beam_number * graph.width
    if priority <= beam.floor:
        return NONE
    hypothesis = created = NONE
    for other in range(base, base + beam.size):
        if graph.signatures[other] == signature:
            hypothesis = other
    if hypothesis == NONE:
        hypothesis = created = base + beam.size if beam.size < graph.width else beam.worst
        beam.size = min(beam.size + 1, graph.width)
        graph.signatures[hypothesis], graph.edge_counts[hypothesis] = signature, 0
        graph.priorities[hypothesis] = priority
    graph.priorities[hypothesis] = max(graph.priorities[hypothesis], priority)
    _add_edge(graph, hypothesis)

    beam.best = max(beam.best, priority)
    beam.floor = max(beam.floor, beam.best - graph.margin)
    if beam.size == graph.width and (created != NONE or hypothesis == beam.worst):
        worst = base
        for other in range(base + 1, base + beam.size):
            if graph.priorities[other] < graph.priorities[worst]:
                worst = other
        beam.worst, beam.floor = worst, max(beam.floor, graph.priorities[worst])
    return created


@kernel
def finish_beam(graph: Hypergraph, beam_number: int) -> None:
    """Rank a beam that will get no more offers, and drop what has fallen out of the margin."""
    beam, base = graph.beams[beam_number], beam_number * graph.width
    size = 0
    for hypothesis in range(base, base + beam.size):
        if graph.priorities[hypothesis] >= beam.best - graph.margin:
            at = base + size
            while at > base and graph.priorities[graph.ranked[at - 1]] < graph.priorities[hypothesis]:
                graph.ranked[at] = graph.ranked[at - 1]
                at -= 1
            graph.ranked[at] = hypothesis
            size += 1
    beam.size = size
