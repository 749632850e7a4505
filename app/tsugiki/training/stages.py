"""Finished stages on disk, so that a run resumes, and a changed setting reruns only what depends on it."""

import contextlib
import hashlib
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from tsugiki.core.code_keys import code_key
from tsugiki.model.parts import Arrays

Advance = Callable[[float], None]  # told what fraction of a stage has just been done


def fingerprint(items: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(repr(item).encode())
    return digest.hexdigest()


class Stage(NamedTuple):
    key: str
    arrays: Arrays


class Stages:
    def __init__(self, folder: Path, quiet: bool = False) -> None:
        self.folder = folder
        self.ran: list[str] = []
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

    def run(
        self, title: str, code: Callable[..., Any], inputs: object, make: Callable[[Advance], Arrays]
    ) -> Stage:
        """Return what `make` gives, or gave. It may depend only on `inputs` and the module of `code`."""
        key = code_key(code, title, inputs)
        path = self.folder / f"{key}.npz"
        self._used.add(path)
        with contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as saved:
            stage = Stage(key, dict(saved))
            self.say(f"{title}: reused")
            return stage
        with self.progress(title) as advance:
            arrays = make(advance)
            self.folder.mkdir(0o700, parents=True, exist_ok=True)  # it holds the user's text
            aside = path.with_suffix(".part.npz")
            aside.touch(0o600)
            np.savez(aside, allow_pickle=False, **arrays)
            aside.replace(path)
        self.ran.append(title)
        return Stage(key, arrays)

    def drop_unused(self) -> None:
        for path in self.folder.glob("?" * len(code_key(Stages.run)) + "*.npz"):
            if path not in self._used:
                path.unlink()
