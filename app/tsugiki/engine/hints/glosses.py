"""What a model knows of single words, by which a unit's words are aligned."""

from collections import defaultdict
from functools import lru_cache

from tsugiki.backends.search.lexicon import Lexicon
from tsugiki.model.loading import Model
from tsugiki.text.likeness import singular

_IN_DICTIONARY = 0.3
_STEM = 5  # letters that two forms of an English word are taken to share


@lru_cache(maxsize=50_000)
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
    def __init__(self, model: Model) -> None:
        self._model, self._lexicon = model, model.shared(Lexicon)
        self.of = lru_cache(maxsize=20_000)(self._of)

    def _of(self, word: str, lemma: str) -> dict[str, float]:
        """Return how likely the source word is to give each target stem. It may also be copied."""
        model, found = self._model, defaultdict[str, float](float)
        forms = {word, word.lower(), singular(word.lower()), lemma.lower()}
        for form in sorted(forms):
            for translations in self._lexicon.translations(form):
                own = defaultdict[str, float](float)
                for words, probability, _ in translations:
                    for target in words:
                        own[stem(target)] += probability
                for gloss, probability in own.items():
                    found[gloss] = max(found[gloss], min(probability, 1.0))
        for form in forms:
            for gloss in map(stem, model.dictionary.get(form, "").split()):
                found[gloss] = max(found[gloss], _IN_DICTIONARY)
        return {**found, stem(word): 1.0}
