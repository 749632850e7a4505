"""Restoring a Japanese sentence's dropped pronouns and traces as tokens (after Takeno et al. 2015)."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.analysis.empty.decisions import find
from tsugiki.analysis.empty.features import HEARER, OTHER, PRO, SPEAKER, SUBJECT_STEP
from tsugiki.analysis.empty.folder import read_manifest, read_weights
from tsugiki.analysis.empty.nodes import OPENING_BRACKETS, encode
from tsugiki.analysis.sentence import Sentence
from tsugiki.core.arrays import Records
from tsugiki.paths import SHIPPED_MODELS

Person = Literal["speaker", "hearer", "other"]

XPOS = "代名詞"
_PERSONS: dict[int, Person] = {SPEAKER: "speaker", HEARER: "hearer", OTHER: "other"}
_PRONOUNS = {SPEAKER: "*pro:speaker*", HEARER: "*pro:hearer*"}


class EmptyCategory(NamedTuple):
    token: int  # this and the predicate are indices into the restored sentence
    predicate: int
    type: Literal["pro", "T"]
    role: Literal["subject", "object"]
    person: Person | None  # None when unsure, and for commands, objects and traces
    confidence: float  # the probability that the category is there


def insert(sentence: Sentence, found: Records) -> tuple[Sentence, list[EmptyCategory]]:
    """Return a new sentence that has a token of no width for each FOUND record."""
    items = sorted(found.tolist(), key=itemgetter(0))  # stable, so an outer clause's comes first
    positions = [item[0] for item in items]
    old = sentence
    new = Sentence(old.text, [], [], [])
    categories = []
    heads = old.heads.copy()
    for position, predicate, *_ in items:  # a quote that now precedes the subject belongs to the clause
        while position and old.lemmas[position - 1] in OPENING_BRACKETS:
            position -= 1
            if position < heads[position] < predicate:
                heads[position] = predicate
    heads = [head + bisect_right(positions, head) for head in heads]
    done = 0
    for position, predicate, step, kind, person, confidence in items:
        word = _PRONOUNS.get(person, "*pro*") if kind == PRO else "*T*"
        predicate += bisect_right(positions, predicate)
        is_subject = step == SUBJECT_STEP
        offset = old.starts[position]
        new.words += *old.words[done:position], word
        new.lemmas += *old.lemmas[done:position], word
        new.starts += *old.starts[done:position], offset
        new.ends += *old.ends[done:position], offset
        new.upos += *old.upos[done:position], "PRON"
        new.xpos += *old.xpos[done:position], XPOS
        new.heads += *heads[done:position], predicate
        new.relations += *old.relations[done:position], "nsubj" if is_subject else "obj"
        new.inflections += *old.inflections[done:position], ""
        new.readings += *old.readings[done:position], ""
        done = position
        categories.append(
            EmptyCategory(
                len(new.words) - 1,
                predicate,
                "pro" if kind == PRO else "T",
                "subject" if is_subject else "object",
                _PERSONS.get(person),
                confidence,
            )
        )
    new.words += old.words[done:]
    new.lemmas += old.lemmas[done:]
    new.starts += old.starts[done:]
    new.ends += old.ends[done:]
    new.upos += old.upos[done:]
    new.xpos += old.xpos[done:]
    new.heads += heads[done:]
    new.relations += old.relations[done:]
    new.inflections += old.inflections[done:]
    new.readings += old.readings[done:]
    return new, categories


class Detector:
    """Reads its manifest at once, and its weights when they are first needed."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or SHIPPED_MODELS / "empty-categories"
        self._manifest = read_manifest(self._folder)
        self._thresholds = np.array(self._manifest.thresholds)
        self.checksum = self._manifest.checksum

    @cached_property
    def _weights(self) -> NDArray[np.int8]:
        return read_weights(self._folder, self._manifest)

    def restore(self, sentences: Sequence[Sentence]) -> list[tuple[Sentence, list[EmptyCategory]]]:
        """Return a copy of each parsed sentence with its empty categories inserted, and a list of them."""
        weights, thresholds = self._weights, self._thresholds
        return [insert(sentence, find(*encode(sentence), weights, thresholds)) for sentence in sentences]
