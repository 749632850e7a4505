"""All the analysis of a source sentence, the same in training and in translation."""

from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.detector import Detector, EmptyCategory
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.endings import ENDING_TAG, split_endings


class Depth(IntEnum):
    """How far a sentence is analysed."""

    TAGS = 0  # tokens, lemmas and tags
    TREE = 1  # also dependencies and empty categories
    FOREST = 2  # also the scores of rival dependencies


class Analysed(NamedTuple):
    sentence: Sentence
    empty_categories: list[EmptyCategory]
    parsed: Sentence  # as the parser saw it, with its arc scores if they were asked for


class SourceAnalyzer:
    """The last two options apply to Japanese only."""

    def __init__(
        self,
        language: str,
        route: str = "onnx",
        parsers: Path | None = None,
        empty_categories: bool = True,
        endings_apart: bool = False,
    ) -> None:
        self.parser = Analyzer(language, route, parsers)
        self._detector = Detector() if empty_categories and language == "ja" else None
        self._endings_apart = endings_apart and language == "ja"

    @property
    def checksum(self) -> str:
        return self.parser.checksum + (self._detector.checksum if self._detector else "")

    def analyze(self, texts: Sequence[str], depth: Depth = Depth.TREE) -> list[Analysed]:
        is_parsed = depth >= Depth.TREE
        parsed = self.parser.parse(texts, depth is Depth.FOREST) if is_parsed else self.parser.tag(texts)
        restored = (
            self._detector.restore(parsed) if self._detector and is_parsed else [(one, []) for one in parsed]
        )
        analysed = [Analysed(*pair, sentence) for pair, sentence in zip(restored, parsed, strict=True)]
        return [_with_endings_apart(one) for one in analysed] if self._endings_apart else analysed


def _with_endings_apart(analysed: Analysed) -> Analysed:
    split = split_endings(analysed.sentence)
    places = [at for at, tag in enumerate(split.xpos) if tag != ENDING_TAG]
    moved = [
        found._replace(token=places[found.token], predicate=places[found.predicate])
        for found in analysed.empty_categories
    ]
    return Analysed(split, moved, analysed.parsed)


def parsed_tokens(analysed: Analysed) -> list[int]:
    """Return where each of the parser's tokens is in the finished sentence."""
    sentence = analysed.sentence
    by_start = {start: at for at, start in enumerate(sentence.starts) if sentence.ends[at] > start}
    return [by_start[start] for start in analysed.parsed.starts]
