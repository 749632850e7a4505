"""One language model, over one factor of the target words, from the corpus and from further text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.backends.lm.indexing import StoredLanguageModel
from tsugiki.core.arrays import Ints, Ragged, concatenate
from tsugiki.core.vocabulary import FIRST_WORD, VARIABLE
from tsugiki.model.parts import unpack_words
from tsugiki.training.data.corpus import Corpus, sample_rows
from tsugiki.training.lm.counting import CountingPlan, Smoothing, Text, count_ngrams
from tsugiki.training.lm.estimation import estimate, quantise
from tsugiki.training.lm.target_side import TargetSide
from tsugiki.training.lm.word_classes import induce_classes
from tsugiki.training.stages import Advance, Shards, load_arrays
from tsugiki.training.threads import Workers

CLASS_SAMPLE_TOKENS = 16_000_000  # of both sides together

_RARE = 10  # times seen
_OTHER_WORD = VARIABLE  # stands for each word of further text that no rule can write; it is never asked for
_CANDIDATES_FOR_EACH = 5  # n-grams that are weighed for each that is kept
_MOST_CANDIDATES = 12_000_000
_SHARDS_AT_ONCE = 16


class LanguageModelPlan(NamedTuple):
    order: int
    smoothing: Smoothing
    min_counts: Sequence[int]
    most: int  # n-grams


class Reading(NamedTuple):
    """A file that holds rows of target words, and their weight."""

    path: Path
    weight: float


def word_classes(side: TargetSide, corpus: Corpus, text: Shards, classes: int, seed: int) -> Ints:
    """Return each target word's class. One that the sample lacks is classed with rare words of its tag."""
    sample = sample_rows(text, corpus.draw(CLASS_SAMPLE_TOKENS, seed, weighted=True))
    sample = sample._replace(values=side.surface[sample.values])
    found = induce_classes(sample, int(side.surface.max()) + 1, classes)[side.surface]
    counts = np.bincount(sample.values, minlength=side.surface.max() + 1)[side.surface]
    is_missing, is_rare = (counts == 0) & (side.counts > 0), (counts > 0) & (side.counts <= _RARE)
    for tag in np.unique(side.tags[is_missing]).tolist():
        like = is_rare & (side.tags == tag)
        voters = like if like.any() else counts == counts[counts > 0].min()
        found[is_missing & (side.tags == tag)] = np.bincount(found[voters]).argmax()
    return found


def further_text(texts: Sequence[Shards], side: TargetSide, advance: Advance) -> Iterator[Ragged]:
    """Yield tokenised texts as target words, in the pieces that `further_pieces` counts."""
    ids = {word: number for number, word in reversed(list(enumerate(unpack_words(side.words))))}

    def numbered(path: Path) -> Ragged:
        shard = load_arrays(path)
        words = unpack_words(shard["words"])
        as_written = np.array(
            [ids.get(word) or ids.get(word.lower(), _OTHER_WORD) for word in words], np.int32
        )
        lowered = np.array([ids.get(word.lower(), len(ids)) for word in words], np.int32)
        values, firsts = as_written[shard["values"]], shard["offsets"][:-1]
        # A first word takes its commoner case, which has the lower id.
        values[firsts] = np.minimum(values[firsts], lowered[shard["values"][firsts]])
        return Ragged(values, shard["offsets"])

    pieces = [piece for shards in texts for piece in further_pieces(shards)]
    for piece in pieces:
        yield concatenate(list(map(numbered, piece)))
        advance(1 / len(pieces))


def further_pieces(shards: Shards) -> list[Sequence[Path]]:
    return [shards.paths[at : at + _SHARDS_AT_ONCE] for at in range(0, len(shards.paths), _SHARDS_AT_ONCE)]


def factor_model(
    readings: Sequence[Reading], factor: Ints, plan: LanguageModelPlan, scratch: Path, workers: Workers
) -> StoredLanguageModel:
    """Estimate a model that sees each word as `factor[word]`. It stores only the tokens that it has read."""
    seen = np.zeros(int(factor.max()) + 1, np.int64)
    for path, _ in readings:
        seen += np.bincount(factor[load_arrays(path, "values")["values"]], minlength=len(seen))
    is_kept = (seen > 0) | (np.arange(len(seen)) < FIRST_WORD)
    tokens = ((np.cumsum(is_kept) - 1) * is_kept).astype(np.int32)[factor]
    lightest = min(weight for _, weight in readings)

    def texts() -> Iterator[Text]:
        for path, weight in readings:
            rows = Ragged(**load_arrays(path))
            yield Text(rows._replace(values=tokens[rows.values]), weight / lightest)

    candidates = max(plan.most, min(_CANDIDATES_FOR_EACH * plan.most, _MOST_CANDIDATES))
    counting = CountingPlan(plan.order, plan.smoothing, plan.min_counts, candidates)
    counted = count_ngrams(texts(), int(seen.sum()), counting, scratch, workers)
    return quantise(estimate(counted, int(is_kept.sum()), plan.smoothing, plan.most), tokens)
