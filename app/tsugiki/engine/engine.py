"""One model at work: protected sentences in, target words and their links out."""

import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import cast

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import Analysed, Depth, SourceAnalyzer
from tsugiki.backends.backend import NO_DEMANDS, Backend, Listing, Scorer, Search, Wishes
from tsugiki.backends.opening import open_backend
from tsugiki.backends.search.sorting import sure_kinds
from tsugiki.engine.checks import Checker
from tsugiki.engine.choosing import Choice, Chooser
from tsugiki.engine.confidence import review
from tsugiki.engine.explanation import explain
from tsugiki.engine.hints.aligning import Aligner
from tsugiki.engine.hints.guide import Guide
from tsugiki.engine.hints.ranking import repaired_match
from tsugiki.engine.panel import Case, Panel
from tsugiki.engine.rescoring.rescorer import Rescorer, open_rescorer
from tsugiki.engine.rescoring.second_opinion import SecondOpinion
from tsugiki.model.loading import Model
from tsugiki.request.results import BatchResult, Options, SentenceResult
from tsugiki.request.segment import Hint, Segment
from tsugiki.text.rendering import Rendering

_BATCH = 500
# How each statistical backend searches, and how many of their translations the neural one may be asked about.
_EFFORTS = {"default": (Search(10), 2), "best": (Search(30, wide=True), 10)}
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
        self._backends: dict[str, Backend] = {}

    def backend(self, system: str) -> Backend:
        """Return the backend of one of the manifest's systems, which opens when it is first wanted."""
        if system not in self._backends:
            self._backends[system] = open_backend(self.model, self.manifest.all_systems[system])
        return self._backends[system]

    @cached_property
    def rescorer(self) -> Rescorer:
        return open_rescorer(self.model)

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner(self.model, self.analyzer)

    def _guide(self, sentence: Sentence, hints: Sequence[Hint]) -> Guide | None:
        guide = Guide(sentence, self.manifest.source, hints, self._aligner) if hints else None
        return guide if guide and guide.examples else None

    def warm_up(self) -> None:
        """Load every part and compile every kernel, so that no request waits for that."""
        for system in self.manifest.all_systems:
            self.translate(
                [Segment(_WARM_UP_TEXTS[self.manifest.source])], Options(system, explain=True, quality="best")
            )

    def panel(self, options: Options) -> Panel:
        backends, neural = [self.backend(system) for system in options.systems], self.manifest.neural
        if options.quality == "fast":
            return Panel(backends, Search())
        search, finalists = _EFFORTS[options.quality]
        if not neural:
            return Panel(backends, search, self.rescorer)
        scorer = cast(Scorer, self.backend(neural.backend))
        return Panel(backends, search, self.rescorer, scorer, SecondOpinion(neural.weights), finalists)

    def analyze(self, texts: Sequence[str], *systems: str, least: Depth = Depth.TAGS) -> list[Analysed]:
        """Analyse as far as the systems' backends need."""
        return self.source.analyze(texts, max([least, *(self.backend(system).depth for system in systems)]))

    def translate(self, segments: Sequence[Segment], options: Options) -> BatchResult:
        """Translate each segment. Its result depends on that segment alone."""
        if self.model.forget_if_overwritten():
            self._backends.clear()
            vars(self).pop("rescorer", None)
            vars(self).pop("_aligner", None)
        if options.quality == "fast" and len(options.systems) > 1:
            return self._by_kind(segments, options)
        results, seconds, panel = [], {"analysis": 0.0, "decoding": 0.0}, self.panel(options)
        least = Depth.FOREST if options.review else Depth.TREE if options.explain else Depth.TAGS
        for first in range(0, len(segments), _BATCH):
            started = time.perf_counter()
            batch = segments[first : first + _BATCH]
            analysed = self.analyze([segment.text for segment in batch], *options.systems, least=least)
            spoken = [at for at, one in enumerate(analysed) if one.sentence]
            guides = [self._guide(analysed[at].sentence, batch[at].hints) for at in spoken]
            wishes = [Wishes(batch[at].formality, guide) for at, guide in zip(spoken, guides, strict=True)]
            cases = list(panel.prepare([analysed[at] for at in spoken], wishes))
            prepared = time.perf_counter()
            found = (self._result(panel, *each, options) for each in zip(cases, guides, strict=True))
            results += [
                next(found) if one.sentence else SentenceResult([Rendering([], [])], 0, 0, None)
                for one in analysed
            ]
            seconds["analysis"] += prepared - started
            seconds["decoding"] += time.perf_counter() - prepared
        return BatchResult(results, seconds)

    def kinds(self, texts: Sequence[str]) -> list[str | None]:
        return sure_kinds(self.model, self.analyzer.tokenize(texts))

    def _by_kind(self, segments: Sequence[Segment], options: Options) -> BatchResult:
        """Give each sentence to the one system that does best on its kind of text."""
        groups: dict[str, list[int]] = {}
        for at, kind in enumerate(self.kinds([segment.text for segment in segments])):
            groups.setdefault(
                self.manifest.fast_by_kind.get(kind or "", self.manifest.first_system), []
            ).append(at)
        results: dict[int, SentenceResult] = {}
        seconds = {"analysis": 0.0, "decoding": 0.0}
        for system, places in groups.items():
            own = self.translate([segments[at] for at in places], options._replace(system=system))
            results.update(zip(places, own.sentences, strict=True))
            seconds = {stage: taken + own.seconds[stage] for stage, taken in seconds.items()}
        return BatchResult([results[at] for at in range(len(segments))], seconds)

    def _result(self, panel: Panel, case: Case, guide: Guide | None, options: Options) -> SentenceResult:
        source, target, analysed = self.manifest.source, self.manifest.target, case.analysed
        chooser = Chooser(panel, case, Checker(analysed.sentence, source, target), guide)
        best = chooser.best()
        if best.faults and best.place.listing.can_invent:
            return self._fallback(analysed.sentence.text, guide.hints if guide else (), best, options)
        others = chooser.alternatives(best, options.alternatives) if options.alternatives else []
        return SentenceResult(
            [candidate.rendering for candidate in (best.candidate, *others)],
            len(analysed.parsed),
            best.candidate.unknown_words,
            explain(best, source, guide) if options.explain else None,
            match=repaired_match(best.place),
            review=review(self.model, best, self._opinions(case), guide) if options.review else None,
        )

    def _opinions(self, case: Case) -> list[Listing]:
        """Return each backend's own translation, whichever of them were asked for."""
        backends = map(self.backend, self.manifest.choose(quality="default").split("+"))
        return [
            one.translate(case.prepared.get(one) or one.prepare([case.analysed])[0], Search(), NO_DEMANDS)
            for one in backends
        ]

    def _fallback(self, text: str, hints: Sequence[Hint], failed: Choice, options: Options) -> SentenceResult:
        """Let the first statistical system take the place of a backend whose translations all failed."""
        options = options._replace(system=self.manifest.first_system)
        least = Depth.FOREST if options.review else Depth.TAGS
        (case,) = (panel := self.panel(options)).prepare(self.analyze([text], options.system, least=least))
        result = self._result(panel, case, self._guide(case.analysed.sentence, hints), options)
        if result.explanation:
            result.explanation["refused"][:0] = [fault.reason for fault in failed.faults]
        return result._replace(is_fallback=True)
