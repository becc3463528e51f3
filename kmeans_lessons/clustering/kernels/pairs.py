"""Silhouettes from every pair of points, without ever storing a distance matrix."""

import numpy as np

from .distances import fill_tile, tile_distances
from .lanes import LANES, load, repeat, sqrt, store
from .running import kernel


@kernel
def write_silhouettes(
    X: np.ndarray,
    clusters: np.ndarray,
    bounds: np.ndarray,
    sizes: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Write the silhouettes of some rows under several labelings, measuring distances once.

    The clusters of all the labelings are numbered in one series: labeling m owns those from
    ``bounds[m]`` up to ``bounds[m + 1]``, and puts point i in ``clusters[i, m]``.
    """
    tile, rows = np.empty((X.shape[1], LANES), np.float64), np.empty(LANES, np.intp)
    sums = np.empty((sizes.shape[0], LANES), np.float64)
    for first in range(start, stop, LANES):
        fill_tile(tile, rows, X, first)
        for cluster in range(sizes.shape[0]):
            store(sums, cluster, repeat(0.0))
        for other in range(X.shape[0]):
            distance = sqrt(tile_distances(tile, X, other))
            for m in range(clusters.shape[1]):
                cluster = clusters[other, m]
                store(sums, cluster, load(sums, cluster) + distance)

        for lane in range(LANES if first + LANES < stop else stop - first):
            for m in range(clusters.shape[1]):
                own = clusters[first + lane, m]
                a, b = sums[own, lane] / (sizes[own] - 1), np.inf
                for cluster in range(bounds[m], bounds[m + 1]):
                    if cluster != own and sums[cluster, lane] / sizes[cluster] < b:
                        b = sums[cluster, lane] / sizes[cluster]
                undefined = sizes[own] == 1 or a == b
                out[m, first + lane] = 0.0 if undefined else (b - a) / (a if a > b else b)
