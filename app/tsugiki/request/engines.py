"""Where jobs are done. Threads, worker processes, the Redis queue and Dask all end here."""

import contextlib
import functools
import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tsugiki.errors import ModelError
from tsugiki.model.catalog import LOOK_INTERVAL, Catalog, Entry, is_sound, model_version
from tsugiki.paths import cache_folder
from tsugiki.request.jobs import Job, Method, Outcome, to_json
from tsugiki.request.results import Options

if TYPE_CHECKING:
    from tsugiki.engine.engine import Engine

log = logging.getLogger("tsugiki")

MAX_LOADED_MODELS = 16
# A model that was replaced or removed stays loaded until it has had no job for this many seconds, so that
# requests in progress, and front ends that have yet to see the change, are still answered.
_RETIREMENT = 60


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


@dataclass
class _Loaded:
    entry: Entry
    engine: "Engine"
    used: float = field(default_factory=time.monotonic)
    warm_for: set[Options] = field(default_factory=set)  # the options whose kernels are loaded


def _load(entry: Entry) -> _Loaded:
    from tsugiki.engine.engine import Engine

    engine = Engine(entry.folder, entry.setup.analyzer, entry.parsers)
    if model_version(engine.manifest, engine.analyzer) != entry.version:
        raise ModelError(f"The model {entry.folder} changed while it was being opened. Try again.")
    return _Loaded(entry, engine)


class Engines:
    """The models that a process has loaded. Past `most` of them, the least recently used is unloaded."""

    def __init__(self, catalog: Catalog, most: int = MAX_LOADED_MODELS) -> None:
        self.catalog, self._most = catalog, most
        self._loaded: dict[str, _Loaded] = {}  # by version
        self._is_compiled = False
        self._looked = time.monotonic()
        self._lock = threading.Lock()  # an engine's workspaces serve one sentence at a time

    @property
    def versions(self) -> frozenset[str]:
        """The versions that a job may ask for."""
        return self.catalog.versions.union(self._loaded)

    def _keep(self, loaded: _Loaded) -> None:
        loaded.used = time.monotonic()
        self._loaded[loaded.entry.version] = loaded
        if len(self._loaded) > self._most:
            self._unload(min(self._loaded, key=lambda version: self._loaded[version].used))

    def _unload(self, version: str) -> None:
        del self._loaded[version]
        gc.collect()  # an engine's parts refer to each other

    def warm_up(self, entry: Entry, keep: bool = True) -> None:
        """Load all of a model, so that no job waits for compiling or unpacking.

        If it is not kept, it takes no memory until it is used, and then opens in a moment.
        """
        with self._lock:
            loaded = self._loaded.get(entry.version) or _load(entry)
            with _compiling_once():
                loaded.engine.warm_up()
            self._is_compiled = True
            if keep:
                self._keep(loaded)
        if not keep:
            del loaded
            gc.collect()

    def refresh(self, accept: Callable[[Entry], bool] = is_sound) -> None:
        """Follow the changes in the models' folders. See `Catalog.refreshed`."""
        self._looked = now = time.monotonic()
        self.catalog = self.catalog.refreshed(accept)
        idle = {version for version, each in self._loaded.copy().items() if now - each.used > _RETIREMENT}
        if retired := idle and idle - self.catalog.versions:
            with self._lock:
                for version in retired & self._loaded.keys():
                    self._unload(version)

    def refresh_if_due(self, accept: Callable[[Entry], bool] = is_sound) -> None:
        if time.monotonic() - self._looked >= LOOK_INTERVAL:
            self.refresh(accept)

    def _entry(self, method: Method) -> Entry | None:
        if loaded := self._loaded.get(method.version):
            return loaded.entry
        # Working out a version reads the parser's folder, so the likeliest model is tried first.
        entries = sorted(self.catalog.entries.values(), key=lambda entry: entry.name != method.model)
        return next((entry for entry in entries if entry.version == method.version), None)

    def run(self, job: Job) -> Outcome:
        """Raise ModelError if the version that the job asks for is neither loaded nor on disk."""
        name, version, options = job.method
        if not (entry := self._entry(job.method)):
            self.refresh()
            entry = self._entry(job.method)
        if not entry:
            problem = f"A worker holds another version of the model '{name}', or of its parser."
            raise ModelError(self.catalog.problems.get(name, problem))
        with self._lock:
            loaded = self._loaded.get(version) or _load(entry)
            self._keep(loaded)
            is_warm = self._is_compiled or options in loaded.warm_for
            with contextlib.nullcontext() if is_warm else _compiling_once():
                sentences, seconds = loaded.engine.translate(job.segments, options)
            loaded.warm_for.add(options)
        return Outcome(
            [to_json(sentence).decode() for sentence in sentences],
            seconds,
            sum(sentence.source_words for sentence in sentences),
            sum(sentence.unknown_words for sentence in sentences),
            sum(sentence.is_fallback for sentence in sentences),
            "-".join(entry.pair),
            entry.backends(options.systems),
        )
