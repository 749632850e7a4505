"""The models on offer, and which of them a request gets. Nothing here needs compiled code."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tsugiki import __version__
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.parsing import parser_folder
from tsugiki.errors import InputError, ModelError, check_choice
from tsugiki.model.manifest import MANIFEST, Manifest, open_model, read_manifest
from tsugiki.paths import SHIPPED_MODELS

if TYPE_CHECKING:
    from tsugiki.memory.lookup import Memory

PIVOT = "ja"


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
    folder: Path
    manifest: Manifest
    setup: Setup
    shipped: bool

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
        return "+".join(self.manifest.systems[name].backend for name in systems)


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
    """Users' models come before the shipped ones, and replace those of the same name."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.entries: dict[str, Entry] = {}
        own = [folder for place in setup.folders for folder in _models_in(place)]
        for folder in own + _shipped():
            if folder.name not in self.entries:
                self.entries[folder.name] = Entry(folder, read_manifest(folder), setup, folder not in own)
        self.defaults: dict[tuple[str, str], Entry] = {}
        for entry in sorted(self.entries.values(), key=lambda e: (e.shipped, e.name != "-".join(e.pair))):
            self.defaults.setdefault(entry.pair, entry)
        self.routes = {pair: [entry] for pair, entry in self.defaults.items()}
        for (source, middle), first in self.defaults.items():
            for (start, target), second in self.defaults.items():
                if middle == start == PIVOT and source != target:
                    self.routes.setdefault((source, target), [first, second])

    def verify(self) -> None:
        """Check every model's files or raise ModelError, and open its memory while that is as checked."""
        for entry in self.entries.values():
            open_model(entry.folder)
            _ = entry.memory

    @property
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
