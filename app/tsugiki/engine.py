"""One model at work: protected sentences in, target words and their links out."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import Analysed, SourceAnalyzer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.arrays import NONE, Doubles, Records, row
from tsugiki.explanation import explain
from tsugiki.model.loading import Model
from tsugiki.negation import has_negation, is_plainly_negative
from tsugiki.rescoring.rescorer import LIST_SIZE, Listing, Place, widened
from tsugiki.results import BatchResult, Options, SentenceResult
from tsugiki.search.kbest import Derivations
from tsugiki.search.reading import Word, read_words
from tsugiki.search.source import Source
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.unknown import Respeller
from tsugiki.vocabulary import UNKNOWN

_BATCH = 500
_SEARCH_FOR_NEGATION = 100  # translations
_MARGIN_FOR_ALTERNATIVES = 30.0
_LISTED_FOR_EACH = 15
# Each has a word that no model knows, so that the way of such words is made ready too.
_WARM_UP_TEXTS = {"en": "Hello, my zorblatt.", "ja": "鯖缶味噌とヌポポフを見た。", "zh": "今天的魑魅很好。"}


class _Candidate(NamedTuple):
    system: str
    source: Any  # as that system's backend prepared it
    derivations: Derivations
    number: int
    rescored: Doubles | None


class Prepared(NamedTuple):
    tokens: Records
    inputs: Sequence[Any]  # as each system's backend prepared them


class Engine:
    def __init__(self, folder: Path, analyzer: str = "onnx", parsers: Path | None = None) -> None:
        """Open a model, or raise ModelError. `analyzer` and `parsers` are the Analyzer's route and folder."""
        self.model = Model(folder)
        self.manifest = self.model.manifest
        options = self.manifest.empty_categories, self.manifest.endings_apart
        self.source = SourceAnalyzer(self.manifest.source, analyzer, parsers, *options)
        self.analyzer = self.source.parser

    def warm_up(self) -> None:
        """Load every part and compile every kernel, so that no request waits for that."""
        for system in self.manifest.systems:
            self.translate(
                [_WARM_UP_TEXTS[self.manifest.source]], Options(system, explain=True, quality="best")
            )

    def analyze(self, texts: Sequence[str], *systems: str) -> list[Analysed]:
        return self.source.analyze(texts, any(self.manifest.systems[name].forest_size for name in systems))

    def encode(self, analysed: Sequence[Analysed]) -> Source:
        """Look the words up. No sentence may be empty."""
        sentences, known = [one.sentence for one in analysed], self.model.target_ids
        tokens = encode_tokens(sentences, grammar_of(self.manifest.source), self.model.source_vocabulary.find)
        copies = [
            known.get(word, UNKNOWN) if start < end else NONE  # an empty category is never written out
            for sentence in sentences
            for word, start, end in zip(sentence.words, sentence.starts, sentence.ends, strict=True)
        ]
        return Source(analysed, tokens, np.array(copies, np.int32))

    def prepare(self, source: Source, systems: Sequence[str]) -> list[Prepared]:
        inputs = zip(*(self.model.decoder(system).backend.prepare(source) for system in systems), strict=True)
        return [Prepared(row(source.tokens, number), own) for number, own in enumerate(inputs)]

    def translate(self, texts: Sequence[str], options: Options) -> BatchResult:
        """Translate the sentences of a Document. Each result depends on its own sentence alone."""
        results, seconds = [], {"analysis": 0.0, "decoding": 0.0}
        for first in range(0, len(texts), _BATCH):
            started = time.perf_counter()
            analysed = self.analyze(texts[first : first + _BATCH], *options.systems)
            inputs = iter(
                self.prepare(self.encode([one for one in analysed if one.sentence]), options.systems)
            )
            prepared = time.perf_counter()
            for one in analysed:
                if one.sentence:
                    results.append(
                        self._result(one, self._candidates(one.sentence, next(inputs), options), options)
                    )
                else:
                    results.append(SentenceResult([Rendering([], [])], 0, 0, None))
            seconds["analysis"] += prepared - started
            seconds["decoding"] += time.perf_counter() - prepared
        return BatchResult(results, seconds)

    def listings(
        self, prepared: Prepared, systems: Sequence[str], wanted: int, wide: bool = True, margin: float = 0
    ) -> list[Listing]:
        """Decode with each system. `margin` is the least to search with."""
        found = []
        for system, source in zip(systems, prepared.inputs, strict=True):
            backend, features, weights, limits, nat = self.model.decoder(system)
            limits = widened(limits) if wide else limits
            limits = limits._replace(margin=margin) if margin > limits.margin else limits
            derivations = backend.decode(source, weights, limits, wanted)
            found.append(Listing(self.manifest.systems[system].backend, features, nat, derivations))
        return found

    def _ranked(
        self, prepared: Prepared, options: Options, wanted: int, margin: float = 0
    ) -> list[_Candidate]:
        systems = options.systems
        if options.quality == "best":
            lists = self.listings(prepared, systems, max(wanted, LIST_SIZE), True, margin)
            order = self.model.rescorer.rank(prepared.tokens, lists)
        else:
            lists = self.listings(prepared, systems, wanted, False, margin)
            order = [Place(0, number) for number in range(len(lists[0].derivations.scores))]
        return [
            _Candidate(systems[which], prepared.inputs[which], lists[which].derivations, at, features)
            for which, at, features in order[:wanted]
        ]

    def _spelling(self, candidate: _Candidate) -> tuple[str, ...]:
        best, number = candidate.derivations, candidate.number
        return tuple(
            self.model.target_words[w] for w in best.outputs[number, : best.lengths[number]]["word"].tolist()
        )

    def _candidates(self, sentence: Sentence, prepared: Prepared, options: Options) -> list[_Candidate]:
        """Return the translations, best first. One that keeps a plain negation beats those that lose it."""
        (best,) = self._ranked(prepared, options, 1)
        if is_plainly_negative(sentence) and not has_negation(self._spelling(best)):
            listed = self._ranked(prepared, options, _SEARCH_FOR_NEGATION)
            best = next((other for other in listed if has_negation(self._spelling(other))), best)
        if not options.alternatives:
            return [best]
        # The usual margin leaves no rival to a clear winner, and several derivations may be spelt alike.
        distinct = {self._spelling(best): best}
        for other in self._ranked(
            prepared, options, _LISTED_FOR_EACH * (1 + options.alternatives), _MARGIN_FOR_ALTERNATIVES
        ):
            distinct.setdefault(self._spelling(other), other)
        return list(distinct.values())[: 1 + options.alternatives]

    def _result(self, analysed: Analysed, candidates: list[_Candidate], options: Options) -> SentenceResult:
        sentence, unknown, explanation = analysed.sentence, 0, None
        renderings: list[Rendering] = []
        for system, source, derivations, number, rescored in candidates:
            read = read_words(derivations, number, self.model.target_words, len(sentence))
            words = self._respell(sentence, read)
            if not renderings:
                unknown = sum(word.copied and word.text not in MARKERS for word in read)
                if options.explain:
                    explanation = explain(
                        self.model, system, analysed, source, derivations.starting_at(number), words
                    )
                    explanation["rescoring"] = (
                        None if rescored is None else self.model.rescorer.explain(rescored)
                    )
            links = [
                Link(sentence.starts[token], sentence.ends[token], at)
                for at, word in enumerate(words)
                for token in word.tokens
                if sentence.starts[token] < sentence.ends[token]
            ]
            renderings.append(Rendering([word.text for word in words], links))
        return SentenceResult(renderings, len(analysed.parsed), unknown, explanation)

    @cached_property
    def _respeller(self) -> Respeller:
        manifest, model = self.manifest, self.model
        return Respeller(manifest.source, manifest.target, model.dictionary, model.target_words)

    def _respell(self, sentence: Sentence, words: list[Word]) -> list[Word]:
        """Put a spelling in the target language in place of each word that no rule translated."""
        spelled = []
        for word in words:
            if word.copied:
                token = word.tokens[0]
                text, lemma = sentence.words[token], sentence.lemmas[token]
                reading = sentence.readings[token] if sentence.readings else ""
                stand_ins = [text] if text in MARKERS else self._respeller.respell(text, lemma, reading)
                spelled += [word._replace(text=stand_in) for stand_in in stand_ins]
            else:
                spelled.append(word)
        return spelled
