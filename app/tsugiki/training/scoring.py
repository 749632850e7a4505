"""From cuts to a scored, pruned table. Both backends' rules come this way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tsugiki.arrays import NONE, Bytes, Doubles, Floats, Longs, Ragged, Records, offsets_of
from tsugiki.costs import to_costs
from tsugiki.lm.estimation import discounts
from tsugiki.search.cuts import CUT, AlignedCorpus
from tsugiki.search.features import ORIENTATIONS
from tsugiki.search.tables import StoredTable
from tsugiki.training.instances import LEXICAL, LOOSE, NEGATED, Spelled, hash_cuts, spell_cuts
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads
from tsugiki.trie import build_trie

Extractor = Callable[[int, int, Records], int]  # writes the cuts of sentences first:last, and counts them

_CHUNK = 2000
_ORIENTATION_PRIOR = 0.5


class Pruning(NamedTuple):
    table_limit: int
    rare_rule_size: int
    max_rules: int


class Corpora(NamedTuple):
    """One aligned corpus, in the symbols that each step needs."""

    counted: AlignedCorpus
    spelled: AlignedCorpus
    factors: list[AlignedCorpus]  # each rule is scored by these too
    weights: Bytes  # how many times each sentence counts


class _Counted(NamedTuple):
    """The rules that are kept, in the order of their examples."""

    examples: Longs  # each rule's best-aligned instance
    counts: Longs
    direct: Doubles
    inverse: Doubles
    orientations: Doubles  # [orientation, rule]


def _cuts(extract: Extractor, first: int, last: int) -> Records:
    cuts = np.empty(100 * (last - first), CUT)
    while (count := extract(first, last, cuts)) >= len(cuts):
        cuts = np.empty(count + 1, CUT)
    return cuts[:count]


def _smoothed(counts: Longs, mass: Longs, given: Longs, outcome: Longs) -> Doubles:
    """Return Kneser-Ney smoothed log p(outcome | given) of each rule (Foster et al. 2006)."""
    taken = discounts(counts)[np.minimum(counts, 3)] * mass / counts
    variety = np.bincount(outcome)[outcome] / len(counts)
    smoothed: Doubles = (mass - taken + np.bincount(given, taken)[given] * variety) / np.bincount(
        given, mass
    )[given]
    return np.log(smoothed)


class _Grouped(NamedTuple):
    """Distinct rules: rule r has the instances order[starts[r]:starts[r] + counts[r]]."""

    order: Longs
    starts: Longs
    counts: Longs
    mass: Longs  # the counts, weighted
    sources: Longs
    direct: Doubles
    inverse: Doubles


def _group(instances: Records) -> _Grouped:
    usable = np.flatnonzero(np.isfinite(instances["lexical"]))
    keys = (instances["source"] * 31 + instances["target"])[usable]
    order = np.argsort(keys)
    keys, order = keys[order], usable[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
    del keys, usable
    counts = np.diff(np.append(starts, len(order)))
    mass = np.add.reduceat(instances["weight"][order], starts, dtype=np.int64)
    sources, targets = (
        np.unique(instances[side][order[starts]], return_inverse=True)[1] for side in ("source", "target")
    )
    return _Grouped(
        order,
        starts,
        counts,
        mass,
        sources,
        _smoothed(counts, mass, sources, targets),
        _smoothed(counts, mass, targets, sources),
    )


def _scores_at(instances: Records, examples: Longs) -> Doubles:
    """Return the two probabilities of the rules that the examples are instances of."""
    grouped, rules = _group(instances), np.zeros(len(instances), np.int32)
    rules[grouped.order] = np.repeat(np.arange(len(grouped.counts), dtype=np.int32), grouped.counts)
    return np.stack([grouped.direct[rules[examples]], grouped.inverse[rules[examples]]])


def _count(instances: Records, pruning: Pruning) -> _Counted:
    order, starts, counts, mass, sources, direct, inverse = _group(instances)
    lexical = instances["lexical"][order]
    best = np.maximum.reduceat(lexical, starts)
    examples = np.minimum.reduceat(
        np.where(lexical == np.repeat(best, counts), order, len(instances)), starts
    )
    sizes = instances["size"][examples]
    kept = np.flatnonzero((counts > 1) | (sizes <= pruning.rare_rule_size))
    kept = kept[np.lexsort((-(direct + 0.3 * inverse + 0.1 * best)[kept], sources[kept]))]
    ranks = np.arange(len(kept)) - np.searchsorted(sources[kept], sources[kept])
    worth = (np.log(mass) + 0.3 * direct + 0.03 * best)[kept]
    worth[(ranks == 0) & (sizes[kept] == 1)] = np.inf
    kept, worth = kept[ranks < pruning.table_limit], worth[ranks < pruning.table_limit]
    kept = kept[np.argsort(-worth, kind="stable")[: max(pruning.max_rules, np.isinf(worth).sum())]]
    kept = kept[np.argsort(examples[kept])]

    orientations = []
    for seen in instances["orientations"][order].T:
        for kind in range(ORIENTATIONS):
            times = np.add.reduceat(seen == kind, starts, dtype=np.int32)
            prior = (times.sum() + 1) / (len(seen) + ORIENTATIONS)
            orientations.append(
                (times[kept] + _ORIENTATION_PRIOR * prior) / (counts[kept] + _ORIENTATION_PRIOR)
            )
    return _Counted(examples[kept], counts[kept], direct[kept], inverse[kept], np.log(orientations))


def _store(counted: _Counted, by_factors: Doubles, rules: Spelled, reordering: bool) -> StoredTable:
    in_source = rules.sources != NONE
    trie, nodes = build_trie(Ragged(rules.sources[in_source], offsets_of(in_source.sum(axis=1))))
    order = np.lexsort((*rules.targets.T[2::-1], nodes))  # neighbours that look alike compress better
    source, target = rules.sums[:, 0], rules.sums[:, 1]
    features: list[Doubles | Floats] = [
        counted.direct,
        counted.inverse,
        target[:, LEXICAL],
        source[:, LEXICAL],
        -1 / counted.counts,
        -source[:, LOOSE],
        -target[:, LOOSE],
        -np.abs(source[:, NEGATED] - target[:, NEGATED]),
        *by_factors,
    ]
    targets = rules.targets[order]
    in_target = targets != NONE
    return StoredTable(
        *trie,
        np.bincount(nodes, minlength=len(trie.labels)).astype(np.int32),
        in_target.sum(axis=1).astype(np.uint8),
        targets[in_target],
        rules.links[order][in_target],
        np.stack([to_costs(feature)[order] for feature in features]),
        to_costs(counted.orientations * reordering)[:, order],
    )


def build_table(
    corpora: Corpora, extract: Extractor, pruning: Pruning, reordering: bool, advance: Advance
) -> StoredTable:
    size = len(corpora.counted.source_offsets) - 1
    chunks = [(first, min(first + _CHUNK, size)) for first in range(0, size, _CHUNK)]
    share = 1 / (len(chunks) * (2 + len(corpora.factors)))
    bounds = np.zeros(len(chunks) + 1, np.int64)

    def instances_in(words: AlignedCorpus) -> Records:
        def hash_chunk(chunk: tuple[int, int]) -> Records:
            advance(share)
            cuts = _cuts(extract, *chunk)
            instances = hash_cuts(words, cuts)
            instances["weight"] = corpora.weights[cuts["sentence"]]
            return instances

        hashed = list(in_threads(hash_chunk, chunks))
        bounds[:] = offsets_of([len(part) for part in hashed])
        return np.concatenate(hashed)

    counted = _count(instances_in(corpora.counted), pruning)
    by_factors = np.zeros((2, len(counted.examples)))
    for factor in corpora.factors:
        by_factors += _scores_at(instances_in(factor), counted.examples) / len(corpora.factors)

    def spell_chunk(number: int) -> Spelled:
        advance(share)
        first, last = np.searchsorted(counted.examples, bounds[number : number + 2])
        return spell_cuts(
            corpora.spelled, _cuts(extract, *chunks[number])[counted.examples[first:last] - bounds[number]]
        )

    spelled = Spelled(*map(np.concatenate, zip(*in_threads(spell_chunk, range(len(chunks))), strict=True)))
    return _store(counted, by_factors, spelled, reordering)
