"""The rescoring network of a model, from the aligned corpus."""

import numpy as np

from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.core.arrays import Longs, Ragged, take
from tsugiki.core.vocabulary import symbol
from tsugiki.engine.rescoring.questions import Translations
from tsugiki.engine.rescoring.stored import Lexicon, StoredNetwork, store_network
from tsugiki.model.parts import unpack_words
from tsugiki.training.rescoring.fitting import NetworkPlan, fit_network
from tsugiki.training.rules.tables import Material
from tsugiki.training.stages import Advance

_LEAST_COUNT = 2  # words seen once teach it what to expect of rare ones


def _commonest(words: list[str], counts: Longs, most: int) -> list[str]:
    chosen = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts >= _LEAST_COUNT))]
    return [words[number] for number in chosen.tolist()]


def make_network(material: Material, language: str, plan: NetworkPlan, advance: Advance) -> StoredNetwork:
    bitext, _, target, links, (sentences, weights) = material
    rows = np.repeat(np.arange(sentences), weights[:sentences])
    source_words, target_words = unpack_words(bitext.source_words), unpack_words(target.words)
    roles = grammar_of(language).roles
    counts = np.maximum.reduce(
        [
            np.bincount(bitext.source_tokens[field], minlength=len(source_words))
            for field in ("word", "lemma", "tag")
        ]
    )
    lexicon = Lexicon(
        [*(symbol("role", role) for role in roles), *_commonest(source_words, counts, plan.vocabulary)],
        _commonest(target_words, np.bincount(target.plain_text), plan.vocabulary),
    )
    corpus = Translations(
        bitext.source, rows, take(Ragged(target.text, bitext.target_offsets), rows), take(links, rows)
    )
    symbols = lexicon.symbols(source_words, target_words, roles)
    return store_network(fit_network(corpus, symbols, plan, advance), lexicon)
