import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from kmeans_lessons.clustering import (
    adjusted_rand_index,
    calinski_harabasz,
    elbow,
    silhouette_samples,
    silhouette_score,
    silhouette_scores,
    stability,
    warm_up,
)
from tests.clustering.helpers import column, grid_blobs, quick, seeds


@pytest.mark.parametrize("labels", [[0, 0, 1], [7, 7, -3], ["b", "b", "a"]])
def test_silhouettes_of_a_worked_example(labels):
    assert silhouette_samples(column(0, 2, 10), labels).tolist() == [0.8, 0.75, 0]


def test_identical_points_in_two_clusters_score_zero():
    assert silhouette_samples(column(3, 3, 3, 3), [0, 0, 1, 1]).tolist() == [0] * 4


@quick
@given(seeds, st.integers(4, 150), st.integers(1, 20))
def test_measures_agree_with_scikit_learn(seed, n, d):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    labels, other = (rng.permutation(n) % rng.integers(2, n) for _ in range(2))
    expected = metrics.silhouette_samples(X, labels)
    np.testing.assert_allclose(silhouette_samples(X, labels), expected, atol=1e-7)
    assert calinski_harabasz(X, labels) == pytest.approx(metrics.calinski_harabasz_score(X, labels))
    expected = metrics.adjusted_rand_score(labels, other)
    assert adjusted_rand_index(labels, other) == pytest.approx(expected)
    apart = [silhouette_score(X, labels), silhouette_score(X, other)]
    assert silhouette_scores(X, [labels, other]) == pytest.approx(apart)


def test_the_silhouette_stores_no_distance_matrix():
    X = np.random.default_rng(0).normal(size=(8000, 2))
    warm_up()
    tracemalloc.start()
    silhouette_score(X, X[:, 0] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * len(X)


@pytest.mark.parametrize("labels", [[0], [0, 0, 0], [0, 1, 2], [0, 0, 1]])
def test_renamed_labels_agree_fully(labels):
    assert adjusted_rand_index(labels, [f"cluster {9 - label}" for label in labels]) == 1


@pytest.mark.parametrize(
    ("ks", "inertias", "expected"),
    [
        (range(1, 8), [7, 6, 5, 4, 3, 2, 1], None),
        (range(1, 8), [7, 6.02, 4.95, 4, 3.01, 2, 1], None),
        (range(1, 5), [10, 9, 7, 1], None),
        (range(1, 5), [3, 3, 3, 3], None),
        (range(1, 5), [1, 5, 6, 7], None),
        ([1, 2], [9, 1], None),
        (range(1, 7), [100, 55, 10, 9, 8, 7], 3),
        ([16, 2, 8, 4], [7e-30, 100e-30, 9e-30, 10e-30], 4),
    ],
)
def test_elbow(ks, inertias, expected):
    assert elbow(ks, inertias) == expected


@pytest.mark.parametrize(
    ("ks", "inertias"),
    [([1, 2], [3]), ([], []), ([1, 2, 3], [3, np.nan, 1]), ([1, 1, 2], [3, 2, 1]), ([1], ["a"])],
)
def test_elbow_refuses_a_bad_curve(ks, inertias):
    with pytest.raises(ValueError, match="k"):
        elbow(ks, inertias)


def test_true_clusters_are_stable_and_others_are_not():
    X, _ = grid_blobs(side=2, size=30, spread=0.08)
    assert stability(X, 4, random_state=0) == 1
    assert stability(X, 2, random_state=0) < 0.8


def test_stability_copes_with_resamples_that_lose_distinct_points():
    assert 0 < stability(column(0, 1, 5, 6, 20), 4, random_state=0) < 1
