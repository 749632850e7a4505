"""The stages from sentence pairs to a model's parts."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.preorderer import Preorderer, new_preorderer
from tsugiki.core.arrays import Ragged
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.errors import InputError
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import DICTIONARY, NETWORK, SOURCE_WORDS, TARGET_WORDS, Arrays, unpack_words
from tsugiki.training.adaptation import Base
from tsugiki.training.alignment.corpus import AlignmentPlan, align_bitext
from tsugiki.training.alignment.manual_alignments import read_manual_alignments
from tsugiki.training.alignment.preordering import learn_preordering
from tsugiki.training.data.bitext import Bitext, Reader, analyse_corpus
from tsugiki.training.data.extras import dictionary_entries, dictionary_translations, text_model
from tsugiki.training.data.inputs import Inputs
from tsugiki.training.data.rows import Rows, weigh_rows
from tsugiki.training.data.views import view_of
from tsugiki.training.lm.stand_ins import with_stand_ins
from tsugiki.training.lm.target_side import TargetSide, factor_model, target_side
from tsugiki.training.rescoring.fitting import NetworkPlan
from tsugiki.training.rescoring.network import make_network
from tsugiki.training.rules.tables import Material, TablePlan, make_table
from tsugiki.training.run import TrainingRun
from tsugiki.training.stages import Advance, Stage, Stages, fingerprint
from tsugiki.training.systems import TEXT_LM, plan_table

Parts = Iterator[tuple[str, Arrays]]

_FEWEST_FOR_A_NETWORK = 5000  # pairs


class Work(NamedTuple):
    """What every stage may use."""

    run: TrainingRun
    inputs: Inputs
    base: Base | None
    reader: Reader
    stages: Stages
    executor: Executor | None


class Analysis(NamedTuple):
    key: str
    bitext: Bitext
    rows: Rows
    rows_key: object
    source_vocabulary: Vocabulary


def analyse(work: Work) -> Analysis:
    """Held-out pairs are analysed but not used, so adding them back is quick."""
    inputs, base, reader, settings = work.inputs, work.base, work.reader, work.run.settings
    # In an adapted model a dictionary's rules would count as the memory's own wording.
    entries = dictionary_entries(inputs.dictionary.arrays) if inputs.dictionary and not base else ()
    pairs = [*inputs.pairs, *entries]
    checksums = reader.source_analyzer().checksum, Analyzer(reader.target).checksum, base and base.checksum
    known_words = base.model.source_vocabulary.words if base else Vocabulary().words
    key, arrays = work.stages.run(
        "Analysing",
        analyse_corpus,
        (fingerprint(pairs), reader._replace(parsers=None), checksums),
        lambda advance: analyse_corpus(pairs, reader, known_words, work.executor, advance)._asdict(),
    )
    bitext = Bitext(**arrays)
    if inputs.held_out:
        unused = [number for number, (source, _) in enumerate(inputs.pairs) if source in inputs.held_out]
        bitext = bitext.only(np.flatnonzero(~np.isin(bitext.origins, unused)))
        key += fingerprint(unused)
    weighing = len(inputs.pairs), settings.favoured_pairs, settings.favour
    rows = weigh_rows(bitext.origins, *weighing)
    if not rows.sentences:
        raise InputError(
            f"No pair can be used: each is empty, very uneven or over {reader.max_words} words long."
        )
    if unusable := int(bitext.unusable[0]):
        work.stages.say(f"Left out {unusable:,} pairs: empty, very uneven or over max_words.")
    return Analysis(key, bitext, rows, weighing, Vocabulary(unpack_words(bitext.source_words)))


def _preorderer(work: Work, corpus: Analysis, kind: str, classifier: Stage | None = None) -> Preorderer:
    language, weights = work.run.source, classifier.arrays["weights"] if classifier else None
    return new_preorderer(language, rules_for(language, kind), corpus.source_vocabulary.find, weights)


def _align(work: Work, corpus: Analysis, title: str, factors: Sequence[str], order: Stage | None) -> Stage:
    settings, dictionary = work.run.settings, work.inputs.dictionary
    plan = AlignmentPlan(
        work.run.source, factors, settings.alignment_iterations, settings.alignment_threshold
    )

    def make(advance: Advance) -> Arrays:
        view = view_of(corpus.bitext, _preorderer(work, corpus, "head-final", order))
        known = [*(dictionary_translations(dictionary.arrays) if dictionary else ())]
        known += work.base.translations() if work.base else ()
        return align_bitext(corpus.bitext, view, plan, known, advance)._asdict()

    inputs = corpus.key, order and order.key, dictionary and dictionary.key, plan
    return work.stages.run(title, align_bitext, inputs, make)


def _learn_order(
    work: Work, corpus: Analysis, title: str, kind: str, key: object, examples: tuple[Ragged, Ragged]
) -> Stage:
    seed = work.run.settings.seed
    return work.stages.run(
        title,
        learn_preordering,
        (key, kind, seed),
        lambda _: {"weights": learn_preordering(_preorderer(work, corpus, kind), *examples, seed)},
    )


def align(work: Work, corpus: Analysis) -> Stage:
    """Align, learn an order from that, and align again in that order, where few links cross."""
    order = work.base.classifiers().get("learned") if work.base else None
    if work.run.settings.realign and (not work.base or work.base.is_large):
        rough = _align(work, corpus, "Aligning roughly", ["lemma"], None)
        examples = corpus.bitext.source, Ragged(**rough.arrays)
        order = _learn_order(work, corpus, "Learning an order to align in", "learned", rough.key, examples)
    return _align(work, corpus, "Aligning", work.run.settings.align_on, order)


def learn_orders(work: Work, corpus: Analysis, links: Stage, manifest: Manifest) -> dict[str | None, Stage]:
    """Return the classifier of each learned preordering that a system uses."""
    if work.base:
        return work.base.classifiers()
    kinds = [str(system.preorder) for system in manifest.systems.values() if system.preorder_part]
    title, key, examples = "Learning to preorder", links.key, (corpus.bitext.source, Ragged(**links.arrays))
    if kinds and (manual := work.run.manual_alignments):
        title = "Learning to preorder from manual alignments"
        examples = read_manual_alignments(manual, work.reader, corpus.source_vocabulary.find)
        key = corpus.key + fingerprint(rows.values.tobytes() for rows in examples)
    return {kind: _learn_order(work, corpus, title, kind, key, examples) for kind in kinds}


def list_target_words(work: Work, corpus: Analysis, links: Stage) -> Stage:
    factors: set[str] = set(work.run.settings.target_factors)
    known: list[str] = []
    if work.base:
        factors, known = {"pair"} if work.base.is_large else set(), work.base.model.target_words
    tagged, paired = bool({"pos", "lemma"} & factors), "pair" in factors
    return work.stages.run(
        "Listing target words",
        target_side,
        (corpus.key, tagged, paired and links.key),
        lambda _: target_side(
            corpus.bitext, work.run.target, tagged, Ragged(**links.arrays) if paired else None, known
        )._asdict(),
    )


def word_lists(work: Work, corpus: Analysis, target: Stage) -> Parts:
    yield SOURCE_WORDS, {"words": corpus.bitext.source_words}
    yield TARGET_WORDS, {"words": target.arrays["words"]}
    if dictionary := work.inputs.dictionary:
        yield DICTIONARY, {name: dictionary.arrays[name] for name in ("headwords", "glosses")}


def _language_model(work: Work, corpus: Analysis, target: Stage, name: str) -> Stage:
    settings, side = work.run.settings, TargetSide(**target.arrays)
    factor = next((kind for kind in ("lemma", "pos", "class", "pair") if name.endswith(kind)), "surface")
    title = f"Estimating the {name} LM"
    coarse = factor in ("pos", "class")
    order = settings.tag_lm_order if coarse else settings.lm_order
    min_counts = settings.tag_lm_min_counts if coarse else settings.lm_min_counts
    if name.startswith(TEXT_LM):
        texts, options = work.inputs.lm_text, (order, settings.text_lm_min_counts)
        inputs = target.key, fingerprint(texts), options
        return work.stages.run(
            title, text_model, inputs, lambda _: text_model(texts, work.reader, side, *options)._asdict()
        )
    plan = factor, order, min_counts, settings.classes * (factor == "class")
    return work.stages.run(
        title,
        factor_model,
        (target.key, corpus.rows_key, plan),
        lambda _: factor_model(side, corpus.bitext, corpus.rows, *plan)._asdict(),
    )


def estimate_language_models(work: Work, corpus: Analysis, target: Stage, manifest: Manifest) -> Parts:
    for name, part in manifest.language_models.items():
        if part not in manifest.checksums:
            arrays, side = _language_model(work, corpus, target, name).arrays, TargetSide(**target.arrays)
            tokens = with_stand_ins(arrays["tokens"], side, corpus.bitext, work.run.target)
            yield part, arrays | {"tokens": tokens}


def _material(corpus: Analysis, links: Stage, target: Stage, preorderer: Preorderer | None) -> Material:
    view = view_of(corpus.bitext, preorderer)
    return Material(corpus.bitext, view, TargetSide(**target.arrays), Ragged(**links.arrays), corpus.rows)


def extract_tables(
    work: Work,
    corpus: Analysis,
    links: Stage,
    target: Stage,
    orders: Mapping[str | None, Stage],
    manifest: Manifest,
) -> Parts:
    def extract(part: str, plan: TablePlan, preorder: str | None) -> Arrays:
        classifier = orders.get(preorder)
        preorderer = _preorderer(work, corpus, preorder, classifier) if preorder else None
        return work.stages.run(
            f"Extracting {part}",
            make_table,
            (links.key, target.key, classifier.key if classifier else preorder, plan, corpus.rows_key),
            lambda advance: make_table(plan, _material(corpus, links, target, preorderer), advance)._asdict(),
        ).arrays

    made = set(manifest.checksums)
    for system in manifest.systems.values():
        if system.preorder_part and system.preorder_part not in made:
            yield system.preorder_part, orders[system.preorder].arrays
        for table in system.tables:
            if table.part not in made:
                made.add(table.part)
                plan = plan_table(system, table, work.run.settings, work.run.source)
                yield table.part, extract(table.part, plan, None if table.backoff else system.preorder)


def fit_rescoring_network(
    work: Work, corpus: Analysis, links: Stage, target: Stage, manifest: Manifest
) -> Parts:
    settings = work.run.settings
    is_usual = not work.base and corpus.rows.sentences >= _FEWEST_FOR_A_NETWORK
    if NETWORK in manifest.checksums or not (is_usual if settings.network is None else settings.network):
        return
    plan = NetworkPlan(
        settings.network_width,
        settings.network_vocabulary,
        settings.network_passes,
        settings.network_words,
        settings.seed,
    )

    def make(advance: Advance) -> Arrays:
        return make_network(_material(corpus, links, target, None), work.run.source, plan, advance)._asdict()

    inputs = links.key, target.key, corpus.rows_key, plan
    yield NETWORK, work.stages.run("Fitting the network", make_network, inputs, make).arrays
