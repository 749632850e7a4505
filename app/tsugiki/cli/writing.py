"""A command's output, which never lands on its input, and never leaves half a file."""

import contextlib
import errno
import io
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tsugiki.errors import InputError, TsugikiError


def _identity(file: Path | int) -> tuple[int, int] | None:
    """The same for every link to a regular file."""
    try:
        status = os.stat(file)  # noqa: PTH116  (it may be a descriptor)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def is_stream(out: Path) -> bool:
    """Whether a path names a pipe, a device or an open descriptor, such as /dev/stdout."""
    folder = out.parent.resolve()
    is_descriptor = folder == Path("/dev") or (folder.name == "fd" and folder.parts[1] in ("dev", "proc"))
    return is_descriptor or (out.exists() and not out.is_file())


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


def _replace(path: Path, content: bytes) -> None:
    """Write a new file beside the old one, and give it the old one's name once it is whole."""
    old = path.stat() if path.exists() else None
    aside = path.with_name(f".tsugiki-{secrets.token_hex(8)}")
    try:
        with open(
            aside, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)
        ) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # some file systems say only now that they are full
        if old:
            if (old.st_uid, old.st_gid) != ((new := aside.stat()).st_uid, new.st_gid):
                os.chown(aside, old.st_uid, old.st_gid)
            shutil.copymode(path, aside)
        aside.replace(path)
    finally:
        if aside.exists():
            aside.unlink()


def _overwrite(path: Path, content: bytes) -> None:
    """Write into the file itself. It grows first, so that a full disk is met before anything is lost."""
    with path.open("r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            while file.tell() < len(content):
                file.write(memoryview(content)[file.tell() :])
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
    with path.open("r+b") as whole:
        whole.write(content)
        whole.truncate()


def write_file(out: Path, content: bytes) -> None:
    """Write all of `content`, or leave what was there. Links, the owner and the mode are kept."""
    if is_stream(out):
        with out.open("ab") as stream:
            stream.write(content)
        return
    path = out.resolve()
    try:
        if path.exists() and path.stat().st_nlink > 1:
            return _overwrite(path, content)
        try:
            _replace(path, content)
        except OSError as error:
            # It is another's file, or lies in a folder that is closed to us, or is mounted by itself.
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS) or not path.exists():
                raise
            _overwrite(path, content)
    except OSError as error:
        raise TsugikiError(f"Cannot write {out}: {error.strerror}. It is as it was.") from error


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
