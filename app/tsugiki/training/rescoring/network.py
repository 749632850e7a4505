"""The rescoring network of a model, from the aligned corpus."""

import numpy as np

from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.core.arrays import Longs, row_count
from tsugiki.core.vocabulary import symbol
from tsugiki.engine.rescoring.questions import Translations
from tsugiki.engine.rescoring.stored import Lexicon, StoredNetwork, store_network
from tsugiki.model.parts import unpack_words
from tsugiki.training.data.corpus import Corpus, sample_rows
from tsugiki.training.lm.target_side import TargetSide
from tsugiki.training.rescoring.fitting import NetworkPlan, fit_network
from tsugiki.training.stages import Advance, Shards

_LEAST_COUNT = 2  # words seen once teach it what to expect of rare ones


def _commonest(words: list[str], counts: Longs, most: int) -> list[str]:
    chosen = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts >= _LEAST_COUNT))]
    return [words[number] for number in chosen.tolist()]


def make_network(
    corpus: Corpus,
    links: Shards,
    target: tuple[TargetSide, Shards],
    language: str,
    plan: NetworkPlan,
    advance: Advance,
) -> StoredNetwork:
    """Only as many rows as it will read are held in memory, drawn by their weights."""
    side, text = target
    drawn = corpus.draw(2 * plan.most_words, plan.seed, weighted=True)
    sources, targets = corpus.source_sample(drawn), sample_rows(text, drawn)
    source_words, target_words, roles = (
        corpus.source.words,
        unpack_words(side.words),
        grammar_of(language).roles,
    )
    source_counts = np.maximum.reduce(
        [
            np.bincount(sources.values[field], minlength=len(source_words))
            for field in ("word", "lemma", "tag")
        ]
    )
    target_counts = np.bincount(side.plain[targets.values], minlength=len(target_words))
    # A row that is drawn several times must not make its rare words look common.
    source_counts = source_counts * (corpus.source.counts >= _LEAST_COUNT)
    target_counts = target_counts * (side.plain_counts >= _LEAST_COUNT)
    lexicon = Lexicon(
        [
            *(symbol("role", role) for role in roles),
            *_commonest(source_words, source_counts, plan.vocabulary),
        ],
        _commonest(target_words, target_counts, plan.vocabulary),
    )
    sample = Translations(sources, np.arange(row_count(sources)), targets, sample_rows(links, drawn))
    symbols = lexicon.symbols(source_words, target_words, roles)
    return store_network(fit_network(sample, symbols, plan, advance), lexicon)
