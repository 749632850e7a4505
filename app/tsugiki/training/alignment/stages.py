"""The stages that align words, and that learn from the links how to put the source in the target's order."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.preorderer import Preorderer, new_preorderer
from tsugiki.core.arrays import Ragged
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import Arrays
from tsugiki.training.alignment.corpus import (
    SAMPLE_TOKENS,
    AlignmentPlan,
    Evidence,
    align_bitext,
    align_corpus,
    gather_evidence,
)
from tsugiki.training.alignment.manual_alignments import read_manual_alignments
from tsugiki.training.alignment.preordering import learn_preordering
from tsugiki.training.data.corpus import Corpus, sample_rows
from tsugiki.training.data.dictionaries import dictionary_translations
from tsugiki.training.data.views import view_of
from tsugiki.training.stages import Advance, Shards, Stage, fingerprint
from tsugiki.training.work import Work

_PREORDERING_TOKENS = 5_000_000  # of both sides together; more would give more examples than are used


class Order(NamedTuple):
    """A preordering, with the stage that gave its classifier if it has one."""

    preorderer: Preorderer
    classifier: Stage | None


def _order(work: Work, corpus: Corpus, kind: str, classifier: Stage | None = None) -> Order:
    language, weights = work.run.source, classifier.arrays["weights"] if classifier else None
    word_id = Vocabulary(corpus.source.words).find
    return Order(new_preorderer(language, rules_for(language, kind), word_id, weights), classifier)


def _learn_order(
    work: Work,
    corpus: Corpus,
    title: str,
    kind: str,
    key: object,
    examples: Callable[[], tuple[Ragged, Ragged]],
) -> Stage:
    def make(_: Advance) -> Arrays:
        return {"weights": learn_preordering(_order(work, corpus, kind).preorderer, *examples(), seed)}

    seed = work.run.settings.seed
    return work.stages.run(title, learn_preordering, (key, kind, seed), make)


def _order_to_align_in(work: Work, corpus: Corpus, key: object, evidence: Callable[[], Evidence]) -> Stage:
    """Align a sample roughly, and learn an order from that."""
    settings = work.run.settings
    plan = AlignmentPlan(["lemma"], settings.alignment_iterations, settings.alignment_threshold)
    sample = cache(lambda: corpus.sample(corpus.draw(SAMPLE_TOKENS, settings.seed, weighted=False)))

    def make(advance: Advance) -> Arrays:
        view = view_of(sample(), _order(work, corpus, "head-final").preorderer)
        return align_bitext(sample(), view, evidence(), plan, advance)._asdict()

    rough = work.stages.run("Aligning roughly", align_bitext, (key, plan), make)
    title = "Learning an order to align in"
    return _learn_order(
        work, corpus, title, "learned", rough.key, lambda: (sample().source, Ragged(**rough.arrays))
    )


def align(work: Work, corpus: Corpus) -> Shards:
    """Return each row's links. The source is aligned in a learned order, where few links cross."""
    settings, base, dictionary = work.run.settings, work.base, work.inputs.dictionary
    key = corpus.key, dictionary and dictionary.key, settings.seed

    @cache
    def evidence() -> Evidence:
        known = [*(dictionary_translations(dictionary.arrays) if dictionary else ())]
        return gather_evidence(corpus, work.run.source, [*known, *(base.translations() if base else ())])

    classifier = base.classifiers().get("learned") if base else None
    if settings.realign and (not base or base.is_large):
        classifier = _order_to_align_in(work, corpus, key, evidence)
    plan = AlignmentPlan(settings.align_on, settings.alignment_iterations, settings.alignment_threshold)

    def make(advance: Advance) -> Iterator[Arrays]:
        order = _order(work, corpus, "head-final", classifier).preorderer
        for links in align_corpus(corpus, order, evidence(), plan, settings.seed, work.workers, advance):
            yield links._asdict()

    inputs = key, classifier and classifier.key, plan
    return work.stages.run_sharded("Aligning", align_corpus, inputs, len(corpus.blocks), make)


def _learn_to_preorder(work: Work, corpus: Corpus, links: Shards, kind: str) -> Stage:
    if manual := work.run.manual_alignments:
        examples = read_manual_alignments(manual, work.reader, Vocabulary(corpus.source.model_words).find)
        key = corpus.key, fingerprint(rows.values.tobytes() for rows in examples)
        title = "Learning to preorder from manual alignments"
        return _learn_order(work, corpus, title, kind, key, lambda: examples)

    def sampled() -> tuple[Ragged, Ragged]:
        drawn = corpus.draw(_PREORDERING_TOKENS, work.run.settings.seed, weighted=True)
        return corpus.source_sample(drawn), sample_rows(links, drawn)

    return _learn_order(work, corpus, "Learning to preorder", kind, (links.key, corpus.weights), sampled)


def learn_orders(work: Work, corpus: Corpus, links: Shards, manifest: Manifest) -> dict[str, Order]:
    """Return each preordering that a system uses. An adapted model keeps its base's."""
    inherited, orders = work.base.classifiers() if work.base else {}, dict[str, Order]()
    for system in manifest.systems.values():
        if kind := system.preorder:
            classifier = inherited.get(kind)
            if system.preorder_part and not classifier:
                classifier = _learn_to_preorder(work, corpus, links, kind)
            orders[kind] = _order(work, corpus, kind, classifier)
    return orders
