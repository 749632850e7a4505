"""One model at work: protected sentences in, target words and their links out."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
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

_GREETINGS = {"en": "Hello, my friend.", "ja": "今日は晴れです。", "zh": "今天天气很好。"}


class Engine:
    def __init__(self, folder: Path, analyzer: str = "onnx", parsers: Path | None = None) -> None:
        """Open a model, or raise ModelError. `analyzer` and `parsers` are the Analyzer's route and folder."""
        self.model = Model(folder)
        self.manifest = self.model.manifest
        self.analyzer = Analyzer(self.manifest.source, analyzer, parsers)

    def warm_up(self) -> None:
        """Load every part and compile every kernel, so that no request waits for that."""
        for system in self.manifest.systems:
            self.translate([_GREETINGS[self.manifest.source]], Options(system, explain=True))

    def analyze(self, texts: Sequence[str]) -> list[Sentence]:
        return self.analyzer.parse(texts)

    def encode(self, sentences: Sequence[Sentence]) -> Source:
        """Look the words up. No sentence may be empty."""
        tokens = encode_tokens(sentences, grammar_of(self.manifest.source), self.model.source_vocabulary.find)
        known = self.model.target_ids
        copies = [known.get(word, UNKNOWN) for sentence in sentences for word in sentence.words]
        return Source(tokens, np.array(copies, np.int32))

    def translate(self, texts: Sequence[str], options: Options) -> BatchResult:
        """Translate the sentences of a Document. Each result depends on its own sentence alone."""
        decoder = self.model.decoder(options.system)
        started = time.perf_counter()
        analysed = self.analyze(texts)
        inputs = iter(decoder.backend.prepare(self.encode([sentence for sentence in analysed if sentence])))
        prepared = time.perf_counter()
        results = []
        for sentence in analysed:
            if not sentence:
                results.append(SentenceResult([Rendering([], [])], 0, 0, None))
                continue
            source = next(inputs)
            best = decoder.backend.decode(source, decoder.weights, decoder.limits, 1 + options.alternatives)
            results.append(self._result(sentence, source, best, options))
        return BatchResult(
            results, {"analysis": prepared - started, "decoding": time.perf_counter() - prepared}
        )

    def _result(
        self, sentence: Sentence, source: object, best: Derivations, options: Options
    ) -> SentenceResult:
        read = [
            read_words(best, number, self.model.target_words, len(sentence))
            for number in range(len(best.scores))
        ]
        unknown = sum(word.copied for word in read[0])
        spelled = [self._respell(sentence, words) for words in read]
        renderings = [
            Rendering(
                [word.text for word in words],
                [
                    Link(sentence.starts[token], sentence.ends[token], at)
                    for at, word in enumerate(words)
                    for token in word.tokens
                ],
            )
            for words in spelled
        ]
        explanation = None
        if options.explain:
            explanation = explain(self.model, options.system, sentence, source, best, spelled[0])
        return SentenceResult(renderings, len(sentence), unknown, explanation)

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
                text = sentence.words[token]
                stand_ins = (
                    [text] if text in MARKERS else self._respeller.respell(text, sentence.lemmas[token])
                )
                spelled += [word._replace(text=stand_in) for stand_in in stand_ins]
            else:
                spelled.append(word)
        return spelled
