"""manifest.json: what a model folder holds. Reading it needs no compiled code."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from tsugiki.errors import InputError, ModelError, check_choice
from tsugiki.model.systems import BackendName, Kind, NeuralSystem, Part, System

FORMAT = 2  # format 1 is the same, without kinds of text and the neural backend
QUALITIES = ("fast", "default", "best")
MANIFEST = "manifest.json"

Source = Literal["en", "ja", "zh"]
Target = Literal["en", "ja"]


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = FORMAT
    source: Source
    target: Target
    empty_categories: bool = False
    endings_apart: bool = False
    language_models: dict[str, Part] = Field(min_length=1)
    kinds: dict[Kind, Part] = {}  # the kinds of text that it tells apart, each with its own LM
    systems: dict[str, System] = Field(min_length=1)  # the statistical ones, with that of quality=fast first
    fast_by_kind: dict[Kind, str] = {}  # the kinds of text for which quality=fast uses another of those
    neural: NeuralSystem | None = None
    rescoring: dict[str, FiniteFloat] = {}  # the weights that rank their lists, if tuned
    confidence: dict[str, FiniteFloat] = {}  # the weights of a review's signs, if they were fitted
    settings: dict[str, Any] = {}  # how it was trained, for the record
    statistics: dict[str, Any] = {}
    credits: list[str] = []
    checksums: dict[Part, str] = {}
    checksum: str = ""  # of all the above, and so of the whole model

    @property
    def all_systems(self) -> dict[str, System | NeuralSystem]:
        return {**self.systems, **({self.neural.backend: self.neural} if self.neural else {})}

    @property
    def first_system(self) -> str:
        return next(iter(self.systems))

    def choose(self, backend: str = "auto", preorder: str | None = None, quality: str = "fast") -> str:
        """Return the name of the system that a request's options select, or several joined by `+`."""
        check_choice("quality", quality, QUALITIES)
        systems = self.all_systems
        best_of_each = {system.backend: name for name, system in reversed(systems.items())}
        if backend == "auto" and preorder is None:
            used = (
                (self.first_system, *self.fast_by_kind.values())
                if quality == "fast"
                else best_of_each.values()
            )
            return "+".join(name for name in systems if name in used)
        backends = [name for name in get_args(BackendName) if name in best_of_each]
        if backend not in ("auto", *backends):
            raise InputError(
                f"There is no backend '{backend}' in this model. Choose auto, {', '.join(backends)}."
            )
        preordering = {system.backend for system in self.systems.values() if system.preorder}
        if preorder is not None and preordering and backend not in ("auto", *preordering):
            raise InputError(
                f"'preorder' is for the {min(preordering)} backend: {backend} does its own reordering."
            )
        for name, system in systems.items():
            if backend in ("auto", system.backend) and preorder in (None, system.preorder):
                return name
        choices = ", ".join(system.preorder for system in self.systems.values() if system.preorder)
        raise InputError(
            f"This model has no preorder '{preorder}'. It was trained with: {choices or 'no preordering'}."
        )


def _seal(content: dict[str, Any]) -> str:
    sealed = {key: value for key, value in content.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(sealed).encode()).hexdigest()


def write_manifest(manifest: Manifest, folder: Path) -> None:
    manifest.format = FORMAT
    content = manifest.model_dump(mode="json")
    content["checksum"] = manifest.checksum = _seal(content)
    (folder / MANIFEST).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def damaged(path: Path, problem: str) -> ModelError:
    return ModelError(f"{path} is damaged: {problem}. Copy the model again, or retrain it.")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise ModelError(
            f"{folder} is not a model folder: cannot read {MANIFEST} ({error.strerror})."
        ) from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, "it is not JSON") from error
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise damaged(path, "it has no format version")
    if content["format"] > FORMAT:
        raise ModelError(
            f"{path} has format {content['format']}, but this Tsugiki reads up to {FORMAT}. Upgrade it."
        )
    if content.get("checksum") != _seal(content):
        raise damaged(path, "it does not match its checksum")
    try:
        return Manifest.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from error


def part_path(folder: Path, part: str) -> Path:
    return folder / f"{part}.npz"


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_model(folder: Path) -> Manifest:
    """Read a model's manifest, and check every file against it."""
    manifest = read_manifest(folder)
    for part, checksum in manifest.checksums.items():
        path = part_path(folder, part)
        try:
            found = file_checksum(path)
        except OSError as error:
            raise damaged(path, f"it cannot be read ({error.strerror})") from error
        if found != checksum:
            raise damaged(path, "it does not match its checksum")
    return manifest
