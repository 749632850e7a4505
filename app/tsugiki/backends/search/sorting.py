"""Telling the kind of text of sentences that have not been parsed."""

from collections.abc import Sequence
from itertools import compress

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.tokens import encode_words
from tsugiki.backends.search.kinds import kind_shares
from tsugiki.backends.search.loading import open_classifier
from tsugiki.model.loading import Model

_SURE = 0.6


def sure_kinds(model: Model, sentences: Sequence[Sentence]) -> list[str | None]:
    """Return each sentence's kind, or None if it is in doubt."""
    if not (sentences and (classifier := model.shared(open_classifier))):
        return [None] * len(sentences)
    shares = kind_shares(classifier, encode_words(sentences, model.source_vocabulary.find))
    return [next(compress(model.manifest.kinds, own >= _SURE), None) for own in shares]
