"""A command's output, which never lands on its input, and never leaves half a file."""

import contextlib
import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tsugiki.errors import InputError
from tsugiki.formats.files.saving import write_file


def _identity(file: Path | int) -> tuple[int, int] | None:
    """The same for every link to a regular file."""
    try:
        status = os.stat(file)  # noqa: PTH116  (it may be a descriptor)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_terminal(out: Path | None) -> bool:
    if out is None:
        return sys.stdout.isatty()
    if not (out.is_char_device() and os.access(out, os.W_OK)):
        return False
    with out.open("ab", buffering=0) as device:
        return device.isatty()


def refuse_binary_on_terminal(file: Path, out: Path | None) -> None:
    """The translation of a zip container, such as a Word file, would garble a terminal."""
    from tsugiki.formats.files.signs import ZIP
    from tsugiki.formats.registry import peek

    if _is_terminal(out) and peek(file).content.startswith(ZIP):
        raise InputError(f"{file} is not text, so a terminal cannot show its translation. Add --out FILE.")


@contextlib.contextmanager
def output(out: Path | None, inputs: Sequence[Path | None]) -> Iterator[BinaryIO]:
    """Yield where to write. None is a standard stream. A named file is left alone unless all goes well."""
    written = _identity(out or 1)
    if written and written in (_identity(file or 0) for file in inputs):
        raise InputError(f"{out or 'Standard output'} is a file that is being read. Write to another.")
    if out is None:
        yield sys.stdout.buffer
        return
    if out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
        raise InputError(f"Cannot write {out}. Name a file in a folder that exists and may be written to.")
    yield (held := io.BytesIO())
    write_file(out, held.getvalue())
