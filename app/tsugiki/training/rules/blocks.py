"""A block of the corpus as the extractors take it, in the symbols of one table."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.negation import NEGATIVE_LEMMAS
from tsugiki.analysis.preorder.preorderer import Preorderer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.backends.search.cuts import AlignedCorpus
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.core.arrays import NONE, Flags, Ints, Ragged, Records, concatenate, take
from tsugiki.core.vocabulary import symbol
from tsugiki.model.parts import unpack_words
from tsugiki.text.reading.quotes import CLOSING, OPENING
from tsugiki.training.data.bitext import Bitext
from tsugiki.training.data.corpus import Corpus, rows_of, sample_rows
from tsugiki.training.data.views import View, links_in_view, view_of
from tsugiki.training.lm.factor_models import CLASS_SAMPLE_TOKENS
from tsugiki.training.lm.target_side import TargetSide
from tsugiki.training.lm.word_classes import induce_classes
from tsugiki.training.rules.aligned import aligned_corpus, bar_invented_marks, new_side
from tsugiki.training.rules.generation import paradigms_of
from tsugiki.training.rules.instances import Units
from tsugiki.training.stages import Shards, load_arrays, save_arrays

_PREDICATE_LABELS = ("V", "A")
# In a small memory such a verb may be as common as a particle, and its own rules would seem to drop a word.
_FULL_VERB = symbol("tag", "動詞-一般")
_CLASSES = 128


class Material(NamedTuple):
    """All that tables are made from."""

    language: str
    corpus: Corpus
    links: Shards
    target: TargetSide
    text: Shards
    preorderer: Preorderer | None


class Block(NamedTuple):
    counted: AlignedCorpus
    units: Units
    tokens: Records  # the source's TOKEN records
    text: Ints  # each target token as the table is to write it
    source_factors: Ints  # [factor, token]: further symbols that each rule is scored by
    target_factors: Ints

    def spelt(self, sources: Ints, targets: Ints) -> AlignedCorpus:
        """Return the corpus with other symbols."""
        source, target = self.counted.source.copy(), self.counted.target.copy()
        source["symbol"], target["symbol"] = sources, targets
        return self.counted._replace(source=source, target=target)

    def save(self, path: Path) -> None:
        rest = dict(zip(self._fields[2:], self[2:], strict=True))
        save_arrays(path, self.counted._asdict() | self.units._asdict() | rest)


def load_block(path: Path) -> Block:
    arrays = load_arrays(path)
    counted, units = (
        kind._make(arrays.pop(name) for name in kind._fields) for kind in (AlignedCorpus, Units)
    )
    return Block._make((counted, units, *arrays.values()))


def _among(words: list[str], chosen: frozenset[str] | set[str]) -> Flags:
    return np.array([word in chosen for word in words])


class BlockMaker:
    def __init__(self, material: Material, factor: str | None, also_scored_by: tuple[str, ...]) -> None:
        """Rules are keyed by the source `factor`. With None, they go from lemma to lemma."""
        self._material, self._factor, self._others = material, factor, also_scored_by
        corpus, marks = material.corpus, set(OPENING + CLOSING)
        self._negations = [_among(side.words, NEGATIVE_LEMMAS) for side in (corpus.source, corpus.target)]
        self._full_verbs = _among(corpus.target.words, {_FULL_VERB})
        self._source_marks = _among(corpus.source.words, marks)
        self._target_marks = _among(unpack_words(material.target.words), marks - set("'’"))  # apostrophes
        self._plain, self._citation_forms = (
            material.target.plain,
            paradigms_of(material.target).citation_forms,
        )
        self._classes = self._induce_classes() if "class" in also_scored_by else ()

    def _induce_classes(self) -> tuple[Ints, ...]:
        corpus, order = self._material.corpus, self._material.preorderer
        drawn, sources = corpus.draw(CLASS_SAMPLE_TOKENS, 0, weighted=False), []
        for block, rows in enumerate(drawn):
            view = view_of(corpus.bitext(block), order)
            sources.append(take(Ragged(view.symbols[:, 0], view.slots.offsets), rows))
        targets = sample_rows(self._material.text, drawn)
        return (
            induce_classes(concatenate(sources), len(corpus.source.words), _CLASSES),
            induce_classes(targets._replace(values=self._plain[targets.values]), len(self._plain), _CLASSES),
        )

    def _as_factor(self, factor: str, bitext: Bitext, view: View, text: Ints) -> tuple[Ints, Ints]:
        """Return the source's and the target's tokens as lemmas, tags or classes."""
        if factor == "lemma":
            return view.symbols[:, SOURCE_FACTORS.index("lemma")], self._citation_forms[text]
        if factor == "pos":
            tags = np.where(view.tokens == NONE, view.symbols[:, 0], bitext.source_tokens["tag"][view.tokens])
            return tags, bitext.target_tokens["tag"]
        return self._classes[0][view.symbols[:, 0]], self._classes[1][self._plain[text]]

    def make(self, number: int) -> Block:
        language, corpus, links, _, texts, preorderer = self._material
        bitext, text = corpus.bitext(number), rows_of(texts, number).values
        view = view_of(bitext, preorderer)
        if self._factor is None:
            symbols, counted = self._as_factor("lemma", bitext, view, text)
        else:
            symbols, counted = view.symbols[:, SOURCE_FACTORS.index(self._factor)], self._plain[text]
        predicates = [grammar_of(language).labels.index(label) for label in _PREDICATE_LABELS]
        is_predicate = np.isin(bitext.source_tokens["category"], predicates)[view.tokens] & (
            view.tokens != NONE
        )
        lemmas = view.symbols[:, SOURCE_FACTORS.index("lemma")]
        content = corpus.source.content[lemmas] | is_predicate
        sources = new_side(symbols, content, self._negations[0][lemmas], view.ties["anchor"])
        lemmas, ties = bitext.target_tokens["lemma"], bitext.target_ties
        content = corpus.target.content[lemmas] | self._full_verbs[bitext.target_tokens["tag"]]
        targets = new_side(counted, content, self._negations[1][lemmas], ties["anchor"])
        aligned = aligned_corpus(
            Ragged(sources, view.slots.offsets),
            Ragged(targets, bitext.target_offsets),
            links_in_view(rows_of(links, number), view, bitext),
        )
        bar_invented_marks(aligned, self._source_marks[view.symbols[:, 0]], self._target_marks[text])
        others = [self._as_factor(factor, bitext, view, text) for factor in self._others]
        return Block(
            aligned,
            Units(view.ties["units"].copy(), ties["units"].copy()),
            bitext.source_tokens,
            text if self._factor else counted,
            np.array([source for source, _ in others], np.int32),
            np.array([target for _, target in others], np.int32),
        )
