"""Working out, once for each token, all that rule scoring needs to know about it."""

from typing import NamedTuple

import numpy as np

from tsugiki.backends.search.cuts import ALIGNED_TOKEN, UNLINKED, AlignedCorpus
from tsugiki.core.arrays import Flags, Floats, Ints, Longs, Ragged, Records, row_numbers
from tsugiki.core.vocabulary import UNKNOWN
from tsugiki.training.counting.tally import Sums, pair_keys

_NO_PARTNER = UNKNOWN  # no token of a corpus is unknown


class WordTranslations(NamedTuple):
    """How often words are linked, as the probability of each given the other."""

    keys: Longs  # source << 32 | target, sorted
    probabilities: Floats  # [of the source or of the target, key]


def new_side(symbols: Ints, content: Flags, negated: Flags, anchors: Ints) -> Records:
    tokens = np.zeros(len(symbols), ALIGNED_TOKEN)
    tokens["symbol"], tokens["negation"], tokens["barred"] = symbols, negated, anchors > 0
    tokens["content"] = content | (anchors != 0) | negated
    return tokens


def _link_ends(corpus: AlignedCorpus) -> tuple[Longs, Longs]:
    """Return each link's source token and target token, as places in the whole corpus."""
    sentences = row_numbers(Ragged(corpus.links, corpus.link_offsets))
    return (
        corpus.source_offsets[sentences] + corpus.links["source"],
        corpus.target_offsets[sentences] + corpus.links["target"],
    )


def aligned_corpus(source: Ragged, target: Ragged, links: Ragged) -> AlignedCorpus:
    """Give the rows that `new_side` made their spans. A strict anchor stays barred only if it has no link."""
    corpus = AlignedCorpus(*source, *target, *links)
    sides = zip((source.values, target.values), _link_ends(corpus), ("target", "source"), strict=True)
    for tokens, own, other in sides:
        low, high = np.full(len(tokens), UNLINKED, np.int32), np.zeros(len(tokens), np.int32)
        np.minimum.at(low, own, partners := links.values[other].astype(np.int32))
        np.maximum.at(high, own, partners + 1)
        tokens["low"], tokens["high"] = low, high
        tokens["barred"] &= high == 0
    return corpus


def bar_invented_marks(corpus: AlignedCorpus, source_marks: Flags, target_marks: Flags) -> None:
    """Let no rule write a quotation mark or bracket that is not linked to one."""
    sources, targets = _link_ends(corpus)
    is_invented = target_marks.copy()
    is_invented[targets[source_marks[sources]]] = False
    corpus.target["barred"] |= is_invented


def link_keys(corpus: AlignedCorpus) -> Longs:
    """Return the keys of the links, of the unlinked source tokens, and of the unlinked target tokens."""
    sources, targets = _link_ends(corpus)
    loose_sources, loose_targets = (
        side["symbol"][side["high"] == 0] for side in (corpus.source, corpus.target)
    )
    return np.concatenate(
        [
            pair_keys(corpus.source["symbol"][sources], corpus.target["symbol"][targets]),
            pair_keys(loose_sources, np.full(len(loose_sources), _NO_PARTNER)),
            pair_keys(np.full(len(loose_targets), _NO_PARTNER), loose_targets),
        ]
    )


def word_translations(counts: Sums) -> WordTranslations:
    def given(partners: Longs) -> Floats:
        numbers = np.unique(partners, return_inverse=True)[1]
        return (counts.values / (np.bincount(numbers, counts.values) + 1)[numbers]).astype(np.float32)

    return WordTranslations(
        counts.keys, np.stack([given(counts.keys & 0xFFFFFFFF), given(counts.keys >> 32)])
    )


def weigh_words(corpus: AlignedCorpus, translations: WordTranslations) -> None:
    """Fill in each token's lexical weight: its mean probability given the words that it is linked to."""
    distinct, numbers = np.unique(link_keys(corpus), return_inverse=True)
    places, start = np.searchsorted(translations.keys, distinct)[numbers], len(corpus.links)
    sides = zip((corpus.source, corpus.target), _link_ends(corpus), translations.probabilities, strict=True)
    for tokens, own, probabilities in sides:
        sums = np.bincount(own, probabilities[places[: len(own)]], len(tokens))
        means = sums / np.maximum(np.bincount(own, minlength=len(tokens)), 1)
        loose = np.flatnonzero(tokens["high"] == 0)
        means[loose] = probabilities[places[start : start + len(loose)]]
        tokens["lexical"], start = np.log(means), start + len(loose)
