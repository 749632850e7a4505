"""Running moses2 and Travatar on their tuned tanaka50k models, for compare.py."""

import contextlib
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from interfaces import process_seconds

# Each peer's file of prepared input, and its options up to the pop limit's value.
_USAGE = {
    "moses2": ("input.txt", "-f moses2.ini -cube-pruning-pop-limit"),
    "travatar": ("input.trees", "-config_file travatar.ini -threads 1 -debug 0 -pop_limit"),
}


def find_program(name: str) -> Path | None:
    """Return the program that the variable MOSES2 or TRAVATAR names, or None if it is unset."""
    variable = name.upper()
    if not os.environ.get(variable):
        print(f"Skipping {name}: set {variable} to the path of its program.", file=sys.stderr)
        return None
    if not (found := shutil.which(os.environ[variable])):
        raise SystemExit(f"{variable} names {os.environ[variable]}, which is not a program.")
    return Path(found).absolute()


def unpack(packed: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for file in packed.iterdir():
        unpacked = folder / file.name.removesuffix(".xz")
        if not unpacked.exists():
            content = file.read_bytes()
            partial = folder / "partial"
            partial.write_bytes(lzma.decompress(content) if file.suffix == ".xz" else content)
            partial.rename(unpacked)
    return folder


def _index_phrases(moses2: Path, folder: Path) -> None:
    if not (folder / "probing").exists():
        shutil.rmtree(folder / "indexing", ignore_errors=True)
        options = "--input-pt phrase-table --output-dir indexing --num-scores 4 --num-lex-scores 6 --log-prob"
        subprocess.run([moses2.with_name("CreateProbingPT"), *options.split()], cwd=folder, check=True)
        (folder / "indexing").rename(folder / "probing")


def detokenise(line: str, language: str) -> str:
    # Of the spaces in tokenised English, 13a is misled only by those before clitics ("do n't").
    return "".join(line.split()) if language == "ja" else line.replace(" '", "'").replace(" n't", "n't")


class Peer:
    """A decoder that stays running, so that loading its model is never timed."""

    def __init__(self, process: subprocess.Popen[str], inputs: Sequence[str]) -> None:
        self._process, self._inputs = process, inputs

    def _send(self, lines: Sequence[str]) -> None:
        self._process.stdin.write("".join(f"{line}\n" for line in lines))
        self._process.stdin.flush()

    def decode(self, sentences: slice) -> tuple[list[str], float]:
        """Decode these lines of its prepared input. Return the tokenised output and the CPU seconds."""
        lines, process = self._inputs[sentences], psutil.Process(self._process.pid)
        started = process_seconds(process)
        with ThreadPoolExecutor(1) as sender:  # a pipe holds too little to write everything before reading
            sender.submit(self._send, lines)
            outputs = [self._process.stdout.readline() for _ in lines]
        if not all(outputs):
            raise EOFError
        return [line.strip() for line in outputs], process_seconds(process) - started


@contextlib.contextmanager
def running_peer(name: str, program: Path, folder: Path, pop_limit: int) -> Iterator[Peer]:
    """Start a peer on one thread, in the folder of an unpacked model."""
    input_file, options = _USAGE[name]
    if name == "moses2":
        _index_phrases(program, folder)
    command, pipe = [program, *options.split(), str(pop_limit)], subprocess.PIPE
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(
            command, cwd=folder, stdin=pipe, stdout=pipe, stderr=log, encoding="utf-8"
        ) as process,
    ):
        try:
            peer = Peer(process, (folder / input_file).read_text(encoding="utf-8").splitlines())
            peer.decode(slice(20))  # waits until it has loaded
            yield peer
        except EOFError:
            log.seek(0)
            raise SystemExit(
                f"A peer stopped early. The last words of {name}:\n{log.read()[-2000:]}"
            ) from None
        finally:
            process.kill()
