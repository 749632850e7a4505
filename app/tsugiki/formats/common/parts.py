"""A text file as a list of parts: the strings that stay, and the slots that take translations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from tsugiki.errors import InputError
from tsugiki.request.segment import Hint


class Text(NamedTuple):
    """Something to translate. A format with inline codes of its own carries them as HTML: see `Fragment`."""

    text: str
    format: str  # text or html
    stored_as: str = ""  # the string as a memory would hold it, if the reader had to change that


class Recalled(str):
    """A translation that came whole from a memory, and whose spelling someone has approved."""


class RecalledAsStored(Recalled):
    """What a memory holds for a text's `stored_as`. It is ready to be written."""


class Repaired(str):
    """A translation whose sentences all came from a memory, some of them from close matches."""

    match: Hint  # the least close of those


class Corrected(str):
    """A translation that a reviewer has worked on."""


class Approved(Corrected):
    """One whose sentences are all confirmed, so that it needs no mark."""


def check_dispensable(translation: str, fault: str) -> None:
    """Call this before the original is written in a translation's place. A reviewer must be told of that."""
    if isinstance(translation, Corrected):
        raise InputError(f"the translation {translation[:80]!r} cannot be written, since {fault}.")


def origin_of(*translations: str) -> Literal["memory", "fuzzy", "machine"]:
    """Return the least trusted origin among an entry's translations."""
    if all(isinstance(one, Recalled | Approved) for one in translations):
        return "memory"
    is_close = all(isinstance(one, Recalled | Approved | Repaired) for one in translations)
    return "fuzzy" if is_close else "machine"


class Slot(NamedTuple):
    """`write` takes a translation of each of `texts`, and returns this part of the file."""

    texts: Sequence[Text]
    write: Callable[..., str]


class Left(NamedTuple):
    """An entry that is not translated, because it has a translation or must have none. It is only counted."""

    content: str = ""


Part = str | Slot | Left


def splice(content: str, changes: Iterable[tuple[int, int, Part]]) -> Iterator[Part]:
    """Cut `content` into parts, with each change's part in place of its `start:end`. None may overlap."""
    at = 0
    for start, end, part in sorted(changes, key=lambda change: change[:2]):
        yield content[at:start]
        yield part
        at = end
    yield content[at:]


def line_end(content: str) -> str:
    """The line end that the file uses, for the lines that are added to it."""
    return "\r\n" if "\r\n" in content else "\r" if "\r" in content and "\n" not in content else "\n"


def unless_unchanged(slot: Slot, original: str) -> Slot:
    """Write `original` if every text comes back as it went, so that its line ends and spelling stay."""

    def write(*translations: str) -> str:
        is_same = all(new == old.text for new, old in zip(translations, slot.texts, strict=True))
        return original if is_same else slot.write(*translations)

    return Slot(slot.texts, write)
