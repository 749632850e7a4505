"""A command's output, which never lands on its input."""

import contextlib
import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tsugiki.errors import InputError


def _identity(file: Path | int) -> tuple[int, int] | None:
    """The same for every link to a regular file."""
    try:
        status = os.stat(file)  # noqa: PTH116  (it may be a descriptor)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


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
    out.write_bytes(held.getvalue())
