"""The answer that every way of clustering returns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .assignment import Assignment
from .inputs import as_centroids, as_table
from .kernels.distances import write_distances
from .kernels.running import Result, map_in_threads, run_in_parts, thread_count
from .points import Points, blocks

MAX_BLOCKS_AT_ONCE = 8


@dataclass(frozen=True, eq=False)
class Clustering:
    """Centroids, with the labels and inertia that they give.

    Attributes
    ----------
    centroids : array of shape (k, d)
    labels : array of shape (n,)
        Each point's nearest centroid. A tie goes to the lower number.
    inertia : float
        The sum of squared distances from the points to those centroids.
    n_iter : int
        The number of updates in the run that ended here.
    converged : bool
        Whether that run stopped by itself, not at its limit.
    columns : tuple
        The column names, if the data was a DataFrame.
    """

    centroids: np.ndarray
    labels: np.ndarray
    inertia: float
    n_iter: int
    converged: bool
    columns: tuple[Any, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, clusters: Assignment, n_iter: int, converged: bool) -> Self:
        """Take a snapshot of an assignment, in the caller's units."""
        centroids = clusters.points.unscaled(clusters.centroids)
        inertia = clusters.points.unscaled_inertia(clusters.inertia())
        return cls(centroids, clusters.labels.copy(), inertia, n_iter, converged)

    def named_like(self, X: ArrayLike) -> Self:
        """Remember the column names of ``X``, if it has any."""
        return replace(self, columns=tuple(X.columns)) if hasattr(X, "columns") else self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of the nearest centroid to each row of ``X``."""
        given = tuple(getattr(X, "columns", ()))
        if given and self.columns and given != self.columns:
            raise ValueError(
                f"X has the columns {list(given)}, but the clusters were found on others or in "
                f"another order. Pass X[{list(self.columns)}]."
            )
        return nearest_labels(as_table(X), self.centroids)


def nearest_labels(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the label of the nearest centroid to each row."""
    return np.concatenate(list(measure_blocks(attrgetter("labels"), table, centroids)))


def centroid_distances(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the distance from each row to every centroid."""
    centroids = as_centroids(centroids, table)
    points = Points(table, centroids)
    X, scaled, out = points.values, points.scaled(centroids), np.empty((points.n, len(centroids)))
    run_in_parts(
        lambda start, stop, _: write_distances(X, scaled, out, start, stop),
        points.n,
        out.size * (points.d + 10),
    )
    return np.ldexp(out, -points.exponent) if points.exponent else out


def measure_blocks(
    measure: Callable[[Assignment], Result], table: np.ndarray, centroids: np.ndarray
) -> Iterator[Result]:
    """Assign and measure a block of rows at a time, so that a table is never loaded whole."""
    centroids = as_centroids(centroids, table)

    def assign(block: np.ndarray) -> Result:
        points = Points(block, centroids)
        return measure(Assignment(points, points.scaled(centroids), with_means=False))

    parts = list(blocks(table))
    threads = min(thread_count(table.size * len(centroids)), len(parts), MAX_BLOCKS_AT_ONCE)
    return map_in_threads(assign, parts, threads)


def label_table(table: np.ndarray, centroids: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the labels and the inertia that centroids give to a table of any size."""

    def measure(clusters: Assignment) -> tuple[np.ndarray, float]:
        return clusters.labels, clusters.points.unscaled_inertia(clusters.inertia())

    labels, inertias = zip(*measure_blocks(measure, table, centroids), strict=True)
    return np.concatenate(labels), sum(inertias)


def empty_clusters(labels: np.ndarray, k: int) -> np.ndarray:
    """Return the numbers of the clusters that have no point."""
    empty = np.ones(k, bool)
    for block in blocks(labels[:, None]):
        empty[block] = False
        if not empty.any():
            break
    return np.flatnonzero(empty)
