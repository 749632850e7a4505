"""The English lemmatiser's tables."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.english_lemmas import BASE_TAGS, Lemmatizer, form_key
from tsugiki.training.parsers.corpus import DEV, Corpus

FEWEST_SIGHTINGS = 3  # of a word that is no inflected form, before its odd lemma is believed: most are typos
_KEPT_AS_WRITTEN = {"NNP", "NNPS", "CD", "GW", "AFX"}


def _bases(text: Corpus) -> list[str]:
    in_training = np.repeat(text.groups != DEV, text.lengths)
    pairs = Counter(
        zip(text.tokens[in_training].tolist(), text.labels["xpos"][in_training].tolist(), strict=True)
    )
    counts: Counter[str] = Counter()
    for (token, tag), count in pairs.items():
        counts[form_key(text.types[token].text, text.label_names["xpos"][tag])] += count
    return sorted(key for key, count in counts.items() if count > 1 and key.split()[0] in BASE_TAGS.values())


def lemma_tables(treebank: list[Sentence], text: Corpus, added: dict[str, str]) -> dict[str, Any]:
    """Take base forms from the tagged text, and from the treebank whatever the rules then get wrong."""
    bases = _bases(text)
    regular = Lemmatizer({}, bases)
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for tree in treebank:
        for word, xpos, lemma in zip(tree.words, tree.xpos, tree.lemmas, strict=True):
            if xpos not in _KEPT_AS_WRITTEN and lemma != "_" and len(lemma.split()) == 1:
                lemmas[form_key(word, xpos)][lemma if lemma == "I" else lemma.lower()] += 1
    irregular = {}
    for key, counts in sorted(lemmas.items()):
        xpos, _, word = key.partition(" ")
        lemma, count = counts.most_common(1)[0]
        if lemma != regular.lemma(word, xpos) and (count >= FEWEST_SIGHTINGS or xpos in BASE_TAGS):
            irregular[key] = lemma
    for xpos, pairs in added.items():
        irregular |= {
            form_key(form, xpos): lemma for form, lemma in (pair.split(":") for pair in pairs.split())
        }
    return {"irregular": irregular, "bases": bases}
