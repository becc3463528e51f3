"""Breathing (after Fritzke's breathing k-means): several swaps at once, for many clusters.

Where many centroids share data that has no clear groups, no single swap helps much: its
neighbours must all shift to make room. A *breath* lets them.

1. Breathe in: add a few centroids, in clusters with a large inertia. Run Lloyd's algorithm.
2. Breathe out: remove as many, those that are least missed. Run Lloyd's algorithm.

Each breath goes on from the last, even if that raised the inertia, and so the search can climb out
of a local minimum. The breaths get shallower, and the best clustering on the way is kept.
"""

import numpy as np

from .definitions import squared_distances
from .kernels import removal_costs, summarise
from .lloyd_algorithm import lloyd
from .restarts import better, lloyd_with_no_empty
from .result import Clustering
from .sampling import draw_below

N_BREATHS = 32
ROUNDS = 20  # Of Lloyd's algorithm, after each half of a breath.


def breathe(X: np.ndarray, run: Clustering, max_iter: int, rng: np.random.Generator) -> Clustering:
    """Return the best clustering that a series of breaths reaches from ``run``."""
    k, rounds = len(run.centroids), min(ROUNDS, max_iter)
    deepest = min(k // 6, len(X) - k)  # How many centroids the first breath adds and removes.
    centroids, inertias = run.centroids, summarise(X, run.labels, run.centroids).inertias
    best, least = centroids, run.inertia
    # The depth falls from `deepest` to 1, by the same factor at each breath.
    for depth in np.geomspace(deepest, 1, N_BREATHS).round().astype(int):
        centroids, _ = after_lloyd(X, with_more(X, centroids, inertias, depth, rng), rounds)
        centroids, inertias = after_lloyd(X, with_fewer(X, centroids, depth), rounds)
        if inertias.sum() < least:
            best, least = centroids, inertias.sum()
    return better(run, lloyd_with_no_empty(X, best, max_iter))


def after_lloyd(X: np.ndarray, centroids: np.ndarray, rounds: int) -> tuple[np.ndarray, np.ndarray]:
    """Run Lloyd's algorithm, and return the centroids and each cluster's inertia."""
    run = lloyd(X, centroids, max_iter=rounds)
    return run.centroids, summarise(X, run.labels, run.centroids).inertias


def with_more(
    X: np.ndarray, centroids: np.ndarray, inertias: np.ndarray, depth: int, rng: np.random.Generator
) -> np.ndarray:
    """Give ``depth`` clusters with a large inertia a second centroid, right beside the first."""
    luck = 1 + rng.random(len(inertias))  # So that the same clusters are not chosen every time.
    widest = centroids[np.argsort(-inertias * luck, kind="stable")[:depth]]
    directions = X[draw_below(len(X), depth, rng)] - widest
    return np.concatenate([centroids, widest + 0.001 * directions])


def with_fewer(X: np.ndarray, centroids: np.ndarray, depth: int) -> np.ndarray:
    """Remove the ``depth`` centroids that are least missed, but never two neighbours."""
    costs = removal_costs(X, centroids)  # For each centroid, that rise if it alone were removed.
    removed = []
    for _ in range(depth):
        j = costs.argmin()
        removed.append(j)
        # Its nearest neighbour takes over its points, and so must stay.
        apart = squared_distances(centroids[[j]], centroids)[0]
        apart[j] = np.inf
        costs[j] = costs[apart.argmin()] = np.inf
    return np.delete(centroids, removed, axis=0)
