"""Apply centroids to a table. Rows are read a block at a time, so it is never loaded whole."""

import math
from typing import NamedTuple

import numpy as np

from .kernels import Summary, distances, map_blocks, nearest_centroids, summarise, total_inertia
from .units import Units, as_points_and_centroids


class Survey(NamedTuple):
    """How well some centroids serve a table."""

    centroids: np.ndarray
    labels: np.ndarray
    sizes: np.ndarray
    inertia: float
    root_inertia: float  # Its square root, which can be compared even where the inertia overflows.
    farthest: np.ndarray  # The farthest member of each cluster,
    radii: np.ndarray  # and its distance from the centroid.


def label_table(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the label of the nearest centroid to each row."""
    labels = np.empty(len(table), np.int32)

    def label(rows: slice) -> None:
        X, scaled, _ = as_points_and_centroids(table[rows], centroids)
        labels[rows] = nearest_centroids(X, scaled)

    list(map_blocks(label, table, len(centroids)))
    return labels


def table_inertia(table: np.ndarray, centroids: np.ndarray) -> float:
    """Return the sum of squared distances from each row to its nearest centroid."""

    def measure(rows: slice) -> float:
        X, scaled, units = as_points_and_centroids(table[rows], centroids)
        return units.restore_inertia(total_inertia(X, nearest_centroids(X, scaled), scaled))

    return sum(map_blocks(measure, table, len(centroids)))


def survey(table: np.ndarray, centroids: np.ndarray) -> Survey:
    """Label every row, and note the inertia, the clusters' sizes and the worst-served rows."""
    labels, k = np.empty(len(table), np.int32), len(centroids)

    def measure(rows: slice) -> tuple[Summary, Units]:
        X, scaled, units = as_points_and_centroids(table[rows], centroids)
        labels[rows] = nearest_centroids(X, scaled)
        return summarise(X, labels[rows], scaled), units

    sizes, radii, farthest = np.zeros(k, np.int64), np.zeros(k), centroids.copy()
    inertia = root_inertia = 0.0
    for block, units in map_blocks(measure, table, k):
        sizes += block.sizes
        inertia += units.restore_inertia(float(block.inertias.sum()))
        root_inertia = math.hypot(root_inertia, units.restore(np.sqrt(block.inertias.sum())))
        is_farther = units.restore(block.radii) > radii
        radii[is_farther] = units.restore(block.radii[is_farther])
        farthest[is_farther] = units.restore(block.farthest[is_farther])
    return Survey(centroids, labels, sizes, inertia, root_inertia, farthest, radii)


def distance_table(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the distance from each row to every centroid."""
    X, scaled, units = as_points_and_centroids(table, centroids)
    return units.restore(distances(X, scaled))
