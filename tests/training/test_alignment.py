import itertools

import numpy as np
import pytest

from tsugiki.core.arrays import ragged, row
from tsugiki.training.alignment.aligner import Aligner, Side, align, links_from
from tsugiki.training.alignment.hmm import NULL_PROBABILITY, REACH, hmm_posteriors, new_trellis
from tsugiki.training.alignment.symmetrization import grow_diag_final_and


def test_posteriors_equal_a_sum_over_every_alignment():
    random, observations, states = np.random.default_rng(0), 4, 3
    jumps, trellis = random.random(2 * REACH).astype(np.float32), new_trellis(8)
    emissions = trellis.emissions[:observations, : states + 1] = random.random((observations, states + 1))
    expected, expected_jumps = np.zeros_like(emissions), np.zeros(2 * REACH)
    for path in itertools.product(range(states + 1), repeat=observations):
        weight, last, taken = 1.0, 0, []
        for at, state in enumerate(path):
            if state:
                taken.append(REACH + state - last)
                weight *= (1 - NULL_PROBABILITY) * jumps[taken[-1]] / jumps[REACH + 1 - last :][:states].sum()
            weight *= emissions[at, state] * (1 if state else NULL_PROBABILITY)
            last = state or last
        weight *= jumps[REACH + states + 1 - last]
        expected[range(observations), path] += weight
        np.add.at(expected_jumps, taken, weight)
    counts = np.zeros(2 * REACH)
    hmm_posteriors(trellis, observations, states, np.stack([jumps, jumps[::-1]]), counts)
    assert trellis.posteriors[:observations, : states + 1] == pytest.approx(
        expected / expected[0].sum(), abs=1e-5
    )
    assert counts == pytest.approx(expected_jumps / expected[0].sum(), abs=1e-5)


def grid(*links):
    links_grid = np.zeros((5, 5), bool)
    links_grid[tuple(zip(*links, strict=True))] = True
    return links_grid


def test_grow_diag_final_and():
    forward, backward = grid((0, 0), (0, 1), (4, 4), (1, 2)), grid((0, 0), (3, 0), (1, 2))
    # (0, 1) grows from a shared link, (4, 4) joins two free words, and (3, 0) does neither.
    assert (grow_diag_final_and(forward, backward) == grid((0, 0), (0, 1), (1, 2), (4, 4))).all()


def side(sentences, anchors=None):
    words = ragged(sentences)
    marks = np.zeros(len(words.values), np.int32)
    marks[: len(anchors or [])] = anchors or []
    return Side(words, marks, ragged([[]] * 100))


@pytest.fixture(scope="module")
def sources():
    random = np.random.default_rng(0)
    return [random.choice(30, random.integers(3, 8), replace=False).tolist() for _ in range(300)]


def test_a_reversed_cipher_with_a_spare_word_is_aligned(sources):
    targets = [[word + 40 for word in reversed(sentence)] + [99] for sentence in sources]
    links = align(side(sources), side(targets), 4, 0.3, lambda _: None)
    for number, sentence in enumerate(sources):
        assert row(links, number).tolist() == [(at, len(sentence) - 1 - at) for at in range(len(sentence))]


def test_a_strict_anchor_links_only_to_its_like(sources):
    links = align(side(sources, [1, 2, 0]), side(sources, [0, 0, -1]), 4, 0.3, lambda _: None)
    assert [link for link in row(links, 0).tolist() if link[0] < 2] == [(0, 2)]


def test_words_that_the_sample_lacked_are_learnt_by_one_recount(sources):
    def sides(sentences):
        return side(sentences), side([[word + 40 for word in sentence[::-1]] for sentence in sentences])

    known = Aligner(*sides(sources)).learn(4, lambda _: None)
    later = [[30 + word if word < 5 else word for word in sentence] for sentence in sources]
    aligner = Aligner(*sides(later))
    links = links_from(aligner.beliefs(aligner.recount(known)), *sides(later), 0.3)
    for number, sentence in enumerate(later):
        assert row(links, number).tolist() == [(at, len(sentence) - 1 - at) for at in range(len(sentence))]
