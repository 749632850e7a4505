"""Putting a finished model in place, so that no run damages a model or any other file that is there."""

import contextlib
import ctypes
import itertools
import json
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from tsugiki.errors import InputError, ModelError
from tsugiki.model.manifest import MANIFEST, part_path, read_manifest
from tsugiki.model.parts import MEMORY, is_private
from tsugiki.paths import PRIVATE_FILE, PRIVATE_FOLDER
from tsugiki.training.model_card import model_card

CARD = "README.md"
RECIPE = "recipe.toml"

_ALLOWED_IN_EMPTY_FOLDER = {RECIPE, ".DS_Store", ".gitignore", ".gitkeep"}
_CURRENT_FOLDER, _EXCHANGE = -100, 2  # Linux's AT_FDCWD, and its RENAME_EXCHANGE or macOS's RENAME_SWAP


@contextlib.contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """Yield an empty folder to write a model into, which takes the place of `out` if the block succeeds.

    Raise InputError at once if `out` holds anything but a model, or if another run is writing it.
    """
    workspace, previous = _beside(out, "draft"), _beside(out, "previous")
    _check_replaceable(out)
    with _sole_writer(out):
        if previous.exists() and not out.exists():  # the last run was killed between its two renames
            previous.rename(out)
        try:
            _remove(workspace, previous)
            workspace.mkdir(PRIVATE_FOLDER)
            draft = workspace / out.name
            draft.mkdir()
            yield draft
            _publish(draft, out, previous)
        finally:
            _remove(workspace)


def _beside(out: Path, suffix: str) -> Path:
    return out.with_name(f".{out.name}.{suffix}")


@contextlib.contextmanager
def _sole_writer(out: Path) -> Iterator[None]:
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(_beside(out, "lock")).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is training {out}. Wait for it, or name another folder.") from None
    with lock:
        yield


def _model_files(folder: Path) -> set[str]:
    """Return the names of the manifest and the parts that it lists, or none if the folder is no model.

    The checksums need not hold, since retraining is the remedy for a damaged model.
    """
    with contextlib.suppress(OSError, ValueError, RecursionError):
        match json.loads((folder / MANIFEST).read_bytes()):
            case {
                "format": int(),
                "source": str(),
                "target": str(),
                "systems": dict(),
                "checksums": dict(parts),
            }:
                return {MANIFEST, *(part_path(folder, part).name for part in parts)}
    return set()


def _check_replaceable(out: Path) -> None:
    if not out.exists():
        return
    if not out.is_dir() or not (
        _model_files(out) or {path.name for path in out.iterdir()} <= _ALLOWED_IN_EMPTY_FOLDER
    ):
        reason = f": its {MANIFEST} is damaged, or is another program's" if (out / MANIFEST).exists() else ""
        raise InputError(
            f"{out} exists and is not a model{reason}. Name a new or empty folder for the model."
        )
    if out.is_mount():
        raise InputError(f"{out} is a mount point, which cannot be replaced. Name a folder inside it.")
    if not os.access(out, os.W_OK):
        raise InputError(f"{out} is read-only. Make it writable, or name another folder.")


def _unedited_cards(folder: Path) -> set[str]:
    with contextlib.suppress(ModelError, OSError, KeyError):
        card = model_card(read_manifest(folder)).encode().splitlines()
        return {path.name for path in folder.glob("README*.md") if path.read_bytes().splitlines() == card}
    return set()


def _publish(draft: Path, out: Path, previous: Path) -> None:
    _check_replaceable(out)  # again, as training may have taken hours
    model_files = _model_files(draft)
    for path in draft.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    replaced = _model_files(out) | _unedited_cards(out)
    kept = {path.name for path in out.iterdir()} - replaced if out.exists() else set()
    for name in kept - model_files:  # such as an edited card, beside which the new one goes
        if (draft / name).exists():
            (draft / name).rename(_free_path(draft, name, "new", kept))
    _set_modes(draft, out)
    for name in kept:
        _link(out / name, _free_path(draft, name, "kept", kept) if name in model_files else draft / name)
    if not out.exists():
        draft.rename(out)
    elif not _exchange(draft, out):
        out.rename(previous)
        try:
            draft.rename(out)
        except OSError:
            previous.rename(out)
            raise
        _remove(previous)


def _free_path(folder: Path, name: str, tag: str, taken: set[str]) -> Path:
    """Return a path such as README.new.md, or README.new2.md if that is taken."""
    stem, suffix = Path(name).stem, Path(name).suffix
    names = (f"{stem}.{tag}{number if number > 1 else ''}{suffix}" for number in itertools.count(1))
    return folder / next(name for name in names if name not in taken)


def _set_modes(draft: Path, out: Path) -> None:
    """What is replaced keeps its mode. What is new is private if the model holds the user's own text."""
    manifest = read_manifest(draft)
    holds_text = any(part == MEMORY or is_private(manifest, part) for part in manifest.checksums)
    for new in (*draft.iterdir(), draft):
        old = out / new.relative_to(draft)
        if old.exists() and old.is_dir() == new.is_dir():
            _copy_access(old, new)
        elif holds_text:
            new.chmod(PRIVATE_FOLDER if new.is_dir() else PRIVATE_FILE)
            _copy_owner(out, new)
        elif (out / MANIFEST).exists():
            _copy_access(out / MANIFEST, new)


def _copy_owner(old: Path, new: Path) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # only root may give a file away, but the group can be kept
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)


def _copy_access(old: Path, new: Path) -> None:
    """Copy the owner, the mode and any access control list."""
    _copy_owner(old, new)
    shutil.copystat(old, new)
    os.utime(new)


def _link(old: Path, new: Path) -> None:
    """Give a file a second name, so that it keeps all its attributes and any write that is under way."""
    if old.is_symlink():
        new.symlink_to(old.readlink())
    elif old.is_dir():
        new.mkdir()
        for path in old.iterdir():
            _link(path, new / path.name)
        _copy_owner(old, new)
        shutil.copystat(old, new)
    else:
        try:
            new.hardlink_to(old)
        except OSError:
            shutil.copy2(old, new)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, so that a reader always finds one. Return whether the system could."""
    if sys.platform != "win32":
        library, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
        if hasattr(library, "renameat2"):
            return not library.renameat2(_CURRENT_FOLDER, first, _CURRENT_FOLDER, second, _EXCHANGE)
        if hasattr(library, "renamex_np"):
            return not library.renamex_np(first, second, _EXCHANGE)
    return False


def _remove(*folders: Path) -> None:
    for folder in folders:
        for inner, _, _ in os.walk(folder):
            with contextlib.suppress(OSError):
                Path(inner).chmod(stat.S_IRWXU)  # a read-only folder cannot be emptied
        shutil.rmtree(folder, ignore_errors=True)
