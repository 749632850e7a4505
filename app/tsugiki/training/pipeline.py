"""`tsugiki train`: from corpus files to a tuned model folder, as a list of stages."""

import contextlib
import shutil
from collections.abc import Iterator
from concurrent.futures import Executor

from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, TsugikiError
from tsugiki.memory.building import build_memory
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import DICTIONARY, MEMORY, NETWORK, NEURAL, SOURCE_WORDS, TARGET_WORDS, pack_words
from tsugiki.training.adaptation import Base
from tsugiki.training.alignment.stages import align, learn_orders
from tsugiki.training.data.bitext import Reader
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.data.inputs import FEWEST_TO_TUNE_ON, read_inputs
from tsugiki.training.data.stages import analyse
from tsugiki.training.draft import Draft
from tsugiki.training.finishing import rank_systems, tune_best, tune_neural, tune_systems
from tsugiki.training.kinds.stages import learn_kinds
from tsugiki.training.lm.stages import Target, estimate_language_models, list_target_words
from tsugiki.training.neural.stages import starting_point, train_network
from tsugiki.training.publishing import drafting
from tsugiki.training.rescoring.stages import fit_rescoring_network
from tsugiki.training.rules.stages import extract_tables
from tsugiki.training.run import TrainingRun
from tsugiki.training.stages import Shards, Stages
from tsugiki.training.systems import plan_model
from tsugiki.training.threads import Workers
from tsugiki.training.work import Parts, Work

PAIRS = (("en", "ja"), ("ja", "en"), ("zh", "ja"))


def train(run: TrainingRun, executor: Executor | None = None) -> Manifest:
    """Train a model and put it at `run.out`. The heavy stages run on `executor`, or else on this machine."""
    with _explaining_write_errors(run), drafting(run.out.resolve()) as folder, started(run, executor) as work:
        starting_point(work)  # so that a run which could not train its network fails before the long work
        draft = Draft(run, folder, _plan(work))
        inherited = set(draft.manifest.checksums)
        if work.base:
            work.base.copy_parts(draft.manifest, folder)
        _estimate(work, draft)
        _tune(work, draft)
        if work.base and work.inputs.held_out:
            _add_back_held_out(work, draft, inherited)
        draft.add(_memory(work))
        manifest = draft.finish()
        if run.stages is None:
            work.stages.drop_unused()
    if run.stages is None and (work.base or MEMORY in manifest.checksums):
        shutil.rmtree(work.stages.folder)  # no copy of a team's memory may outlive the model that holds it
    return manifest


def train_alignment(run: TrainingRun, executor: Executor | None = None) -> tuple[Corpus, Shards]:
    """Run only the stages up to alignment, whose results stay in the stages' folder for `aligned_pairs`."""
    with _explaining_write_errors(run), started(run, executor) as work:
        corpus = analyse(work)
        return corpus, align(work, corpus)


def _estimate(work: Work, draft: Draft) -> None:
    """Make each part that the manifest names and the draft lacks."""
    manifest = draft.manifest
    corpus = analyse(work)
    links = align(work, corpus)
    orders = learn_orders(work, corpus, links, manifest)
    target = list_target_words(work, corpus, links)
    draft.add(_word_lists(work, corpus, target))
    draft.add(learn_kinds(work, corpus, manifest))
    draft.add(estimate_language_models(work, corpus, target, manifest))
    draft.add(extract_tables(work, corpus, links, target, orders, manifest))
    draft.add(fit_rescoring_network(work, corpus, links, target, manifest))
    draft.add(train_network(work, corpus, links, draft))
    manifest.statistics |= {"pairs": corpus.sentence_count, "dev_pairs": work.inputs.dev_count}


def _tune(work: Work, draft: Draft) -> None:
    run, dev, stages = work.run, work.inputs.dev_sets, work.stages
    tunes = work.inputs.dev_count >= FEWEST_TO_TUNE_ON and run.settings.tuner != "none"
    if tunes:
        tune_systems(draft.engine(), draft.manifest, dev, run.settings, stages)
    if dev:
        base = Engine(run.base, run.analyzer, run.parsers) if run.base else None
        rank_systems(draft.engine(), draft.manifest, dev, stages, base)
    if tunes:
        tune_best(draft.engine(), draft.manifest, dev, run.settings, stages)
    if dev:
        tune_neural(draft.engine(), draft.manifest, dev, run.settings, stages)


