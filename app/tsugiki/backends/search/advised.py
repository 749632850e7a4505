"""One more rule table and one more language model, made for one sentence from a memory's advice."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.backends.backend import Advice, OwnRule
from tsugiki.backends.lm.indexing import IndexedLanguageModel, StoredLanguageModel, index_language_model
from tsugiki.backends.lm.query import LANGUAGE_MODEL, LanguageModels
from tsugiki.backends.search.features import FIRST_LM, ORIENTATIONS, RULE_FEATURE_COUNT, WORDS, lm_weight
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.source import Prepared
from tsugiki.backends.search.tables import BUILT_IN, StoredTable, Tables, index_table, join_tables
from tsugiki.core.arrays import Doubles, Records, ragged, read_only
from tsugiki.core.columns import directory
from tsugiki.core.costs import COST_STEP, to_costs
from tsugiki.core.trie import build_trie
from tsugiki.core.vocabulary import FIRST_WORD, UNKNOWN
from tsugiki.model.loading import Model
from tsugiki.text.markers import LITERAL, MARKERS

MEMORY = "memory"  # the kind of its rules, and the name of its share of the score

_GAIN, _LOSS = range(2)  # the two costs in which a rule's score is kept
_ORIENTATION_COST = 7  # each is taken to be about as likely as not


class _Spellings(Sequence[str]):
    """A model's target words, and after them those that only the memory has."""

    def __init__(self, model: Model) -> None:
        self._words, self._ids = model.target_words, model.target_ids
        self.added: dict[str, int] = {}

    def add(self, word: str) -> int:
        return self._ids.get(word) or self.added.setdefault(word, len(self))

    def find(self, word: str) -> int:
        return self._ids.get(word) or self.added.get(word, UNKNOWN)

    def __len__(self) -> int:
        return len(self._words) + len(self.added)

    def __getitem__(self, number: int) -> str:  # type: ignore[override]
        known = len(self._words)
        return self._words[number] if number < known else list(self.added)[number - known]


class Advised(NamedTuple):
    """What a decoder is given in place of the model's own."""

    tables: Tables
    models: LanguageModels
    target_words: Sequence[str]
    word_gain: float  # in nats: the language model's scores are costs, and this is what they are taken from
    held: object  # the arrays that `tables` and `models` point into

    def weights(self, own: Doubles) -> Doubles:
        """Return the model's weights, with those of the added language model and table in their places."""
        count = len(self.models.each) - 1
        nat, block = lm_weight(own, count), np.zeros(RULE_FEATURE_COUNT + 1)
        block[_GAIN], block[_LOSS] = -nat, nat
        weights = np.concatenate([own[: FIRST_LM + count], [nat], own[FIRST_LM + count :], block])
        weights[WORDS] += nat * self.word_gain
        return weights

    def with_own_features(self, found: Derivations) -> Derivations:
        """Leave the model's features only. What the memory added stays in the scores."""
        own = found.features[:, : -RULE_FEATURE_COUNT - 1]
        return found._replace(features=np.delete(own, FIRST_LM + len(self.models.each) - 1, axis=1))


def _table(rules: Sequence[OwnRule], symbols: list[int], spellings: _Spellings) -> StoredTable:
    trie, nodes = build_trie(ragged([symbols[rule.start : rule.end] for rule in rules]))
    rules = [rules[at] for at in np.argsort(nodes, kind="stable").tolist()]
    gains, costs = (
        np.array([rule.gain for rule in rules]),
        np.zeros((RULE_FEATURE_COUNT, len(rules)), np.uint8),
    )
    costs[_GAIN], costs[_LOSS] = to_costs(-gains), to_costs(gains)
    return StoredTable(
        *trie,
        rule_counts=np.bincount(nodes, minlength=len(trie.labels)).astype(np.int32),
        lengths=np.array([len(rule.words) for rule in rules], np.int64),
        targets=np.array([spellings.add(word) for rule in rules for word in rule.words], np.int32),
        links=np.array([bits for rule in rules for bits in rule.links], np.int32),
        costs=costs,
        orientation_costs=np.full((2 * ORIENTATIONS, len(rules)), _ORIENTATION_COST, np.uint8),
    )


