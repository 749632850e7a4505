"""Build each sentence's forest, then translate it."""

import math

import numpy as np

from tsugiki.analysis.empty.persons import stated_persons
from tsugiki.analysis.source import Analysed, Depth, parsed_tokens
from tsugiki.analysis.trees.building import SHAPES
from tsugiki.analysis.trees.forest import Forest
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.rivals import Doubts, TreeStyle, build_forest
from tsugiki.analysis.trees.tokens import label_symbols
from tsugiki.backends.search.constraints import Constraints
from tsugiki.backends.search.hypergraph import Limits
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.matching import knows
from tsugiki.backends.search.source import Prepared, Source, original_order, word_pieces
from tsugiki.backends.search.statistical import StatisticalBackend, Structure
from tsugiki.backends.t2s.decoder import decode_forest
from tsugiki.backends.t2s.winner import winning_tree
from tsugiki.core.arrays import Doubles, Records, row
from tsugiki.core.vocabulary import UNKNOWN, symbol_name
from tsugiki.model.loading import Model
from tsugiki.model.systems import TreeSystem

_NO_ARCS = np.zeros((0, 1), np.float32)
_NO_TOKENS = np.zeros(0, np.int32)
_NO_SCORES = np.zeros(0, np.float32)
_LONGEST_COMPOUND = 16  # characters


class TreeBackend(StatisticalBackend):
    system: TreeSystem

    def __init__(self, model: Model, system: TreeSystem) -> None:
        super().__init__(model, system)
        self.depth = Depth.FOREST if system.forest_size else Depth.TREE
        self._grammar = grammar_of(model.manifest.source)
        labels = label_symbols(self._grammar, model.source_vocabulary.find)
        self._style = TreeStyle(self._grammar.attachments, SHAPES.index(system.shape), labels)

    def _arrange(self, source: Source) -> list[tuple[Records, Forest]]:
        """A sentence's pieces are its tokens in order, and then other cuts of them."""
        pieces = word_pieces(source, original_order(source.tokens))
        inputs = []
        for number, analysed in enumerate(source.sentences):
            words = row(pieces, number)
            bounds = np.arange(len(words) + 1, dtype=np.int32)
            doubts = Doubts(bounds, _NO_ARCS, _NO_TOKENS, 0, _NO_TOKENS, _NO_SCORES, _NO_TOKENS)
            if self.system.forest_size:
                words, doubts = self._other_cuts(analysed, words, doubts)
                words, doubts = self._other_parses(analysed, words, doubts)
            inputs.append((words, build_forest(row(source.tokens, number), self._style, doubts)))
        return inputs

    def _halves(self, word: str) -> list[tuple[int, int, int]]:
        """Return each way to cut a word into two that have rules: the place, and the two symbols."""
        found = []
        for cut in range(1, len(word) if len(word) <= _LONGEST_COMPOUND else 0):
            halves = word[:cut], word[cut:]
            # A lone kana is a particle or an ending, never part of a compound.
            if all(len(half) > 1 or half >= "一" for half in halves):
                first, second = map(self.model.source_vocabulary.find, halves)
                if knows(self.tables, first) and knows(self.tables, second):
                    found.append((cut, first, second))
        return found

    def _other_cuts(self, analysed: Analysed, words: Records, doubts: Doubts) -> tuple[Records, Doubts]:
        """Let the halves of unknown Japanese nouns compete with the whole."""
        sentence = analysed.sentence
        cuts = {
            at: halves
            for at, symbols in enumerate(words["symbols"].tolist())
            if not any(symbols[:2]) and sentence.xpos[at].startswith("名詞-普通")
            if (halves := self._halves(sentence.words[at]))
        }
        if not cuts:
            return words, doubts
        widths = [len(word) if at in cuts else 1 for at, word in enumerate(sentence.words)]
        bounds = np.cumsum([0, *widths], dtype=np.int32)
        words["start"], words["end"] = bounds[:-1], bounds[1:]
        parts, places = [], []
        for at, ways in cuts.items():
            for cut, first, second in ways:
                halves = words[[at, at]]
                halves["symbols"], halves["copy"] = [[first], [second]], UNKNOWN
                halves["end"][0] = halves["start"][1] = bounds[at] + cut
                parts.append(halves)
                places.append(bounds[at] + cut)
        return np.concatenate([words, *parts]), doubts._replace(
            bounds=bounds, cuts=np.array(places, np.int32)
        )

    def _other_parses(self, analysed: Analysed, words: Records, doubts: Doubts) -> tuple[Records, Doubts]:
        if analysed.parsed.arc_scores is not None:
            doubts = doubts._replace(
                arc_scores=np.array(analysed.parsed.arc_scores, np.float32, order="C"),
                parsed_tokens=np.array(parsed_tokens(analysed), np.int32),
                most_arcs=math.ceil(self.system.forest_size * len(analysed.parsed)),
            )
        persons = stated_persons(analysed)
        if doubtful := [found for found in analysed.empty_categories if found.token not in persons]:
            optional = np.array([found.token for found in doubtful], np.int32)
            presence = np.clip([found.confidence for found in doubtful], 0.5, 0.999)
            widened = words[optional + 1]
            widened["start"] = doubts.bounds[optional]
            words = np.concatenate([words, widened])
            scores = np.log((1 - presence) / presence).astype(np.float32)
            doubts = doubts._replace(optional=optional, absence_scores=scores)
        return words, doubts

    def _decode(
        self, prepared: Prepared, weights: Doubles, limits: Limits, constraints: Constraints, wanted: int
    ) -> Derivations:
        pieces, forest = prepared.pieces, prepared.forest
        tables, models = self.knowledge_for(prepared)
        return decode_forest(tables, models, weights, limits, constraints, pieces, forest, wanted)

    def structure(self, prepared: Prepared, best: Derivations) -> Structure:
        def label_name(symbol: int, is_leaf: bool) -> str | None:
            label = symbol_name(self.model.source_vocabulary.words[symbol])
            return self._grammar.shown_label(label, self.system.shape, is_leaf)

        tree = winning_tree(prepared.forest, best, label_name)
        return Structure(list(range(best.step_counts[0])), {"constituents": tree})
