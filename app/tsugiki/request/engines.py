"""Where jobs are done. Threads, worker processes, the Redis queue and Dask all end here."""

import contextlib
import functools
import gc
import logging
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tsugiki.errors import ModelError
from tsugiki.model.catalog import Catalog, Entry, model_version
from tsugiki.paths import cache_folder
from tsugiki.request.jobs import Job, Outcome, to_json
from tsugiki.request.results import Options

if TYPE_CHECKING:
    from tsugiki.engine.engine import Engine

log = logging.getLogger("tsugiki")


@functools.cache  # so that it is said once
def _announce_compiling() -> None:
    log.warning("Compiling the decoders for this machine. This happens once and takes a minute.")


@contextlib.contextmanager
def _compiling_once() -> Iterator[None]:
    """Let one process at a time load kernels, so that the others find them compiled. Say when it compiles."""
    from filelock import FileLock
    from numba.core import event

    class Notice(event.Listener):
        def on_start(self, _: object) -> None:
            _announce_compiling()

        def on_end(self, _: object) -> None:
            pass

    with FileLock(cache_folder() / "compiling.lock"), event.install_listener("numba:compile", Notice()):
        yield


class Engines:
    """The models that a process has loaded."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._engines: dict[str, Engine] = {}
        self._warm: set[tuple[str, Options]] = set()
        self._is_compiled = False
        self._lock = threading.Lock()  # an engine's workspaces serve one sentence at a time

    def _engine(self, entry: Entry) -> "Engine":
        from tsugiki.engine.engine import Engine

        if entry.version not in self._engines:
            engine = Engine(entry.folder, entry.setup.analyzer, entry.parsers)
            if model_version(engine.manifest, engine.analyzer) != entry.version:
                raise ModelError(f"The model {entry.folder} changed while it was in use. Start again.")
            self._engines[entry.version] = engine
        return self._engines[entry.version]

    def warm_up(self, keep_shipped: bool = True) -> None:
        """Load every model, so that no job waits for compiling or unpacking.

        A shipped model that is not kept takes no memory until it is used, and then opens in a moment. Users'
        models always stay, since their folders may be trained into again.
        """
        own = {entry.version for entry in self.catalog.entries.values() if not entry.shipped}
        for entry in self.catalog.entries.values():
            with self._lock:
                self._engine(entry)  # a damaged one is refused without waiting for the lock below
                with _compiling_once():
                    self._engine(entry).warm_up()
                if entry.shipped and not keep_shipped and entry.version not in own:
                    del self._engines[entry.version]
                    gc.collect()
        self._is_compiled = True

    def run(self, job: Job) -> Outcome:
        name, version, options = job.method
        entries = sorted(self.catalog.entries.values(), key=lambda entry: entry.name != name)
        entry = next((entry for entry in entries if entry.version == version), None)
        if entry is None:
            raise ModelError(f"A worker holds another version of the model '{name}', or of its parser.")
        with self._lock:
            engine = self._engine(entry)
            is_warm = self._is_compiled or (version, options) in self._warm
            with contextlib.nullcontext() if is_warm else _compiling_once():
                sentences, seconds = engine.translate(job.segments, options)
            self._warm.add((version, options))
        return Outcome(
            [to_json(sentence).decode() for sentence in sentences],
            seconds,
            sum(sentence.source_words for sentence in sentences),
            sum(sentence.unknown_words for sentence in sentences),
        )
