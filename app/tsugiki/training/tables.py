"""One table of one system, from the aligned corpus."""

from functools import partial
from typing import NamedTuple

from tsugiki.analysis.trees.building import SHAPES
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import label_symbols
from tsugiki.arrays import Ragged
from tsugiki.model.parts import unpack_words
from tsugiki.search.matching import SOURCE_FACTORS
from tsugiki.search.tables import StoredTable
from tsugiki.t2s.extraction import TreeRules
from tsugiki.training.aligned import aligned_corpus, negations, new_side
from tsugiki.training.bitext import Bitext
from tsugiki.training.extractors import extract_phrases, extract_tree_rules, extract_words
from tsugiki.training.scoring import Extractor, Pruning, build_table
from tsugiki.training.stages import Advance
from tsugiki.training.target_side import TargetSide
from tsugiki.training.views import View, links_in_view
from tsugiki.vocabulary import Vocabulary


class PhraseShape(NamedTuple):
    longest: int


class TreeShape(NamedTuple):
    language: str
    binarization: str
    composed: int
    variables: int
    exhaustive: bool
    whole_phrases: int


class TablePlan(NamedTuple):
    rules: PhraseShape | TreeShape | None  # None for single words
    factor: str
    pruning: Pruning


def make_table(
    plan: TablePlan, bitext: Bitext, view: View, target: TargetSide, links: Ragged, advance: Advance
) -> StoredTable:
    source_words = unpack_words(bitext.source_words)
    lemmas, target_lemmas = view.symbols[:, SOURCE_FACTORS.index("lemma")], bitext.target_tokens["lemma"]
    symbols = view.symbols[:, SOURCE_FACTORS.index(plan.factor)]
    sources = new_side(symbols, lemmas, negations(lemmas, source_words), view.anchors)
    negated = negations(target_lemmas, unpack_words(bitext.target_words))
    targets = new_side(target.text, target_lemmas, negated, bitext.target_anchors)
    corpus = aligned_corpus(
        Ragged(sources, view.slots.offsets),
        Ragged(targets, bitext.target_offsets),
        links_in_view(links, view, bitext),
    )
    extract: Extractor = partial(extract_words, corpus)
    if isinstance(plan.rules, PhraseShape):
        extract = partial(extract_phrases, corpus, plan.rules.longest)
    elif isinstance(plan.rules, TreeShape):
        shape, grammar = plan.rules, grammar_of(plan.rules.language)
        labels = label_symbols(grammar, Vocabulary(source_words).find)
        rules = TreeRules(shape.composed, shape.variables, shape.exhaustive, shape.whole_phrases, labels)
        parsed = bitext.source_tokens, grammar.attachments, SHAPES.index(shape.binarization)
        extract = partial(extract_tree_rules, corpus, parsed, rules)
    return build_table(corpus, extract, plan.pruning, isinstance(plan.rules, PhraseShape), advance)
