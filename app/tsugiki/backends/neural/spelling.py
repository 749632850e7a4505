"""What the backend asks of the way in which a network spells sentences, and how attention becomes links."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.backend import Unit
from tsugiki.backends.neural.network import Hypothesis, Pieces
from tsugiki.core.arrays import NONE
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Rendering

_STRONG_ATTENTION = 0.3  # a word is linked to the one that it attends to most, and to any other above this
# These seldom had a link to learn from, so they attend to the next word, and would be drawn into its tags.
_GLUE = frozenset((*"はがをにのとでもへ、。,.", "the", "a", "an", "of"))
_CONTENT_TAGS = frozenset(("NOUN", "PROPN", "PRON", "VERB", "ADJ", "ADV"))


class Spelt(NamedTuple):
    """A source sentence as a network reads it."""

    pieces: Pieces
    tokens: list[int]  # for each piece, the sentence's token that it belongs to, or NONE
    names: dict[int, str]  # what the network is shown for each marker, by its token


class Read(NamedTuple):
    """A network's translation as words. A marker is still the name that the network was shown."""

    words: list[str]
    owners: list[int]  # for each piece, the word that it belongs to, or NONE


class Spelling(Protocol):
    def source(self, sentence: Sentence, tags: Sequence[str], similar: Unit | None) -> Spelt:
        """`tags` say what kind of text it is and how polite to be. A network ignores what it cannot use."""

    def target(self, words: Sequence[str]) -> Pieces:
        """Spell a translation, whose markers have been replaced by their names."""

    def read(self, pieces: Pieces, source: Spelt) -> Read: ...


def with_names(rendering: Rendering, sentence: Sentence, source: Spelt) -> list[str]:
    """Return another backend's words with each marker named as the network knows it."""
    words, names = (
        list(rendering.words),
        {sentence.starts[token]: name for token, name in source.names.items()},
    )
    for start, _, at in rendering.links:
        if start in names and words[at] in MARKERS:
            words[at] = names[start]
    return words


def aligned(
    hypothesis: Hypothesis, read: Read, sentence: Sentence, source: Spelt
) -> tuple[list[str], list[list[int]]]:
    """Return the words with their markers back, and each word's source tokens."""
    # The last row and column take the pieces that belong to no word.
    by_token = np.zeros((len(read.owners), len(sentence) + 1), np.float32)
    np.add.at(by_token.T, source.tokens[: hypothesis.attention.shape[1]], hypothesis.attention.T)
    by_word = np.zeros((len(read.words) + 1, len(sentence) + 1), np.float32)
    np.maximum.at(by_word, read.owners, by_token)
    by_word[:, [NONE, *source.names]] = 0
    strong = (by_word > _STRONG_ATTENTION) | ((by_word == by_word.max(axis=1, keepdims=True)) & (by_word > 0))
    links: list[list[int]] = [[] for _ in read.words]
    for at, token in np.argwhere(strong[:-1]).tolist():
        if not (read.words[at] in _GLUE and sentence.upos[token] in _CONTENT_TAGS):
            links[at].append(token)
    words, waiting = list(read.words), dict(source.names)
    for at, word in enumerate(words) if source.names else ():
        if named := [token for token, name in source.names.items() if name == word]:
            # Names recur only in a sentence of very many markers, and then they are taken in order.
            token = next((token for token in named if token in waiting), named[0])
            waiting.pop(token, None)
            words[at], links[at] = sentence.words[token], [token]
    return words, links
