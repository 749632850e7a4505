"""Build trees, then translate them."""

from typing import NamedTuple

from tsugiki.analysis.forest import Forest, tree_forest
from tsugiki.analysis.trees.building import build_tree
from tsugiki.analysis.trees.grammar import Attachments
from tsugiki.arrays import Doubles, Ints, Records, row, row_count
from tsugiki.lm.query import LanguageModels
from tsugiki.search.hypergraph import Limits
from tsugiki.search.kbest import Derivations
from tsugiki.search.source import Source, original_order, word_pieces
from tsugiki.search.tables import Tables
from tsugiki.t2s.decoder import decode_forest


class ParsedInput(NamedTuple):
    words: Records
    forest: Forest


class TreeBackend(NamedTuple):
    tables: Tables
    models: LanguageModels
    attachments: Attachments
    label_symbols: Ints
    shape: int

    def prepare(self, source: Source) -> list[ParsedInput]:
        pieces = word_pieces(source, original_order(source.tokens))
        trees = (
            build_tree(row(source.tokens, n), self.attachments, self.shape) for n in range(row_count(pieces))
        )
        return [
            ParsedInput(row(pieces, n), tree_forest(tree, self.label_symbols)) for n, tree in enumerate(trees)
        ]

    def decode(self, parsed: ParsedInput, weights: Doubles, limits: Limits, wanted: int) -> Derivations:
        return decode_forest(self.tables, self.models, weights, limits, parsed.words, parsed.forest, wanted)
