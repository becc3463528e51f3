"""Mini-batch k-means (lesson 5): each centroid is the running mean of all the points it has won.

The method is Sculley's (2010). ``minibatch_step`` is the whole idea, and ``follow_batches`` repeats
it. ``minibatch_start.py`` sees to it that the start is good.
"""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Seed, as_cluster_count, as_count, as_generator, as_table
from .kernels import Assignment
from .labelling import survey
from .minibatch_start import Fit, best_fit
from .result import Clustering
from .sampling import draw_below
from .units import Units, as_points_and_centroids

CALM = 1e-5  # A batch is calm if moving the centroids saves less than this share of its inertia.
CALM_BATCHES = 10


def minibatch_step(
    batch: np.ndarray, centroids: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Return the centroids and their counts after one batch, and whether the batch was calm."""
    batch, c, units = as_points_and_centroids(batch, centroids)
    clusters = Assignment(batch, c)  # Each point of the batch goes to its nearest centroid.
    m, batch_means = clusters.sizes(), clusters.means()

    # A centroid that is the mean of v points, and wins m more, moves m / (v + m) of the way
    # to their mean. That fraction is the learning rate, and v is the centroid's count.
    # Where v + m is 0, dividing by 1 leaves the centroid where it is.
    rate = (m / np.maximum(counts + m, 1))[:, None]
    moves = rate * (batch_means - c)
    c = np.where(rate == 1, batch_means, c + moves)  # Going all the way, it lands exactly.

    is_calm = (m[:, None] * moves**2).sum() <= CALM * clusters.inertia()
    return units.restore(c), counts + m, bool(is_calm)


def follow_batches(
    table: np.ndarray, centroids: np.ndarray, size: int, max_batches: int, rng: np.random.Generator
) -> tuple[np.ndarray, int, bool]:
    """Return (centroids, batches, converged) after ten calm batches in a row, or max_batches."""
    n, counts = len(table), np.zeros(len(centroids), np.int64)
    n_batches = n_calm = 0
    while n_calm < CALM_BATCHES and n_batches < max_batches:
        batch = table if size == n else table[draw_below(n, size, rng)]  # Random rows.
        centroids, counts, is_calm = minibatch_step(batch, centroids, counts)
        n_batches += 1
        n_calm = (n_calm + 1) if is_calm else 0
    return centroids, n_batches, n_calm == CALM_BATCHES


def minibatch_kmeans(
    X: ArrayLike,
    n_clusters: int,
    *,
    batch_size: int = 1024,
    init: str | ArrayLike = "k-means++",
    n_init: int = 1,
    max_iter: int = 100,
    random_state: Seed = None,
) -> Clustering:
    """Cluster ``X`` from small random batches of its rows, then label every row.

    Each batch is assigned to the centroids. One that was the mean of v points, and wins m more,
    moves ``m / (v + m)`` of the way to their mean. To read that step:

        from kmeans_lessons.clustering import minibatch
        minibatch??

    It stops when ten batches in a row have barely moved the centroids, or after ``max_iter``
    passes' worth of rows. ``n_iter`` counts the batches. A memory-mapped array is never loaded
    whole. The other arguments are those of ``kmeans``.
    """
    table, rng = as_table(X), as_generator(random_state)
    n, k = len(table), as_cluster_count(n_clusters, len(table))
    n_init, size = as_count(n_init, "n_init"), min(as_count(batch_size, "batch_size"), n)
    max_batches = as_count(max_iter, "max_iter") * n // size

    def fit_from(start: np.ndarray) -> Fit:
        centroids, n_batches, converged = follow_batches(table, start, size, max_batches, rng)
        return survey(table, centroids), n_batches, converged

    end, n_batches, converged = best_fit(fit_from, table, k, init, n_init, size, rng)
    result = Clustering(end.centroids, end.labels, end.inertia, n_batches, converged)
    return result.in_units(Units.of(X))
