"""Squared distances in float64, from direct differences.

The shortcut ``|x|² - 2x·c + |c|²`` loses every digit on data far from zero. Differences do not.
A *tile* is ``LANES`` points stored feature by feature, one point to a lane.
"""

from typing import Any

import numpy as np

from .lanes import LANES, gather, load, multiply_add, prefetch, repeat, sqrt, store
from .running import helper, kernel

CACHE_LINE = 8  # In float64 values.


@helper
def squared_distance(A: np.ndarray, i: int, B: np.ndarray, j: int) -> float:
    """Return the squared distance from ``A[i]`` to ``B[j]``."""
    result = 0.0
    for feature in range(A.shape[1]):
        difference = A[np.uintp(i), feature] - B[np.uintp(j), feature]
        result += difference * difference
    return result


@helper
def fill_tile(tile: np.ndarray, rows: np.ndarray, X: np.ndarray, first: int) -> None:
    """Fill a tile with the points from ``first`` on, repeating the last point if they run out."""
    for lane in range(LANES):
        rows[lane] = first + lane if first + lane < X.shape[0] else X.shape[0] - 1
    for feature in range(X.shape[1]):
        store(tile, feature, gather(X, rows, feature))
        for offset in range(0, LANES, CACHE_LINE):
            prefetch(X, (first + LANES) * X.shape[1] + feature * LANES + offset)


@helper
def tile_distances(tile: np.ndarray, B: np.ndarray, j: int) -> Any:
    """Return, as lanes, the squared distance from each point of a tile to ``B[j]``."""
    result = repeat(0.0)
    for feature in range(B.shape[1]):
        difference = B[np.uintp(j), feature] - load(tile, feature)
        result = multiply_add(difference, difference, result)
    return result


@kernel
def sum_errors(
    X: np.ndarray, labels: np.ndarray, centroids: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """Write each tile's sum of squared distances from its points to their own centroids."""
    for first in range(start, stop, LANES):
        error = 0.0
        for i in range(first, first + LANES if first + LANES < stop else stop):
            error += squared_distance(X, i, centroids, np.intp(labels[i]))
        out[first // LANES] = error


@kernel
def find_farthest(
    X: np.ndarray, labels: np.ndarray, centroids: np.ndarray, rows: np.ndarray, errors: np.ndarray
) -> None:
    """Write each cluster's farthest member, and its squared distance, over arrays of zeros."""
    for i in range(X.shape[0]):
        own = np.intp(labels[i])
        error = squared_distance(X, i, centroids, own)
        if error > errors[own]:
            rows[own], errors[own] = i, error


@kernel
def write_distances(
    X: np.ndarray, centroids: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """Write the plain, unsquared distance from some rows to every centroid."""
    d = X.shape[1]
    tile, rows = np.empty((d + 1, LANES), np.float64), np.empty(LANES, np.intp)
    for first in range(start, stop, LANES):
        fill_tile(tile, rows, X, first)
        for j in range(centroids.shape[0]):
            store(tile, d, sqrt(tile_distances(tile, centroids, j)))
            for lane in range(LANES):
                out[np.uintp(rows[lane]), j] = tile[d, lane]
