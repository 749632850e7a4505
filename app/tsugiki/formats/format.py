"""The seam between a format and the rest: what its readers are given, and what they return."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import Left, Part, Slot, Text
from tsugiki.formats.files.encodings import BYTE_ORDER_MARKS, declare_utf_8, declared_encoding, decode_text
from tsugiki.formats.files.opening import open_bytes, unpacked_name


class File(NamedTuple):
    """A file as it was given. Only its reader knows whether it is text, so only its reader decodes it."""

    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return unpacked_name(PurePath(self.name)).suffix.lower()

    @property
    def output_encoding(self) -> str:
        """Output is UTF-8. A file that needed a byte-order mark to be read rightly still does."""
        return "utf-8-sig" if self.content.startswith(BYTE_ORDER_MARKS) else "utf-8"

    def text(self, codec: str = "") -> str:
        """Decode the file, as UTF-8 or `codec` if one is given, and otherwise as its bytes suggest."""
        text = decode_text(self.content, self.name, codec).removeprefix("\ufeff")
        if "\0" in text:
            raise InputError(f"{self.name} holds a NUL character, so it is not a text file.")
        return text

    def declared_text(self, is_page: bool = False) -> str:
        """Decode XML, HTML or PO in the encoding that it declares. XML and HTML then declare UTF-8."""
        return declare_utf_8(self.text(declared_encoding(self.content)), is_page)


class Task(NamedTuple):
    """What a reader must know of the translation that is asked for."""

    source: str  # it may be "auto"
    target: str
    previous: File | None = None  # an earlier translation to keep, for a format that `updates`


class Contents(NamedTuple):
    """A file that has been read. `write` takes a translation of each text, in that text's format."""

    texts: Sequence[Text]
    write: Callable[[Sequence[str]], bytes]
    left: int = 0  # how many entries have a translation already, or are marked as needing none
    pairs: Iterable[tuple[str, str]] = ()  # what an earlier translation holds, to serve as a memory

    @classmethod
    def of(cls, parts: Iterable[Part], encoding: str) -> "Contents":
        """The contents of a text file that is made of these parts."""
        listed = list(parts)

        def write(translations: Sequence[str]) -> bytes:
            given = iter(translations)

            def written(part: Slot | Left) -> str:
                return part.content if isinstance(part, Left) else part.write(*islice(given, len(part.texts)))

            return "".join([p if isinstance(p, str) else written(p) for p in listed]).encode(encoding)

        texts = [text for part in listed if isinstance(part, Slot) for text in part.texts]
        return cls(texts, write, sum(isinstance(part, Left) for part in listed))


class Format(NamedTuple):
    """A kind of file. Readers are named as `module:function`, and imported when such a file is first met."""

    name: str
    suffixes: tuple[str, ...]
    # (file: File, task: Task) -> Contents, if its text can be translated.
    contents: str = ""
    # (path: Path, source, target) -> Iterable[Unit], if one file holds sentence pairs.
    pairs: str = ""
    # (first: File, second: File, source, target) -> Iterable[Unit], if two do, either language first.
    joined: str = ""
    # What shows the format whatever the file's name, and tells apart the formats that share a suffix:
    roots: tuple[str, ...] = ()  # the names that XML's root element may have
    member: str = ""  # a file that its zip container always holds
    opening: str = ""  # a regular expression that matches at the start of its text
    updates: bool = False  # whether `contents` heeds `Task.previous`


def open_file(path: Path) -> File:
    with open_bytes(path) as stream:
        return File(str(path), stream.read())


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name before its reader's errors, which begin with `line N:` or with a small letter."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(name):
            raise
        raise InputError(f"{name}{',' if str(error).startswith('line ') else ':'} {error}") from error
