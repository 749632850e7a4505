import numpy as np
import pytest

from tsugiki.evaluation.bleu import bleu_statistics
from tsugiki.training.tuning.mert import line_search, mert
from tsugiki.training.tuning.pool import RIBES_SUM, SENTENCES, STATISTICS, merge, new_pool, objective
from tsugiki.training.tuning.risk import minimum_risk


def pool_of(ribes_share):
    """The first feature tells how good a translation is, and the other two are noise."""
    random, reference, lists = np.random.default_rng(0), np.arange(12, dtype=np.int32), []
    for _ in range(60):
        rows = np.zeros((15, 3 + STATISTICS))
        for one in rows:
            wrong = random.random(12) < random.random() * 0.6
            bleu_statistics(np.where(wrong, 99, reference).astype(np.int32), reference, one[3:])
            one[:3] = -wrong.sum() / 4, *random.normal(size=2)
            one[3 + RIBES_SUM], one[3 + SENTENCES] = 1 - wrong.mean(), 1
        lists.append(rows)
    return new_pool(lists, ribes_share)


def score(pool, model_scores):
    chosen = pool.offsets[:-1] + model_scores.reshape(60, 15).argmax(axis=1)
    return objective(pool.statistics[chosen].sum(axis=0), pool.ribes_share)


def test_a_line_search_is_at_least_as_good_as_a_fine_grid():
    pool = pool_of(0.0)
    heights, slopes = pool.features @ [0.1, 1, 0.5], pool.features @ [0.3, -1.5, 0]
    best, step = line_search(pool, heights, slopes)
    assert best == pytest.approx(score(pool, heights + step * slopes))
    assert (
        best >= max(score(pool, heights + step * slopes) for step in np.linspace(-0.999, 0.999, 400)) - 1e-9
    )


@pytest.mark.parametrize("tuner", [mert, minimum_risk])
@pytest.mark.parametrize("ribes_share", [0.0, 0.5, 1.0])
def test_tuning_finds_the_telling_feature_and_leaves_fixed_weights(tuner, ribes_share):
    pool, start = pool_of(ribes_share), np.array([-0.2, 0.5, 0.01])
    options = (np.random.default_rng(1),) if tuner is mert else (start, 10.0)
    tuned = tuner(pool, start, np.array([True, True, False]), *options)
    assert tuned[2] == start[2]
    assert score(pool, pool.features @ start) < 75
    assert score(pool, pool.features @ tuned) > score(pool, pool.features[:, 0]) - 2


def test_merging_keeps_each_translation_once():
    old, new = np.array([[1.0, 2], [2, 1]]), np.array([[2.0, 1], [3, 0]])
    assert merge(old, new).tolist() == [[1, 2], [2, 1], [3, 0]]


def test_each_dev_set_is_given_its_own_length():
    """Long output suits the first set, and short output the second."""
    lists = []
    for number, wanted in enumerate((12, 6)):
        for _ in range(30):
            rows, reference = np.zeros((3, 2 + STATISTICS)), np.arange(wanted, dtype=np.int32)
            for one, length in zip(rows, (6, 9, 12), strict=True):
                bleu_statistics(np.arange(length, dtype=np.int32), reference, one[2:])
                one[number], one[2 + SENTENCES] = length, 1
            lists.append(rows)
    pool, start = new_pool(lists, 0.0, np.array([0, 30, 60])), np.zeros(2)
    first, second = minimum_risk(pool, start, np.ones(2, bool), start, 10)
    assert first > 0.5 and second < -0.5
