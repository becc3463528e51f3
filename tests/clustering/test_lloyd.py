import dataclasses
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris, make_blobs

from kmeans_lessons import lloyd, lloyd_steps
from tests.clustering.helpers import (
    assert_consistent,
    assert_identical,
    column,
    problems,
    quick,
    squared_distances,
)

LINE = column(0, 1, 2, 10, 11, 12)


def test_each_step_of_a_worked_example():
    steps = list(lloyd_steps(LINE, column(0, 1)))
    assert [step.centroids.ravel().tolist() for step in steps] == [[0, 1], [0, 7.2], [1, 11]]
    assert steps[0].labels.tolist() == [0, 1, 1, 1, 1, 1]
    assert [(step.n_iter, step.converged) for step in steps] == [(0, False), (1, False), (2, True)]
    assert steps[-1].inertia == 4


def test_a_run_cut_short_has_labels_that_fit_its_centroids():
    result = lloyd(LINE, column(0, 1), max_iter=1)
    assert result.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert not result.converged
    assert_consistent(LINE, result)


def test_an_empty_cluster_keeps_its_centroid():
    assert lloyd(LINE, column(0, 10, 1e30)).centroids.ravel().tolist() == [1, 11, 1e30]


def test_a_tie_goes_to_the_lower_label():
    assert lloyd(column(0, 2), column(2, 0)).predict([[1]]).tolist() == [0]


def test_a_result_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        lloyd(LINE, column(0, 1)).inertia = 0


@pytest.mark.parametrize(
    ("X", "k"),
    [
        (load_iris().data, 3),
        (load_digits().data, 10),
        (make_blobs(20_000, 5, centers=30, cluster_std=3, random_state=0)[0], 31),
    ],
)
def test_agrees_with_scikit_learn_from_the_same_start(X, k):
    start = X[:: len(X) // k][:k]
    ours, theirs = lloyd(X, start), KMeans(k, init=start, n_init=1, tol=0).fit(X)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.centroids, theirs.cluster_centers_, atol=1e-9)
    assert ours.inertia == pytest.approx(theirs.inertia_)


@quick
@given(problems())
def test_labels_stay_nearest_and_inertia_never_rises(problem):
    X, k = problem
    steps = list(lloyd_steps(X, X[:k]))
    for step in steps:
        assert_consistent(X, step)
    assert all(after.inertia <= before.inertia * (1 + 1e-12) for before, after in pairwise(steps))
    assert steps[-1].converged
    assert_identical(steps[-1], lloyd(X, X[:k]))


@quick
@given(problems())
def test_centroids_are_the_exact_means(problem):
    X, k = problem
    result = lloyd(X, X[:k])
    for label in set(result.labels):
        members = X[result.labels == label, 0]
        mean = float(sum(map(Fraction, members)) / len(members))
        assert result.centroids[label, 0] == pytest.approx(mean, 3e-16, 1e-28 * np.abs(X).max())


@pytest.mark.parametrize("d", [2, 50, 700])
def test_points_a_hair_from_a_boundary_go_to_the_right_side(d):
    rng = np.random.default_rng(d)
    centroids = rng.normal(size=(2, d))
    axis = centroids[1] - centroids[0]
    sideways = rng.normal(size=(500, d))
    sideways -= np.outer(sideways @ axis, axis) / (axis @ axis)
    hairs = rng.choice([-1, 1], 500) * np.geomspace(1e-12, 1e-4, 500)
    X = centroids.mean(axis=0) + sideways + np.outer(hairs, axis)
    np.testing.assert_array_equal(lloyd(X, centroids, max_iter=0).labels, hairs > 0)


def test_predict_handles_more_rows_than_one_block():
    X = np.random.default_rng(0).normal(size=(70_000, 2))
    result = lloyd(X[:100], X[:5])
    expected = squared_distances(X, result.centroids).argmin(axis=1)
    np.testing.assert_array_equal(result.predict(X), expected)
