"""What the engine asks of every backend. Nothing outside a backend's folder needs to know more of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from tsugiki.analysis.source import Analysed, Depth
from tsugiki.core.arrays import Doubles, Ragged, Records
from tsugiki.text.rendering import Rendering


class Search(NamedTuple):
    """How many translations are wanted, and how hard to look for them."""

    wanted: int = 1
    wide: bool = False
    varied: bool = False  # keep rivals even to a clear winner


Token = tuple[int, str]  # a source word's first character, and the word


class OwnRule(NamedTuple):
    """A translation of the run `start:end` of one sentence's words, as a backend has ordered them."""

    start: int
    end: int
    words: Sequence[str]
    links: Sequence[int]  # for each word, a bit for each of the run's that it stands for
    gain: float  # in nats


class Unit(NamedTuple):
    """A memory's unit, as words."""

    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[tuple[int, int]]  # a source and a target position, sorted


class Advice(Protocol):
    """What a memory's similar units say of one sentence."""

    @property
    def closest(self) -> Unit | None:
        """The most similar, if it is similar enough to serve as a pattern."""

    def rules(self, order: Sequence[Token | None]) -> Sequence[OwnRule]:
        """None stands for a word that the backend has added to the source."""

    @property
    def wording(self) -> Mapping[tuple[str, ...], float]:
        """The nats that each run of target words earns its last. A listed run's parts are listed too."""

    @property
    def word_cost(self) -> float:
        """The nats that every word loses, so that length alone earns nothing."""


class Wishes(NamedTuple):
    """What is wanted of one sentence's translation, in every search. The engine sees to it in any case."""

    formality: str = "default"
    advice: Advice | None = None


class Demands(NamedTuple):
    """What a search must obey. A source word is named by its first character."""

    barred: Mapping[str, frozenset[int]] = {}  # a target word, and the only source words that may give it
    required: Mapping[int, Sequence[str]] = {}  # a source word must give one of these target words
    fixed: Mapping[int, Sequence[str] | None] = {}  # it gives just these, or with None is treated as unknown
    states_persons: bool = True  # whether a dropped "I" or "you" must be written by the rule that covers it
    advice: Advice | None = None  # it only sways a search


NO_DEMANDS = Demands()


class Candidate(NamedTuple):
    """One translation of a sentence."""

    rendering: Rendering
    unknown_words: int
    is_whole: bool = True  # false if its backend cut it off, or read only part of the source


class Numbered(NamedTuple):
    """A listing in the model's own vocabularies, as its rescoring network reads it."""

    tokens: Records  # the source's TOKEN records
    words: Ragged  # a row of target words for each translation
    links: Ragged  # and a row of LINK records


class Listing(Protocol):
    """A backend's translations of one sentence, best first. There is always at least one."""

    @property
    def backend(self) -> str: ...

    @property
    def can_invent(self) -> bool:
        """The same as its backend's."""

    def __len__(self) -> int: ...

    def candidate(self, number: int) -> Candidate: ...

    def scores(self) -> tuple[Sequence[str], Doubles]:
        """Return the names of the scores, and a row of them for each translation."""

    def behind(self) -> Doubles:
        """Return how many nats each translation is below the first."""

    def explain(self, number: int) -> dict[str, Any]:
        """Return the keys of an explanation that are the backend's own. docs/api.md describes them."""


class RuleListing(Listing, Protocol):
    """The listing of a backend that cannot invent."""

    def numbered(self) -> Numbered: ...

    def fluency(self, translations: Sequence[Sequence[str]]) -> Doubles:
        """Return the log probability that its language models give each one, whichever backend made it."""

    def knows(self, word: str) -> bool:
        """Whether its model has met this word of the target language."""


class Backend(Protocol):
    @property
    def can_invent(self) -> bool:
        """Whether it may write anything at all. If so, it is never shown when it fails a check."""

    @property
    def depth(self) -> Depth:
        """How far a sentence must be analysed before `prepare` takes it."""

    def prepare(self, sentences: Sequence[Analysed], wishes: Sequence[Wishes] = ()) -> Sequence[Any]:
        """Do for a batch, in which no sentence is empty, the work that every search of a sentence shares.

        `wishes` has an item for each sentence, or none at all.
        """

    def translate(self, prepared: Any, search: Search, demands: Demands) -> Listing:
        """One that cannot invent obeys the demands, and keeps unnumbered placeholders in their order."""


class Scorer(Backend, Protocol):
    def score(self, prepared: Any, renderings: Sequence[Rendering]) -> list[float]:
        """Return the log probability of each translation, whichever backend made it."""