def _language_model(
    advice: Advice, spellings: _Spellings, alike: np.ndarray
) -> tuple[IndexedLanguageModel, float]:
    """Return a model in which a word costs the highest gain less its own, and that highest gain."""
    wording, highest = advice.wording, max(advice.wording.values(), default=0.0)
    numbers = {gram[0]: at for at, gram in enumerate((g for g in wording if len(g) == 1), FIRST_WORD)}
    grams = [[reserved] for reserved in range(FIRST_WORD)] + [
        [numbers[word] for word in gram] for gram in wording
    ]
    trie, nodes = build_trie(ragged(grams))
    gains, tokens = np.zeros(len(trie.labels)), np.zeros(len(spellings), np.int32)
    gains[nodes[FIRST_WORD:]] = list(wording.values())
    numbers |= dict.fromkeys(MARKERS, numbers.get(LITERAL, UNKNOWN))
    tokens[list(map(spellings.find, numbers))] = list(numbers.values())
    tokens[UNKNOWN] = UNKNOWN
    stored = StoredLanguageModel(
        *trie, to_costs(gains - highest), np.zeros(len(gains), np.uint8), tokens[alike]
    )
    return index_language_model(stored), round(highest / COST_STEP) * COST_STEP


def _in_order(pieces: Records) -> int:
    """Count the pieces that follow one another from the start. The rest are other cuts of the same words."""
    return 1 + int(np.argmin(np.append(pieces["start"][1:] == pieces["end"][:-1], False)))


def _with_symbols(prepared: Prepared, ruled: Iterable[int], first_free: int) -> Prepared:
    pieces = prepared.pieces.copy()
    for at in ruled:
        if pieces["symbols"][at, 0] == UNKNOWN:
            pieces["symbols"][at, 0] = first_free + at
    return prepared._replace(pieces=pieces)


def advise(
    model: Model, prepared: Prepared, tables: Tables, models: LanguageModels, advice: Advice
) -> Prepared:
    """Return the sentence with what to decode it with. The unknown words that a rule holds get symbols."""
    sentence, spellings = prepared.analysed.sentence, _Spellings(model)
    order = [
        (sentence.starts[token], sentence.words[token])
        if token < len(sentence) and sentence.starts[token] < sentence.ends[token]
        else None
        for token in prepared.pieces["token"][: _in_order(prepared.pieces)].tolist()
    ]
    rules = advice.rules(order)
    ruled = {at for rule in rules for at in range(rule.start, rule.end)}
    prepared = _with_symbols(prepared, ruled, len(model.source_vocabulary))
    table = index_table(_table(rules, prepared.pieces["symbols"][:, 0].tolist(), spellings))

    known, alike = (
        len(models.spellings),
        np.append(models.spellings, list(spellings.added.values())).astype(np.int32),
    )
    own_model, highest = _language_model(advice, spellings, alike)
    tokens = np.zeros((len(models.each) + 1, len(alike)), np.int32)
    tokens[:-1, :known], tokens[-1] = models.tokens, own_model.tokens
    each = np.concatenate([models.each, directory([own_model], LANGUAGE_MODEL)])
    models = LanguageModels(*map(read_only, (each, tokens, alike)))

    own = join_tables([table], [(0, False)], models)
    each = np.concatenate([tables.each, own.each[BUILT_IN + 1 :]])
    each["first"][-1] = each["last"][-2]
    each["last"][-1] = each["first"][-1] + len(rules)
    each["features"][-1] = each["features"][-2] + RULE_FEATURE_COUNT + 1
    each["features"][BUILT_IN + 1 :] += 1  # past the added language model's
    tables = own._replace(each=read_only(each))
    return prepared._replace(
        advised=Advised(tables, models, spellings, highest - advice.word_cost, (own, own_model))
    )
