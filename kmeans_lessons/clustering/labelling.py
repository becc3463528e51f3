"""Apply centroids to a table. Rows are read a block at a time, so it is never loaded whole."""

import math
from typing import Any, NamedTuple

import numpy as np

from .kernels import distances, map_blocks, nearest_centroids, summarise
from .units import as_points_and_centroids


class Survey(NamedTuple):
    """How well some centroids serve a table."""

    centroids: np.ndarray
    labels: np.ndarray
    sizes: np.ndarray
    inertia: float
    root_inertia: float  # Its square root, which can be compared even where the inertia overflows.
    far_rows: np.ndarray  # The farthest member of each cluster in each block,
    far_distances: np.ndarray  # and its distance from its centroid.


def label_table(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the label of the nearest centroid to each row."""
    labels = np.empty(len(table), np.int32)

    def label(rows: slice) -> None:
        X, scaled, _ = as_points_and_centroids(table[rows], centroids)
        labels[rows] = nearest_centroids(X, scaled)

    list(map_blocks(label, table, len(centroids)))
    return labels


def survey(table: np.ndarray, centroids: np.ndarray) -> Survey:
    """Label every row, and note the inertia, the clusters' sizes and the worst-served rows."""
    labels = np.empty(len(table), np.int32)

    def measure(rows: slice) -> tuple[Any, ...]:
        X, scaled, units = as_points_and_centroids(table[rows], centroids)
        labels[rows] = nearest_centroids(X, scaled)
        clusters = summarise(X, labels[rows], scaled)
        inertia = float(clusters.inertias.sum())
        lengths = np.sqrt(inertia), clusters.farthest, clusters.radii
        return clusters.sizes, units.restore_inertia(inertia), *map(units.restore, lengths)

    sizes, inertias, roots, *far = zip(*map_blocks(measure, table, len(centroids)), strict=True)
    totals = np.asarray(sum(sizes)), float(sum(inertias)), math.hypot(*roots)
    return Survey(centroids, labels, *totals, *map(np.concatenate, far))


def distance_table(table: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the distance from each row to every centroid."""
    X, scaled, units = as_points_and_centroids(table, centroids)
    return units.restore(distances(X, scaled))
