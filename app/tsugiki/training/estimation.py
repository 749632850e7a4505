"""The stages from sentence pairs to a model's parts. Each runs when something first needs it."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import cached_property

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.arrays import Ragged
from tsugiki.errors import InputError
from tsugiki.model.manifest import System, TableEntry
from tsugiki.model.parts import SOURCE_WORDS, TARGET_WORDS, Arrays, unpack_words
from tsugiki.preorder.head_final import rules_for
from tsugiki.preorder.preorderer import Preorderer, new_preorderer
from tsugiki.training.alignment.corpus import align_bitext
from tsugiki.training.bitext import Bitext, Reader, analyse_corpus
from tsugiki.training.preordering import learn_preordering
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Advance, Stage, Stages
from tsugiki.training.systems import plan_table
from tsugiki.training.tables import make_table
from tsugiki.training.target_side import TargetSide, factor_model, target_side
from tsugiki.training.views import View, view_of
from tsugiki.vocabulary import Vocabulary

Pairs = Sequence[tuple[str, str]]


def fingerprint(pairs: Pairs) -> str:
    digest = hashlib.sha256()
    for pair in pairs:
        digest.update(repr(pair).encode())
    return digest.hexdigest()


class Estimation:
    def __init__(
        self, pairs: Pairs, reader: Reader, settings: Settings, stages: Stages, executor: Executor
    ) -> None:
        self.reader, self.settings, self.stages = reader, settings, stages
        checksums = (
            Analyzer(reader.source, reader.analyzer, reader.parsers).checksum,
            Analyzer(reader.target).checksum,
        )
        self._analysis = stages.run(
            "Analysing",
            analyse_corpus,
            (fingerprint(pairs), reader._replace(parsers=None), checksums),
            lambda advance: analyse_corpus(pairs, reader, executor, advance)._asdict(),
        )
        self.bitext = Bitext(**self._analysis.arrays)
        if len(self.bitext.source_offsets) == 1:
            raise InputError(
                f"No pair can be used: each is empty, very uneven or over {reader.max_words} words long."
            )
        self._classifiers: dict[str | None, Stage] = {}
        self._source_vocabulary = Vocabulary(unpack_words(self.bitext.source_words))

    def preorderer(self, kind: str, classifier: Stage | None = None) -> Preorderer:
        language, weights = self.reader.source, classifier.arrays["weights"] if classifier else None
        return new_preorderer(language, rules_for(language, kind), self._source_vocabulary.find, weights)

    def _align(self, title: str, classifier: Stage | None) -> Stage:
        options = self.settings.alignment_iterations, self.settings.alignment_threshold, self.reader.source

        def make(advance: Advance) -> Arrays:
            view = view_of(self.bitext, self.preorderer("head-final", classifier))
            return align_bitext(self.bitext, view, *options, advance)._asdict()

        return self.stages.run(
            title, align_bitext, (self._analysis.key, classifier and classifier.key, options), make
        )

    def _learn_order(self, title: str, kind: str, alignment: Stage) -> Stage:
        def make(_: Advance) -> Arrays:
            links = Ragged(**alignment.arrays)
            weights = learn_preordering(self.preorderer(kind), self.bitext.source, links, self.settings.seed)
            return {
                "weights": (np.rint(weights * 32) / 32).astype(np.float16)
            }  # coarse, so that it compresses

        return self.stages.run(title, learn_preordering, (alignment.key, kind, self.settings.seed), make)

    @cached_property
    def alignment(self) -> Stage:
        """Align, learn an order from that, and align again in that order, where few links cross."""
        first = self._align("Aligning", None)
        if not self.settings.realign:
            return first
        return self._align(
            "Aligning in target order", self._learn_order("Learning an order to align in", "learned", first)
        )

    def classifier(self, kind: str | None) -> Stage | None:
        if kind and kind.startswith("learned") and kind not in self._classifiers:
            self._classifiers[kind] = self._learn_order("Learning to preorder", kind, self.alignment)
        return self._classifiers.get(kind)

    def view(self, preorder: str | None) -> View:
        return view_of(
            self.bitext, self.preorderer(preorder, self.classifier(preorder)) if preorder else None
        )

    @cached_property
    def _target(self) -> Stage:
        tagged = bool({"pos", "lemma"} & set(self.settings.target_factors))
        return self.stages.run(
            "Listing target words",
            target_side,
            (self._analysis.key, tagged),
            lambda _: target_side(self.bitext, self.reader.target, tagged)._asdict(),
        )

    def _language_model(self, factor: str) -> Stage:
        settings, coarse = self.settings, factor in ("pos", "class")
        options = (
            settings.tag_lm_order if coarse else settings.lm_order,
            settings.tag_lm_min_counts if coarse else settings.lm_min_counts,
            settings.classes if factor == "class" else 0,
        )
        return self.stages.run(
            f"Estimating the {factor} LM",
            factor_model,
            (self._target.key, options),
            lambda _: factor_model(
                TargetSide(**self._target.arrays), self.bitext, factor, *options
            )._asdict(),
        )

    def _table(self, system: System, table: TableEntry) -> Stage:
        plan = plan_table(system, table, self.settings, self.reader.source)
        preorder = None if table.backoff else system.preorder
        classifier = self.classifier(preorder)
        order = classifier.key if classifier else preorder

        def make(advance: Advance) -> Arrays:
            target, links = TargetSide(**self._target.arrays), Ragged(**self.alignment.arrays)
            return make_table(plan, self.bitext, self.view(preorder), target, links, advance)._asdict()

        inputs = self.alignment.key, self._target.key, order, plan
        return self.stages.run(f"Extracting {table.part}", make_table, inputs, make)

    def parts(self, systems: Sequence[System]) -> Iterator[tuple[str, Arrays]]:
        """Yield each part that the systems need, by name."""
        yield SOURCE_WORDS, {"words": self.bitext.source_words}
        yield TARGET_WORDS, {"words": self._target.arrays["words"]}
        for factor in self.settings.target_factors:
            yield f"lm-{factor}", self._language_model(factor).arrays
        for system in systems:
            if system.preorder_part and (classifier := self.classifier(system.preorder)):
                yield system.preorder_part, classifier.arrays
        users = {table.part: (system, table) for system in systems for table in system.tables}
        for part, user in users.items():
            yield part, self._table(*user).arrays
