from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from sklearn.datasets import load_iris, make_blobs

from kmeans_lessons import kmeans, kmeans_plusplus, lloyd
from kmeans_lessons.clustering import fitting
from tests.clustering.helpers import (
    assert_consistent,
    assert_identical,
    column,
    grid_blobs,
    problems,
    quick,
    same_groups,
    seeds,
    squared_distances,
)

IRIS = load_iris().data


@pytest.mark.parametrize(
    ("k", "least"), [(3, 78.8514414261), (6, 39.0399872461), (10, 25.83405482)]
)
def test_reaches_the_proven_minimum_on_iris(k, least):
    assert [kmeans(IRIS, k, random_state=s).inertia for s in range(10)] == pytest.approx(
        [least] * 10
    )


@pytest.mark.parametrize("seed", range(5))
def test_matches_exhaustive_search(seed):
    X = np.random.default_rng(seed).normal(size=(8, 2))
    members = np.eye(3)[list(product(range(3), repeat=8))]
    explained = ((members.mT @ X) ** 2).sum(axis=2) / np.maximum(members.sum(axis=1), 1)
    least = (X**2).sum() - explained.sum(axis=1).max()
    assert kmeans(X, 3, random_state=seed).inertia == pytest.approx(least)


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_swaps_find_every_cluster_where_plain_runs_do_not(init):
    X, centres = grid_blobs(side=7, size=100, spread=0.2)

    def n_perfect(swap):
        fits = [kmeans(X, 49, init=init, swap=swap, random_state=seed) for seed in range(10)]
        return sum(len(set(fit.predict(centres))) == 49 for fit in fits)

    assert n_perfect(swap=True) == 10
    assert n_perfect(swap=False) < 5


def test_swaps_find_small_clusters_beside_large_ones():
    centres = [[0, 0], [12, 0], [0, 12], [60, 0], [75, 0], [60, 15], [75, 15]]
    X, truth = make_blobs([3000] * 3 + [60] * 4, centers=centres, random_state=0)
    for seed in range(10):
        assert same_groups(kmeans(X, 7, init="random", random_state=seed).labels, truth)


@pytest.mark.parametrize("draw", ["uniform", "normal"])
def test_breathing_improves_on_swaps_where_many_clusters_share_no_groups(draw, monkeypatch):
    X = getattr(np.random.default_rng(0), draw)(size=(2000, 2))
    results = [kmeans(X, 60, random_state=seed) for seed in range(4)]
    monkeypatch.setattr(fitting, "MANY_CLUSTERS", 60)
    gains = [1 - r.inertia / kmeans(X, 60, random_state=s).inertia for s, r in enumerate(results)]
    assert min(gains) >= 0
    assert np.mean(gains) > 0.005
    for result in results:
        assert result.converged
        assert_consistent(X, result)


@pytest.mark.parametrize(("n_distinct", "copies"), [(40, 1), (41, 1), (41, 30), (45, 3), (90, 2)])
@pytest.mark.parametrize("offset", [0, 1e15])
def test_many_clusters_for_barely_enough_points_are_all_filled(n_distinct, copies, offset):
    X = np.repeat(np.arange(n_distinct)[:, None] + offset, copies, axis=0)
    result = kmeans(X, 40, random_state=0)
    assert set(result.labels) == set(range(40))
    assert_consistent(X, result)


def test_an_array_as_init_is_plain_lloyd():
    assert_identical(kmeans(IRIS, 3, init=IRIS[:3], n_init=5), lloyd(IRIS, IRIS[:3]))


def test_without_swaps_it_is_seeding_then_lloyd_and_restarts_keep_the_best():
    rng = np.random.default_rng(1)
    runs = [lloyd(IRIS, kmeans_plusplus(IRIS, 8, random_state=rng)) for _ in range(6)]
    assert len({run.inertia for run in runs}) > 1
    assert_identical(kmeans(IRIS, 8, swap=False, random_state=1), runs[0])
    best = min(runs, key=lambda run: run.inertia)
    assert_identical(kmeans(IRIS, 8, swap=False, n_init=6, random_state=1), best)


@pytest.mark.parametrize("max_iter", [1, 300])
def test_random_starts_on_duplicates_leave_no_cluster_empty(max_iter):
    X = column(*[0] * 200, 1, 2, 3, 4)
    result = kmeans(X, 5, init="random", swap=False, max_iter=max_iter, random_state=0)
    assert set(result.labels) == set(range(5))
    assert_consistent(X, result)


@quick
@given(problems(), seeds)
def test_results_are_consistent_full_repeatable_and_helped_by_swaps(problem, seed):
    X, k = problem
    before = X.copy()
    result = kmeans(X, k, random_state=seed)
    assert_consistent(X, result)
    assert result.converged
    assert set(result.labels) == set(range(k))
    assert result.inertia <= kmeans(X, k, swap=False, random_state=seed).inertia
    assert_identical(result, kmeans(X, k, random_state=seed))
    np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize("make", [int, np.int64, np.random.default_rng, np.random.RandomState])
def test_every_kind_of_seed_repeats(make):
    first, again, other = (kmeans_plusplus(IRIS, 5, random_state=make(s)) for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_plain_plusplus_draws_by_squared_distance():
    rng, X, n = np.random.default_rng(0), column(0, 1, 3), 4000
    drawn = Counter(
        tuple(kmeans_plusplus(X, 2, greedy=False, random_state=rng).ravel()) for _ in range(n)
    )
    weights = {(0, 1): 0.1, (0, 3): 0.9, (1, 0): 0.2, (1, 3): 0.8, (3, 0): 9 / 13, (3, 1): 4 / 13}
    shares = {pair: 3 * count / n for pair, count in drawn.items()}
    assert shares == pytest.approx(weights, abs=0.06)


@quick
@given(problems(), seeds)
def test_greedy_plusplus_matches_a_plain_numpy_version(problem, seed):
    X, k = problem
    rng = np.random.default_rng(seed)
    chosen = [int(rng.random() * len(X))]
    for draws in rng.random((k, 2 + int(np.log(k))))[:-1]:
        weights = squared_distances(X, X[chosen]).min(axis=1)
        candidates = np.searchsorted(weights.cumsum(), draws * weights.sum(), side="right")
        left = np.minimum(weights[:, None], squared_distances(X, X[candidates])).sum(axis=0)
        chosen.append(candidates[np.argmax(left <= left.min() * (1 + 1e-12))])
    np.testing.assert_array_equal(kmeans_plusplus(X, k, random_state=seed), X[chosen])
