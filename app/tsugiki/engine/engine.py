"""One model at work: protected sentences in, target words and their links out."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import Analysed, SourceAnalyzer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.analysis.words.english_negation import with_negated_verb
from tsugiki.backends.search.reading import Word, read_words
from tsugiki.backends.search.source import Source
from tsugiki.core.arrays import NONE, row
from tsugiki.core.vocabulary import UNKNOWN
from tsugiki.engine.choosing import (
    USUAL,
    Candidate,
    Prepared,
    negated_once,
    ranked,
    spelling,
    with_alternatives,
)
from tsugiki.engine.explanation import explain
from tsugiki.engine.negation import count_negations, is_plainly_negative
from tsugiki.model.loading import Model
from tsugiki.request.results import BatchResult, Options, SentenceResult
from tsugiki.request.segment import Segment
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.unknown import Respeller

_BATCH = 500
# Each has a word that no model knows, so that the way of such words is made ready too.
_WARM_UP_TEXTS = {"en": "Hello, my zorblatt.", "ja": "鯖缶味噌とヌポポフを見た。", "zh": "今天的魑魅很好。"}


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
                [Segment(_WARM_UP_TEXTS[self.manifest.source])], Options(system, explain=True, quality="best")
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

    def translate(self, segments: Sequence[Segment], options: Options) -> BatchResult:
        """Translate each segment. Its result depends on that segment alone."""
        texts = [segment.text for segment in segments]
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
                    one, own, best = self._best(one, next(inputs), options)
                    results.append(
                        self._result(one, with_alternatives(self.model, best, own, options), options)
                    )
                else:
                    results.append(SentenceResult([Rendering([], [])], 0, 0, None))
            seconds["analysis"] += prepared - started
            seconds["decoding"] += time.perf_counter() - prepared
        return BatchResult(results, seconds)

    def _best(
        self, analysed: Analysed, prepared: Prepared, options: Options
    ) -> tuple[Analysed, Prepared, Candidate]:
        """Return the translation and what it was made from. One that keeps a plain negation always wins."""
        best = ranked(self.model, prepared, options, USUAL)[0]
        if not is_plainly_negative(analysed.sentence) or count_negations(spelling(self.model, best)):
            return analysed, prepared, best
        if self.manifest.source == "en" and (moved := with_negated_verb(analysed.sentence)):
            reworded = Analysed(moved, [], moved)
            (own,) = self.prepare(self.encode([reworded]), options.systems)
            if found := negated_once(self.model, own, options):
                return reworded, own, found
        return analysed, prepared, negated_once(self.model, prepared, options) or best

    def _result(self, analysed: Analysed, candidates: list[Candidate], options: Options) -> SentenceResult:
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
