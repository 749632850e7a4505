"""What the text layer asks of a user's own wording: a glossary and a translation memory."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from tsugiki.text.reading.edits import Edit


class Terms(Protocol):
    def find(self, text: str, language: str) -> Iterable[Edit]:
        """Yield every place where a term stands. They may overlap."""


class TermSite(NamedTuple):
    """A sentence's characters `start:end`, a marker and any words that prop it up, stand for a term."""

    start: int
    end: int
    marker: int
    written: str  # what the source had there
    translation: str

    @property
    def has_stand_in(self) -> bool:
        return self.end - self.start > 1


class ExactMatch(NamedTuple):
    """`text` was asked for; `source` and `target` are the memory's unit, before any change was carried."""

    text: str
    translation: str
    source: str
    target: str

    def explanation(self) -> dict[str, Any]:
        return {"text": self.text, "exact_match": {"source": self.source, "target": self.target}}


class Units(Protocol):
    def find(self, text: str) -> ExactMatch | None: ...


class Layered(NamedTuple):
    """Two memories, of which the first has the say."""

    first: Units
    second: Units | None

    def find(self, text: str) -> ExactMatch | None:
        return self.first.find(text) or (self.second.find(text) if self.second else None)


class Wording(NamedTuple):
    """One document's glossary and memory. Each match that is used goes into `matches`."""

    glossary: Terms | None
    memory: Units | None
    matches: list[tuple[int, ExactMatch]]  # with the number of sentences to translate that come before
