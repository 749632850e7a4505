"""Translate with a network's beam search, and let the network score other backends' translations."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import Analysed, Depth
from tsugiki.backends.backend import Candidate, Demands, Search, Wishes
from tsugiki.backends.neural.network import Hypothesis, Network
from tsugiki.backends.neural.published import PublishedText
from tsugiki.backends.neural.spelling import Spelling, Spelt, aligned, with_names
from tsugiki.backends.neural.word_pieces import WordPieces
from tsugiki.backends.search.lexicon import Lexicon
from tsugiki.backends.search.sorting import sure_kinds
from tsugiki.core.arrays import Doubles
from tsugiki.model.loading import Model
from tsugiki.model.manifest import damaged, part_path
from tsugiki.model.parts import NEURAL
from tsugiki.model.systems import NeuralSystem
from tsugiki.text.rendering import Link, Rendering

SOURCE_PIECES, TARGET_PIECES = "source.spm", "target.spm"
NEURAL_SCORE = "neural_score"

_WIDENING = 2
_REGISTERS = {"more": "polite", "less": "plain"}


def read_files(model: Model, system: NeuralSystem) -> dict[str, bytes]:
    arrays = model.read(NEURAL, system.files)
    return {name: array.tobytes() for name, array in zip(system.files, arrays, strict=True)}


class _Batch:
    """Sentences that are all searched when the first is asked for, since that is several times faster."""

    def __init__(self, network: Network, sources: list[Spelt]) -> None:
        self._network, self.sources = network, sources
        self._found: dict[int, list[list[Hypothesis]]] = {}

    def hypotheses(self, number: int, beam: int) -> list[Hypothesis]:
        if beam not in self._found:
            self._found[beam] = self._network.search([source.pieces for source in self.sources], beam)
        return self._found[beam][number]


class Prepared(NamedTuple):
    sentence: Sentence
    source: Spelt
    batch: _Batch
    number: int


class HypothesisList:
    backend = NEURAL
    can_invent = True

    def __init__(self, spelling: Spelling, prepared: Prepared, hypotheses: list[Hypothesis]) -> None:
        self._spelling, self._prepared, self._hypotheses = spelling, prepared, hypotheses
        self._read: dict[int, tuple[list[str], list[list[int]]]] = {}

    def __len__(self) -> int:
        return len(self._hypotheses)

    def _aligned(self, number: int) -> tuple[list[str], list[list[int]]]:
        if number not in self._read:
            (sentence, source, *_), hypothesis = self._prepared, self._hypotheses[number]
            self._read[number] = aligned(
                hypothesis, self._spelling.read(hypothesis.pieces, source), sentence, source
            )
        return self._read[number]

    def candidate(self, number: int) -> Candidate:
        (words, tokens), sentence = self._aligned(number), self._prepared.sentence
        links = [Link(sentence.starts[t], sentence.ends[t], at) for at, own in enumerate(tokens) for t in own]
        return Candidate(Rendering(words, links), 0, self._hypotheses[number].is_whole)

    @cached_property
    def _scores(self) -> Doubles:
        return np.array([hypothesis.log_probability for hypothesis in self._hypotheses])

    def scores(self) -> tuple[Sequence[str], Doubles]:
        return [NEURAL_SCORE], self._scores[:, np.newaxis]

    def behind(self) -> Doubles:
        return self._scores - self._scores[0]

    def explain(self, number: int) -> dict[str, Any]:
        score = round(float(self._scores[number]), 4)
        return {
            "alignment": [[token, at] for at, own in enumerate(self._aligned(number)[1]) for token in own],
            "rules": [],
            "score": score,
            "features": {NEURAL_SCORE: score},
            "weights": {NEURAL_SCORE: 1.0},
        }


class NeuralBackend:
    depth = Depth.TAGS
    can_invent = True

    def __init__(self, model: Model, system: NeuralSystem) -> None:
        self._model, self._beam, files = model, system.beam, read_files(model, system)
        try:
            cutters = files.pop(SOURCE_PIECES), files.pop(TARGET_PIECES)
            self._spelling: Spelling = (
                PublishedText(*cutters, model.manifest.target, (system.before, system.after))
                if system.published
                else WordPieces(*cutters, model.shared(Lexicon).best)
            )
            self._network = Network(files)
        except (KeyError, ValueError, RuntimeError, OSError) as error:
            raise damaged(
                part_path(model.folder, NEURAL), f"its network cannot be opened ({error})"
            ) from error

    def prepare(self, sentences: Sequence[Analysed], wishes: Sequence[Wishes] = ()) -> list[Prepared]:
        plain = [one.sentence for one in sentences]
        sources = [
            self._spelling.source(
                sentence,
                list(filter(None, (kind, _REGISTERS.get(formality)))),
                advice.closest if advice else None,
            )
            for sentence, kind, (formality, advice) in zip(
                plain, sure_kinds(self._model, plain), wishes or [Wishes()] * len(plain), strict=True
            )
        ]
        batch = _Batch(self._network, sources)
        return [Prepared(one.sentence, sources[at], batch, at) for at, one in enumerate(sentences)]

    def translate(self, prepared: Prepared, search: Search, demands: Demands) -> HypothesisList:
        beam = self._beam * (_WIDENING if search.wide or search.varied else 1)
        return HypothesisList(self._spelling, prepared, prepared.batch.hypotheses(prepared.number, beam))

    def score(self, prepared: Prepared, renderings: Sequence[Rendering]) -> list[float]:
        targets = [
            self._spelling.target(with_names(one, prepared.sentence, prepared.source)) for one in renderings
        ]
        return self._network.score(prepared.source.pieces, targets)
