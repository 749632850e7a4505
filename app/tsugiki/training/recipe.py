"""A recipe: a TOML file that lists what a model learns from, and its settings."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from tsugiki.errors import InputError
from tsugiki.model.systems import Kind
from tsugiki.training.settings import Settings, read_settings

LIGHTEST, HEAVIEST = 0.01, 100

_WILDCARD = re.compile(r"[*?[]")


def _found(patterns: Sequence[Path], info: ValidationInfo) -> tuple[Path, ...]:
    """A recipe's paths start from its data folder, which is the context, and may hold wildcards."""
    if info.context is None:
        return tuple(patterns)
    paths = []
    for path in (Path(info.context, pattern.expanduser()).absolute() for pattern in patterns):
        is_plain = path.exists() or not _WILDCARD.search(str(path))
        found = [path] if is_plain else sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor))))
        if not found or not found[0].exists():
            raise ValueError(f"there is no file {path}. Name the folder that holds the data with --data")
        paths += found
    return tuple(paths)


Paths = Annotated[
    tuple[Path, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    AfterValidator(_found),
]
Weight = Annotated[float, Field(ge=LIGHTEST, le=HEAVIEST)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Files(_Table):
    files: Paths = Field(min_length=1)
    credit: str = ""  # for the model card


class Selection(Files):
    """Some or all of the lines of files."""

    limit: int | None = Field(default=None, ge=1)  # the most lines to take, spread evenly
    without: re.Pattern[str] | None = None  # lines that match are left out


class PairFiles(Selection):
    add_stop: bool = False  # for sentences that lack their final 。


class DevFiles(PairFiles):
    name: str = ""  # to report its scores under


class CorpusFiles(PairFiles):
    kind: Kind | None = None
    weight: Weight = 1.0
    terms: bool = False  # whether its pairs are names and terms, and not running text


class TextFiles(Selection):
    kind: Kind | None = None
    column: int | None = Field(default=None, ge=1)  # of tab-separated lines
    weight: Weight = 1.0


class Data(_Table):
    corpora: tuple[CorpusFiles, ...] = ()
    dev: tuple[DevFiles, ...] = ()
    lm_text: tuple[TextFiles, ...] = ()
    dictionaries: tuple[Files, ...] = ()
    keep_out: Paths = ()  # files, such as test sets, whose sentences no further LM text may hold

    @property
    def credits(self) -> list[str]:
        listed = (*self.corpora, *self.lm_text, *self.dictionaries, *self.dev)
        return list(dict.fromkeys(entry.credit for entry in listed if entry.credit))


class Recipe(NamedTuple):
    settings: Settings
    data: Data


def read_recipe(path: Path | None, overrides: Mapping[str, Any], data_folder: Path | None = None) -> Recipe:
    """`overrides` change the recipe's settings. Its paths start from `data_folder`, or else from its own."""
    if path is None:
        return Recipe(read_settings(overrides), Data())
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the recipe {path}: {error}.") from error
    listed = {name: values.pop(name) for name in Data.model_fields if name in values}
    try:
        data = Data.model_validate(listed, context=data_folder or path.parent)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ", ".join(f"entry {step + 1}" if isinstance(step, int) else step for step in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            cause = "there is no such key here. Settings go above the first [[table]]"
        raise InputError(f"In the recipe {path}, at {place}: {cause}.") from None
    return Recipe(read_settings(values | dict(overrides)), data)


def weighted_corpora(paths: Sequence[Path], weights: Mapping[Path, float]) -> list[CorpusFiles]:
    """Return files as corpora. Neighbours of one weight are read together, as two may be one corpus's sides.

    A file that has a weight is a corpus even if `paths` lacks it.
    """
    for path, weight in weights.items():
        if not LIGHTEST <= weight <= HEAVIEST:
            raise InputError(f"The weight of {path} must be from {LIGHTEST} to {HEAVIEST}, not {weight:g}.")
    by_file, named = (
        {path.resolve(): weight for path, weight in weights.items()},
        set(map(Path.resolve, paths)),
    )
    files = [*paths, *(path for path in weights if path.resolve() not in named)]
    groups = groupby(files, lambda path: by_file.get(path.resolve(), 1.0))
    return [CorpusFiles(files=tuple(group), weight=weight) for weight, group in groups]
