"""The figures and claims of lesson 5."""

import numpy as np
import pytest
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.datasets import load_digits, make_blobs

from kmeans_lessons import data, kmeans, lloyd, minibatch_kmeans
from kmeans_lessons.visuals.batches import walk_batches

BLOBS = data.load_blobs().to_numpy()
START = np.array([[0.9, 2.9], [0.1, 0.5], [1.4, 0.9], [2.1, 2.3], [3.3, 2.5]])


@pytest.mark.parametrize(("batch_size", "per_cent", "luck"), [(10, 6.9, 2.5), (1024, 2.3, 1.5)])
def test_mini_batch_has_a_price_on_the_digits(batch_size, per_cent, luck):
    """Medians of ten runs, which vary with the draws that a version of scikit-learn makes."""
    digits, seeds = load_digits().data, range(10)
    full = [KMeans(10, random_state=seed) for seed in seeds]
    mini = [MiniBatchKMeans(10, batch_size=batch_size, random_state=seed) for seed in seeds]
    usual, quick = (np.median([run.fit(digits).inertia_ for run in runs]) for runs in (full, mini))
    assert 100 * (quick / usual - 1) == pytest.approx(per_cent, abs=luck)


def test_scikit_learn_keeps_running_means():
    model = MiniBatchKMeans(1, init=[[100.0]], n_init=1)
    model.partial_fit([[1.0], [2.0], [3.0]]).partial_fit([[10.0]])
    assert model.cluster_centers_.item() == pytest.approx(4)


def test_a_step_can_raise_the_inertia_and_the_last_is_a_little_above_lloyds():
    inertias = walk_batches(BLOBS, START, 5).inertias
    assert (np.diff(inertias) > 0).any()
    assert 1 < inertias[-1] / lloyd(BLOBS, START).inertia < 1.1


def test_lloyd_finds_both_clusters_from_the_start_that_an_order_can_starve():
    found = lloyd([[0], [1], [2], [10], [11], [12]], [[-2.5], [5]])
    assert found.centroids.ravel().tolist() == [1, 11]


def test_large_batches_cost_a_fraction_of_a_per_cent_and_tiny_ones_more_in_more_steps():
    big, _ = make_blobs(200_000, n_features=16, centers=30, cluster_std=6, random_state=0)
    full = kmeans(big, 30, swap=False, random_state=0)
    tiny, large = (minibatch_kmeans(big, 30, batch_size=b, random_state=0) for b in (16, 1024))
    assert large.inertia < 1.01 * full.inertia < tiny.inertia
    assert tiny.n_iter > 3 * large.n_iter


def test_sorted_chunks_leave_most_centroids_where_the_file_begins():
    def streamed(points):
        model = MiniBatchKMeans(5, random_state=0)
        for chunk in np.array_split(points, 5):
            model.partial_fit(chunk)
        return model

    fair, skewed = streamed(BLOBS), streamed(BLOBS[BLOBS[:, 0].argsort()])
    assert -fair.score(BLOBS) < 62 < 120 < -skewed.score(BLOBS)
    assert np.sum(skewed.cluster_centers_[:, 0] < 1) >= 3
