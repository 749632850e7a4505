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
from tsugiki.arrays import NONE
from tsugiki.explanation import explain
from tsugiki.model.loading import Model
from tsugiki.results import BatchResult, Options, SentenceResult
from tsugiki.search.kbest import Derivations
from tsugiki.search.reading import Word, read_words
from tsugiki.search.source import Source
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.unknown import Respeller
from tsugiki.vocabulary import UNKNOWN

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
            self.translate([_WARM_UP_TEXTS[self.manifest.source]], Options(system, explain=True))

    def analyze(self, texts: Sequence[str], system: str) -> list[Analysed]:
        return self.source.analyze(texts, arc_scores=self.manifest.systems[system].forest_size > 0)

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

    def translate(self, texts: Sequence[str], options: Options) -> BatchResult:
        """Translate the sentences of a Document. Each result depends on its own sentence alone."""
        decoder = self.model.decoder(options.system)
        results, seconds = [], {"analysis": 0.0, "decoding": 0.0}
        for first in range(0, len(texts), _BATCH):
            started = time.perf_counter()
            analysed = self.analyze(texts[first : first + _BATCH], options.system)
            inputs = iter(decoder.backend.prepare(self.encode([one for one in analysed if one.sentence])))
            prepared = time.perf_counter()
            for one in analysed:
                if not one.sentence:
                    results.append(SentenceResult([Rendering([], [])], 0, 0, None))
                    continue
                source = next(inputs)
                best = decoder.backend.decode(
                    source, decoder.weights, decoder.limits, 1 + options.alternatives
                )
                results.append(self._result(one, source, best, options))
            seconds["analysis"] += prepared - started
            seconds["decoding"] += time.perf_counter() - prepared
        return BatchResult(results, seconds)

    def _result(
        self, analysed: Analysed, source: object, best: Derivations, options: Options
    ) -> SentenceResult:
        sentence, target_words = analysed.sentence, self.model.target_words
        read = [read_words(best, number, target_words, len(sentence)) for number in range(len(best.scores))]
        unknown = sum(word.copied for word in read[0])
        spelled = [self._respell(sentence, words) for words in read]
        renderings = [
            Rendering(
                [word.text for word in words],
                [
                    Link(sentence.starts[token], sentence.ends[token], at)
                    for at, word in enumerate(words)
                    for token in word.tokens
                    if sentence.starts[token] < sentence.ends[token]
                ],
            )
            for words in spelled
        ]
        explanation = None
        if options.explain:
            explanation = explain(self.model, options.system, analysed, source, best, spelled[0])
        return SentenceResult(renderings, len(analysed.parsed), unknown, explanation)

    @cached_property
    def _respeller(self) -> Respeller:
        model = self.model
        return Respeller(self.manifest.source, self.manifest.target, model.dictionary, model.target_words)

    def _respell(self, sentence: Sentence, words: list[Word]) -> list[Word]:
        """Put a spelling in the target language in place of each word that no rule translated."""
        spelled = []
        for word in words:
            if word.copied:
                token = word.tokens[0]
                text, reading = sentence.words[token], sentence.readings[token] if sentence.readings else ""
                stand_ins = (
                    [text]
                    if text in MARKERS
                    else self._respeller.respell(text, sentence.lemmas[token], reading)
                )
                spelled += [word._replace(text=stand_in) for stand_in in stand_ins]
            else:
                spelled.append(word)
        return spelled
