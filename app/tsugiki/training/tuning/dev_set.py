"""Dev pairs as tuning takes them: our own tokens, in lower case."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.source import Analysed
from tsugiki.core.arrays import Ints, Longs, offsets_of
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.engine.engine import Engine
from tsugiki.text.document import split_sentences
from tsugiki.text.spans import protect
from tsugiki.training.data.bitext import read_targets
from tsugiki.training.data.standing import DevPairs

_LONGEST_SENTENCE = 600  # characters


class DevSet(NamedTuple):
    sentences: Sequence[Analysed]
    references: Sequence[Ints]
    scored_as: Ints  # for each target word, its id among the references' words
    sets: Longs  # as in Pool
    words: Vocabulary  # those of the references

    def number(self, word: str) -> int:
        return self.words.find(word.lower())


def read_dev_set(engine: Engine, sets: Sequence[DevPairs], systems: Sequence[str]) -> DevSet | None:
    """Return the pairs whose source is one sentence, analysed for the systems, or None if there are none."""
    source, target = engine.manifest.source, engine.manifest.target
    numbered = [
        (number, pair)
        for number, (_, pairs) in enumerate(sets)
        for pair in pairs
        if len(pair[0]) <= _LONGEST_SENTENCE and len(split_sentences(pair[0], source)) == 1
    ]
    pairs = [pair for _, pair in numbered]
    sentences = engine.analyze([protect(text, source, target).text for text, _ in pairs], *systems)
    expected = [protect(text, target, source).text for _, text in pairs]
    references = read_targets(expected, target, engine.manifest.endings_apart, tagged=False)
    usable = [
        (sentence, reference, number)
        for sentence, reference, (number, _) in zip(sentences, references, numbered, strict=True)
        if sentence.sentence and reference
    ]
    if not usable:
        return None
    words = Vocabulary()
    return DevSet(
        [sentence for sentence, _, _ in usable],
        [np.array([words.add(word.lower()) for word in one.words], np.int32) for _, one, _ in usable],
        np.array([words.find(word.lower()) for word in engine.model.target_words], np.int32),
        offsets_of(np.unique([number for _, _, number in usable], return_counts=True)[1]),
        words,
    )
