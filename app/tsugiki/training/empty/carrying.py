"""Carrying the treebank's labels over to our own analysis of its text, and scoring against them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.features import OBJECT_STEP, OVERT, PRO, SUBJECT_STEP, TRACE
from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.core.arrays import NONE, Longs
from tsugiki.text.spans import protect
from tsugiki.training.empty.keyaki import Annotated

STEP_OF_ROLE = {"SBJ": SUBJECT_STEP, "OB1": OBJECT_STEP}
_HELPERS = ("aux", "cop", "fixed", "mark", "compound")


class Item(NamedTuple):
    predicate: int  # a token, or NONE if it was lost
    step: int  # NONE for a role that the detector does not have
    kind: int
    person: int


class Carried(NamedTuple):
    sentence: Sentence
    items: list[Item]


class Score(NamedTuple):
    gold: int
    found: int
    right: int

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f(self) -> float:
        return 200 * self.right / max(self.gold + self.found, 1)


def _tokens_of_characters(raw: str, sentence: Sentence) -> list[int]:
    """Return the token that each character became. Protecting spans may have changed the text's length."""
    owners = [NONE] * len(sentence.text)
    for token, (start, end) in enumerate(zip(sentence.starts, sentence.ends, strict=True)):
        owners[start:end] = [token] * (end - start)
    if raw == sentence.text:
        return owners
    tokens = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, raw, sentence.text, False).get_opcodes():
        stretch = owners[new_start:new_end] or [NONE]
        tokens += [stretch[min(at, len(stretch) - 1)] for at in range(end - start)]
    return tokens


def _predicate(sentence: Sentence, tokens: set[int]) -> int:
    """Return the head of these tokens, or of the longer predicate of ours that they are part of."""
    at = max((token for token in tokens if sentence.heads[token] not in tokens), default=NONE)
    while at != NONE and sentence.relations[at] in _HELPERS and sentence.heads[at] != ROOT:
        at = sentence.heads[at]
    return at


def carry_over(trees: Sequence[Annotated], analyzer: Analyzer) -> list[Carried]:
    sentences = analyzer.parse([protect(tree.text, "ja", "en").text for tree in trees])
    carried = []
    for tree, sentence in zip(trees, sentences, strict=True):
        tokens = _tokens_of_characters(tree.text, sentence) if tree.gold else []
        items = [
            Item(
                _predicate(sentence, set(tokens[gold.start : gold.end]) - {NONE}),
                STEP_OF_ROLE.get(gold.role, NONE),
                gold.kind,
                gold.person,
            )
            for gold in tree.gold
        ]
        carried.append(Carried(sentence, items))
    return carried


def chosen(choices: Longs) -> list[tuple[int, int, int]]:
    """Return the predicate, step and kind of each empty category among the choices."""
    tokens, steps = np.nonzero(choices[:, : OBJECT_STEP + 1] != OVERT)
    return list(zip(tokens.tolist(), steps.tolist(), choices[tokens, steps].tolist(), strict=True))


def score(carried: Sequence[Carried], found: Iterable[list[tuple[int, int, int]]]) -> dict[int, Score]:
    """Score each kind. A gold item that was lost, or that shares its slot with another, is a miss."""
    gold, ours, right = Counter[int](), Counter[int](), Counter[int]()
    for (_, items), detections in zip(carried, found, strict=True):
        gold.update(item.kind for item in items)
        ours.update(kind for _, _, kind in detections)
        right.update(kind for _, _, kind in {item[:3] for item in items} & set(detections))
    return {kind: Score(gold[kind], ours[kind], right[kind]) for kind in (PRO, TRACE)}
