"""The models on offer, and which of them a request gets. Nothing here needs compiled code."""

import hashlib
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tsugiki import __version__
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.parsing import parser_folder
from tsugiki.errors import InputError, ModelError, check_choice
from tsugiki.model.manifest import MANIFEST, Manifest, open_model, read_manifest
from tsugiki.paths import SHIPPED_MODELS

if TYPE_CHECKING:
    from tsugiki.memory.lookup import Memory

PIVOT = "ja"
LOOK_INTERVAL = 1.0  # seconds between looks at the models' folders, in a process that follows them
_SWAP_SECONDS = 0.2  # for which a folder may be missing while a newer one is put in its place

Stamp = frozenset[tuple[str, int, int, int, int]]  # it changes when any of a folder's files does


class Setup(NamedTuple):
    """All that a process needs in order to translate as another does."""

    folders: tuple[Path, ...] = ()  # users' models, or folders of them
    analyzer: str = "onnx"
    parsers: Path | None = None


def parsers_for(folder: Path | None, language: str) -> Path | None:
    """Pick a language's parser from a folder of several; None is the shipped one."""
    if folder is None:
        return None
    found = {path.parent.name: path.parent for path in folder.glob(f"*/{parser_folder.MANIFEST}")}
    return found.get(language) if found else folder


def model_version(manifest: Manifest, analyzer: Analyzer) -> str:
    """Name everything that decides a translation, other than the sentence and the options."""
    return hashlib.sha256(f"{__version__} {manifest.checksum} {analyzer.checksum}".encode()).hexdigest()[:32]


@dataclass(eq=False)
class Entry:
    """One version of a model, as it was when its folder was read."""

    folder: Path
    manifest: Manifest
    setup: Setup
    shipped: bool
    stamp: Stamp = frozenset()

    def __getstate__(self) -> dict[str, Any]:
        """Another process maps the memory for itself."""
        return {name: value for name, value in vars(self).items() if name != "memory"}

    def verify(self) -> None:
        """Check the model's files or raise ModelError, and open its memory while that is as checked."""
        if open_model(self.folder).checksum != self.manifest.checksum:
            raise ModelError(f"The model {self.folder} changed while it was being opened. Try again.")
        _ = self.memory

    @cached_property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def pair(self) -> tuple[str, str]:
        return self.manifest.source, self.manifest.target

    @property
    def parsers(self) -> Path | None:
        return parsers_for(self.setup.parsers, self.manifest.source)

    @cached_property
    def version(self) -> str:
        return model_version(self.manifest, Analyzer(self.manifest.source, self.setup.analyzer, self.parsers))

    @cached_property
    def memory(self) -> "Memory | None":
        from tsugiki.memory.opening import open_memory

        return open_memory(self.folder, self.manifest)

    def backends(self, systems: Sequence[str]) -> str:
        return "+".join(self.manifest.all_systems[name].backend for name in systems)


def is_sound(entry: Entry) -> bool:
    """The least that `Catalog.refreshed` should ask of a model."""
    entry.verify()
    return True


def is_model(folder: Path) -> bool:
    """A folder that has lost its manifest still counts, so that it is refused and not overlooked."""
    return (folder / MANIFEST).exists() or any(folder.glob("*.npz"))


def _models_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ModelError(f"There is no folder {folder}.")
    if is_model(folder):
        return [folder]
    # Training keeps its drafts and stages in hidden folders.
    return sorted(path for path in folder.iterdir() if not path.name.startswith(".") and is_model(path))


