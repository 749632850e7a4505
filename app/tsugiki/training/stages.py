"""Finished stages on disk, so that a run resumes, and a changed setting reruns only what depends on it."""

import contextlib
import hashlib
import re
import shutil
import tempfile
import time
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from tsugiki.core.code_keys import code_key
from tsugiki.errors import TsugikiError
from tsugiki.model.parts import Arrays

Advance = Callable[[float], None]  # told what fraction of a stage has just been done

_UNREADABLE = (OSError, ValueError, EOFError, zipfile.BadZipFile)
_OWN_NAME = re.compile(r"[0-9a-f]{20}(-\d+|\.part)?\.npz|scratch-\w{8}")


def fingerprint(items: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(repr(item).encode())
    return digest.hexdigest()


def save_arrays(path: Path, arrays: Arrays) -> None:
    path.touch(0o600)  # it may hold the user's text
    np.savez(path, allow_pickle=False, **arrays)


def load_arrays(path: Path, *names: str) -> Arrays:
    """Return the named arrays of a file, or all of them."""
    try:
        with np.load(path) as saved:
            return {name: saved[name] for name in names or saved}
    except _UNREADABLE as error:
        path.unlink(missing_ok=True)
        raise TsugikiError(f"The stage {path} is damaged or gone. Train again, and it is redone.") from error


class Stage(NamedTuple):
    key: str
    arrays: Arrays


class Shards(NamedTuple):
    """A stage whose result grows with the corpus, and so is kept in pieces that are read one at a time."""

    key: str
    paths: Sequence[Path]


class Stages:
    def __init__(self, folder: Path, quiet: bool = False) -> None:
        self.folder = folder
        self._used: set[Path] = set()
        self._console = Console(stderr=True, quiet=quiet, highlight=False, markup=False)

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True)

    @contextlib.contextmanager
    def progress(self, title: str) -> Iterator[Advance]:
        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        started = time.monotonic()
        with Progress(
            *columns, console=self._console, transient=True, disable=not self._console.is_terminal
        ) as bar:
            task = bar.add_task(title, total=1.0)
            yield lambda fraction: bar.advance(task, fraction)
        self.say(f"{title}: {time.monotonic() - started:.1f} s")

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yield a folder for what a stage cannot hold in memory. The system's own may itself be memory."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.folder) as folder:
            self._used.add(Path(folder))
            yield Path(folder)

    def _path(self, name: str) -> Path:
        self._used.add(path := self.folder / f"{name}.npz")
        return path

    def _keep(self, path: Path, arrays: Arrays) -> None:
        with self.scratch() as aside:
            save_arrays(aside / path.name, arrays)
            (aside / path.name).replace(path)

    def run(
        self, title: str, code: Callable[..., Any], inputs: object, make: Callable[[Advance], Arrays]
    ) -> Stage:
        """Return what `make` gives, or gave. It may depend only on `inputs` and the module of `code`."""
        key = code_key(code, title, inputs)
        with contextlib.suppress(*_UNREADABLE), np.load(self._path(key)) as saved:
            stage = Stage(key, dict(saved))
            self.say(f"{title}: reused")
            return stage
        with self.progress(title) as advance:
            self._keep(self._path(key), arrays := make(advance))
        return Stage(key, arrays)

    def run_sharded(
        self,
        title: str,
        code: Callable[..., Any],
        inputs: object,
        count: int,
        make: Callable[[Advance], Iterable[Arrays]],
    ) -> Shards:
        """The same as `run`, where `make` yields `count` shards."""
        key = code_key(code, title, inputs)
        paths = [self._path(f"{key}-{number}") for number in range(count)]
        if all(path.exists() for path in paths):
            self.say(f"{title}: reused")
            return Shards(key, paths)
        with self.progress(title) as advance:
            for path, arrays in zip(paths, make(advance), strict=True):
                self._keep(path, arrays)
        return Shards(key, paths)

    def run_each(
        self,
        title: str,
        code: Callable[..., Any],
        inputs: object,
        groups: Sequence[Iterable[Sequence[Any]]],
        size: int,
        make: Callable[[Iterator[Any]], Iterable[Arrays]],
    ) -> list[Shards]:
        """Make one shard for each batch of each group, keyed by that batch's own content.

        `make` is given only the batches that no earlier run has done. They hold `size` items in all.
        """
        paths: list[list[Path]] = [[] for _ in groups]
        waiting: deque[tuple[Path, int]] = deque()

        def missing() -> Iterator[Sequence[Any]]:
            for own, batches in zip(paths, groups, strict=True):
                for batch in batches:
                    own.append(self._path(code_key(code, inputs, fingerprint(batch))))
                    if not own[-1].exists():
                        waiting.append((own[-1], len(batch)))
                        yield batch

        batches = missing()
        if (first := next(batches, None)) is None:
            self.say(f"{title}: reused")
        else:
            with self.progress(title) as advance:
                for arrays in make(chain([first], batches)):
                    path, done = waiting.popleft()
                    self._keep(path, arrays)
                    advance(done / size)
        return [Shards(fingerprint(path.name for path in own), own) for own in paths]

    def drop_unused(self) -> None:
        """Delete the stages of earlier runs, and the scratch folders of any that were killed."""
        for path in self.folder.iterdir():
            if _OWN_NAME.fullmatch(path.name) and path not in self._used:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
