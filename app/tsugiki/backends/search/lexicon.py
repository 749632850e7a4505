"""What a model's tables say of single words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tsugiki.backends.search.features import RULE_FEATURE_COUNT, RULE_FEATURES
from tsugiki.backends.search.loading import open_knowledge
from tsugiki.backends.search.tables import BUILT_IN, ROOT, Tables, child, rules_at, target_span
from tsugiki.core.arrays import NONE, Doubles, Ragged
from tsugiki.core.columns import cell
from tsugiki.core.compiled import routine
from tsugiki.core.costs import COST_STEP
from tsugiki.core.vocabulary import FIRST_WORD, UNKNOWN
from tsugiki.model.loading import Model
from tsugiki.text.unknown import Respeller

_DIRECT, _LEXICAL = RULE_FEATURES.index("direct"), RULE_FEATURES.index("lexical_inverse")
_GROUNDS = 0.3  # how much it counts that a translation also leads back to the word

Words = tuple[str, ...]


@routine
def _rules_of(tables: Tables, number: int, symbol: int) -> tuple[Doubles, Ragged]:
    """Return two probabilities and the linked target words of each of a word's rules in one table."""
    table = tables.each[number]
    node = child(table, ROOT, symbol)
    first, last = (0, 0) if node == NONE else rules_at(table, node)
    chances, offsets = np.empty((last - first, 2)), np.zeros(last - first + 1, np.int64)
    words = [0][:0]
    for rule in range(first, last):
        costs = (rule - table.first) * RULE_FEATURE_COUNT
        chances[rule - first, 0] = np.exp(-COST_STEP * cell(table.costs, costs + _DIRECT))
        chances[rule - first, 1] = np.exp(-COST_STEP * cell(table.costs, costs + _LEXICAL))
        start, end = target_span(table, rule)
        for at in range(start, end):
            if cell(table.targets, at) >= FIRST_WORD and cell(table.links, at):
                words.append(cell(table.targets, at))
        offsets[rule - first + 1] = len(words)
    return chances, Ragged(np.array(words, np.int32), offsets)


def open_respeller(model: Model) -> Respeller:
    return Respeller(model.manifest.source, model.manifest.target, model.dictionary, model.target_words)


class Lexicon:
    """Get one with `model.shared(Lexicon)`."""

    def __init__(self, model: Model) -> None:
        # Phrases hold the most single words. The systems' own order may change when they are tuned.
        system = min(model.manifest.systems.items(), key=lambda entry: entry[0])[1]
        self._model, self._tables = model, open_knowledge(model, system)[0].tables
        numbers = list(enumerate(system.tables, BUILT_IN + 1))
        # A table that was added in adapting comes after the base's, and has the better claim.
        self._numbers = [number for number, table in sorted(numbers, key=lambda n: (n[1].backoff, -n[0]))]
        self.best = lru_cache(maxsize=50_000)(self._best)

    def translations(self, form: str) -> Iterator[list[tuple[Words, float, float]]]:
        """Yield each table's translations of a word, each with its direct and its inverse probability."""
        symbol, spelt = self._model.source_vocabulary.find(form), self._model.target_words
        for number in self._numbers if symbol != UNKNOWN else ():
            chances, (words, offsets) = _rules_of(self._tables, number, symbol)
            written = [spelt[word] for word in words.tolist()]
            rows = zip(pairwise(offsets.tolist()), chances.tolist(), strict=True)
            if found := [
                (tuple(written[a:b]), direct, inverse) for (a, b), (direct, inverse) in rows if a < b
            ]:
                yield found

    def _best(self, word: str, lemma: str, reading: str = "") -> Words:
        """Return the word's likeliest translation, out of all context."""
        for form in dict.fromkeys((word, word.lower(), lemma.lower())):
            for found in self.translations(form):
                votes = defaultdict[Words, float](float)
                for words, direct, inverse in found:
                    votes[words] += direct * inverse**_GROUNDS
                return max(votes, key=votes.__getitem__)
        return tuple(self._model.shared(open_respeller).respell(word, lemma, reading))
