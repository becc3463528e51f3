"""Which cluster each point is in: the bookkeeping behind every algorithm here."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_centroids, as_cluster_count, as_table
from .kernels.distances import sum_errors
from .kernels.lanes import LANES
from .kernels.nearest import relabel
from .kernels.running import run_in_parts, thread_count
from .kernels.sums import write_means
from .points import Points


class Assignment:
    """Centroids, and labels that are always the nearest of them.

    It remembers enough to skip the points whose label cannot have changed, and keeps each
    cluster's sum as points come and go, unless ``with_means`` is false.
    """

    def __init__(self, points: Points, centroids: np.ndarray, *, with_means: bool = True) -> None:
        k = len(centroids)
        self.points, self.centroids = points, centroids
        shape = -(-points.n // LANES), LANES
        labels, margins = np.full(shape, k, np.int32), np.zeros(shape, np.float32)
        self.labels = labels.reshape(-1)[: points.n]
        self._steps = points.steps(k)
        # Each thread keeps its own sums, which must stay small beside the data.
        self._threads = min(thread_count(self._steps), max(1, points.n // (4 * k)))
        self._sums = np.zeros((self._threads, k if with_means else 0, 2, points.d))
        self._counts = np.zeros((self._threads, k), np.int64)
        state = labels, margins, self._sums, self._counts
        self._relabel = partial(relabel, points.values, *points.frame, *state)
        self.assign_to_nearest(centroids)

    def assign_to_nearest(self, centroids: np.ndarray) -> int:
        """Give each point the nearest of these centroids. Return how many labels changed."""
        task = partial(self._relabel, self.centroids, centroids)
        self.centroids = centroids
        return sum(run_in_parts(task, self.points.n, self._steps, self._threads))

    def means(self) -> np.ndarray:
        """Return the mean of each cluster. An empty cluster keeps its centroid."""
        means = self.centroids.copy()
        write_means(self._sums, self._counts, means)
        return means

    def sizes(self) -> np.ndarray:
        """Return the number of points in each cluster."""
        return self._counts.sum(axis=0)

    def inertia(self) -> float:
        """Return the sum of squared distances from the points to their centroids."""
        X, n = self.points.values, self.points.n
        errors = np.empty(-(-n // LANES))
        run_in_parts(
            lambda start, stop, _: sum_errors(X, self.labels, self.centroids, errors, start, stop),
            n,
            5 * X.size,
        )
        return float(errors.sum())


def first_assignment(X: ArrayLike, centroids: ArrayLike) -> Assignment:
    """Check a caller's data and starting centroids, and give each point the nearest."""
    table = as_table(X)
    start = as_centroids(centroids, table)
    as_cluster_count(len(start), len(table))
    points = Points(table, start)
    return Assignment(points, points.scaled(start))
