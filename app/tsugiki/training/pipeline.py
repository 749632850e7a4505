"""`tsugiki train`: from corpus files to a tuned model folder."""

import contextlib
import multiprocessing
import zipfile
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsugiki.corpus.reading import read_corpus
from tsugiki.engine import Engine
from tsugiki.errors import InputError, TsugikiError
from tsugiki.evaluation.report import Report, compare, evaluate
from tsugiki.model.manifest import Manifest, file_checksum, part_path, write_manifest
from tsugiki.model.parts import Arrays, write_part
from tsugiki.results import Options
from tsugiki.text.document import read_document
from tsugiki.training.bitext import Reader
from tsugiki.training.estimation import Estimation, Pairs, fingerprint
from tsugiki.training.model_card import model_card
from tsugiki.training.publishing import drafting
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Advance, Stages
from tsugiki.training.systems import plan_systems
from tsugiki.training.threads import core_count
from tsugiki.training.tuning.dev_set import tune_system
from tsugiki.training.tuning.loop import Tuning
from tsugiki.vocabulary import FIRST_WORD

PAIRS = (("en", "ja"), ("ja", "en"), ("zh", "ja"))

_FEWEST_TO_TUNE_ON = 20  # on fewer pairs, tuning does worse than the starting weights
_COMPRESSION = {"deflate": zipfile.ZIP_DEFLATED, "lzma": zipfile.ZIP_LZMA}


class Job(NamedTuple):
    corpora: Sequence[Path]
    source: str
    target: str
    out: Path
    dev: Sequence[Path] = ()
    settings: Settings = Settings()
    analyzer: str = "onnx"
    parsers: Path | None = None
    stages: Path | None = None  # where finished stages are kept; by default beside `out`, and only the latest
    quiet: bool = False


