"""Small inputs for the extractors."""

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.search.cuts import CUT, LINK
from tsugiki.core.arrays import Ragged, offsets_of
from tsugiki.training.rules.aligned import aligned_corpus, new_side


def one_pair(source_size, target_size, links):
    def side(size):
        ids, zeros = np.arange(10, 10 + size, dtype=np.int32), np.zeros(size, np.int32)
        return Ragged(new_side(ids, zeros == 0, zeros != 0, zeros), offsets_of([size]))

    return aligned_corpus(
        side(source_size), side(target_size), Ragged(np.array(links, LINK), offsets_of([len(links)]))
    )


def cuts_of(extract, *arguments):
    out = np.zeros(5000, CUT)
    return out[: extract(*arguments, out, 0)]


def parsed(annotated):
    """Read `word/UPOS/head/relation ...`, with heads counted from 1 and 0 for the root."""
    words, upos, heads, relations = map(
        list, zip(*(token.split("/") for token in annotated.split()), strict=True)
    )
    offsets = list(range(len(words) + 1))
    lemmas, heads = [word.lower() for word in words], [int(head) - 1 for head in heads]
    return Sentence("", words, offsets[:-1], offsets[1:], lemmas, upos, upos, heads, relations)