def _add_back_held_out(work: Work, draft: Draft, inherited: set[str]) -> None:
    """A memory is small, and every term in it counts. The network would gain too little for its time."""
    work.stages.say("Adding the held-out pairs back.")
    for part in draft.manifest.checksums.keys() - inherited - {NETWORK, NEURAL}:
        del draft.manifest.checksums[part]
    inputs = work.inputs._replace(corpora=[*work.inputs.corpora, *work.inputs.held_out], held_out=[])
    _estimate(work._replace(inputs=inputs), draft)


def _word_lists(work: Work, corpus: Corpus, target: Target) -> Parts:
    yield SOURCE_WORDS, {"words": pack_words(corpus.source.model_words)}
    yield TARGET_WORDS, {"words": target.side.words}
    if dictionary := work.inputs.dictionary:
        yield DICTIONARY, {name: dictionary.arrays[name] for name in ("headwords", "glosses")}


def _memory(work: Work) -> Parts:
    run, base = work.run, work.base
    if run.settings.exact_matches or (base and run.settings.exact_matches is None):
        older = base.memory_pairs() if base else []
        yield MEMORY, build_memory([*older, *work.inputs.pairs()], run.source, run.target)


def _plan(work: Work) -> Manifest:
    """Return the manifest with its systems at their starting weights, and no parts but a base's."""
    run, base = work.run, work.base
    if base:
        manifest = base.extended(keeps_network=run.settings.network is None)
    else:
        has_text = any(standing.kind not in work.inputs.kinds for _, standing in work.inputs.lm_text)
        manifest = plan_model(run.settings, run.source, run.target, has_text, work.inputs.kinds)
    if NEURAL in run.settings.backends:  # a base's network is replaced by the one that is trained from it
        manifest.neural = None
        manifest.checksums.pop(NEURAL, None)
    manifest.settings = run.settings.model_dump(mode="json", exclude={"credits"})
    manifest.credits = list(dict.fromkeys([*run.settings.credits, *run.data.credits, *manifest.credits]))
    manifest.statistics = (
        {"tables": {}, "language_models": {}} | manifest.statistics | {"adapted": bool(base)}
    )
    return manifest


def _reader(run: TrainingRun, base: Base | None) -> Reader:
    settings = run.settings
    decided = base.manifest if base else settings
    tag_factors = {"pos", "lemma"} & set(settings.target_factors) or "pos" in settings.source_factors
    return Reader(
        run.source,
        run.target,
        settings.max_words,
        run.analyzer,
        run.parsers,
        decided.empty_categories and run.source == "ja",
        decided.endings_apart,
        tags_in_context=run.target == "ja" or bool(tag_factors and not base),
    )


@contextlib.contextmanager
def started(run: TrainingRun, executor: Executor | None) -> Iterator[Work]:
    """Read a run's inputs, and yield what its stages need."""
    if (run.source, run.target) not in PAIRS:
        choices = ", ".join(map("-".join, PAIRS))
        raise InputError(f"Cannot train {run.source} to {run.target}. Choose from {choices}.")
    out = run.out.resolve()
    stages = Stages(run.stages or out.with_name(f".{out.name}.stages"), run.quiet)
    with stages.scratch() as scratch:
        inputs = read_inputs(run, stages, scratch)
        base = Base(run.base, run.source, run.target, inputs.pair_count) if run.base else None
        yield Work(run, inputs, base, _reader(run, base), stages, Workers(executor))


@contextlib.contextmanager
def _explaining_write_errors(run: TrainingRun) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        out = run.out.resolve()
        place, cause = error.filename or out.parent, error.strerror or error
        raise TsugikiError(f"Cannot write {place}: {cause}. Nothing at {out} was changed.") from error
