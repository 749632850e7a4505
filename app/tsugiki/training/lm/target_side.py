"""The target vocabulary, and a language model for each target factor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.query import StoredLanguageModel
from tsugiki.core.arrays import Bytes, Ints, Longs, Ragged, row_numbers
from tsugiki.core.vocabulary import FIRST_WORD
from tsugiki.model.parts import pack_words, unpack_words
from tsugiki.training.data.bitext import Bitext
from tsugiki.training.data.rows import Rows
from tsugiki.training.lm.estimation import Smoothing, estimate, quantise
from tsugiki.training.lm.word_classes import induce_classes

_RARE = 10  # times seen
_OPENERS = (".", "!", "?", '"', ":", "(")


class TargetSide(NamedTuple):
    """A target word is a spelling, with its tag and its source word if a factor needs them.

    Each factor numbers the words densely. `pair` tells all apart, for a bilingual LM (Niehues et al. 2011).
    """

    text: Ints  # the word of each token of the corpus
    words: Bytes
    surface: Ints
    lemma: Ints
    pos: Ints
    pair: Ints

    @property
    def plain_text(self) -> Ints:
        """The text with one word for each spelling. Rules are counted in it, or factors would thin them."""
        firsts = np.unique(self.surface, return_index=True)[1].astype(np.int32)
        return firsts[self.surface[self.text]]


def _truecase(bitext: Bitext, words: list[str]) -> Ints:
    """Give a word that opens a sentence the case that it usually has inside one."""
    spellings = bitext.target_tokens["word"]
    opens = np.append(False, np.isin(spellings, [n for n, word in enumerate(words) if word in _OPENERS])[:-1])
    opens[bitext.target_offsets[:-1]] = True
    inside = np.bincount(spellings[~opens], minlength=len(words))
    usual: dict[str, int] = {}
    for number in np.argsort(-inside, kind="stable")[: np.count_nonzero(inside)].tolist():
        usual.setdefault(words[number].lower(), number)
    recased = np.array([usual.get(word.lower(), number) for number, word in enumerate(words)], np.int32)
    return np.where(opens, recased[spellings], spellings)


def _double_quotes(spellings: Ints, offsets: Longs, words: list[str]) -> Ints:
    """Write single quotation marks as double ones, which the text layer cannot take for apostrophes."""
    places = np.flatnonzero(spellings == words.index("'")) if "'" in words else np.zeros(0, np.int64)
    sentences = np.searchsorted(offsets, places, "right")
    is_unpaired = np.bincount(sentences)[sentences] % 2 == 1
    follows_s = np.array([words[word].endswith("s") for word in spellings[places - 1].tolist()], bool)
    if '"' not in words:
        words.append('"')
    spellings[places[~(is_unpaired & follows_s)]] = words.index('"')
    return spellings


def _factor(values: Ints | Longs, ids: Ints, size: int) -> Ints:
    """Number the factor `values` of the words `ids` from FIRST_WORD. Other words' factor is unknown."""
    factor = np.zeros(size, np.int32)
    factor[:FIRST_WORD], factor[ids] = (
        np.arange(FIRST_WORD),
        FIRST_WORD + np.unique(values, return_inverse=True)[1],
    )
    return factor


def _source_lemmas(bitext: Bitext, links: Ragged) -> Ints:
    """Return the rarest source lemma that each target token is linked to, or 0."""
    sentences, slots = row_numbers(links), links.values["source"]
    real = slots < np.diff(bitext.source_offsets)[sentences]
    lemmas = np.zeros(len(bitext.target_tokens), np.int32)
    linked = bitext.source_tokens["lemma"][(bitext.source_offsets[sentences] + slots)[real]]
    np.maximum.at(lemmas, (bitext.target_offsets[sentences] + links.values["target"])[real], linked)
    return lemmas


def target_side(
    bitext: Bitext, language: str, tagged: bool, links: Ragged | None, known_words: Sequence[str]
) -> TargetSide:
    """With `links`, words are told apart by their source. `known_words` are a base's, and keep their ids."""
    words, tokens = unpack_words(bitext.target_words), bitext.target_tokens
    spellings = tokens["word"]
    if language == "en":
        spellings = _double_quotes(_truecase(bitext, words), bitext.target_offsets, words)
    keys = spellings.astype(np.int64) << 32 | tokens["tag"] * tagged
    if links:
        keys = np.unique(keys, return_inverse=True)[1] << 32 | _source_lemmas(bitext, links)
    _, text, counts = np.unique(keys, return_inverse=True, return_counts=True)
    # Each word's example has its commonest lemma.
    _, firsts, times = np.unique(text << 32 | tokens["lemma"], return_index=True, return_counts=True)
    examples = np.empty(len(counts), np.int64)
    for first in firsts[np.argsort(times, kind="stable")].tolist():
        examples[text[first]] = first

    listed = list(known_words or words[:FIRST_WORD])
    known = {word: number for number, word in reversed(list(enumerate(listed)))}
    ids = np.empty(len(counts), np.int32)
    for number in np.argsort(-counts, kind="stable").tolist():
        word = words[spellings[examples[number]]]
        ids[number] = known.pop(word, len(listed))
        if ids[number] == len(listed):
            listed.append(word)
    factors = (
        _factor(values[examples], ids, len(listed))
        for values in (spellings, tokens["lemma"], tokens["tag"], text)
    )
    return TargetSide(ids[text], pack_words(listed), *factors)


def _word_classes(side: TargetSide, bitext: Bitext, rows: Rows, classes: int) -> Ints:
    """A word that only a dictionary has gets the class that most rare words with its tag have."""
    text, tags = side.surface[side.text], bitext.target_tokens["tag"]
    sentences = rows.of_sentences(Ragged(text, bitext.target_offsets))
    found, end = induce_classes(sentences, int(text.max()) + 1, classes), len(sentences.values)
    counts = np.bincount(sentences.values, minlength=len(found))[text]
    for tag in np.unique(tags[counts == 0]).tolist():
        like = (tags[:end] == tag) & (counts[:end] <= _RARE)
        votes = np.bincount(
            found[sentences.values[like if like.any() else counts[:end] == counts[:end].min()]]
        )
        found[text[(counts == 0) & (tags == tag)]] = votes.argmax()
    return found[side.surface]


def factor_model(
    side: TargetSide,
    bitext: Bitext,
    rows: Rows,
    factor: str,
    order: int,
    min_counts: Sequence[int],
    classes: int,
) -> StoredLanguageModel:
    """Estimate one factor's LM. Tags and classes have too few rare n-grams for Kneser-Ney's discounts."""
    tokens = _word_classes(side, bitext, rows, classes) if factor == "class" else getattr(side, factor)
    sentences = rows.of_sentences(Ragged(tokens[side.text], bitext.target_offsets))
    smoothing: Smoothing = "witten-bell" if factor in ("pos", "class") else "kneser-ney"
    rising, weights = np.maximum.accumulate(min_counts).tolist(), rows.weights[: rows.sentences]
    return quantise(estimate(sentences, int(tokens.max()) + 1, order, smoothing, rising, weights), tokens)
