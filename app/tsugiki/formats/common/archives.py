"""Zip containers, such as Office's files: some members are translated, and the others are copied."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

from tsugiki.errors import InputError
from tsugiki.formats.format import Contents, File, naming

# A container may expand a hundredfold, but always to the lower size below, and never past the higher.
_MOST_EXPANSION = 100
_ALWAYS_ALLOWED, _NEVER_ALLOWED = 20 * 2**20, 2**30
_MOST_MEMBERS = 50_000


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise InputError(f"it is not a readable zip container ({error}). Save it again.") from error


class Archive:
    """It is refused at once if it would expand too far, and no member is read past its declared size."""

    def __init__(self, file: File) -> None:
        self._file = file
        if file.content.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("it has a password, or is in Office's old format. Save it again, without one.")
        with _reporting_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(file.content))
        members = self._zip.infolist()
        expanded = sum(member.file_size for member in members)
        limit = min(max(_MOST_EXPANSION * len(file.content), _ALWAYS_ALLOWED), _NEVER_ALLOWED)
        if expanded > limit:
            raise InputError(
                f"it expands to {expanded / 2**20:,.0f} MB, but the limit for a file of its size is "
                f"{limit / 2**20:,.0f} MB. Split it."
            )
        if len(members) > _MOST_MEMBERS:
            raise InputError(f"it holds {len(members):,} files, but the limit is {_MOST_MEMBERS:,}.")
        if any(member.flag_bits & 1 for member in members):
            raise InputError("it is protected by a password. Save it without one.")
        # zipfile expands a whole block of bzip2 or LZMA before it looks at the declared size.
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise InputError("it is compressed by an unusual method. Save it again.")
        self.names = self._zip.namelist()

    def member(self, name: str) -> File:
        with _reporting_damage():
            try:
                return File(name, self._bytes(self._zip.getinfo(name)))
            except KeyError:
                raise InputError(f"it lacks its part {name[:200]}. Save it again.") from None

    def _bytes(self, member: zipfile.ZipInfo) -> bytes:
        with self._zip.open(member) as stream:
            return stream.read(member.file_size + 1)  # unbounded, it would expand first and cut afterwards

    def read(self, name: str, reader: Callable[[File], Contents]) -> Contents:
        """Read one member, whose name goes into the reader's errors."""
        member = self.member(name)
        with naming(name):
            return reader(member)

    def rewritten(self, changed: Mapping[str, bytes]) -> bytes:
        """Return the container with these members replaced or added. With no change, it is the same bytes."""
        if all(name in self.names and self.member(name).content == new for name, new in changed.items()):
            return self._file.content
        output = io.BytesIO()
        with _reporting_damage(), zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as written:
            written.comment = self._zip.comment
            for old in self._zip.infolist():
                new = zipfile.ZipInfo(old.filename, old.date_time)
                new.compress_type, new.external_attr = old.compress_type, old.external_attr
                written.writestr(new, changed[old.filename] if old.filename in changed else self._bytes(old))
            for name in sorted(changed.keys() - self.names):
                written.writestr(zipfile.ZipInfo(name), changed[name], zipfile.ZIP_DEFLATED)
        return output.getvalue()

    def contents(self, members: Mapping[str, Contents]) -> Contents:
        """The contents of the whole container, given those of the members that are translated."""

        def write(translations: Sequence[str]) -> bytes:
            given = iter(translations)
            return self.rewritten(
                {
                    name: member.write(list(islice(given, len(member.texts))))
                    for name, member in members.items()
                }
            )

        texts = [text for member in members.values() for text in member.texts]
        return Contents(texts, write, sum(member.left for member in members.values()))
