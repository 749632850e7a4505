"""What the two statistical backends do alike, around their own decoders."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.empty.persons import stated_persons
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import Analysed, Depth
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.backend import NO_DEMANDS, Demands, Search, Wishes
from tsugiki.backends.lm.query import LanguageModels, sentence_score
from tsugiki.backends.search.advised import advise
from tsugiki.backends.search.constraints import TIE, Constraints
from tsugiki.backends.search.features import FIRST_LM, KIND_LM, feature_names, lm_weight
from tsugiki.backends.search.hypergraph import Limits
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.kinds import KindFeatures, kind_shares
from tsugiki.backends.search.listing import DerivationList
from tsugiki.backends.search.loading import open_classifier, open_knowledge
from tsugiki.backends.search.matching import knows
from tsugiki.backends.search.source import Prepared, Source
from tsugiki.backends.search.tables import Tables
from tsugiki.core.arrays import NONE, Doubles, Ragged, Records, ragged, row
from tsugiki.core.compiled import routine
from tsugiki.core.vocabulary import UNKNOWN
from tsugiki.model.loading import Model
from tsugiki.model.manifest import MANIFEST, damaged
from tsugiki.model.systems import PhraseSystem, TreeSystem
from tsugiki.text.markers import GENERAL, ORDERED

_WIDENING = 2
_WIDER_MARGIN = 3.0
_VARIED_MARGIN = 30.0


class Structure(NamedTuple):
    """How a derivation went through its sentence, for an explanation."""

    steps: list[int]  # in the order in which people would read them
    keys: dict[str, Any]


class StatisticalBackend(ABC):
    depth = Depth.TREE
    can_invent = False

    def __init__(self, model: Model, system: TreeSystem | PhraseSystem) -> None:
        self.model, self.system = model, system
        kinds = list(model.manifest.kinds)
        language_models = [*model.manifest.language_models, *([KIND_LM] if kinds else [])]
        plain = feature_names(language_models, [table.name for table in system.tables])
        self.kind_features = KindFeatures(plain, kinds, system.weights)
        self.features = self.kind_features.names
        if strangers := system.weights.keys() - set(self.features):
            raise damaged(model.folder / MANIFEST, f"it weighs the unknown feature {min(strangers)}")
        self.weights = np.array([system.weights.get(feature, 0.0) for feature in self.features])
        self.nat = lm_weight(self.weights, len(language_models))  # what one nat of its LMs scores
        self.limits = Limits(**dict(system.limits))
        self.knowledge, self._classifier = open_knowledge(model, system), model.shared(open_classifier)
        self.tables, self.models = self.knowledge[0]  # every kind of text has the same rules and words
        self._stand_ins = {
            marker: general
            for marker, general in GENERAL.items()
            if not knows(self.tables, model.source_vocabulary.find(marker))
        }
        no_ties = np.zeros(0, TIE)
        self._unconstrained = Constraints(no_ties, no_ties, np.zeros(0, np.int32), self.models.spellings)

    @abstractmethod
    def _arrange(self, source: Source) -> Sequence[tuple[Records, Any]]:
        """Return each sentence's PIECE records, and whatever else the decoder needs of it."""

    @abstractmethod
    def _decode(
        self, prepared: Prepared, weights: Doubles, limits: Limits, constraints: Constraints, wanted: int
    ) -> Derivations: ...

    def knowledge_for(self, prepared: Prepared) -> tuple[Tables, LanguageModels]:
        return prepared.advised[:2] if prepared.advised else self.knowledge[prepared.kind]

    def _search(
        self, prepared: Prepared, weights: Doubles, limits: Limits, constraints: Constraints, wanted: int
    ) -> Derivations:
        if not (advised := prepared.advised):
            return self._decode(prepared, weights, limits, constraints, wanted)
        constraints = constraints._replace(spellings=advised.models.spellings)
        return advised.with_own_features(
            self._decode(prepared, advised.weights(weights), limits, constraints, wanted)
        )

    @abstractmethod
    def structure(self, prepared: Prepared, best: Derivations) -> Structure:
        """Describe the first derivation."""

    def _with_known_markers(self, sentence: Sentence) -> Sentence:
        if self._stand_ins.keys().isdisjoint(sentence.words):
            return sentence
        words, lemmas = (
            [self._stand_ins.get(word, word) for word in column]
            for column in (sentence.words, sentence.lemmas)
        )
        return replace(sentence, words=words, lemmas=lemmas)

    def prepare(self, sentences: Sequence[Analysed], wishes: Sequence[Wishes] = ()) -> list[Prepared]:
        model, known = self.model, self.model.target_ids
        seen = [self._with_known_markers(one.sentence) for one in sentences]
        tokens = encode_tokens(seen, grammar_of(model.manifest.source), model.source_vocabulary.find)
        copies = [
            known.get(word, UNKNOWN) if start < end else NONE  # an empty category is never written out
            for sentence in seen
            for word, start, end in zip(sentence.words, sentence.starts, sentence.ends, strict=True)
        ]
        arranged = self._arrange(Source(sentences, tokens, np.array(copies, np.int32)))
        prepared = [Prepared(one, row(tokens, at), *arranged[at]) for at, one in enumerate(sentences)]
        if not (self._classifier and prepared):
            return prepared
        return [
            one._replace(kind=int(shares.argmax()), kind_shares=shares)
            for one, shares in zip(prepared, kind_shares(self._classifier, tokens), strict=True)
        ]

    def _constraints(self, prepared: Prepared, demands: Demands) -> Constraints:
        sentence, known = prepared.analysed.sentence, self.model.target_ids
        persons = stated_persons(prepared.analysed) if demands.states_persons else {}
        if not (demands.barred or demands.required or persons or ORDERED in sentence.text):
            return self._unconstrained
        tokens = _tokens_by_offset(sentence)
        barred = [
            (token, known[word])
            for word, offsets in demands.barred.items()
            if word in known
            for token in [NONE, *(tokens[offset] for offset in offsets)]
        ]
        wanted = persons | {tokens[offset]: words for offset, words in demands.required.items()}
        required = [
            (token, known[word]) for token, words in wanted.items() for word in words if word in known
        ]
        ordered = [at for at, word in enumerate(sentence.words) if word == ORDERED]
        # A piece that also spans an empty category before its word ends where the word does.
        positions = np.unique(prepared.pieces["end"][np.isin(prepared.pieces["token"], ordered)] - 1)
        return Constraints(np.array(barred, TIE), np.array(required, TIE), positions, self.models.spellings)

    def decode(
        self, prepared: Prepared, weights: Doubles, limits: Limits, wanted: int, demands: Demands = NO_DEMANDS
    ) -> Derivations:
        """Search with any weights and limits, as tuning does."""
        if demands.fixed:
            tokens, pieces = _tokens_by_offset(prepared.analysed.sentence), prepared.pieces.copy()
            pieces["symbols"][np.isin(pieces["token"], [tokens[offset] for offset in demands.fixed])] = (
                UNKNOWN
            )
            prepared = prepared._replace(pieces=pieces)
        constraints, shares = self._constraints(prepared, demands), prepared.kind_shares
        if not self._classifier:
            return self._search(prepared, weights, limits, constraints, wanted)
        found = self._search(
            prepared, self.kind_features.weights_for(weights, shares), limits, constraints, wanted
        )
        return found._replace(features=self.kind_features.extended(found.features, shares))

    def translate(self, prepared: Prepared, search: Search, demands: Demands) -> DerivationList:
        limits = self.limits
        if search.wide:
            limits = limits._replace(
                beam=_WIDENING * limits.beam,
                pops=_WIDENING * limits.pops,
                margin=limits.margin + _WIDER_MARGIN,
                context_gain=limits.context_gain + 1,
            )
        if search.varied:
            limits = limits._replace(margin=max(limits.margin, _VARIED_MARGIN))
        if demands.advice:
            prepared = advise(self.model, prepared, *self.knowledge_for(prepared), demands.advice)
        derivations = self.decode(prepared, self.weights, limits, search.wanted, demands)
        return DerivationList(self, prepared, derivations, demands.fixed)

    def fluency(self, prepared: Prepared, translations: Sequence[Sequence[str]]) -> Doubles:
        """The language models count as they do in this sentence's search."""
        known, models = self.model.target_ids, self.knowledge[prepared.kind].models
        words = ragged([[known.get(word, UNKNOWN) for word in words] for words in translations])
        weights = self.kind_features.weights_for(self.weights, prepared.kind_shares)
        return _mixed_scores(models, weights, words)


@routine
def _mixed_scores(models: LanguageModels, weights: Doubles, translations: Ragged) -> Doubles:
    scores = np.zeros(len(translations.offsets) - 1)
    for number in range(len(scores)):
        words = translations.values[translations.offsets[number] : translations.offsets[number + 1]]
        for model in range(len(models.each)):
            scores[number] += weights[FIRST_LM + model] * sentence_score(models, model, words, len(words))
    return scores / lm_weight(weights, len(models.each))


def _tokens_by_offset(sentence: Sentence) -> dict[int, int]:
    return {start: at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]}
