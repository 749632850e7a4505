"""What a model knows of single words, by which a unit's words are aligned."""

from collections import defaultdict
from functools import lru_cache
from math import exp

from tsugiki.backends.search.features import RULE_FEATURE_COUNT, RULE_FEATURES
from tsugiki.backends.search.statistical import StatisticalBackend
from tsugiki.backends.search.tables import BUILT_IN, ROOT, child, rules_at, target_span
from tsugiki.core.arrays import NONE
from tsugiki.core.columns import cell
from tsugiki.core.costs import COST_STEP
from tsugiki.core.vocabulary import FIRST_WORD, UNKNOWN
from tsugiki.text.likeness import singular

_DIRECT = RULE_FEATURES.index("direct")
_IN_DICTIONARY = 0.3
_STEM = 5  # letters that two forms of an English word are taken to share


def stem(word: str) -> str:
    """Return what a word's forms have in common: 返す and 返し give 返, and `returns` gives `retur`."""
    if word.isascii():
        return singular(word.lower())[:_STEM]
    return (
        word[:-1]
        if len(word) > 1 and "ぁ" <= word[-1] <= "ゖ" and word[0] > "ゖ"
        else word.rstrip("ー") or word
    )


class Glosses:
    def __init__(self, backend: StatisticalBackend) -> None:
        self._backend, self._model = backend, backend.model
        self.of = lru_cache(maxsize=20_000)(self._of)

    def _of(self, word: str, lemma: str) -> dict[str, float]:
        """Return how likely the source word is to give each target stem."""
        model, found = self._model, defaultdict[str, float](float)
        forms = {word, word.lower(), singular(word.lower()), lemma.lower()}
        for symbol in sorted({model.source_vocabulary.find(form) for form in forms} - {UNKNOWN}):
            for table in self._backend.tables.each[BUILT_IN + 1 :]:
                if (node := child(table, ROOT, symbol)) == NONE:
                    continue
                own = defaultdict[str, float](float)
                for rule in range(*rules_at(table, node)):
                    cost = cell(table["costs"], (rule - table["first"]) * RULE_FEATURE_COUNT + _DIRECT)
                    for at in range(*target_span(table, rule)):
                        if (target := cell(table["targets"], at)) >= FIRST_WORD and cell(table["links"], at):
                            own[stem(model.target_words[target])] += exp(-COST_STEP * cost)
                for gloss, probability in own.items():
                    found[gloss] = max(found[gloss], min(probability, 1.0))
        for form in forms:
            for gloss in map(stem, model.dictionary.get(form, "").split()):
                found[gloss] = max(found[gloss], _IN_DICTIONARY)
        return dict(found)
