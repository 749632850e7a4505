"""Preorder, then translate phrase by phrase."""

from typing import Any

import numpy as np

from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.learned import WEIGHT_COUNT
from tsugiki.analysis.preorder.preorderer import Preorderer, arrange, new_preorderer
from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.backends.pbmt.decoder import decode_phrases
from tsugiki.backends.search.constraints import Constraints
from tsugiki.backends.search.hypergraph import Limits
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.listing import piece_text
from tsugiki.backends.search.source import Prepared, Source, word_pieces
from tsugiki.backends.search.statistical import StatisticalBackend, Structure
from tsugiki.core.arrays import Doubles, Ints, Records, row, row_count
from tsugiki.model.loading import Model
from tsugiki.model.manifest import damaged, part_path
from tsugiki.model.systems import PhraseSystem, System
from tsugiki.text.markers import ORDERED


def open_preorderer(model: Model, system: System) -> Preorderer:
    language, weights = model.manifest.source, None
    if system.preorder_part:
        (weights,) = model.read(system.preorder_part, ["weights"])
        if weights.shape != (WEIGHT_COUNT,):
            raise damaged(part_path(model.folder, system.preorder_part), "it has the wrong size")
    rules = rules_for(language, system.preorder or "none")
    return new_preorderer(language, rules, model.source_vocabulary.find, weights)


def _restore_placeholder_order(slots: Ints, sentence: Sentence) -> None:
    """Let the phrases that hold unnumbered placeholders change places, each with its particles, until the
    placeholders stand as in the source. Japanese allows a verb's arguments in any order."""
    paths = []  # from the root to each token
    for token in range(len(sentence)):
        paths.append([token])
        while (head := sentence.heads[paths[-1][0]]) != ROOT:
            paths[-1].insert(0, head)
    held = [paths[at] for at, word in enumerate(sentence.words) if word == ORDERED]
    for head in dict.fromkeys(token for path in held for token in path):
        depth = len(paths[head])
        # A phrase is named by its path: that of a dependent, or the head's own if it is a placeholder.
        phrases = list(
            dict.fromkeys(tuple(path[: depth + 1]) for path in held if path[:depth] == paths[head])
        )
        owners = [tuple(paths[slot % len(sentence)][: depth + 1]) for slot in slots.tolist()]
        places = [at for at, owner in enumerate(owners) if owner in phrases]
        slots[places] = slots[sorted(places, key=lambda at: phrases.index(owners[at]))]


class PhraseBackend(StatisticalBackend):
    def __init__(self, model: Model, system: PhraseSystem) -> None:
        super().__init__(model, system)
        self._preorderer = open_preorderer(model, system)

    def _arrange(self, source: Source) -> list[tuple[Records, None]]:
        slots = arrange(self._preorderer, source.tokens)
        for number, analysed in enumerate(source.sentences):
            if ORDERED in analysed.sentence.text:
                _restore_placeholder_order(row(slots, number), analysed.sentence)
        pieces = word_pieces(source, slots, self._preorderer.particles)
        return [(row(pieces, number), None) for number in range(row_count(pieces))]

    def _decode(
        self, prepared: Prepared, weights: Doubles, limits: Limits, constraints: Constraints, wanted: int
    ) -> Derivations:
        tables, models = self.knowledge_for(prepared)
        return decode_phrases(tables, models, weights, limits, constraints, prepared.pieces, wanted)

    def structure(self, prepared: Prepared, best: Derivations) -> Structure:
        steps = np.arange(best.step_counts[0])[::-1].tolist()  # a derivation lists its last phrase first
        size = len(prepared.analysed.sentence)
        links: list[dict[str, Any]] = [
            {"token": token if 0 <= token < size else None} for token in prepared.pieces["token"].tolist()
        ]
        for rule, step in enumerate(steps):
            match = best.matches[best.steps[0, step]["match"]]
            for link in links[match["start"] : match["end"]]:
                link["rule"] = rule
        preordered = [piece_text(self.model, prepared, piece) for piece in prepared.pieces]
        return Structure(steps, {"preordered": preordered, "preordered_links": links})
