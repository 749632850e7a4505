"""Saving a file, whole or not at all."""

import errno
import os
import secrets
import shutil
from pathlib import Path

from tsugiki.errors import TsugikiError


def is_stream(out: Path) -> bool:
    """Whether a path names a pipe, a device or an open descriptor, such as /dev/stdout."""
    folder = out.parent.resolve()
    is_descriptor = folder == Path("/dev") or (folder.name == "fd" and folder.parts[1] in ("dev", "proc"))
    return is_descriptor or (out.exists() and not out.is_file())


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
