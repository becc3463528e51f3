"""The parts of choose_k's verdict: valleys, single clouds and the rules that read them."""

import numpy as np
import pandas as pd
import pytest

from kmeans_lessons import kmeans
from kmeans_lessons.clustering.gap import GapStatistic, single_cloud
from kmeans_lessons.clustering.valleys import Valleys, spread_ties
from kmeans_lessons.clustering.verdict import best_split, weigh


def groups(X, k, rng):
    return Valleys(X, rng).groups(kmeans(X, k, swap=False, random_state=rng))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.random((2000, 2)),
        lambda rng: rng.standard_t(3, (2000, 1)),
        lambda rng: rng.normal(size=(100, 150)),
        lambda rng: np.log(rng.integers(1, 6, (1000, 2))),
    ],
)
def test_no_cut_of_one_cloud_shows_a_valley(draw):
    rng = np.random.default_rng(0)
    assert {groups(draw(rng), k, rng) for k in range(2, 11)} == {1}


@pytest.mark.parametrize("seed", range(4))
def test_valleys_count_the_groups_however_finely_they_are_cut(seed):
    rng = np.random.default_rng(seed)
    X = np.repeat(np.eye(3) * 20, [300, 100, 40], axis=0) + rng.normal(size=(440, 3))
    for points in X, X.round(), X * 1e-6 + 1000:
        assert [groups(points, k, rng) for k in (3, 5)] == [3, 3]


def test_ties_fill_their_steps_but_not_a_real_space():
    X = np.repeat([[1.0, 7], [2, 7], [3, 7], [20, 7], [21, 7]], 400, axis=0)
    spread = spread_ties(X, np.random.default_rng(0))
    assert np.histogram(spread[:, 0], 6, (0.5, 3.5))[0].min() > 100
    assert not ((spread[:, 0] > 4) & (spread[:, 0] < 19)).any()
    assert (spread[:, 1] == 7).all()


@pytest.mark.parametrize("shape", [np.exp, np.round, np.sign])
def test_a_single_cloud_keeps_the_values_and_their_correlations(shape):
    rng = np.random.default_rng(0)
    X = shape(0.5 * (rng.normal(size=(500, 1)) + rng.normal(size=(500, 3))))
    cloud = single_cloud(X, rng)
    np.testing.assert_array_equal(np.sort(cloud, axis=0), np.sort(X, axis=0))
    np.testing.assert_allclose(np.corrcoef(cloud.T), np.corrcoef(X.T), atol=0.03)
    assert (cloud != X).mean() > 0.3


def test_the_gap_of_uncorrelated_columns_is_that_to_a_shuffled_copy():
    rng = np.random.default_rng(0)
    X = np.repeat([[10, 0], [-10, 0], [0, 10], [0, -10]], 100, axis=0) + rng.normal(size=(400, 2))
    shuffled = kmeans(rng.permuted(X, axis=0), 4, random_state=0).inertia
    expected = np.log(shuffled / kmeans(X, 4, random_state=0).inertia)
    assert GapStatistic(X, rng).at(4).gap == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize(
    ("groups", "gaps", "evidence", "k"),
    [
        ([1, 1, 1, 1], [0, 0, 0, 0], "none", 5),
        ([1, 1, 1, 1], [0, 1, 1, 0], "overlapping", 3),
        ([2, 2, 2, 2], [0, 0, 0, 0], "separate", 2),
        ([2, 2, 2, 2], [0, 0, 0, 1], "separate", 5),
        ([2, 3, 4, 4], [1, 1, 1, 0], "separate", 4),
        ([1, 2, 2, 1], [1, 0, 0, 0], "separate", 3),
        ([1, 1, 1, np.nan], [0, 0, 0, np.nan], "none", 2),
    ],
)
def test_the_rules(groups, gaps, evidence, k):
    columns = {"silhouette": [0.5, 0.4, 0.3, 0.6], "groups": groups, "gap": gaps, "gap_needed": 0.1}
    table = pd.DataFrame(columns, index=range(2, 6))
    assert (weigh(table)[0], best_split(table)) == (evidence, k)
