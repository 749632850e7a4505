"""Word classes by the exchange algorithm (Kneser and Ney 1993): those that best predict the corpus."""

import numpy as np

from tsugiki.core.arrays import Doubles, Ints, Longs, Ragged, offsets_of
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.vocabulary import BEGIN, END, FIRST_WORD

_ROUNDS = 6
_TABULATED = 1 << 16


@kernel
def _x_log_x(table: Doubles, count: int) -> float:
    return table[count] if count < len(table) else count * np.log(count)


@routine
def _exchange(
    neighbours: tuple[Ragged, Ragged], times: tuple[Longs, Longs], counts: Longs, classes: Ints, total: int
) -> None:
    """Move each word to its best class. neighbours[0] lists what follows each word, and [1] what precedes."""
    table: Doubles = 1.0 * np.arange(_TABULATED) * np.log(np.maximum(np.arange(_TABULATED), 1))
    pairs, sizes = np.zeros((2, total, total), np.int64), np.zeros(total, np.int64)  # [side, its class, ours]
    for word in range(len(classes)):
        sizes[classes[word]] += counts[word]
        for side in range(2):
            for at in range(neighbours[side].offsets[word], neighbours[side].offsets[word + 1]):
                pairs[side, classes[neighbours[side].values[at]], classes[word]] += times[side][at]
    beside, gains = np.zeros((2, total), np.int64), np.zeros(total)
    for step in range(_ROUNDS * len(classes)):
        word = step % len(classes)
        if word < FIRST_WORD or not counts[word]:
            continue
        beside[:] = 0
        for side in range(2):
            for at in range(neighbours[side].offsets[word], neighbours[side].offsets[word + 1]):
                beside[side, classes[neighbours[side].values[at]]] += times[side][at]
        for sign in (-1, 1):  # take the word out of its class, then put it into the best
            own = classes[word]
            sizes[own] += sign * counts[word]
            for side in range(2):
                for other in range(total):
                    pairs[side, other, own] += sign * beside[side, other]
                    pairs[1 - side, own, other] += sign * beside[side, other]
            if sign == 1:
                break
            for new in range(FIRST_WORD, total):
                gains[new] = 2 * (_x_log_x(table, sizes[new]) - _x_log_x(table, sizes[new] + counts[word]))
            for side in range(2):
                for other in range(total):
                    for new in range(FIRST_WORD, total if beside[side, other] else 0):
                        had = pairs[side, other, new]
                        gains[new] += _x_log_x(table, had + beside[side, other]) - _x_log_x(table, had)
            classes[word] = FIRST_WORD + np.argmax(gains[FIRST_WORD:])


def induce_classes(sentences: Ragged, word_count: int, class_count: int) -> Ints:
    """Return each word's class, from FIRST_WORD up. Reserved ids are classes of their own."""
    words = sentences.values.astype(np.int64)
    firsts, seconds = (
        np.insert(words, sentences.offsets[:-1], BEGIN),
        np.insert(words, sentences.offsets[1:], END),
    )
    different = firsts != seconds  # a word beside itself would be on both sides of a move
    neighbours, times = [], []
    for own, other in ((firsts, seconds), (seconds, firsts)):
        keys, seen = np.unique((own << 32 | other)[different], return_counts=True)
        neighbours.append(
            Ragged(keys & 0xFFFFFFFF, offsets_of(np.bincount(keys >> 32, minlength=word_count)))
        )
        times.append(seen)
    counts = np.bincount(words, minlength=word_count)
    classes = np.arange(word_count, dtype=np.int32)
    by_frequency = FIRST_WORD + np.argsort(-counts[FIRST_WORD:], kind="stable")
    classes[by_frequency] = FIRST_WORD + np.arange(len(by_frequency)) % class_count
    _exchange((neighbours[0], neighbours[1]), (times[0], times[1]), counts, classes, FIRST_WORD + class_count)
    return classes
