"""`tsugiki train`: from corpus files to a tuned model folder, as a list of stages."""

from concurrent.futures import Executor
from pathlib import Path

from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, TsugikiError
from tsugiki.memory.building import build_memory
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import MEMORY, NETWORK
from tsugiki.training.adaptation import Base
from tsugiki.training.data.bitext import Reader
from tsugiki.training.data.inputs import FEWEST_TO_TUNE_ON, Inputs, read_inputs
from tsugiki.training.draft import Draft
from tsugiki.training.estimation import (
    Work,
    align,
    analyse,
    estimate_language_models,
    extract_tables,
    fit_rescoring_network,
    learn_orders,
    list_target_words,
    word_lists,
)
from tsugiki.training.finishing import rank_systems, tune_best, tune_systems
from tsugiki.training.publishing import drafting
from tsugiki.training.run import TrainingRun
from tsugiki.training.stages import Stages
from tsugiki.training.systems import plan_model

PAIRS = (("en", "ja"), ("ja", "en"), ("zh", "ja"))


def train(run: TrainingRun, executor: Executor | None = None) -> Manifest:
    """Train a model and put it at `run.out`. The corpus is analysed on `executor`, or in local processes."""
    if (run.source, run.target) not in PAIRS:
        choices = ", ".join(map("-".join, PAIRS))
        raise InputError(f"Cannot train {run.source} to {run.target}. Choose from {choices}.")
    out = run.out.resolve()
    stages = Stages(run.stages or out.with_name(f".{out.name}.stages"), run.quiet)
    try:
        with drafting(out) as folder:
            manifest = _build(run, stages, executor, folder)
            if run.stages is None:
                stages.drop_unused()
    except OSError as error:
        place, cause = error.filename or out.parent, error.strerror or error
        raise TsugikiError(f"Cannot write {place}: {cause}. Nothing at {out} was changed.") from error
    return manifest


def _build(run: TrainingRun, stages: Stages, executor: Executor | None, folder: Path) -> Manifest:
    inputs = read_inputs(run, stages)
    base = Base(run.base, run.source, run.target, len(inputs.pairs)) if run.base else None
    draft = Draft(run, folder, _plan(run, inputs, base))
    analysis = run.analyzer, run.parsers, draft.manifest.empty_categories, draft.manifest.endings_apart
    reader = Reader(run.source, run.target, run.settings.max_words, *analysis)
    work, inherited = Work(run, inputs, base, reader, stages, executor), set(draft.manifest.checksums)
    if base:
        base.copy_parts(draft.manifest, folder)
    _estimate(work, draft)
    _tune(work, draft)
    if base and inputs.held_out:
        # A memory is small, and every term in it counts. The network would gain too little for its time.
        stages.say("Adding the held-out pairs back.")
        for part in draft.manifest.checksums.keys() - inherited - {NETWORK}:
            del draft.manifest.checksums[part]
        _estimate(work._replace(inputs=inputs._replace(held_out={})), draft)
    if run.settings.exact_matches or (base and run.settings.exact_matches is None):
        older = base.memory_pairs() if base else []
        draft.add([(MEMORY, build_memory([*older, *inputs.pairs], run.source, run.target))])
    return draft.finish()


def _plan(run: TrainingRun, inputs: Inputs, base: Base | None) -> Manifest:
    """Return the manifest with its systems at their starting weights, and no parts but a base's."""
    settings = run.settings
    manifest = base.extended() if base else plan_model(settings, run.source, run.target, bool(inputs.lm_text))
    manifest.settings = settings.model_dump(mode="json", exclude={"credits"})
    manifest.credits = [*settings.credits, *manifest.credits]
    manifest.statistics = (
        {"tables": {}, "language_models": {}} | manifest.statistics | {"adapted": bool(base)}
    )
    return manifest


def _estimate(work: Work, draft: Draft) -> None:
    """Make each part that the manifest names and the draft lacks."""
    manifest = draft.manifest
    corpus = analyse(work)
    links = align(work, corpus)
    orders = learn_orders(work, corpus, links, manifest)
    target = list_target_words(work, corpus, links)
    draft.add(word_lists(work, corpus, target))
    draft.add(estimate_language_models(work, corpus, target, manifest))
    draft.add(extract_tables(work, corpus, links, target, orders, manifest))
    draft.add(fit_rescoring_network(work, corpus, links, target, manifest))
    manifest.statistics |= {"pairs": corpus.rows.sentences, "dev_pairs": len(work.inputs.dev)}


def _tune(work: Work, draft: Draft) -> None:
    run, dev, stages = work.run, work.inputs.dev, work.stages
    tunes = len(dev) >= FEWEST_TO_TUNE_ON and run.settings.tuner != "none"
    if tunes:
        tune_systems(draft.engine(), draft.manifest, dev, run.settings, stages)
    if dev:
        base = Engine(run.base, run.analyzer, run.parsers) if run.base else None
        rank_systems(draft.engine(), draft.manifest, dev, stages, base)
    if tunes:
        tune_best(draft.engine(), draft.manifest, dev, run.settings, stages)
