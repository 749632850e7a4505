"""From cuts to a scored, pruned table. Both backends' rules come this way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.cuts import CUT, AlignedCorpus
from tsugiki.backends.search.tables import StoredTable
from tsugiki.core.arrays import NONE, Doubles, Floats, Ints, Longs, Ragged, Records, offsets_of
from tsugiki.core.costs import COST_STEP, to_costs
from tsugiki.core.trie import build_trie
from tsugiki.training.data.rows import Rows
from tsugiki.training.rules.counting import Grouped, Probabilities, group, orientation_scores, probabilities
from tsugiki.training.rules.instances import INSTANCE, LEXICAL, LOOSE, NEGATED, Spelled, hash_cuts, spell_cuts
from tsugiki.training.stages import Advance
from tsugiki.training.threads import in_threads

Extractor = Callable[[int, int, Records], int]  # writes the cuts of sentences first:last, and counts them

_CHUNK = 2000


class Pruning(NamedTuple):
    table_limit: int
    rare_rule_size: int
    max_rules: int
    cost_step: float = COST_STEP


class Corpora(NamedTuple):
    """One aligned corpus, in the symbols that each step needs."""

    counted: AlignedCorpus
    spelled: AlignedCorpus
    factors: list[AlignedCorpus]  # each rule is scored by these too
    rows: Rows


class _Counted(NamedTuple):
    """The rules that are kept, in the order of their examples."""

    examples: Ints  # each rule's best-aligned instance
    counts: Ints
    direct: Floats
    inverse: Floats
    orientations: Floats  # [orientation, rule]


def _cuts(corpora: Corpora, extract: Extractor, first: int, last: int) -> Records:
    """A dictionary's entry is a rule only as a whole."""
    cuts = np.empty(100 * (last - first), CUT)
    while (count := extract(first, last, cuts)) >= len(cuts):
        cuts = np.empty(count + 1, CUT)
    cuts, corpus = cuts[:count], corpora.counted
    if last <= corpora.rows.sentences:
        return cuts
    rows, is_whole = cuts["sentence"], cuts["variables"] == 0
    for offsets, side in ((corpus.source_offsets, ""), (corpus.target_offsets, "target_")):
        is_whole &= cuts[f"{side}end"] - cuts[f"{side}start"] == offsets[rows + 1] - offsets[rows]
    return cuts[is_whole | (rows < corpora.rows.sentences)]


def _scores_at(instances: Records, examples: Ints) -> Floats:
    """Return the two probabilities of the rules that the examples are instances of."""
    grouped, rules = group(instances), np.zeros(len(instances), np.int32)
    rules[grouped.order] = np.repeat(np.arange(len(grouped.mass), dtype=np.int32), np.diff(grouped.starts))
    return np.stack([scores[rules[examples]] for scores in probabilities(instances, grouped)[1:]])


def _worth_keeping(instances: Records, grouped: Grouped, found: Probabilities, pruning: Pruning) -> Longs:
    is_short = instances["size"][grouped.examples] <= pruning.rare_rule_size
    kept = np.flatnonzero(is_short | (np.diff(grouped.starts) > 1)).astype(np.int32)
    lexical = instances["lexical"][grouped.examples]
    kept = kept[
        np.lexsort((-(found.direct + 0.3 * found.inverse + 0.1 * lexical)[kept], found.sources[kept]))
    ]
    sources, limit = found.sources[kept], pruning.table_limit
    kept = np.append(kept[:limit], kept[limit:][sources[limit:] != sources[:-limit]])
    worth = np.log(grouped.mass[kept], dtype=np.float32) + 0.3 * found.direct[kept] + 0.03 * lexical[kept]
    is_best = np.diff(found.sources[kept], prepend=np.int32(NONE)) != 0
    worth[is_best & (instances["size"][grouped.examples[kept]] == 1)] = np.inf
    kept = kept[np.argsort(-worth, kind="stable")[: max(pruning.max_rules, np.isinf(worth).sum())]]
    return kept[np.argsort(grouped.examples[kept])].astype(np.int64)


def _count(instances: Records, pruning: Pruning) -> _Counted:
    grouped = group(instances)
    found = probabilities(instances, grouped)
    kept = _worth_keeping(instances, grouped, found, pruning)
    return _Counted(
        grouped.examples[kept],
        grouped.starts[kept + 1] - grouped.starts[kept],
        found.direct[kept],
        found.inverse[kept],
        orientation_scores(instances, grouped, kept),
    )


def _store(
    counted: _Counted, by_factors: Doubles, rules: Spelled, reordering: bool, step: float
) -> StoredTable:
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
        np.stack([to_costs(np.rint(feature / step) * step)[order] for feature in features]),
        # Rule by rule, as most rules have one of a few patterns.
        np.asfortranarray(to_costs(np.rint(counted.orientations * reordering / step) * step)[:, order]),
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
            cuts = _cuts(corpora, extract, *chunk)
            instances = hash_cuts(words, cuts)
            instances["weight"] = corpora.rows.weights[cuts["sentence"]]
            return instances

        instances = np.empty(0, INSTANCE)
        for number, part in enumerate(in_threads(hash_chunk, chunks)):
            bounds[number + 1] = bounds[number] + len(part)
            instances.resize(
                bounds[number + 1], refcheck=False
            )  # in place, where joining would hold all twice
            instances[bounds[number] :] = part
        return instances

    counted = _count(instances_in(corpora.counted), pruning)
    by_factors = np.zeros((2, len(counted.examples)))
    for factor in corpora.factors:
        by_factors += _scores_at(instances_in(factor), counted.examples) / len(corpora.factors)

    def spell_chunk(number: int) -> Spelled:
        advance(share)
        first, last = np.searchsorted(counted.examples, bounds[number : number + 2])
        return spell_cuts(
            corpora.spelled,
            _cuts(corpora, extract, *chunks[number])[counted.examples[first:last] - bounds[number]],
        )

    spelled = Spelled(*map(np.concatenate, zip(*in_threads(spell_chunk, range(len(chunks))), strict=True)))
    return _store(counted, by_factors, spelled, reordering, pruning.cost_step)
