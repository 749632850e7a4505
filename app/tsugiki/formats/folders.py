"""Translating a folder. What exists already is added to or left alone, and never replaced."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from tsugiki.errors import InputError, TsugikiError
from tsugiki.formats.apps.locales import folder_language, named_language, translated_path
from tsugiki.formats.apps.other_files import OtherFileError
from tsugiki.formats.files.saving import write_file
from tsugiki.formats.registry import SUFFIXES, format_to_translate, peek
from tsugiki.formats.translating import NothingToTranslateError
from tsugiki.text.document import SOURCES

# (file, source language, earlier translation) -> the translated file
Translate = Callable[[Path, str, Path | None], bytes]


class FileResult(NamedTuple):
    """What became of one file of a folder."""

    path: Path
    out: Path | None
    status: Literal["written", "updated", "unchanged", "skipped", "failed"]
    message: str = ""  # why it was skipped, or failed


# It is given each result, and the share of the folder's bytes that is done.
Progress = Callable[[FileResult, float], None]


def _files(folder: Path, out: Path, failures: list[FileResult]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        path = Path(error.filename)
        failures.append(FileResult(path, None, "failed", f"Cannot read {path}: {error.strerror}."))

    for parent, folders, names in os.walk(folder, onerror=note):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and name != "node_modules" and Path(parent, name).resolve() != out
        )
        # Of en.json and en-GB.json, the first is translated first.
        for name in sorted(names, key=lambda name: Path(name).stem):
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES:
                yield Path(parent, name)


def _translated(path: Path, out: Path, source: str, translate: Translate) -> FileResult:
    if not path.is_file():
        raise InputError(f"Cannot read {path}: it is not a regular file.")
    old = out.read_bytes() if out.exists() else None
    is_in_place = old is not None and out.samefile(path)
    format = format_to_translate(peek(path))
    if is_in_place and path.suffix != ".xcstrings":
        raise InputError(f"{path}: its translation, {out}, is a link to it.")
    if old and not is_in_place and not (format and format.updates):
        return FileResult(path, out, "skipped", f"{out} exists, and is left as it is.")
    new = translate(path, source, out if old and not is_in_place else None)
    if new == old:
        return FileResult(path, out, "unchanged")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_file(out, new)
    return FileResult(path, out, "updated" if old else "written")


def _result(path: Path, out: Path, source: str, translate: Translate) -> FileResult:
    try:
        return _translated(path, out, source, translate)
    except TsugikiError as error:
        is_other = isinstance(error, NothingToTranslateError) or isinstance(error.__cause__, OtherFileError)
        message = str(error) if str(path) in str(error) else f"{path}: {error}"
        return FileResult(path, None, "skipped" if is_other else "failed", message)
    except OSError as error:
        return FileResult(path, None, "failed", f"{path}: cannot use {error.filename}: {error.strerror}.")


def translate_folder(
    folder: Path, out: Path, source: str, target: str, translate: Translate, progress: Progress | None
) -> list[FileResult]:
    """Translate each file that has a format, and that its name does not give to another language."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder, so it cannot take the translations of {folder}.")
    results: list[FileResult] = []
    named = {
        path: named_language(relative := path.relative_to(folder), len(relative.parts))
        for path in _files(folder, out.resolve(), results)
    }
    if source == "auto" and folder_language(folder) in SOURCES:
        source = folder_language(folder)
    stated = (language for language in SOURCES if language != target and language in named.values())
    chosen = next(stated, "") if source == "auto" else source
    if folder_language(folder) == chosen:  # then en/hr.json is not Croatian
        named = {path: language if language in SOURCES else "" for path, language in named.items()}
    sizes = {
        path: path.stat().st_size if path.is_file() else 0 for path in named if named[path] in ("", chosen)
    }
    if not (sizes or results):
        raise InputError(
            f"{folder} has no file to translate. A file extension must be one of: {', '.join(SUFFIXES)}."
        )
    results += [
        FileResult(path, None, "skipped", f"Files that are named for the language '{language}' are not read.")
        for path, language in named.items()
        if path not in sizes and language != target
    ]
    done, total, is_same = 0, sum(sizes.values()) or 1, out.resolve() == folder.resolve()
    for path, size in sizes.items():
        # A string catalog holds every language, so beside itself there is no place for another.
        renamed = translated_path(path.relative_to(folder), target, is_same and path.suffix != ".xcstrings")
        results.append(_result(path, out / renamed, named[path] or source, translate))
        done += size
        if progress:
            progress(results[-1], done / total)
    return results
