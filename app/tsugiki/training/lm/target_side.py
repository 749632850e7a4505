"""The words that a model can write, and the corpus's target side in those words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Bytes, Ints, Longs, Ragged, row_numbers
from tsugiki.core.vocabulary import FIRST_WORD, symbol
from tsugiki.model.parts import pack_words
from tsugiki.training.counting.tally import Sums, Tally, count_keys
from tsugiki.training.data.bitext import Bitext
from tsugiki.training.data.corpus import Corpus, rows_of
from tsugiki.training.stages import Advance, Shards

_OPENERS = (".", "!", "?", '"', ":", "(")
_TAG_BITS, _WORD_BITS = 9, 27  # a key holds a spelling, a tag, and one more word
_WORD_MASK = (1 << _WORD_BITS) - 1


class TargetSide(NamedTuple):
    """A target word is a spelling, with its tag and its source word if a factor needs them.

    Each factor numbers the words densely. `pair` tells all apart, for a bilingual LM (Niehues et al. 2011).
    """

    words: Bytes
    surface: Ints
    lemma: Ints
    pos: Ints
    pair: Ints
    tags: Ints  # each word's commonest tag, in the corpus's own vocabulary
    counts: Longs
    keys: Longs  # sorted, of all the corpus's tokens
    ids: Ints  # the word that each key stands for
    recased: Ints  # for each entry of the corpus's vocabulary, the one that it is at the start of a sentence

    @property
    def plain(self) -> Ints:
        """For each word, the first that is spelt alike. Counting rules by factors would thin them."""
        return np.unique(self.surface, return_index=True)[1].astype(np.int32)[self.surface]

    @property
    def plain_counts(self) -> Longs:
        return np.bincount(self.plain, self.counts, len(self.counts)).astype(np.int64)


class TargetPlan(NamedTuple):
    language: str
    tagged: bool  # whether words are told apart by their tags
    paired: bool  # and by the source words that they translate


class _Keys:
    """Works out what tells each token of a block from the others."""

    def __init__(self, corpus: Corpus, links: Shards, plan: TargetPlan) -> None:
        self._links, self._plan, self.words = links, plan, [*corpus.target.words]
        if '"' not in self.words:
            self.words.append('"')
        self._opens = np.array([word in _OPENERS for word in self.words])
        self._ends_in_s = np.array([word.endswith("s") for word in self.words])
        self._single, self._double = (self.words.index(mark) if mark in self.words else -1 for mark in "'\"")
        self._tag_numbers = np.cumsum([word.startswith(symbol("tag", "")) for word in self.words])
        self.recased = np.arange(len(self.words), dtype=np.int32)

    def _opening(self, bitext: Bitext) -> Longs:
        opens = np.append(False, self._opens[bitext.target_tokens["word"]][:-1])
        opens[bitext.target_offsets[:-1]] = True
        return np.flatnonzero(opens)

    def learn_case(self, corpus: Corpus) -> None:
        """A word that opens a sentence is given the case that it usually has inside one."""
        inside = np.zeros(len(self.words), np.int64)
        for bitext in map(corpus.bitext, range(len(corpus.blocks))):
            inside += np.bincount(
                np.delete(bitext.target_tokens["word"], self._opening(bitext)), None, len(inside)
            )
        usual: dict[str, int] = {}
        for number in np.argsort(-inside, kind="stable")[: np.count_nonzero(inside)].tolist():
            usual.setdefault(self.words[number].lower(), number)
        self.recased[:] = [usual.get(word.lower(), number) for number, word in enumerate(self.words)]

    def _english(self, bitext: Bitext) -> Ints:
        """Also make single quotation marks double ones, which cannot be taken for apostrophes."""
        spellings: Ints = bitext.target_tokens["word"].copy()
        opening = self._opening(bitext)
        spellings[opening] = self.recased[spellings[opening]]
        places = np.flatnonzero(spellings == self._single)
        sentences = np.searchsorted(bitext.target_offsets, places, "right")
        is_unpaired = np.bincount(sentences)[sentences] % 2 == 1
        spellings[places[~(is_unpaired & self._ends_in_s[spellings[places - 1]])]] = self._double
        return spellings

    def of(self, bitext: Bitext, block: int) -> Longs:
        spellings = self._english(bitext) if self._plan.language == "en" else bitext.target_tokens["word"]
        tags = self._tag_numbers[bitext.target_tokens["tag"]] * self._plan.tagged
        keys: Longs = (spellings.astype(np.int64) << _TAG_BITS | tags) << _WORD_BITS
        return keys | _source_lemmas(bitext, rows_of(self._links, block)) if self._plan.paired else keys


def _source_lemmas(bitext: Bitext, links: Ragged) -> Ints:
    """Return the rarest source lemma that each target token is linked to, or 0."""
    sentences, slots = row_numbers(links), links.values["source"]
    real = slots < np.diff(bitext.source_offsets)[sentences]
    lemmas = np.zeros(len(bitext.target_tokens), np.int32)
    linked = bitext.source_tokens["lemma"][(bitext.source_offsets[sentences] + slots)[real]]
    np.maximum.at(lemmas, (bitext.target_offsets[sentences] + links.values["target"])[real], linked)
    return lemmas


def _commonest(seen: Sums, keys: Longs) -> Longs:
    """Return the last field that is commonest in `seen` with each key's spelling and tag."""
    ranked = seen.keys[np.lexsort((-seen.values, seen.keys >> _WORD_BITS))]
    return ranked[np.searchsorted(ranked >> _WORD_BITS, keys >> _WORD_BITS)] & _WORD_MASK


