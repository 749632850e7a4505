"""Cutting a run of Chinese characters into words, by a linear classifier of each gap (Neubig et al. 2011).

It sees the characters around the gap, and the words and tags that jieba's dictionary finds there.
"""

import zlib

import numpy as np
import rjieba
from numpy.typing import NDArray

from tsugiki.core.arrays import Ints, mix, read_only
from tsugiki.core.compiled import kernel, routine

WEIGHTS = 1 << 20  # features are hashed to this many
FEATURES = 22  # of a gap

_PLACE = np.dtype([(name, np.int64) for name in ("character", "word", "tag", "start", "end")])


def _describe(run: str) -> tuple[bytes, bytes]:
    """Return the dictionary's words, each followed by a space, and their tags in four bytes each."""
    pairs = rjieba.tag(run)
    words = "".join([f"{word} " for word, _ in pairs])
    return words.encode("utf-32-le"), "".join([f"{tag:4.4}" for _, tag in pairs]).encode()


@kernel
def _slot(template: int, first: int, second: int, third: int) -> int:
    return mix(mix(mix(mix(0, template), first), second), third) & (WEIGHTS - 1)


@routine
def _features(spaced: bytes, tags: bytes) -> Ints:
    codes, tag_codes = np.frombuffer(spaced, np.int32), np.frombuffer(tags, np.int32)
    size = len(codes) - len(tag_codes)
    places = np.zeros(size + 2, _PLACE)  # with a blank at each end
    start, end, word, words = 1, 1, 0, 0
    for code in codes:
        if code != ord(" "):
            places[end].character, word = code, mix(word, code)
            end += 1
            continue
        for place in places[start:end]:
            place.word, place.tag, place.start, place.end = word, tag_codes[words], start, end
        start, word, words = end, 0, words + 1
    features = np.empty((size - 1, FEATURES), np.int32)
    for gap in range(2, size + 1):
        left, right = places[gap - 1], places[gap]
        a, b, c, d = places[gap - 2].character, left.character, right.character, places[gap + 1].character
        # Whether the dictionary cuts here, and how far its words reach on each side.
        view = 64 * (right.start == gap) + 8 * min(gap - left.start, 4) + min(right.end - gap, 4)
        templates = (
            (a, 0, 0),
            (b, 0, 0),
            (c, 0, 0),
            (d, 0, 0),
            (a, b, 0),
            (b, c, 0),
            (c, d, 0),
            (a, b, c),
            (b, c, d),
            (view, 0, 0),
            (view, b, 0),
            (view, c, 0),
            (view, left.tag, right.tag),
            (view, left.tag, c),
            (view, b, right.tag),
            (view, left.word, 0),
            (view, right.word, 0),
            (view, places[left.start].character, 0),
            (view, places[right.end - 1].character, 0),
            (view, places[left.start - 1].tag, left.tag),
            (view, right.tag, places[right.end].tag),
            (left.word, right.word, view),
        )
        for number in range(FEATURES):
            features[gap - 2, number] = _slot(number, *templates[number])
    return features


def gap_features(run: str) -> Ints:
    """Return the weights that count for each gap inside a run."""
    return _features(*_describe(run))


@routine
def _cuts(spaced: bytes, tags: bytes, weights: NDArray[np.int8]) -> NDArray[np.intp]:
    features = _features(spaced, tags)
    scores = np.zeros(len(features), np.int64)
    for gap in range(len(features)):
        for feature in features[gap]:
            scores[gap] += weights[feature]
    return np.flatnonzero(scores > 0) + 1


class Segmenter:
    def __init__(self, file: bytes) -> None:
        """The file holds the weights, a signed byte each, compressed."""
        self._weights = read_only(np.frombuffer(zlib.decompress(file), np.int8).reshape(WEIGHTS))

    def cuts(self, run: str) -> list[int]:
        """Return the offsets inside a run at which a new word starts."""
        return _cuts(*_describe(run), self._weights).tolist()
