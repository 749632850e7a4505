"""Preorder, then translate phrase by phrase."""

from typing import NamedTuple

from tsugiki.analysis.preorder.preorderer import Preorderer, arrange
from tsugiki.backends.lm.query import LanguageModels
from tsugiki.backends.pbmt.decoder import decode_phrases
from tsugiki.backends.search.hypergraph import Limits
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.source import Source, word_pieces
from tsugiki.backends.search.tables import Tables
from tsugiki.core.arrays import Doubles, Records, row, row_count


class PhraseBackend(NamedTuple):
    tables: Tables
    models: LanguageModels
    preorderer: Preorderer

    def prepare(self, source: Source) -> list[Records]:
        pieces = word_pieces(source, arrange(self.preorderer, source.tokens), self.preorderer.particles)
        return [row(pieces, number) for number in range(row_count(pieces))]

    def decode(self, words: Records, weights: Doubles, limits: Limits, wanted: int) -> Derivations:
        return decode_phrases(self.tables, self.models, weights, limits, words, wanted)
