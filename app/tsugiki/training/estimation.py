"""The stages from sentence pairs to a model's parts. Each runs when something first needs it."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import cached_property
from pathlib import Path

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.preorderer import Preorderer, new_preorderer
from tsugiki.core.arrays import Ragged
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.errors import InputError
from tsugiki.model.manifest import Manifest, System, TableEntry
from tsugiki.model.parts import DICTIONARY, NETWORK, SOURCE_WORDS, TARGET_WORDS, Arrays, unpack_words
from tsugiki.training.adaptation import Base
from tsugiki.training.alignment.corpus import AlignmentPlan, align_bitext
from tsugiki.training.alignment.manual_alignments import read_manual_alignments
from tsugiki.training.alignment.preordering import learn_preordering
from tsugiki.training.data.bitext import Bitext, Reader, analyse_corpus
from tsugiki.training.data.extras import (
    Extras,
    dictionary_entries,
    dictionary_translations,
    read_dictionaries,
    text_model,
)
from tsugiki.training.data.rows import weigh_rows
from tsugiki.training.data.views import View, view_of
from tsugiki.training.lm.stand_ins import with_stand_ins
from tsugiki.training.lm.target_side import TargetSide, factor_model, target_side
from tsugiki.training.rescoring.fitting import NetworkPlan
from tsugiki.training.rescoring.network import make_network
from tsugiki.training.rules.tables import Material, make_table
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Advance, Stage, Stages
from tsugiki.training.systems import TEXT_LM, plan_table

Pairs = Sequence[tuple[str, str]]

_FEWEST_FOR_A_NETWORK = 5000  # pairs


def fingerprint(items: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(repr(item).encode())
    return digest.hexdigest()


class Estimation:
    def __init__(
        self,
        pairs: Pairs,
        reader: Reader,
        settings: Settings,
        stages: Stages,
        executor: Executor | None,
        extras: Extras = Extras(),  # noqa: B008
        base: Base | None = None,
        held_out: Collection[str] = (),
    ) -> None:
        """Pairs whose source is `held_out` are analysed but not used, so adding them back is quick."""
        self.reader, self.settings, self.stages = reader, settings, stages
        self._extras, self._base = extras, base
        # In an adapted model a dictionary's rules would count as the memory's own wording.
        rows = [
            *pairs,
            *(dictionary_entries(self._dictionary.arrays) if self._dictionary and not base else ()),
        ]
        checksums = (
            reader.source_analyzer().checksum,
            Analyzer(reader.target).checksum,
            base and base.checksum,
        )
        known_words = base.model.source_vocabulary.words if base else Vocabulary().words
        analysis = stages.run(
            "Analysing",
            analyse_corpus,
            (fingerprint(rows), reader._replace(parsers=None), checksums),
            lambda advance: analyse_corpus(rows, reader, known_words, executor, advance)._asdict(),
        )
        self.bitext, self._bitext_key = Bitext(**analysis.arrays), analysis.key
        if held_out:
            unused = [number for number, (source, _) in enumerate(pairs) if source in held_out]
            self.bitext = self.bitext.only(np.flatnonzero(~np.isin(self.bitext.origins, unused)))
            self._bitext_key += fingerprint(unused)
        self.rows = weigh_rows(self.bitext.origins, len(pairs), settings.favoured_pairs, settings.favour)
        self._rows_key = len(pairs), settings.favoured_pairs, settings.favour
        if not self.rows.sentences:
            raise InputError(
                f"No pair can be used: each is empty, very uneven or over {reader.max_words} words long."
            )
        self._classifiers: dict[str | None, Stage] = base.classifiers() if base else {}
        self._source_vocabulary = Vocabulary(unpack_words(self.bitext.source_words))

    def preorderer(self, kind: str, classifier: Stage | None = None) -> Preorderer:
        language, weights = self.reader.source, classifier.arrays["weights"] if classifier else None
        return new_preorderer(language, rules_for(language, kind), self._source_vocabulary.find, weights)

    @cached_property
    def _dictionary(self) -> Stage | None:
        paths, languages = self._extras.dictionaries, self.reader[:2]
        if not paths:
            return None
        inputs = fingerprint(path.read_bytes() for path in paths), languages
        return self.stages.run(
            "Reading dictionaries", read_dictionaries, inputs, lambda _: read_dictionaries(paths, *languages)
        )

    def _align(self, title: str, factors: Sequence[str], classifier: Stage | None) -> Stage:
        settings, dictionary = self.settings, self._dictionary
        plan = AlignmentPlan(
            self.reader.source, factors, settings.alignment_iterations, settings.alignment_threshold
        )

        def make(advance: Advance) -> Arrays:
            view = view_of(self.bitext, self.preorderer("head-final", classifier))
            known = [*(dictionary_translations(dictionary.arrays) if dictionary else ())]
            known += self._base.translations() if self._base else ()
            return align_bitext(self.bitext, view, plan, known, advance)._asdict()

        inputs = self._bitext_key, classifier and classifier.key, dictionary and dictionary.key, plan
        return self.stages.run(title, align_bitext, inputs, make)

    def _learn_order(self, title: str, kind: str, alignment: Stage) -> Stage:
        def make(_: Advance) -> Arrays:
            links = Ragged(**alignment.arrays)
            return {
                "weights": learn_preordering(
                    self.preorderer(kind), self.bitext.source, links, self.settings.seed
                )
            }

        return self.stages.run(title, learn_preordering, (alignment.key, kind, self.settings.seed), make)

    def _learn_manual_order(self, kind: str, path: Path) -> Stage:
        examples = read_manual_alignments(path, self.reader, self._source_vocabulary.find)
        return self.stages.run(
            "Learning to preorder from manual alignments",
            learn_preordering,
            (
                self._bitext_key,
                fingerprint(rows.values.tobytes() for rows in examples),
                kind,
                self.settings.seed,
            ),
            lambda _: {"weights": learn_preordering(self.preorderer(kind), *examples, self.settings.seed)},
        )

    @cached_property
    def alignment(self) -> Stage:
        """Align, learn an order from that, and align again in that order, where few links cross."""
        order = self._classifiers.get("learned")
        if self.settings.realign and (not self._base or self._base.is_large):
            first = self._align("Aligning roughly", ["lemma"], None)
            order = self._learn_order("Learning an order to align in", "learned", first)
        return self._align("Aligning", self.settings.align_on, order)

    def classifier(self, kind: str | None) -> Stage | None:
        if kind and kind.startswith("learned") and kind not in self._classifiers:
            manual = self._extras.manual_alignments
            self._classifiers[kind] = (
                self._learn_manual_order(kind, manual)
                if manual
                else self._learn_order("Learning to preorder", kind, self.alignment)
            )
        return self._classifiers.get(kind)

    def view(self, preorder: str | None) -> View:
        return view_of(
            self.bitext, self.preorderer(preorder, self.classifier(preorder)) if preorder else None
        )

    @cached_property
    def _target(self) -> Stage:
        factors: set[str] = set(self.settings.target_factors)
        known: list[str] = []
        if self._base:
            factors, known = {"pair"} if self._base.is_large else set(), self._base.model.target_words
        tagged, alignment = bool({"pos", "lemma"} & factors), self.alignment if "pair" in factors else None

        def make(_: Advance) -> Arrays:
            links = Ragged(**alignment.arrays) if alignment else None
            return target_side(self.bitext, self.reader.target, tagged, links, known)._asdict()

        return self.stages.run(
            "Listing target words",
            target_side,
            (self._bitext_key, tagged, alignment and alignment.key),
            make,
        )

    def _language_model(self, name: str) -> Stage:
        settings, side = self.settings, TargetSide(**self._target.arrays)
        factor = next((kind for kind in ("lemma", "pos", "class", "pair") if name.endswith(kind)), "surface")
        title = f"Estimating the {name} LM"
        coarse = factor in ("pos", "class")
        order = settings.tag_lm_order if coarse else settings.lm_order
        min_counts = settings.tag_lm_min_counts if coarse else settings.lm_min_counts
        if name.startswith(TEXT_LM):
            texts, options = self._extras.lm_text, (order, settings.text_lm_min_counts)
            inputs = self._target.key, fingerprint(texts), options
            return self.stages.run(
                title, text_model, inputs, lambda _: text_model(texts, self.reader, side, *options)._asdict()
            )
        plan = factor, order, min_counts, settings.classes * (factor == "class")
        return self.stages.run(
            title,
            factor_model,
            (self._target.key, self._rows_key, plan),
            lambda _: factor_model(side, self.bitext, self.rows, *plan)._asdict(),
        )

    def _material(self, preorder: str | None) -> Material:
        target, links = TargetSide(**self._target.arrays), Ragged(**self.alignment.arrays)
        return Material(self.bitext, self.view(preorder), target, links, self.rows)

    def _table(self, system: System, table: TableEntry) -> Stage:
        plan = plan_table(system, table, self.settings, self.reader.source)
        preorder = None if table.backoff else system.preorder
        classifier = self.classifier(preorder)
        inputs = self.alignment.key, self._target.key, classifier.key if classifier else preorder, plan
        return self.stages.run(
            f"Extracting {table.part}",
            make_table,
            (inputs, self._rows_key),
            lambda advance: make_table(plan, self._material(preorder), advance)._asdict(),
        )

    def _network(self) -> Stage:
        settings = self.settings
        plan = NetworkPlan(
            settings.network_width,
            settings.network_vocabulary,
            settings.network_passes,
            settings.network_words,
            settings.seed,
        )

        return self.stages.run(
            "Fitting the network",
            make_network,
            (self.alignment.key, self._target.key, self._rows_key, plan),
            lambda advance: make_network(self._material(None), self.reader.source, plan, advance)._asdict(),
        )

    def parts(self, manifest: Manifest) -> Iterator[tuple[str, Arrays]]:
        """Yield each part that the manifest needs and has no checksum for yet, by name."""
        yield SOURCE_WORDS, {"words": self.bitext.source_words}
        yield TARGET_WORDS, {"words": self._target.arrays["words"]}
        if self._dictionary:
            yield DICTIONARY, {name: self._dictionary.arrays[name] for name in ("headwords", "glosses")}
        for name, part in manifest.language_models.items():
            if part not in manifest.checksums:
                arrays, side = self._language_model(name).arrays, TargetSide(**self._target.arrays)
                yield (
                    part,
                    arrays
                    | {"tokens": with_stand_ins(arrays["tokens"], side, self.bitext, self.reader.target)},
                )
        for system in manifest.systems.values():
            if system.preorder_part not in manifest.checksums and (
                classifier := self.classifier(system.preorder)
            ):
                yield str(system.preorder_part), classifier.arrays
            for table in system.tables:
                if table.part not in manifest.checksums:
                    yield table.part, self._table(system, table).arrays
        is_usual = not self._base and self.rows.sentences >= _FEWEST_FOR_A_NETWORK
        if NETWORK not in manifest.checksums and (
            self.settings.network or (is_usual and self.settings.network is None)
        ):
            yield NETWORK, self._network().arrays
