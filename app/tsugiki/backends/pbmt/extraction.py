"""Extracting the phrase pairs that an alignment allows, with their orientations."""

from tsugiki.backends.search.cuts import MAX_TARGET, UNLINKED, AlignedCorpus, is_closed, place
from tsugiki.backends.search.features import DISCONTINUOUS, MONOTONE, SWAP
from tsugiki.core.arrays import Records
from tsugiki.core.compiled import kernel, routine

_MAX_PADDING = 3  # unaligned target words taken in on one side


@kernel
def _orientation(source: Records, target: Records, start: int, end: int, at: int, step: int) -> int:
    """Return how the phrase start:end stands to the nearest linked target word from `at` in direction `step`.

    Unaligned words do not count as being in between: Japanese has too many of them.
    """
    while 0 <= at < len(target) and not target[at].high:
        at += step
    while start and not source[start - 1].high:
        start -= 1
    while end < len(source) and not source[end].high:
        end += 1
    if 0 <= at < len(target):
        before, after = target[at].high == start, target[at].low == end
    else:
        before, after = step < 0 and start == 0, step > 0 and end == len(source)
    if before if step < 0 else after:
        return MONOTONE
    return SWAP if before or after else DISCONTINUOUS


@routine
def phrase_cuts(corpus: AlignedCorpus, sentence: int, longest: int, out: Records, count: int) -> int:
    """Append one sentence's phrase pairs to out[:count]. Return the new count, even if they did not fit."""
    source = corpus.source[corpus.source_offsets[sentence] : corpus.source_offsets[sentence + 1]]
    target = corpus.target[corpus.target_offsets[sentence] : corpus.target_offsets[sentence + 1]]
    for start in range(len(source)):
        low, high = UNLINKED, 0
        for end in range(start + 1, min(start + longest, len(source)) + 1):
            low, high = min(low, source[end - 1].low), max(high, source[end - 1].high)
            if not high and end == start + 1 and not source[start].content:
                cut = out[min(count, len(out) - 1)]
                place(cut, sentence, start, end, 0, 0)
                count += 1
            if not high or high - low > MAX_TARGET or not is_closed(target, low, high, start, end):
                continue
            previous = _orientation(source, target, start, end, low - 1, -1)
            following = _orientation(source, target, start, end, high, 1)
            for first in range(low, max(low - _MAX_PADDING, 0) - 1, -1):
                if first < low and target[first].high:
                    break
                for last in range(high, min(high + _MAX_PADDING, first + MAX_TARGET, len(target)) + 1):
                    if last > high and target[last - 1].high:
                        break
                    cut = out[min(count, len(out) - 1)]
                    place(cut, sentence, start, end, first, last)
                    cut.orientations[0], cut.orientations[1] = previous, following
                    count += 1
    return count
