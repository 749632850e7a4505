"""One table of one system, from the aligned corpus."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.trees.building import SHAPES
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import label_symbols
from tsugiki.backends.search.tables import StoredTable
from tsugiki.backends.t2s.extraction import TreeRules
from tsugiki.core.arrays import NONE, Bytes, Longs, take
from tsugiki.core.costs import COST_STEP, to_costs
from tsugiki.core.trie import build_trie
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.training.rules.blocks import BlockMaker, Material
from tsugiki.training.rules.extractors import Extractor, PhraseExtractor, TreeExtractor
from tsugiki.training.rules.generation import generate, paradigms_of
from tsugiki.training.rules.instances import LEXICAL, LOOSE, NEGATED
from tsugiki.training.rules.pruning import Pruning
from tsugiki.training.rules.scoring import Rules, TableBuilder
from tsugiki.training.stages import Advance
from tsugiki.training.threads import Workers

# A rule that leaves one of these open says nothing about it, and guesses wrong. So they are always spelt out.
_FUNCTION_LABELS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ")
_WORDS_SORTED_BY = 3
_ROUGHNESS = 3


class PhraseShape(NamedTuple):
    longest: int


class TreeShape(NamedTuple):
    binarization: str
    composed: int
    variables: int
    exhaustive: bool
    whole_phrases: int


class TablePlan(NamedTuple):
    rules: PhraseShape | TreeShape | None  # None for single words, translated lemma to lemma
    factor: str
    also_scored_by: tuple[str, ...]  # factors whose probabilities, averaged, give each rule two more scores
    pruning: Pruning
    kinds: list[str]


def _extractor(shape: PhraseShape | TreeShape | None, material: Material) -> Extractor:
    if not isinstance(shape, TreeShape):
        return PhraseExtractor(shape.longest) if shape else None
    grammar = grammar_of(material.language)
    symbols = label_symbols(grammar, Vocabulary(material.corpus.source.words).find)
    symbols[np.isin(grammar.labels, _FUNCTION_LABELS)] = NONE
    # Part of a dependency node is no rule of its own, only a back-off for nodes never seen whole.
    counted = np.isin(grammar.labels, list(grammar.roles)) | (shape.binarization != "dependency")
    rules = TreeRules(
        shape.composed, shape.variables, shape.exhaustive, shape.whole_phrases, symbols, counted
    )
    return TreeExtractor(grammar.attachments, SHAPES.index(shape.binarization), rules)


def _store(rules: Rules, reordering: bool, step: float) -> tuple[StoredTable, Longs]:
    """Return the table, and the order in which it has the rules."""

    def coarse(scores: Any) -> Any:
        """Scores that get little weight can take larger steps, where the table's size matters at all."""
        rough = _ROUGHNESS * step - (_ROUGHNESS - 1) * COST_STEP
        return np.rint(scores / rough) * rough

    def costs(scores: Any) -> Bytes:
        return to_costs(np.rint(scores / step) * step)[..., order]

    trie, nodes = build_trie(rules.sources)
    starts, lengths, words = rules.targets.offsets[:-1], np.diff(rules.targets.offsets), rules.targets.values
    leading = [
        np.where(lengths > at, words.take(starts + at, mode="clip"), NONE)
        for at in range(_WORDS_SORTED_BY if len(words) else 0)
    ]
    order = np.lexsort((*reversed(leading), nodes))  # neighbours that look alike compress better
    source, target = rules.sums[:, 0], rules.sums[:, 1]
    features = [
        *rules.probabilities,
        coarse(target[:, LEXICAL]),
        coarse(source[:, LEXICAL]),
        -1 / rules.counted["count"],
        -source[:, LOOSE],
        -target[:, LOOSE],
        -np.abs(source[:, NEGATED] - target[:, NEGATED]),
        *rules.by_factors,
    ]
    orientations = rules.counted["orientation_costs"].T * np.float32(-COST_STEP * reordering)
    table = StoredTable(
        *trie,
        np.bincount(nodes, minlength=len(trie.labels)).astype(np.int32),
        lengths[order].astype(np.uint8),
        take(rules.targets, order).values,
        take(rules.links, order).values,
        np.stack(list(map(costs, features))),
        np.asfortranarray(
            costs(coarse(orientations))
        ),  # rule by rule, as most rules have one of a few patterns
    )
    return table, order


def make_table(
    plan: TablePlan, material: Material, scratch: Path, workers: Workers, advance: Advance
) -> tuple[StoredTable, Bytes]:
    """Return the table, and its rules' scores for each of the plan's kinds."""
    extractor = _extractor(plan.rules, material)
    builder = TableBuilder(material.corpus, extractor, plan.pruning, plan.kinds, scratch, workers)
    rules = builder.build(BlockMaker(material, plan.rules and plan.factor, plan.also_scored_by), advance)
    table, order = _store(rules, isinstance(plan.rules, PhraseShape), plan.pruning.cost_step)
    by_kind = rules.counted["kind_scores"][order, : len(plan.kinds)]
    return table if plan.rules else generate(table, paradigms_of(material.target)), by_kind
