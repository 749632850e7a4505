"""Tuning a written model's systems on sentence pairs."""

from collections.abc import Sequence

import numpy as np

from tsugiki.engine import Engine
from tsugiki.text.document import split_sentences
from tsugiki.text.spans import protect
from tsugiki.training.bitext import read_targets
from tsugiki.training.stages import Advance
from tsugiki.training.systems import is_tuned
from tsugiki.training.tuning.loop import DevSet, Tuning, tune
from tsugiki.vocabulary import Vocabulary

_LONGEST_SENTENCE = 600  # characters


def tune_system(
    engine: Engine, name: str, pairs: Sequence[tuple[str, str]], tuning: Tuning, advance: Advance
) -> dict[str, float]:
    """Return the system's weights, tuned on our own tokens in lower case."""
    source, target, model = engine.manifest.source, engine.manifest.target, engine.model
    pairs = [
        pair
        for pair in pairs
        if len(pair[0]) <= _LONGEST_SENTENCE and len(split_sentences(pair[0], source)) == 1
    ]
    sentences = engine.analyze([protect(text, source, target).text for text, _ in pairs], name)
    expected = [protect(text, target, source).text for _, text in pairs]
    references = read_targets(expected, target, engine.manifest.endings_apart, tagged=False)
    usable = [
        (sentence, reference)
        for sentence, reference in zip(sentences, references, strict=True)
        if sentence.sentence and reference
    ]
    decoder, starting = model.decoder(name), engine.manifest.systems[name].weights
    if not usable:
        return starting
    words = Vocabulary()
    dev = DevSet(
        decoder.backend.prepare(engine.encode([sentence for sentence, _ in usable])),
        [
            np.array([words.add(word.lower()) for word in reference.words], np.int32)
            for _, reference in usable
        ],
        np.array([words.find(word.lower()) for word in model.target_words], np.int32),
    )
    free = np.array([feature in starting and is_tuned(feature) for feature in decoder.features])
    tuned = dict(zip(decoder.features, tune(decoder, free, dev, tuning, advance).tolist(), strict=True))
    return {feature: round(tuned[feature], 5) for feature in starting}