def _factor(values: Longs, ids: Ints, size: int) -> Ints:
    """Number the factor `values` of the words `ids` from FIRST_WORD. Other words' factor is unknown."""
    factor = np.zeros(size, np.int32)
    factor[:FIRST_WORD] = np.arange(FIRST_WORD)
    factor[ids] = FIRST_WORD + np.unique(values, return_inverse=True)[1]
    return factor


def target_side(
    corpus: Corpus, links: Shards, plan: TargetPlan, known_words: Sequence[str], advance: Advance
) -> TargetSide:
    """List the words, commonest first. `known_words` are a base's, and keep their ids."""
    reader, seen, with_field = _Keys(corpus, links, plan), Tally(), {"lemma": Tally(), "tag": Tally()}
    if plan.language == "en":
        reader.learn_case(corpus)
    for block in range(len(corpus.blocks)):
        bitext = corpus.bitext(block)
        seen.add(count_keys(own := reader.of(bitext, block)))
        for field, tally in with_field.items():
            tally.add(count_keys(own & ~_WORD_MASK | bitext.target_tokens[field]))
        advance(1 / len(corpus.blocks))
    keys, times = seen.sums()
    spellings, (lemmas, tags) = (
        keys >> _TAG_BITS + _WORD_BITS,
        (_commonest(tally.sums(), keys) for tally in with_field.values()),
    )
    listed = list(known_words or reader.words[:FIRST_WORD])
    known = {word: number for number, word in reversed(list(enumerate(listed)))}
    ids = np.empty(len(keys), np.int32)
    for number in np.argsort(-times, kind="stable").tolist():
        word = reader.words[spellings[number]]
        ids[number] = known.pop(word, len(listed))
        if ids[number] == len(listed):
            listed.append(word)
    word_tags, counts = np.zeros(len(listed), np.int32), np.zeros(len(listed), np.int64)
    word_tags[ids], counts[ids] = tags, times
    factors = (_factor(values, ids, len(listed)) for values in (spellings, lemmas, tags, keys))
    return TargetSide._make((pack_words(listed), *factors, word_tags, counts, keys, ids, reader.recased))


def target_text(corpus: Corpus, links: Shards, plan: TargetPlan, side: TargetSide) -> Iterator[Ragged]:
    """Yield each block's target side as target words."""
    reader = _Keys(corpus, links, plan)
    reader.recased = side.recased
    for block in range(len(corpus.blocks)):
        bitext = corpus.bitext(block)
        yield Ragged(side.ids[np.searchsorted(side.keys, reader.of(bitext, block))], bitext.target_offsets)
