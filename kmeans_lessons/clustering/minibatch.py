"""Mini-batch k-means (Sculley, 2010): each centroid is the running mean of all it was given."""

import numpy as np
from numpy.typing import ArrayLike

from .assignment import Assignment
from .inputs import Seed, as_centroids, as_cluster_count, as_count, as_generator, as_table
from .points import Points, distinct_rows, require_distinct
from .result import Clustering, empty_clusters, label_table, measure_blocks
from .runs import best_run, farthest_members
from .seeding import draw_below, sample_rows
from .swaps import directed_swaps

CALM = 1e-5  # A batch is calm if the centroids' moves are worth less than this share of inertia.
CALM_BATCHES = 10
SEEDING_ROUNDS = 10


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
    """Cluster ``X`` from small random batches of its rows, then label every row once.

    It stops when ten batches in a row have barely moved the centroids, or after ``max_iter``
    passes' worth of rows. ``n_iter`` counts the batches. A memory-mapped array is never loaded
    whole. The other arguments are those of ``kmeans``.
    """
    table = as_table(X)
    n, k = len(table), as_cluster_count(n_clusters, len(table))
    batch_size = min(as_count(batch_size, "batch_size"), n)
    max_batches = as_count(max_iter, "max_iter") * n // batch_size
    rng = as_generator(random_state)
    centroids = starting_centroids(table, k, init, n_init, batch_size, rng)
    counts = np.zeros(k, np.int64)

    n_batches = calm_batches = 0
    while calm_batches < CALM_BATCHES and n_batches < max_batches:
        batch = table if batch_size == n else table[draw_below(n, batch_size, rng)]
        centroids, counts, is_calm = minibatch_step(batch, centroids, counts)
        calm_batches = calm_batches + 1 if is_calm else 0
        n_batches += 1

    labels, inertia = label_table(table, centroids)
    while (empty := empty_clusters(labels, k)).size:
        require_distinct(table, k)
        if not isinstance(init, str):
            break
        centroids[empty[0]] = _worst_served(table, centroids)
        labels, inertia = label_table(table, centroids)
    return Clustering(
        centroids, labels, inertia, n_batches, calm_batches == CALM_BATCHES
    ).named_like(X)


def minibatch_step(
    batch: np.ndarray, centroids: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Assign a batch, then update the running means. Also say whether they barely moved."""
    points = Points(batch, centroids)
    clusters = Assignment(points, points.scaled(centroids))
    sizes = clusters.sizes()
    counts = counts + sizes
    means, share = clusters.means(), (sizes / np.maximum(counts, 1))[:, None]
    moves = share * (means - clusters.centroids)
    updated = np.where(share == 1, means, clusters.centroids + moves)
    is_calm = (sizes[:, None] * moves * moves).sum() <= CALM * clusters.inertia()
    return points.unscaled(updated), counts, bool(is_calm)


def starting_centroids(
    table: np.ndarray,
    k: int,
    init: str | ArrayLike,
    n_init: int,
    batch_size: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return ``init`` if it is an array, and otherwise a quick clustering of three batches.

    Running means cannot mend a bad start, so the start gets a swap search.
    """
    n_init = as_count(n_init, "n_init")
    if not isinstance(init, str):
        return as_centroids(init, table, k)
    sample = table[sample_rows(len(table), 3 * max(batch_size, k), rng)]
    if len(distinct_rows(sample, k)) < k:
        sample = np.concatenate([sample, require_distinct(table, k)])
    run = best_run(Points(sample), k, init, n_init, SEEDING_ROUNDS, rng)
    return directed_swaps(run, SEEDING_ROUNDS).result().centroids


def _worst_served(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the row that is farthest from its nearest centroid."""

    def farthest(clusters: Assignment) -> tuple[float, np.ndarray]:
        points = clusters.points
        members, errors = farthest_members(points, clusters.labels, clusters.centroids)
        return points.unscaled(np.sqrt(errors)).max(), points.unscaled(members[errors.argmax()])

    largest, worst = max(measure_blocks(farthest, table, centroids), key=lambda pair: pair[0])
    if largest == 0:
        raise ValueError("The rows of X are too alike to fill every cluster. Use fewer clusters.")
    return worst
