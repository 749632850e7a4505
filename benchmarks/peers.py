"""Time moses2 and Travatar on their tuned tanaka50k models, and score their output."""

import lzma
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal, NamedTuple

from tsugiki.corpus.reading import read_corpus
from tsugiki.evaluation.report import evaluate

Peer = Literal["moses2", "travatar"]


class PeerResult(NamedTuple):
    sentences_per_cpu_second: float
    bleu: float
    translations: list[str]  # of the test set, for a paired bootstrap


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(command: list[str], folder: Path, lines: list[str]) -> tuple[list[str], float]:
    """Return a program's output lines and CPU time."""
    start = _cpu_seconds_of_children()
    done = subprocess.run(command, cwd=folder, input="".join(lines), capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed with status {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout.splitlines(), _cpu_seconds_of_children() - start


def _unpack(packed: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in packed.iterdir():
        unpacked = folder / file.name.removesuffix(".xz")
        if not unpacked.exists():
            content = file.read_bytes()
            partial = folder / "partial"
            partial.write_bytes(lzma.decompress(content) if file.suffix == ".xz" else content)
            partial.rename(unpacked)


def _index_phrases(moses2: Path, folder: Path) -> None:
    if not (folder / "probing").exists():
        shutil.rmtree(folder / "indexing", ignore_errors=True)
        options = "--input-pt phrase-table --output-dir indexing --num-scores 4 --num-lex-scores 6 --log-prob"
        _run([str(moses2.with_name("CreateProbingPT")), *options.split()], folder, [])
        (folder / "indexing").rename(folder / "probing")


def _detokenise(line: str, language: str) -> str:
    # Of the spaces in tokenised English, 13a is misled only by those before clitics ("do n't").
    return "".join(line.split()) if language == "ja" else line.replace(" '", "'").replace(" n't", "n't")


def peer_run(
    name: Peer, pair: Literal["en-ja", "ja-en"], shared: Path, scratch: Path, pop_limit: int = 200
) -> PeerResult | None:
    """Decode the dev and test sentences on one thread; return None when the peer is not installed.

    `shared` holds `peer-models/` and `data/`. Models are unpacked once, into `scratch`.
    """
    variable = name.upper()
    if not os.environ.get(variable):
        print(f"Skipping {name}: set {variable} to the path of its program.", file=sys.stderr)
        return None
    found = shutil.which(os.environ[variable])
    if not found:
        raise RuntimeError(f"{variable} names {os.environ[variable]}, which is not a program.")
    program = Path(found).absolute()
    folder = scratch / pair
    _unpack(shared / "peer-models" / pair, folder)
    if name == "moses2":
        _index_phrases(program, folder)
        input_file, options = "input.txt", "-f moses2.ini -cube-pruning-pop-limit"
    else:
        input_file, options = "input.trees", "-config_file travatar.ini -threads 1 -debug 0 -pop_limit"
    command = [str(program), *options.split(), str(pop_limit)]
    lines = (folder / input_file).read_text(encoding="utf-8").splitlines(keepends=True)
    loading = min(_run(command, folder, lines[:1])[1] for _ in range(2))  # the first run may be cold
    outputs, seconds = _run(command, folder, lines)
    if len(outputs) != len(lines):
        raise RuntimeError(f"{name} answered {len(outputs)} of {len(lines)} sentences.")

    source, target = pair.split("-")
    test_set = read_corpus([shared / "data" / "en-ja" / "tanaka50k.test.tsv"], source, target)
    references = [reference for _, reference in test_set.pairs]
    translations = [_detokenise(line, target) for line in outputs[-len(references) :]]
    bleu = evaluate(translations, references, target, ["bleu"]).scores["bleu"]
    return PeerResult((len(lines) - 1) / (seconds - loading), bleu, translations)
