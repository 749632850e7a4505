"""Running the extractors over a block of the corpus."""

from typing import NamedTuple

import numpy as np

from tsugiki.analysis.trees.building import build_tree
from tsugiki.analysis.trees.grammar import Attachments
from tsugiki.backends.pbmt.extraction import phrase_cuts
from tsugiki.backends.search.cuts import CUT, AlignedCorpus, place
from tsugiki.backends.t2s.extraction import TreeRules, tree_cuts
from tsugiki.core.arrays import Records
from tsugiki.core.compiled import routine

_MAX_GLOSS = 3
_ROOM_FOR_EACH_TOKEN = 24  # cuts; more than is usual, as room that is never written to costs nothing


class PhraseExtractor(NamedTuple):
    longest: int


class TreeExtractor(NamedTuple):
    attachments: Attachments
    shape: int
    rules: TreeRules


Extractor = PhraseExtractor | TreeExtractor | None  # None takes single words


@routine
def _extract_phrases(corpus: AlignedCorpus, longest: int, out: Records) -> int:
    count = 0
    for sentence in range(len(corpus.source_offsets) - 1):
        count = phrase_cuts(corpus, sentence, longest, out, count)
    return count


@routine
def _extract_tree_rules(
    corpus: AlignedCorpus, tokens: Records, extractor: TreeExtractor, out: Records
) -> int:
    count = 0
    for sentence in range(len(corpus.source_offsets) - 1):
        own = tokens[corpus.source_offsets[sentence] : corpus.source_offsets[sentence + 1]]
        tree = build_tree(own, extractor.attachments, extractor.shape)
        count = tree_cuts(corpus, sentence, tree, extractor.rules, out, count)
    return count


@routine
def _extract_words(corpus: AlignedCorpus, out: Records) -> int:
    """Pair each linked word with the words that it is linked to, even where others are linked to them too."""
    count = 0
    for sentence in range(len(corpus.source_offsets) - 1):
        source = corpus.source[corpus.source_offsets[sentence] : corpus.source_offsets[sentence + 1]]
        for at, token in enumerate(source):
            if token.high and token.high - token.low <= _MAX_GLOSS:
                place(out[min(count, len(out) - 1)], sentence, at, at + 1, token.low, token.high)
                count += 1
    return count


def extract(extractor: Extractor, corpus: AlignedCorpus, tokens: Records, only_whole: bool) -> Records:
    """Return the cuts, sentence by sentence. `tokens` are the source's TOKEN records, to build trees from."""

    def write(out: Records) -> int:
        if isinstance(extractor, TreeExtractor):
            return _extract_tree_rules(corpus, tokens, extractor, out)
        return _extract_phrases(corpus, extractor.longest, out) if extractor else _extract_words(corpus, out)

    cuts = np.empty(_ROOM_FOR_EACH_TOKEN * len(tokens), CUT)
    while (count := write(cuts)) >= len(cuts):
        cuts = np.empty(count + 1, CUT)
    cuts = cuts[:count]
    if not only_whole:
        return cuts
    rows, is_whole = cuts["sentence"], cuts["variables"] == 0
    for offsets, side in ((corpus.source_offsets, ""), (corpus.target_offsets, "target_")):
        is_whole &= cuts[f"{side}end"] - cuts[f"{side}start"] == offsets[rows + 1] - offsets[rows]
    return cuts[is_whole]
