"""Linking a unit's words with no training: by anchors, spellings, the model's glosses and elimination."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.endings import split_endings
from tsugiki.core.arrays import Doubles
from tsugiki.engine.hints.glosses import Glosses, stem
from tsugiki.engine.hints.sides import Side, side_of
from tsugiki.model.loading import Model
from tsugiki.text.anchors import anchors
from tsugiki.text.markers import MARKERS
from tsugiki.text.spans import Protected, protect

_KEPT_UNITS = 2000
_LEAST_GLOSS = 0.003
_LEAST_FUNCTION_GLOSS = 0.04
_NEAR = 0.2  # the closeness of a link that is two words from another on each side, or a little less
_CONTENT_REACH = 2  # over a particle, so that 名前 and 変更 in 名前を変更 are both `rename`
_LONGEST_GUESS = 4  # words on each side of a link that is made by elimination

Links = list[list[int]]  # for each target word, its source words


class Aligned(NamedTuple):
    source: Side
    target: Side
    links: Links


@lru_cache(maxsize=128)
def _decay(size: int) -> Doubles:
    distances = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    return np.where(distances > 0, 0.5 ** (distances - 1.0), 0.0)


def _closeness(linked: Doubles) -> Doubles:
    """Return, for each pair of words, how near it lies to links between other words."""
    return _decay(linked.shape[0]) @ linked @ _decay(linked.shape[1])


def _as_matrix(source: Side, links: Links) -> Doubles:
    linked = np.zeros((len(source.words), len(links)))
    linked.flat[[token * len(links) + at for at, own in enumerate(links) for token in own]] = 1
    return linked


def _compete(scores: Doubles, links: Links, reach: int = 0) -> None:
    """Link the likeliest pairs first (Melamed 2000). Words within `reach` may share one, as 引き 数 do."""
    targets_of: dict[int, list[int]] = {}
    for at, own in enumerate(links):
        for token in own:
            targets_of.setdefault(token, []).append(at)
    tokens, places = np.nonzero(scores)
    order = np.argsort(-scores[tokens, places], kind="stable")
    for token, at in zip(tokens[order].tolist(), places[order].tolist(), strict=True):
        own, others = targets_of.get(token, []), links[at]
        is_beside = (not others and any(abs(at - one) <= reach for one in own)) or (
            not own and any(abs(token - one) <= reach for one in others)
        )
        if not (own or others) or is_beside:
            others.append(token)
            targets_of.setdefault(token, []).append(at)


class Aligner:
    def __init__(self, model: Model, analyzer: Analyzer) -> None:
        """`analyzer` is the source language's."""
        self._manifest, self._known = model.manifest, model.target_ids
        self._glosses, self._analyzers = Glosses(model), (analyzer, Analyzer(self._manifest.target))
        self.align = lru_cache(maxsize=_KEPT_UNITS)(self._align)

    def _read(self, text: str, analyzer: Analyzer) -> tuple[Protected, Sentence]:
        protected = protect(text, analyzer.language, analyzer.language)
        return protected, analyzer.tokenize([protected.text])[0]

    def _in_mid_sentence(self, word: str) -> str:
        """The vocabulary lists the commonest words first."""
        small, last = word.lower(), len(self._known)
        return (
            small if word.istitle() and self._known.get(small, last) <= self._known.get(word, last) else word
        )

    def _link_markers(self, one: Protected, source: Side, other: Protected, target: Side) -> Links:
        """Link each marker to its like, and spell out those of the target that the source lacks."""
        ours, theirs = anchors(source.words, one.spans), anchors(target.words, other.spans)
        spans = dict(
            zip((at for at, word in enumerate(target.words) if word in MARKERS), other.spans, strict=False)
        )
        own_spans, links = iter(one.spans), [list[int]() for _ in target.words]
        for token, word in enumerate(source.words):
            if word in MARKERS and (span := next(own_spans, None)):
                for at, written in enumerate(target.words):
                    is_like = theirs[at] == ours[token] or span.output == (
                        spans[at].output if at in spans else written
                    )
                    if is_like and not links[at]:
                        links[at], target.words[at], target.is_content[at] = [token], word, True
                        break
        for at, span in spans.items():
            if not links[at]:
                target.words[at] = span.output
        target.keys[:] = map(stem, target.words)
        return links

    def _likelihoods(self, source: Side, lemmas: Sequence[str], target: Side) -> Doubles:
        columns = {key: at for at, key in enumerate(dict.fromkeys(target.keys))}
        scores = np.zeros((len(source.words), len(columns)))
        for token, word in enumerate(source.words):
            if word not in MARKERS:
                glosses = self._glosses.of(word, lemmas[token])
                for key in glosses.keys() & columns.keys():
                    scores[token, columns[key]] = glosses[key]
        return scores[:, [columns[key] for key in target.keys]] * [
            word not in MARKERS for word in target.words
        ]

    def _align(self, original: str, translation: str) -> Aligned:
        """Make the links that one unit alone gives grounds for."""
        manifest = self._manifest
        (one, sentence), (other, written) = map(self._read, (original, translation), self._analyzers)
        if manifest.endings_apart and manifest.source == "ja":
            sentence = split_endings(sentence)
        source, target = side_of(sentence, manifest.source), side_of(written, manifest.target)
        target.words[:1] = (
            map(self._in_mid_sentence, target.words[:1]) if manifest.target == "en" else target.words[:1]
        )
        links = self._link_markers(one, source, other, target)
        scores = self._likelihoods(source, sentence.lemmas or sentence.words, target)
        is_content = np.outer(source.is_content, target.is_content)
        content = np.sqrt(scores * (is_content & (scores >= _LEAST_GLOSS)))
        # Where a word recurs, its neighbours' links say which of its places goes with which.
        rivals = np.maximum(content.sum(axis=0, keepdims=True), content.sum(axis=1, keepdims=True))
        near = _closeness(content / (rivals + 0.05) + _as_matrix(source, links))
        _compete(content * (0.5 + near), links, _CONTENT_REACH)
        near = _closeness(_as_matrix(source, links))
        is_fit = ~is_content & (scores >= _LEAST_FUNCTION_GLOSS) & ((near >= _NEAR / 2) | (scores > 0.3))
        _compete(np.sqrt(scores) * (0.05 + near) * is_fit, links, reach=1)
        return Aligned(source, target, links)


