"""Plain, unsquared distances between pairs of points, and the size of the largest number."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .lanes import LANES, load, repeat, sqrt, store
from .running import STEPS_WORTH_A_THREAD, kernel, run_in_parts
from .tiles import fill_tile, tile_distances

MOST_SUMS = 2**17  # To hold at once.


def distances(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the distance from each point to each centroid.

    In NumPy:
        np.sqrt(squared_distances(X, centroids))
    """
    out = np.empty((len(X), len(centroids)))
    run_in_parts(_write_distances, (X, centroids, out), len(X), out.size * (X.shape[1] + 10))
    return out


def distance_sums(
    X: np.ndarray, labelings: list[np.ndarray]
) -> Iterator[tuple[slice, list[np.ndarray]]]:
    """Yield ``(rows, sums)`` for one slice of the rows after another, measuring distances once.

    For each labeling, the sums are of the distances from each of those rows to each cluster.

    In NumPy:
        D = np.sqrt(squared_distances(X, X[rows]))
        [membership(labels, labels.max() + 1) @ D for labels in labelings]
    """
    if not labelings:
        return
    (n, d), bounds = X.shape, np.cumsum([0] + [labels.max() + 1 for labels in labelings])
    clusters = np.column_stack(labelings) + bounds[:-1]  # All are numbered in one series.
    size = LANES * max(8, MOST_SUMS // (LANES * int(bounds[-1])))
    for first in range(0, n, size):
        some = X[first : first + size]
        out = np.empty((bounds[-1], len(some)))
        steps = len(some) * n * (d + 4 + len(labelings))
        run_in_parts(_write_distance_sums, (some, X, clusters, out), len(some), steps)
        yield slice(first, first + size), [out[a:b] for a, b in pairwise(bounds)]


def largest_magnitude(X: np.ndarray) -> float:
    """Return the largest absolute value, or NaN if there is a NaN.

    In NumPy:
        np.abs(X).max()
    """
    if X.size < STEPS_WORTH_A_THREAD:
        return _largest_magnitude(X, 0, len(X), 0)
    return float(np.max(run_in_parts(_largest_magnitude, (X,), len(X), 4 * X.size)))


@kernel
def _largest_magnitude(X: np.ndarray, start: int, stop: int, thread: int) -> float:
    """Without their signs, floats are in the same order as their bits, and NaN comes last."""
    largest = np.int64(0)
    for i in range(start * X.shape[1], stop * X.shape[1]):
        bits = np.float64(X.flat[np.uintp(i)]).view(np.int64) & (2**63 - 1)
        largest = bits if bits > largest else largest
    return np.int64(largest).view(np.float64)


@kernel
def _write_distances(
    X: np.ndarray, centroids: np.ndarray, out: np.ndarray, start: int, stop: int, thread: int
) -> None:
    d = X.shape[1]
    tile, rows = np.empty((d + 1, LANES), np.float64), np.empty(LANES, np.intp)
    for first in range(start, stop, LANES):
        fill_tile(tile, rows, X, first)
        for j in range(centroids.shape[0]):
            store(tile, d, sqrt(tile_distances(tile, centroids, j)))
            for lane in range(LANES):
                out[np.uintp(rows[lane]), j] = tile[d, lane]


@kernel
def _write_distance_sums(
    some: np.ndarray,
    X: np.ndarray,
    clusters: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> None:
    tile, rows = np.empty((X.shape[1], LANES), np.float64), np.empty(LANES, np.intp)
    sums = np.empty((out.shape[0], LANES), np.float64)
    for first in range(start, stop, LANES):
        fill_tile(tile, rows, some, first)
        for cluster in range(out.shape[0]):
            store(sums, cluster, repeat(0.0))
        for other in range(X.shape[0]):
            distance = sqrt(tile_distances(tile, X, other))
            for m in range(clusters.shape[1]):
                cluster = clusters[other, m]
                store(sums, cluster, load(sums, cluster) + distance)
        for cluster in range(out.shape[0]):
            for lane in range(LANES):
                out[cluster, np.uintp(rows[lane])] = sums[cluster, lane]
