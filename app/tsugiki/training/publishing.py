"""Putting a finished model in place, so that a failed run never damages the one that is there."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from tsugiki.errors import InputError
from tsugiki.model.manifest import MANIFEST

RECIPE = "recipe.toml"


@contextlib.contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """Yield an empty folder beside `out`, which takes its place if the block succeeds."""
    draft, previous = out.with_name(f".{out.name}.draft"), out.with_name(f".{out.name}.previous")
    if previous.exists() and not out.exists():  # the last run was killed between its two renames
        previous.rename(out)
    if out.exists() and not (out / MANIFEST).exists() and (out.is_file() or {*os.listdir(out)} - {RECIPE}):  # noqa: PTH208
        raise InputError(f"{out} exists and is not a model. Name a new or empty folder for the model.")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        for path in draft.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        if out.exists():
            _carry_over_notes(out, draft)
            shutil.rmtree(previous, ignore_errors=True)
            out.rename(previous)
        draft.rename(out)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _carry_over_notes(old: Path, new: Path) -> None:
    """Keep whatever people have put in a model's folder beside the model."""
    for path in old.iterdir():
        if path.suffix != ".npz" and not (new / path.name).exists():
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, new / path.name)