def _loose_words(unit: Aligned) -> tuple[list[int], list[int]]:
    """Return the content words of each side that have no link."""
    source, target, links = unit
    linked = {token for own in links for token in own}
    return (
        [
            at
            for at, word in enumerate(source.words)
            if source.is_content[at] and at not in linked and word not in MARKERS
        ],
        [at for at, own in enumerate(links) if target.is_content[at] and not own],
    )


def _runs(places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in places:
        if runs and runs[-1][-1] == at - 1:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs


def _link_by_elimination(unit: Aligned) -> None:
    """Pair up the runs of loose words that are the only ones left, or that have the same neighbours."""
    for _ in range(2):
        ours, theirs = map(_runs, _loose_words(unit))
        if not (ours and theirs):
            return
        near = _closeness(_as_matrix(unit.source, unit.links))
        scores = np.array([[near[a[0] : a[-1] + 1, b[0] : b[-1] + 1].max() for b in theirs] for a in ours])
        pairs = [list[int]() for _ in theirs]
        _compete(scores * (scores >= _NEAR) + (scores.size == 1), pairs)
        for places, own in zip(theirs, pairs, strict=True):
            if own and max(len(places), len(tokens := ours[own[0]])) <= _LONGEST_GUESS:
                for number, at in enumerate(places):
                    unit.links[at] = [tokens[number]] if len(tokens) == len(places) else list(tokens)


def aligned_together(units: Sequence[Aligned]) -> list[Aligned]:
    """Link the loose words: first the pairs that several units have, and then by elimination."""
    loose = list(map(_loose_words, units))
    sides = [
        ({unit.source.keys[at] for at in ours}, {unit.target.keys[at] for at in theirs})
        for unit, (ours, theirs) in zip(units, loose, strict=True)
    ]
    alone = [Counter(key for keys in side for key in keys) for side in zip(*sides, strict=True)]
    together = Counter((one, other) for ours, theirs in sides for one in ours for other in theirs)
    finished = []
    for unit, (ours, theirs) in zip(units, loose, strict=True):
        unit = unit._replace(links=list(map(list, unit.links)))
        if ours and theirs:
            dice = np.zeros((len(unit.source.words), len(unit.links)))
            for token in ours:
                for at in theirs:
                    one, other = unit.source.keys[token], unit.target.keys[at]
                    if (count := together[one, other]) > 1:
                        dice[token, at] = 2 * count / (alone[0][one] + alone[1][other])
            if (dice > 0.6).any():
                near = _closeness(_as_matrix(unit.source, unit.links))
                _compete(dice * (dice > 0.6) * (1 + near), unit.links)
            _link_by_elimination(unit)
        finished.append(unit)
    return finished