def hold_out(pairs: Pairs, settings: Settings) -> tuple[Pairs, Pairs]:
    """Split off dev pairs, with every repeat of their source sides, or none if they would be too few."""
    sources = list(dict.fromkeys(source for source, _ in pairs))
    size = min(settings.held_out, len(sources) // 10)
    if size < _FEWEST_TO_TUNE_ON:
        return pairs, []
    chosen = {
        sources[at] for at in np.random.default_rng(settings.seed).choice(len(sources), size, replace=False)
    }
    return [pair for pair in pairs if pair[0] not in chosen], list(
        {p[0]: p for p in pairs if p[0] in chosen}.values()
    )


def _read(job: Job, stages: Stages) -> tuple[Pairs, Pairs]:
    corpus = read_corpus(job.corpora, job.source, job.target)
    stages.say(corpus.summary())
    if not job.dev:
        return hold_out(corpus.pairs, job.settings)
    return corpus.pairs, read_corpus(job.dev, job.source, job.target).pairs


def _describe(part: str, arrays: Arrays, statistics: dict[str, Any]) -> None:
    if "rule_counts" in arrays:
        sources = int(np.count_nonzero(arrays["rule_counts"]))
        statistics["tables"][part] = {"rules": len(arrays["lengths"]), "sources": sources}
    elif "tokens" in arrays:
        types = int(arrays["fanout"][0]) - FIRST_WORD
        statistics["language_models"][part] = {"types": types, "ngrams": len(arrays["labels"]) - 1}


def _write_untuned(job: Job, estimation: Estimation, manifest: Manifest, draft: Path) -> None:
    used, unusable = len(estimation.bitext.source_offsets) - 1, int(estimation.bitext.unusable[0])
    if unusable:
        estimation.stages.say(f"Left out {unusable:,} sentence pairs: empty, very uneven or over max_words.")
    manifest.statistics |= {"pairs": used, "tables": {}, "language_models": {}}
    for part, arrays in estimation.parts(list(manifest.systems.values())):
        write_part(part_path(draft, part), arrays, _COMPRESSION[job.settings.compression])
        manifest.checksums[part] = file_checksum(part_path(draft, part))
        _describe(part, arrays, manifest.statistics)
    write_manifest(manifest, draft)


def _tune(job: Job, stages: Stages, manifest: Manifest, draft: Path, dev: Pairs) -> None:
    settings, engine = job.settings, Engine(draft, job.analyzer, job.parsers)
    tuning = Tuning(
        settings.tuner, settings.tune_on, settings.tuning_rounds, settings.tuning_list, settings.seed
    )
    for name, system in manifest.systems.items():

        def make(advance: Advance, name: str = name) -> Arrays:
            return {"weights": np.array(list(tune_system(engine, name, dev, tuning, advance).values()))}

        parts = [
            *manifest.language_models.values(),
            *(table.part for table in system.tables),
            system.preorder_part,
        ]
        inputs = system, [manifest.checksums[part] for part in parts if part], fingerprint(dev), tuning
        weights = stages.run(f"Tuning {name}", tune_system, (inputs, engine.analyzer.checksum), make).arrays[
            "weights"
        ]
        system.weights = dict(zip(system.weights, weights.tolist(), strict=True))
    write_manifest(manifest, draft)


def score_system(engine: Engine, name: str, pairs: Pairs) -> Report:
    """Translate from raw text to raw text, and score that."""
    source, target = engine.manifest.source, engine.manifest.target
    documents = [read_document(text, source, target) for text, _ in pairs]
    results = iter(
        engine.translate([text for d in documents for text in d.sentences], Options(name)).sentences
    )
    outputs = [
        document.write([next(results).renderings[0] for _ in document.sentences]) for document in documents
    ]
    return evaluate(outputs, [reference for _, reference in pairs], target, ["bleu", "ribes"])


def _rank_systems(job: Job, stages: Stages, manifest: Manifest, draft: Path, dev: Pairs) -> None:
    """Put the best system first, unless a phrase-based one, which is faster, is within noise of it."""
    engine = Engine(draft, job.analyzer, job.parsers)
    reports = {name: score_system(engine, name, dev) for name in manifest.systems}
    for name, report in reports.items():
        manifest.systems[name].dev_scores = {
            metric: round(score, 2) for metric, score in report.scores.items()
        }
        stages.say(
            f"{name} on the dev set: BLEU {report.scores['bleu']:.1f}, RIBES {report.scores['ribes']:.1f}"
        )
    ranked = sorted(reports, key=lambda name: -reports[name].scores["bleu"])
    if (
        ranked[0] == "t2s"
        and ranked[1:]
        and compare(reports[ranked[1]], reports["t2s"])["bleu"].p_value > 0.05
    ):
        ranked.insert(0, ranked.pop(1))
    manifest.systems = {name: manifest.systems[name] for name in ranked}


def train(job: Job, executor: Executor | None = None) -> Manifest:
    """Train a model and put it at `job.out`. The corpus is analysed on `executor`, or in local processes."""
    if (job.source, job.target) not in PAIRS:
        raise InputError(
            f"Cannot train {job.source} to {job.target}. Choose from {', '.join(map('-'.join, PAIRS))}."
        )
    out, settings = job.out.resolve(), job.settings
    stages = Stages(job.stages or out.with_name(f".{out.name}.stages"), job.quiet)
    manifest = Manifest(
        source=job.source,
        target=job.target,
        language_models={factor: f"lm-{factor}" for factor in settings.target_factors},
        systems=plan_systems(settings, job.source),
        settings=settings.model_dump(mode="json", exclude={"credits"}),
        credits=list(settings.credits),
    )
    reader = Reader(job.source, job.target, settings.max_words, job.analyzer, job.parsers)
    pairs, dev = _read(job, stages)
    manifest.statistics["dev_pairs"] = len(dev)
    try:
        with drafting(out) as draft:
            spawn = multiprocessing.get_context("spawn")
            with (
                contextlib.nullcontext(executor)
                if executor
                else ProcessPoolExecutor(core_count(), spawn) as pool
            ):
                estimation = Estimation(pairs, reader, settings, stages, pool)
            _write_untuned(job, estimation, manifest, draft)
            del estimation
            if len(dev) >= _FEWEST_TO_TUNE_ON and settings.tuner != "none":
                _tune(job, stages, manifest, draft, dev)
            if dev:
                _rank_systems(job, stages, manifest, draft, dev)
            write_manifest(manifest, draft)
            (draft / "README.md").write_text(model_card(manifest), encoding="utf-8")
    except OSError as error:
        place = error.filename or out.parent
        raise TsugikiError(
            f"Cannot write {place}: {error.strerror or error}. Nothing at {out} was changed."
        ) from error
    if job.stages is None:
        stages.drop_unused()
    return manifest
