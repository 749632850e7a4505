"""Working out, once for each token, all that rule scoring needs to know about it."""

from collections.abc import Sequence

import numpy as np

from tsugiki.analysis.negation import NEGATIVE_LEMMAS
from tsugiki.backends.search.cuts import ALIGNED_TOKEN, UNLINKED, AlignedCorpus
from tsugiki.core.arrays import Flags, Ints, Longs, Ragged, Records, row_numbers
from tsugiki.text.reading.quotes import CLOSING, OPENING

_FUNCTION_WORD_SHARE = 0.001  # a commoner word than this may go unaligned without loss


def negations(lemmas: Ints, words: Sequence[str]) -> Ints:
    return np.isin(lemmas, [number for number, word in enumerate(words) if word in NEGATIVE_LEMMAS]).astype(
        np.int32
    )


def paired_marks(tokens: Ints, words: Sequence[str], but: str = "") -> Flags:
    marks = set(OPENING + CLOSING) - set(but)
    return np.isin(tokens, [number for number, word in enumerate(words) if word in marks])


def _describe(tokens: Records, own: Longs, partners: Ints, partner_symbols: Ints) -> None:
    """Fill in spans and lexical weights, given for each link its token here and its partner there."""
    symbols = np.unique(tokens["symbol"], return_inverse=True)[1]
    partner_symbols = np.unique(partner_symbols, return_inverse=True)[1].astype(np.int32)
    low, high = np.full(len(tokens), UNLINKED, np.int32), np.zeros(len(tokens), np.int32)
    np.minimum.at(low, own, partners)
    np.maximum.at(high, own, partners + 1)
    tokens["low"], tokens["high"] = low, high

    _, pairs, counts = np.unique(
        symbols[own] << 32 | partner_symbols, return_inverse=True, return_counts=True
    )
    given_partner = counts[pairs] / (np.bincount(partner_symbols)[partner_symbols] + 1)
    loose = high == 0
    given_nothing = np.bincount(symbols, loose)[symbols] / max(loose.sum(), 1)
    linked = np.bincount(own, given_partner, len(tokens)) / np.maximum(
        np.bincount(own, minlength=len(tokens)), 1
    )
    tokens["lexical"] = np.log(np.where(loose, given_nothing, linked))


def is_content(words: Ints) -> Flags:
    return np.bincount(words)[words] < max(_FUNCTION_WORD_SHARE * len(words), 20)


def new_side(symbols: Ints, lemmas: Ints, negated: Ints, anchors: Ints) -> Records:
    tokens = np.zeros(len(symbols), ALIGNED_TOKEN)
    tokens["symbol"], tokens["negation"], tokens["barred"] = symbols, negated, anchors > 0
    tokens["content"] = is_content(lemmas) | (anchors != 0) | (negated != 0)
    return tokens


def aligned_corpus(source: Ragged, target: Ragged, links: Ragged) -> AlignedCorpus:
    """Complete the rows that `new_side` made. A strict anchor stays barred only if it has no link."""
    sentences = row_numbers(links)
    in_source, in_target = links.values["source"].astype(np.int32), links.values["target"].astype(np.int32)
    sources, targets = source.offsets[sentences] + in_source, target.offsets[sentences] + in_target
    _describe(source.values, sources, in_target, target.values["symbol"][targets])
    _describe(target.values, targets, in_source, source.values["symbol"][sources])
    for tokens in (source.values, target.values):
        tokens["barred"] &= tokens["high"] == 0
    return AlignedCorpus(*source, *target, *links)


def bar_invented_marks(corpus: AlignedCorpus, source_marks: Flags, target_marks: Flags) -> None:
    """Let no rule write a quotation mark or bracket that is not linked to one."""
    sentences = row_numbers(Ragged(corpus.links, corpus.link_offsets))
    from_mark = source_marks[corpus.source_offsets[sentences] + corpus.links["source"]]
    is_invented = target_marks.copy()
    is_invented[(corpus.target_offsets[sentences] + corpus.links["target"])[from_mark]] = False
    corpus.target["barred"] |= is_invented
