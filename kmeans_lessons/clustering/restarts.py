"""Restarts (lesson 3): run Lloyd's algorithm from several starts, and keep the best run."""

from dataclasses import replace

import numpy as np

from .inputs import too_few_distinct
from .kernels import cluster_sizes, map_runs, summarise
from .lloyd_algorithm import lloyd
from .plusplus import kmeans_plusplus
from .result import Clustering
from .sampling import sample_rows


def best_of_restarts(
    X: np.ndarray, k: int, init: str, n_init: int, max_iter: int, rng: np.random.Generator
) -> Clustering:
    """Return the run with the least inertia, of ``n_init`` runs from different starts."""
    starts = (draw_start(X, k, init, rng) for _ in range(n_init))
    runs = map_runs(lambda start: lloyd_with_no_empty(X, start, max_iter), starts, X, k, n_init)
    return min(runs, key=lambda run: run.inertia)


def draw_start(X: np.ndarray, k: int, init: str, rng: np.random.Generator) -> np.ndarray:
    """Return k rows of ``X``, drawn in the way that ``init`` names."""
    if init == "k-means++":
        return kmeans_plusplus(X, k, random_state=rng)
    if init == "random":
        return X[sample_rows(len(X), k, rng)]
    raise ValueError(f'init must be "k-means++", "random" or an array, not {init!r}.')


def lloyd_with_no_empty(X: np.ndarray, centroids: np.ndarray, max_iter: int) -> Clustering:
    """Run ``lloyd``. If a cluster ends empty, move it to the worst-served point and carry on.

    Lesson 2 leaves an empty cluster where it is. ``kmeans`` promises k clusters, so it cannot.
    """
    run, k = lloyd(X, centroids, max_iter=max_iter), len(centroids)
    while np.count_nonzero(sizes := cluster_sizes(run.labels, k)) < k:
        if run.inertia == 0:
            raise too_few_distinct(int(np.count_nonzero(sizes)), k)
        clusters, centroids = summarise(X, run.labels, run.centroids), run.centroids.copy()
        centroids[sizes.argmin()] = clusters.farthest[clusters.radii.argmax()]
        rest = lloyd(X, centroids, max_iter=max_iter - run.n_iter)
        run = replace(rest, n_iter=run.n_iter + rest.n_iter)
    return run


def better(run: Clustering, other: Clustering) -> Clustering:
    """Return ``other`` if it has less inertia, by more than rounding, and otherwise ``run``."""
    return other if other.inertia < run.inertia * (1 - 1e-12) else run
