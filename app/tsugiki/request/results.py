"""What is asked of a model for each sentence, and what comes back. Both cross process boundaries."""

from typing import Any, NamedTuple

from tsugiki.request.segment import Hint
from tsugiki.text.rendering import Rendering


class Options(NamedTuple):
    """With the model and the analyzer, these decide a sentence's result."""

    system: str  # from Manifest.choose
    alternatives: int = 0
    explain: bool = False
    quality: str = "fast"  # one pass; "default" ranks the systems' lists together, and "best" searches wider
    review: bool = False

    @property
    def systems(self) -> list[str]:
        return self.system.split("+")


class Review(NamedTuple):
    confidence: int  # the chrF to be expected, from 0 to 99
    unknown_words: list[str]
    signs: dict[str, float]  # what the confidence was made of


class SentenceResult(NamedTuple):
    renderings: list[Rendering]  # the best, then any alternatives
    source_words: int
    unknown_words: int
    explanation: dict[str, Any] | None  # ready for JSON
    is_fallback: bool = False  # the backend that was asked for failed a check, and another took its place
    match: Hint | None = None  # the close match whose wording the best rendering keeps
    review: Review | None = None


class BatchResult(NamedTuple):
    sentences: list[SentenceResult]
    seconds: dict[str, float]  # by stage: analysis and decoding
