"""Preorder, then translate phrase by phrase."""

from typing import NamedTuple

from tsugiki.arrays import Doubles, Records, row, row_count
from tsugiki.lm.query import LanguageModels
from tsugiki.pbmt.decoder import decode_phrases
from tsugiki.preorder.preorderer import Preorderer, arrange
from tsugiki.search.hypergraph import Limits
from tsugiki.search.kbest import Derivations
from tsugiki.search.source import Source, word_pieces
from tsugiki.search.tables import Tables


class PhraseBackend(NamedTuple):
    tables: Tables
    models: LanguageModels
    preorderer: Preorderer

    def prepare(self, source: Source) -> list[Records]:
        pieces = word_pieces(source, arrange(self.preorderer, source.tokens), self.preorderer.particles)
        return [row(pieces, number) for number in range(row_count(pieces))]

    def decode(self, words: Records, weights: Doubles, limits: Limits, wanted: int) -> Derivations:
        return decode_phrases(self.tables, self.models, weights, limits, words, wanted)
