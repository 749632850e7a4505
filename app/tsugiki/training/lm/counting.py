"""Counting n-grams by partitions on disk.

An n-gram goes to the partition of its last token but one. Its context, its suffix and all its extensions to
the left are then in the same partition, so each partition is counted alone.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Doubles, Ints, Longs, Ragged, Records
from tsugiki.core.compiled import routine
from tsugiki.core.vocabulary import BEGIN, END
from tsugiki.training.counting.hashes import mixed, number_hashes
from tsugiki.training.counting.partitions import Partitions, deal, partition_count
from tsugiki.training.counting.tally import Sums, Tally, count_keys
from tsugiki.training.threads import Workers

Smoothing = Literal["kneser-ney", "witten-bell"]

NGRAM = np.dtype(
    [
        ("hash", np.int64),
        ("prefix", np.int64),  # the hashes of all its tokens but the last, and of all but the first
        ("suffix", np.int64),
        ("label", np.int32),
        ("count", np.int32),  # as its smoothing counts
        ("total", np.float32),  # what the counts of its context are divided by
        ("mass", np.float32),  # the times that it was seen, weighted
    ]
)
COUNTED_COUNTS = 6  # how many n-grams were seen once, twice, and so on

_PARTITION_TOKENS = 1_500_000
_LENGTH_HANDICAP = 0.2  # of n-grams seen equally often, the longer are forgotten first


class Text(NamedTuple):
    sentences: Ragged
    weight: float  # at least 1


class CountingPlan(NamedTuple):
    order: int
    smoothing: Smoothing
    min_counts: Sequence[int]  # for bigrams, trigrams and so on; the last serves the remaining lengths
    most: int  # n-grams to remember


class Counted(NamedTuple):
    unigrams: Sums
    levels: list[Records]  # the NGRAM records of each length from 2. Each has its prefix and its suffix.
    counts_of_counts: Longs  # [length - 2, count], of all the n-grams, remembered or not


def unigram_hashes(tokens: Longs) -> Longs:
    return mixed(np.zeros(len(tokens), np.int64), tokens)


@routine
def _fill_windows(sentences: Ragged, windows: Records) -> None:
    """Write each token and the END of each sentence, followed by what precedes it, latest first."""
    row = 0
    for sentence in range(len(sentences.offsets) - 1):
        start, end = sentences.offsets[sentence], sentences.offsets[sentence + 1]
        for last in range(start, end + 1):
            tokens = windows[row].tokens
            for back in range(len(tokens)):
                at = last - back
                outside = END if at == end else BEGIN if at == start - 1 else NONE
                tokens[back] = sentences.values[at] if start <= at < end else outside
            row += 1


def _count_partition(plan: CountingPlan, windows: Records) -> Counted:
    tokens, weights = windows["tokens"], windows["weight"]
    own = unigram_hashes(tokens[:, 0].astype(np.int64))
    contexts, rows = np.zeros(len(own), np.int64), np.arange(len(own))
    levels: list[Records] = []
    below = np.zeros(len(own), np.int32)  # the number of each row's n-gram in the last level
    for back in range(1, plan.order):
        going = tokens[rows, back] != NONE
        rows, suffixes, below = rows[going], own[going], below[going]
        earlier = tokens[rows, back]
        own, contexts = mixed(suffixes, earlier), mixed(contexts[going], earlier)
        index, numbers = number_hashes(own)
        examples = np.empty(len(index.hashes), np.int64)
        examples[numbers] = np.arange(len(numbers))
        if levels and plan.smoothing == "kneser-ney":  # an n-gram that opens a sentence has no extension
            extensions = np.bincount(below[examples], minlength=len(levels[-1]))
            levels[-1]["count"] = np.where(extensions, extensions, levels[-1]["count"])
        level = np.empty(len(examples), NGRAM)
        level["hash"], level["prefix"], level["suffix"] = index.hashes, contexts[examples], suffixes[examples]
        level["label"], level["count"] = tokens[rows[examples], 0], np.bincount(numbers)
        level["mass"] = np.bincount(numbers, weights[rows])
        levels.append(level)
        below = numbers
    unigrams = count_keys(
        (levels[0]["label"] if plan.smoothing == "kneser-ney" else tokens[:, 0]).astype(np.int64)
    )
    counts_of_counts, least = [], np.maximum.accumulate(plan.min_counts)
    for number, level in enumerate(levels):
        owners = number_hashes(np.ascontiguousarray(level["prefix"]))[1]
        level["total"] = np.bincount(owners, level["count"] + (plan.smoothing == "witten-bell"))[owners]
        counts_of_counts.append(count_counts(level["count"]))
        levels[number] = level[level["mass"] >= least[min(number, len(least) - 1)]]
    return Counted(unigrams, levels, np.array(counts_of_counts))


def count_counts(counts: Ints | Longs) -> Longs:
    return np.bincount(np.minimum(counts, COUNTED_COUNTS - 1), minlength=COUNTED_COUNTS)


def _claims(levels: Sequence[Records]) -> list[Doubles]:
    """An n-gram's claim to be remembered is never greater than that of its prefix or its suffix."""
    return [level["mass"] / np.float32(1 + _LENGTH_HANDICAP * number) for number, level in enumerate(levels)]


def _above(levels: Sequence[Records], floor: float) -> list[Records]:
    return [level[claims > floor] for level, claims in zip(levels, _claims(levels), strict=True)]


def count_ngrams(
    texts: Iterable[Text], size: int, plan: CountingPlan, scratch: Path, workers: Workers
) -> Counted:
    """Count texts of about `size` tokens in all. Beyond `plan.most` n-grams, the rarest are forgotten."""
    window = np.dtype([("tokens", np.int32, (plan.order,)), ("weight", np.float32)])
    partitions = Partitions(scratch / "windows", partition_count(size, _PARTITION_TOKENS), window)
    for sentences, weight in texts:
        windows = np.empty(len(sentences.values) + len(sentences.offsets) - 1, window)
        _fill_windows(sentences, windows)
        windows["weight"] = weight
        partitions.add(
            deal(windows, unigram_hashes(windows["tokens"][:, 1].astype(np.int64)), len(partitions))
        )

    unigrams, floor = Tally(), 0.0
    levels = [np.empty(0, NGRAM) for _ in range(plan.order - 1)]
    counts_of_counts = np.zeros((len(levels), COUNTED_COUNTS), np.int64)
    for counted in workers.compiled(partial(_count_partition, plan), filter(len, partitions.drain())):
        unigrams.add(counted.unigrams)
        counts_of_counts += counted.counts_of_counts
        for level, more in zip(levels, _above(counted.levels, floor), strict=True):
            level.resize(len(level) + len(more), refcheck=False)  # joining would hold all twice
            level[len(level) - len(more) :] = more
        if sum(map(len, levels)) > plan.most:
            floor = np.partition(np.concatenate(_claims(levels)), -plan.most - 1)[-plan.most - 1]
            levels = _above(levels, floor)
    return Counted(unigrams.sums(), levels, counts_of_counts)
