"""What the experiments share: corpora, training a variant, scoring it, and writing tables into the docs."""

import argparse
import gc
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite.binding import get_host_cpu_name

from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.evaluation.report import Report, compare, evaluate
from tsugiki.model.manifest import Manifest
from tsugiki.request.results import Options
from tsugiki.training.finishing import translate_lines
from tsugiki.training.pipeline import train
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import read_settings

DOCS = Path(__file__).parents[1] / "docs"
# Read at the start of a run, since the checkout may move on during a long one.
_COMMIT = subprocess.run(
    ["git", "rev-parse", "--short", "HEAD"], cwd=DOCS, capture_output=True, text=True
).stdout.strip()


class Task(NamedTuple):
    train: Sequence[Path]
    dev: Path
    test: Path
    source: str
    target: str


class Outcome(NamedTuple):
    """One system on a task's test set."""

    report: Report
    sentences_per_second: float  # of CPU time, from raw text to raw text
    manifest: Manifest

    @property
    def bleu(self) -> float:
        return self.report.scores["bleu"]

    @property
    def ribes(self) -> float:
        return self.report.scores["ribes"]


class Cost(NamedTuple):
    cpu_seconds: float
    gigabytes: float


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds en-ja/ and zh-ja/")
    parser.add_argument("scratch", type=Path, help="a folder for models and stages, reused by later runs")
    return parser


def write_pairs(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
    return path


def sample(corpus: Path, size: int, scratch: Path) -> Path:
    """Return a file of `size` pairs drawn from an English-Japanese corpus, the same at every call."""
    path = scratch / f"{corpus.name.partition('.')[0]}-{size}.tsv"
    if path.exists():
        return path
    pairs = read_corpus([corpus], "en", "ja").pairs
    return write_pairs(path, random.Random(1).sample(pairs, min(size, len(pairs))))


def english_task(data: Path, name: str, pair: str, scratch: Path, size: int | None = None) -> Task:
    """`name` is tanaka50k, tatoeba, kftt or pydocs, and `pair` en-ja or ja-en."""
    corpus = data / "en-ja" / f"{name}.train.tsv.xz"
    dev = data / "en-ja" / f"{name}.{'tune' if name == 'kftt' else 'dev'}.tsv"
    source, target = pair.split("-")
    return Task(
        [sample(corpus, size, scratch) if size else corpus],
        dev,
        dev.with_name(f"{name}.test.tsv"),
        source,
        target,
    )


def train_variant(task: Task, settings: dict[str, Any], scratch: Path, **job: Any) -> Engine:
    """Train with `settings` in place of the defaults, and no network. Shared stages are done once."""
    out = scratch / f"model-{task.source}-{task.target}"
    common = TrainingRun(
        task.train,
        task.source,
        task.target,
        out,
        [task.dev],
        read_settings({"network": False} | settings),
    )
    train(common._replace(stages=scratch / "stages", quiet=True, **job))
    return Engine(out, parsers=job.get("parsers"))


def timed_training(arguments: Sequence[object], out: Path) -> Cost:
    """Run `tsugiki train` from nothing, as a user would. Its workers count; the memory is the largest's."""
    shutil.rmtree(out.with_name(f".{out.name}.stages"), ignore_errors=True)
    command = [sys.executable, "-m", "tsugiki.cli", "train", *map(str, arguments), "--out", str(out)]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    if status:
        raise SystemExit("Training failed.")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def options_at(engine: Engine, quality: str, backend: str = "auto") -> Options:
    """Return what a request with this quality and backend asks of the model."""
    return Options(engine.manifest.choose(backend, quality=quality), quality=quality)


def measure(engine: Engine, system: Options | str, test: Path, most: int | None = None) -> Outcome:
    """Score and time a test set, or `most` of its pairs. A name means that system alone, at `fast`."""
    pairs = read_corpus([test], engine.manifest.source, engine.manifest.target).pairs
    if most and most < len(pairs):
        pairs = random.Random(1).sample(pairs, most)
    texts, references = zip(*pairs, strict=True)
    translate_lines(engine, system, texts[:50])  # loads what it needs
    gc.collect()
    started = time.process_time()
    outputs = translate_lines(engine, system, texts)
    speed = len(texts) / (time.process_time() - started)
    report = evaluate(outputs, references, engine.manifest.target, ["bleu", "ribes"])
    return Outcome(report, speed, engine.manifest)


def against(baseline: Report, report: Report, metric: str = "bleu") -> str:
    """Write a score, with its difference from the baseline's and a star where p < 0.05."""
    if report is baseline:
        return f"{report.scores[metric]:.1f}"
    difference, p_value = compare(baseline, report)[metric]
    return f"{report.scores[metric]:.1f} ({difference:+.1f}{'*' if p_value < 0.05 else ''})"


def show(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Print a table in Markdown, and return it."""
    table = "".join(
        f"| {' | '.join(map(str, cells))} |\n" for cells in (header, ["---"] * len(header), *rows)
    )
    print(f"{name}\n{table}", flush=True)
    return table


def publish(page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, and put it between the page's `<!-- name -->` and `<!-- /name -->`, with the commit."""
    note = f"\n*Measured at commit {_COMMIT}, on the processor `{get_host_cpu_name()}`.*\n"
    table, path = show(name, header, rows) + note, DOCS / page
    between = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    text, places = between.subn(lambda _: table, path.read_text(encoding="utf-8"))
    if not places:
        print(
            f"{path} has no place for this table: add <!-- {name} --> and <!-- /{name} -->.", file=sys.stderr
        )
    path.write_text(text, encoding="utf-8")
