"""One table of one system, from the aligned corpus."""

from functools import partial
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.trees.building import SHAPES
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import label_symbols
from tsugiki.backends.search.cuts import AlignedCorpus
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.backends.search.tables import StoredTable
from tsugiki.backends.t2s.extraction import TreeRules
from tsugiki.core.arrays import NONE, Ints, Ragged
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.model.parts import unpack_words
from tsugiki.training.data.bitext import Bitext
from tsugiki.training.data.rows import Rows
from tsugiki.training.data.views import View, links_in_view
from tsugiki.training.lm.target_side import TargetSide
from tsugiki.training.lm.word_classes import induce_classes
from tsugiki.training.rules.aligned import (
    aligned_corpus,
    bar_invented_marks,
    negations,
    new_side,
    paired_marks,
)
from tsugiki.training.rules.extractors import extract_phrases, extract_tree_rules, extract_words
from tsugiki.training.rules.generation import Paradigms, generate, paradigms_of
from tsugiki.training.rules.scoring import Corpora, Extractor, Pruning, build_table
from tsugiki.training.stages import Advance

# A rule that leaves one of these open says nothing about it, and guesses wrong. So they are always spelt out.
_FUNCTION_LABELS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ")
_PREDICATE_LABELS = ("V", "A")
_CLASSES = 128


class PhraseShape(NamedTuple):
    longest: int


class TreeShape(NamedTuple):
    binarization: str
    composed: int
    variables: int
    exhaustive: bool
    whole_phrases: int


class TablePlan(NamedTuple):
    language: str
    rules: PhraseShape | TreeShape | None  # None for single words, translated lemma to lemma
    factor: str
    also_scored_by: tuple[str, ...]  # factors whose probabilities, averaged, give each rule two more scores
    pruning: Pruning


class Material(NamedTuple):
    bitext: Bitext
    view: View
    target: TargetSide
    links: Ragged
    rows: Rows


def _corpus(material: Material, language: str, symbols: Ints, target_text: Ints) -> AlignedCorpus:
    bitext, view, target, links, _ = material
    source_words = unpack_words(bitext.source_words)
    lemmas, target_lemmas = view.symbols[:, SOURCE_FACTORS.index("lemma")], bitext.target_tokens["lemma"]
    sources = new_side(symbols, lemmas, negations(lemmas, source_words), view.anchors)
    predicates = [grammar_of(language).labels.index(label) for label in _PREDICATE_LABELS]
    sources["content"] |= np.isin(bitext.source_tokens["category"], predicates)[view.tokens] & (
        view.tokens != NONE
    )
    negated = negations(target_lemmas, unpack_words(bitext.target_words))
    targets = new_side(target_text, target_lemmas, negated, bitext.target_anchors)
    rows = Ragged(sources, view.slots.offsets), Ragged(targets, bitext.target_offsets)
    corpus = aligned_corpus(*rows, links_in_view(links, view, bitext))
    written = paired_marks(target.text, unpack_words(target.words), but="'’")  # those are apostrophes
    bar_invented_marks(corpus, paired_marks(view.symbols[:, 0], source_words), written)
    return corpus


def _tree_extractor(corpus: AlignedCorpus, bitext: Bitext, language: str, shape: TreeShape) -> Extractor:
    grammar = grammar_of(language)
    symbols = label_symbols(grammar, Vocabulary(unpack_words(bitext.source_words)).find)
    symbols[np.isin(grammar.labels, _FUNCTION_LABELS)] = NONE
    # Part of a dependency node is no rule of its own, only a back-off for nodes never seen whole.
    counted = np.isin(grammar.labels, list(grammar.roles)) | (shape.binarization != "dependency")
    rules = TreeRules(
        shape.composed, shape.variables, shape.exhaustive, shape.whole_phrases, symbols, counted
    )
    parsed = bitext.source_tokens, grammar.attachments, SHAPES.index(shape.binarization)
    return partial(extract_tree_rules, corpus, parsed, rules)


def _as_factor(material: Material, factor: str, paradigms: Paradigms) -> tuple[Ints, Ints]:
    """Return the source's and the target's tokens as lemmas, tags or classes."""
    bitext, view, target = material[:3]
    if factor == "lemma":
        return view.symbols[:, SOURCE_FACTORS.index("lemma")], paradigms.citation_forms[target.text]
    if factor == "pos":
        tags = np.where(view.tokens == NONE, view.symbols[:, 0], bitext.source_tokens["tag"][view.tokens])
        return tags, bitext.target_tokens["tag"]
    sides = Ragged(view.symbols[:, 0], view.slots.offsets), Ragged(target.plain_text, bitext.target_offsets)
    sources, targets = (
        induce_classes(side, int(side.values.max()) + 1, _CLASSES)[side.values] for side in sides
    )
    return sources, targets


def make_table(plan: TablePlan, material: Material, advance: Advance) -> StoredTable:
    paradigms, corpus_of = paradigms_of(material.target), partial(_corpus, material, plan.language)
    if plan.rules is None:
        corpus = corpus_of(*_as_factor(material, "lemma", paradigms))
        table = build_table(
            Corpora(corpus, corpus, [], material.rows),
            partial(extract_words, corpus),
            plan.pruning,
            False,
            advance,
        )
        return generate(table, paradigms)
    corpus = corpus_of(
        material.view.symbols[:, SOURCE_FACTORS.index(plan.factor)], material.target.plain_text
    )
    with_factors = corpus._replace(target=corpus.target.copy())
    with_factors.target["symbol"] = material.target.text
    others = [corpus_of(*_as_factor(material, factor, paradigms)) for factor in plan.also_scored_by]
    corpora = Corpora(corpus, with_factors, others, material.rows)
    if isinstance(plan.rules, PhraseShape):
        return build_table(
            corpora, partial(extract_phrases, corpus, plan.rules.longest), plan.pruning, True, advance
        )
    extract = _tree_extractor(corpus, material.bitext, plan.language, plan.rules)
    return build_table(corpora, extract, plan.pruning, False, advance)
