"""`tsugiki train`: from corpus files to a tuned model folder."""

import zipfile
from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, TsugikiError
from tsugiki.memory.building import build_memory
from tsugiki.model.manifest import Manifest, file_checksum, part_path, write_manifest
from tsugiki.model.parts import MEMORY, NETWORK, Arrays, write_part
from tsugiki.training.adaptation import Base
from tsugiki.training.data.bitext import Reader
from tsugiki.training.data.extras import Extras, read_lm_text
from tsugiki.training.estimation import Estimation, Pairs
from tsugiki.training.finishing import rank_systems, tune_best, tune_systems
from tsugiki.training.model_card import describe_part, model_card
from tsugiki.training.publishing import drafting
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Stages
from tsugiki.training.systems import plan_model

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
    base: Path | None = None  # a model to adapt
    dictionaries: Sequence[Path] = ()
    lm_text: Sequence[Path] = ()
    manual_alignments: Path | None = None


def hold_out(pairs: Pairs, settings: Settings) -> dict[str, str]:
    """Draw dev pairs with distinct sources, or none if they would be too few."""
    targets = dict(pairs)
    size = min(settings.held_out, len(targets) // 10)
    if size < _FEWEST_TO_TUNE_ON:
        return {}
    drawn = set(np.random.default_rng(settings.seed).choice(len(targets), size, replace=False).tolist())
    return dict(pair for number, pair in enumerate(targets.items()) if number in drawn)


class _Run:
    def __init__(self, job: Job, stages: Stages) -> None:
        self.job, self.stages = job, stages
        if job.base and job.lm_text:
            raise InputError(
                "Further LM text cannot be added while adapting. Train the base with it instead."
            )
        for path in job.dictionaries:
            if not path.is_file():
                raise InputError(f"There is no dictionary file {path}.")
        corpus = read_corpus(job.corpora, job.source, job.target)
        stages.say(corpus.summary())
        self.pairs = corpus.pairs
        self.base = Base(job.base, job.source, job.target, len(corpus.pairs)) if job.base else None
        self.held_out = {} if job.dev else hold_out(corpus.pairs, job.settings)
        self.dev = (
            read_corpus(job.dev, job.source, job.target).pairs if job.dev else list(self.held_out.items())
        )
        self.extras = Extras(
            job.dictionaries, read_lm_text(job.lm_text, {text for _, text in self.dev}), job.manual_alignments
        )
        self.manifest = self._plan()

    def _plan(self) -> Manifest:
        job, settings = self.job, self.job.settings
        manifest = (
            self.base.extended()
            if self.base
            else plan_model(settings, job.source, job.target, bool(self.extras.lm_text))
        )
        manifest.settings = settings.model_dump(mode="json", exclude={"credits"})
        manifest.credits = [*settings.credits, *manifest.credits]
        manifest.statistics = (
            {"tables": {}, "language_models": {}} | manifest.statistics | {"adapted": bool(self.base)}
        )
        return manifest

    def write_parts(self, held_out: Collection[str], executor: Executor | None, draft: Path) -> None:
        job, manifest = self.job, self.manifest
        analysis = job.analyzer, job.parsers, manifest.empty_categories, manifest.endings_apart
        reader = Reader(job.source, job.target, job.settings.max_words, *analysis)
        estimation = Estimation(
            self.pairs, reader, job.settings, self.stages, executor, self.extras, self.base, held_out
        )
        if unusable := int(estimation.bitext.unusable[0]):
            self.stages.say(f"Left out {unusable:,} pairs: empty, very uneven or over max_words.")
        manifest.statistics |= {
            "pairs": estimation.rows.sentences,
            "dev_pairs": len(self.dev),
        }
        for part, arrays in estimation.parts(manifest):
            self._write(part, arrays, draft)
        write_manifest(manifest, draft)

    def _write(self, part: str, arrays: Arrays, draft: Path) -> None:
        write_part(part_path(draft, part), arrays, _COMPRESSION[self.job.settings.compression])
        self.manifest.checksums[part] = file_checksum(part_path(draft, part))
        describe_part(part, arrays, self.manifest.statistics)

    def _engine(self, folder: Path) -> Engine:
        return Engine(folder, self.job.analyzer, self.job.parsers)

    def run(self, executor: Executor | None, draft: Path) -> None:
        manifest, settings, inherited = self.manifest, self.job.settings, dict(self.manifest.checksums)
        if self.base:
            self.base.copy_parts(manifest, draft)
        self.write_parts(self.held_out, executor, draft)
        tunes = len(self.dev) >= _FEWEST_TO_TUNE_ON and settings.tuner != "none"
        if tunes:
            tune_systems(self._engine(draft), manifest, self.dev, settings, self.stages)
            write_manifest(manifest, draft)
        if self.dev:
            base = self._engine(self.base.model.folder) if self.base else None
            rank_systems(self._engine(draft), manifest, self.dev, self.stages, base)
        if tunes:
            write_manifest(manifest, draft)
            tune_best(self._engine(draft), manifest, self.dev, settings, self.stages)
        if self.base and self.held_out:
            # A memory is small, and every term in it counts. The network would gain too little for its time.
            self.stages.say("Adding the held-out pairs back.")
            manifest.checksums = {
                part: checksum
                for part, checksum in manifest.checksums.items()
                if part in (*inherited, NETWORK)
            }
            self.write_parts((), executor, draft)
        if settings.exact_matches or (self.base and settings.exact_matches is None):
            self._write(MEMORY, build_memory(self.pairs, manifest.source, manifest.target), draft)
        write_manifest(manifest, draft)
        (draft / "README.md").write_text(model_card(manifest), encoding="utf-8")


def train(job: Job, executor: Executor | None = None) -> Manifest:
    """Train a model and put it at `job.out`. The corpus is analysed on `executor`, or in local processes."""
    if (job.source, job.target) not in PAIRS:
        choices = ", ".join(map("-".join, PAIRS))
        raise InputError(f"Cannot train {job.source} to {job.target}. Choose from {choices}.")
    out = job.out.resolve()
    stages = Stages(job.stages or out.with_name(f".{out.name}.stages"), job.quiet)
    run = _Run(job, stages)
    try:
        with drafting(out) as draft:
            run.run(executor, draft)
    except OSError as error:
        place, cause = error.filename or out.parent, error.strerror or error
        raise TsugikiError(f"Cannot write {place}: {cause}. Nothing at {out} was changed.") from error
    if job.stages is None:
        stages.drop_unused()
    return run.manifest
