"""Aligning a bitext: on lemmas, with the source already as near to the target's order as we can get it."""

import zlib
from collections.abc import Callable

import numpy as np

from tsugiki.arrays import Ragged, ragged
from tsugiki.model.parts import unpack_words
from tsugiki.search.matching import SOURCE_FACTORS
from tsugiki.text.unknown import japanese_forms
from tsugiki.training.alignment.aligner import Side, align
from tsugiki.training.bitext import Bitext
from tsugiki.training.stages import Advance
from tsugiki.training.views import View, links_to_slots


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


def align_bitext(
    bitext: Bitext, view: View, iterations: int, threshold: float, language: str, advance: Advance
) -> Ragged:
    """Return each pair's links, from slots to target positions."""
    source_lemmas = np.ascontiguousarray(view.symbols[:, SOURCE_FACTORS.index("lemma")])
    target_lemmas = np.ascontiguousarray(bitext.target_tokens["lemma"])
    respell = japanese_forms if language == "zh" else str
    source = Side(
        Ragged(source_lemmas, view.slots.offsets),
        view.anchors,
        _spellings(unpack_words(bitext.source_words), respell),
    )
    target = Side(
        Ragged(target_lemmas, bitext.target_offsets),
        bitext.target_anchors,
        _spellings(unpack_words(bitext.target_words)),
    )
    return links_to_slots(align(source, target, iterations, threshold, advance), view)