def _stamp(folder: Path) -> Stamp:
    with os.scandir(folder) as found:
        files = [(file.name, file.stat()) for file in found if file.is_file()]
    return frozenset((name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in files)


def find_models(setup: Setup) -> dict[Path, Stamp]:
    """Return the folder of each of the user's models, or raise ModelError if they cannot be listed."""
    try:
        return {folder: _stamp(folder) for place in setup.folders for folder in _models_in(place)}
    except OSError as error:
        raise ModelError(f"Cannot read {error.filename}: {error.strerror}.") from error


def _shipped() -> list[Path]:
    return [folder for folder in sorted(SHIPPED_MODELS.glob("??-??")) if is_model(folder)]


def model_folder(name: str | Path) -> Path:
    """Find a model by its path or by a shipped model's name. Not for names that came over the network."""
    shipped = {folder.name: folder for folder in _shipped()}
    if is_model(Path(name)):
        return Path(name).resolve()
    if str(name) in shipped:
        return shipped[str(name)]
    raise ModelError(f"{name} is not a model. Name a folder that holds {MANIFEST}, or {', '.join(shipped)}.")


class Catalog:
    """Users' models come before the shipped ones, and replace those of the same name.

    A catalog never changes. `refreshed` returns another when the folders have.
    """

    def __init__(self, setup: Setup, own: Sequence[Entry] | None = None) -> None:
        """Read the user's models or raise ModelError, unless `own` gives them."""
        self.setup = setup
        if own is None:
            found = find_models(setup).items()
            own = [Entry(folder, read_manifest(folder), setup, False, stamp) for folder, stamp in found]
        self._own = {entry.folder: entry for entry in own}
        self._stamps = {entry.folder: entry.stamp for entry in own}  # with those of damaged folders
        self.problems: dict[str, str] = {}  # by name: why what is now in a model's folder cannot be used
        self.entries: dict[str, Entry] = {}
        for entry in own:
            self.entries.setdefault(entry.name, entry)
        for folder in _shipped():
            if folder.name not in self.entries:
                self.entries[folder.name] = Entry(folder, read_manifest(folder), setup, True)
        self.defaults: dict[tuple[str, str], Entry] = {}
        for entry in sorted(self.entries.values(), key=lambda e: (e.shipped, e.name != "-".join(e.pair))):
            self.defaults.setdefault(entry.pair, entry)
        self.routes = {pair: [entry] for pair, entry in self.defaults.items()}
        for (source, middle), first in self.defaults.items():
            for (start, target), second in self.defaults.items():
                if middle == start == PIVOT and source != target:
                    self.routes.setdefault((source, target), [first, second])

    def refreshed(self, accept: Callable[[Entry], bool] = is_sound) -> "Catalog":
        """Return the catalog of what the folders hold now, which is this one if nothing has changed.

        A model that is new or has changed is put to `accept`. If that raises ModelError, the model is left
        out, with its reason in `problems`, until its files change again. If it returns False, the model is
        put to it again next time. Either way, its earlier version keeps its place.
        """
        try:
            found = find_models(self.setup)
            if self._stamps.keys() - found.keys():
                time.sleep(_SWAP_SECONDS)
                found = find_models(self.setup)
        except ModelError:  # a folder is being replaced, or its disk is away
            return self
        own = {folder: self._own.get(folder) for folder in found}
        stamps = {folder: self._stamps[folder] for folder in found if folder in self._stamps}
        problems = {f.name: self.problems[f.name] for f in found if f.name in self.problems}
        for folder, stamp in found.items():
            if stamp == stamps.get(folder):
                continue
            try:
                if accept(entry := Entry(folder, read_manifest(folder), self.setup, False, stamp)):
                    own[folder], stamps[folder] = entry, stamp
                    problems.pop(folder.name, None)
            except ModelError as error:
                problems[folder.name], stamps[folder] = str(error), stamp
        if stamps == self._stamps:
            return self
        newer = Catalog(self.setup, [entry for entry in own.values() if entry])
        newer._stamps, newer.problems = stamps, problems
        return newer

    @cached_property
    def versions(self) -> frozenset[str]:
        return frozenset(entry.version for entry in self.entries.values())

    def named(self, name: str) -> Entry:
        check_choice("model", name, self.entries)
        return self.entries[name]

    def route(self, source: str, target: str, name: str | None = None) -> list[Entry]:
        """Return the models that a text passes through. The one called `name` must be among them."""
        chosen = None if name is None else self.named(name)
        if source == target:
            return []
        if (source, target) not in self.routes:
            pairs = ", ".join(sorted(map("-".join, self.routes)))
            raise InputError(f"No model translates {source} into {target}. The pairs are: {pairs}.")
        route = self.routes[source, target]
        if chosen:
            route = [chosen if entry.pair == chosen.pair else entry for entry in route]
            if chosen not in route:
                raise InputError(
                    f"The model '{name}' translates {' into '.join(chosen.pair)}, not {source} into {target}."
                )
        return route
