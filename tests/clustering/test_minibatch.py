import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_lessons import kmeans, lloyd, minibatch_kmeans
from tests.clustering.helpers import (
    assert_consistent,
    assert_identical,
    column,
    grid_blobs,
    problems,
    quick,
    seeds,
)


@pytest.mark.parametrize("batch_size", [1, 3, 1024])
def test_twelve_squares_fill_ten_clusters(batch_size):
    X = column(*np.arange(12) ** 2)
    for seed in range(10):
        assert (
            len(set(minibatch_kmeans(X, 10, batch_size=batch_size, random_state=seed).labels)) == 10
        )


def test_rare_distinct_points_fill_the_clusters():
    X = np.zeros((50_000, 1))
    X[[7, 40_000], 0] = 1, 2
    assert sorted(minibatch_kmeans(X, 3, batch_size=8, random_state=0).centroids.ravel()) == [
        0,
        1,
        2,
    ]


def test_comes_close_to_lloyd_from_the_true_centres():
    X, centres = grid_blobs(side=5, size=2000, spread=0.2)
    result = minibatch_kmeans(X, 25, random_state=0)
    assert result.converged
    assert result.inertia < 1.005 * lloyd(X, centres).inertia


@pytest.mark.parametrize("outliers", [[1e9], [1e4], [1e200], [1e9, -1e7, 1e5]])
@pytest.mark.parametrize("n", [1500, 10_000])
def test_far_rows_that_the_sample_misses_get_their_own_centroids(outliers, n):
    X, _ = grid_blobs(side=2, size=n, spread=0.1)
    X[np.arange(len(outliers)) * n + 7] = np.array(outliers)[:, None]
    k = 4 + len(outliers)
    least = kmeans(X, k, random_state=0).inertia
    for seed in range(6):
        assert minibatch_kmeans(X, k, random_state=seed).inertia < 1.01 * least


@pytest.mark.parametrize("scale", [1e-250, 1e250])
def test_a_far_row_is_found_where_the_inertia_is_beyond_range(scale):
    X, _ = grid_blobs(side=2, size=5000, spread=0.1)
    X[7] = 1e9
    labels = minibatch_kmeans(X * scale, 5, batch_size=64, random_state=0).labels
    assert sorted(np.bincount(labels)) == [1, 4999, 5000, 5000, 5000]


def test_a_far_row_is_left_alone_if_it_is_not_worth_a_centroid_or_the_start_is_given():
    X, centres = grid_blobs(side=2, size=5000, spread=0.1)
    X[7] = 10
    assert np.bincount(minibatch_kmeans(X, 4, random_state=0).labels).min() >= 4999
    X[7] = 1e9
    result = minibatch_kmeans(X, 4, init=centres, batch_size=8, random_state=0)
    assert result.inertia > 1e18


def test_max_iter_counts_passes_over_the_data():
    X, _ = grid_blobs(side=2, size=25, spread=0.3)
    result = minibatch_kmeans(X, 4, batch_size=20, max_iter=2, random_state=0)
    assert (result.n_iter, result.converged) == (10, False)


@quick
@given(problems(), seeds, st.sampled_from([2, 16, 1024]))
def test_results_are_consistent_full_and_repeatable(problem, seed, batch_size):
    X, k = problem
    options = {"batch_size": batch_size, "max_iter": 2, "random_state": seed}
    result = minibatch_kmeans(X, k, **options)
    assert_consistent(X, result)
    assert set(result.labels) == set(range(k))
    assert_identical(result, minibatch_kmeans(X, k, **options))


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_memory_mapped_array_is_not_loaded(tmp_path, monkeypatch, order):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    X = np.random.default_rng(0).random((200_000, 32), dtype=np.float32)
    np.save(tmp_path / "X.npy", np.asarray(X, order=order))
    expected = minibatch_kmeans(X, 4, random_state=0)
    tracemalloc.start()
    result = minibatch_kmeans(np.load(tmp_path / "X.npy", mmap_mode="r"), 4, random_state=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 3
    assert_identical(result, expected)


def test_a_missing_value_that_no_batch_meets_is_still_refused():
    X = np.random.default_rng(0).normal(size=(200_000, 1))
    X[-1] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        minibatch_kmeans(X, 2, batch_size=8, random_state=0)
