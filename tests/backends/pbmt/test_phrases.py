import itertools

import numpy as np
import pytest

from aligned_pairs import cuts_of, one_pair
from decoding import EXHAUSTIVE, prepare
from tsugiki.backends.pbmt.extraction import phrase_cuts
from tsugiki.backends.search.features import DISCONTINUOUS, MONOTONE, SWAP
from tsugiki.engine.engine import Engine


def spans(cuts):
    return [tuple(cut) for cut in cuts[["start", "end", "target_start", "target_end"]].tolist()]


@pytest.mark.parametrize("seed", range(20))
def test_phrases_are_exactly_those_consistent_with_the_alignment(seed):
    random = np.random.default_rng(seed)
    links = sorted({(int(random.integers(5)), int(random.integers(4))) for _ in range(4)})
    expected = [
        (start, end, low, high)
        for start, end in itertools.combinations(range(6), 2)
        for low, high in itertools.combinations(range(5), 2)
        if any(start <= i < end for i, _ in links)
        and all((start <= i < end) == (low <= j < high) for i, j in links)
    ]
    assert sorted(spans(cuts_of(phrase_cuts, one_pair(5, 4, links), 0, 7))) == expected


def test_orientations_look_past_unaligned_words():
    # A B C -> a _ c b
    cuts = cuts_of(phrase_cuts, one_pair(3, 4, [(0, 0), (1, 3), (2, 2)]), 0, 7)
    found = dict(zip(spans(cuts), cuts["orientations"].tolist(), strict=True))
    assert found[0, 1, 0, 1] == [MONOTONE, DISCONTINUOUS]
    assert found[2, 3, 2, 3] == [DISCONTINUOUS, SWAP]
    assert found[1, 2, 3, 4] == [SWAP, DISCONTINUOUS]
    assert found[1, 3, 2, 4] == [MONOTONE, MONOTONE]


@pytest.mark.parametrize("limit", [0, 2, 50])
def test_each_word_is_covered_once_within_the_distortion_limit(tiny_models, limit):
    engine = Engine(tiny_models / "ja-en")
    decoder, sentence = prepare(engine, "pbmt-learned", "先生は昨日鳥を見て、" * 9 + "本を読みました。")
    words = sentence.pieces
    assert len(words) > 64  # more than one coverage mask holds
    weights = decoder.weights.copy()
    weights[decoder.features.index("distortion")] = -5  # jumps are rewarded, so the limit is what stops them
    best = decoder.decode(sentence, weights, EXHAUSTIVE._replace(beam=10, distortion=limit), 3)
    for steps, count in zip(best.steps[: len(best.scores)], best.step_counts, strict=False):
        phrases = best.matches[steps[:count][::-1]["match"]]
        assert sorted(at for phrase in phrases for at in range(phrase["start"], phrase["end"])) == list(
            range(len(words))
        )
        longest = np.abs(phrases["start"] - np.append(0, phrases["end"][:-1])).max()
        assert min(limit, 2) <= longest <= limit
