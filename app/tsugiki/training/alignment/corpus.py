"""Aligning a bitext: with the source already as near to the target's order as we can get it."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.core.arrays import Ints, Ragged, ragged, row_numbers, select
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.model.parts import unpack_words
from tsugiki.text.unknown import japanese_forms
from tsugiki.training.alignment.aligner import Lexicon, Side, link_beliefs, links_from
from tsugiki.training.data.bitext import Bitext
from tsugiki.training.data.views import View, links_to_slots
from tsugiki.training.rules.aligned import is_content
from tsugiki.training.stages import Advance

Translations = Iterable[tuple[str, str, float]]  # a source word, a target word, and how likely that is


def _spellings(words: list[str], respell: Callable[[str], str] = str) -> Ragged:
    """A Latin word is evidence as a whole, and a Han word character by character."""
    return ragged(
        [
            [zlib.crc32(word.encode()) >> 1]
            if word.isascii()
            else [ord(c) for c in respell(word) if c >= "一"]
            for word in words
        ]
    )


class AlignmentPlan(NamedTuple):
    language: str
    factors: Sequence[str]  # one or two; a model is trained on each, and their beliefs are averaged
    iterations: int
    threshold: float


def _lexicon(known: Translations, source_words: list[str], target_words: list[str]) -> Lexicon:
    sources, targets = Vocabulary(source_words), Vocabulary(target_words)
    found = {sources.find(source) << 32 | targets.find(target): weight for source, target, weight in known}
    keys = sorted(found)
    return Lexicon(np.array(keys, np.int64), np.array([found[key] for key in keys], np.float32))


def _kinds(side: Side, words: list[str]) -> Ints:
    """Return -1 for each punctuation mark and 1 for each content word. They are never each other's."""
    is_mark = np.array(
        [all(unicodedata.category(c).startswith("P") for c in word) and word not in "%&#" for word in words]
    )
    kinds: Ints = np.where(is_mark[side.words.values], -1, is_content(side.words.values)).astype(np.int32)
    return kinds


def align_bitext(
    bitext: Bitext, view: View, plan: AlignmentPlan, known: Translations, advance: Advance
) -> Ragged:
    """Return each pair's links, from slots to target positions."""
    source_words, target_words = unpack_words(bitext.source_words), unpack_words(bitext.target_words)
    spellings = (
        _spellings(source_words, japanese_forms if plan.language == "zh" else str),
        _spellings(target_words),
    )
    lexicon, beliefs = _lexicon(known, source_words, target_words), []
    for factor in plan.factors:
        source_ids = np.ascontiguousarray(view.symbols[:, SOURCE_FACTORS.index(factor)])
        target_ids = np.ascontiguousarray(bitext.target_tokens["word" if factor == "surface" else factor])
        source = Side(Ragged(source_ids, view.slots.offsets), view.anchors, spellings[0])
        target = Side(Ragged(target_ids, bitext.target_offsets), bitext.target_anchors, spellings[1])
        beliefs.append(
            link_beliefs(
                source, target, plan.iterations, lambda done: advance(done / len(plan.factors)), lexicon
            )
        )
    links = links_from(sum(beliefs[1:], beliefs[0]), source, target, plan.threshold * len(beliefs))
    sentences = row_numbers(links)
    left = _kinds(source, source_words)[source.words.offsets[sentences] + links.values["source"]]
    right = _kinds(target, target_words)[target.words.offsets[sentences] + links.values["target"]]
    return links_to_slots(select(links, left * right >= 0), view)
