"""Random swaps on small data, each settled by moving one point at a time (Hartigan's method).

A point that leaves a cluster of m saves ``m / (m - 1)`` times its squared distance to the centroid,
and one that joins costs ``m / (m + 1)`` times. Moving whenever the saving beats the cost escapes
many of the local minima in which Lloyd's algorithm stops.

A *state* is a flat array of centroids, sizes and labels, so that one copy saves or restores it.
"""

import numpy as np

from .distances import squared_distance, tile_distances
from .lanes import LANES, load, minimum, repeat, store, where
from .running import helper, kernel

MAX_SWEEPS = 50
BETTER = 1 - 1e-12  # A gain must be more than rounding.


@kernel
def try_swaps(
    X: np.ndarray,
    tiles: np.ndarray,
    best: np.ndarray,
    state: np.ndarray,
    centroids: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    swaps: np.ndarray,
    sweeps_left: int,
) -> None:
    """Leave in ``best`` the best state reached by ``swaps``, rows of (cluster, point).

    ``centroids``, ``sizes`` and ``labels`` (a tile to a row) are views of ``state``.
    """
    scratch = np.empty((2, LANES), np.float64)
    least = np.inf
    for swap in range(-1, swaps.shape[0]):
        if swap >= 0:
            _restart_cluster(X, centroids, sizes, labels, swaps[swap, 0], swaps[swap, 1])
        for _ in range(MAX_SWEEPS):
            sweeps_left -= 1
            inertia = _sweep(X, tiles, centroids, sizes, labels, scratch)
            if inertia < np.inf:
                break
        source, target = (state, best) if inertia < least * BETTER else (best, state)
        least = inertia if inertia < least * BETTER else least
        for i in range(state.shape[0]):
            target[i] = source[i]
        if sweeps_left <= 0:
            break


@helper
def _sweep(
    X: np.ndarray,
    tiles: np.ndarray,
    centroids: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Move every point that gains by it. Return the inertia, or infinity if any point moved."""
    inertia = 0.0
    for t in range(tiles.shape[0]):
        tile, label = tiles[t], load(labels, t)
        error, cheapest = repeat(0.0), repeat(np.inf)
        for j in range(centroids.shape[0]):
            distance = tile_distances(tile, centroids, j)
            error = where(label == j, distance, error)
            cost = where(label == j, np.inf, distance * (sizes[j] / (sizes[j] + 1)))
            cheapest = minimum(cost, cheapest)
        store(scratch, 0, error)
        store(scratch, 1, cheapest)

        for lane in range(LANES if t + 1 < tiles.shape[0] else X.shape[0] - t * LANES):
            inertia += scratch[0, lane]
            own = np.intp(labels[t, lane])
            size = sizes[np.uintp(own)]
            if scratch[1, lane] * (size - 1) < scratch[0, lane] * size and size > 1:
                # Earlier moves in this tile may have changed the answer, so ask again.
                i = t * LANES + lane
                other, price = _cheapest_other(X, i, own, centroids, sizes)
                if price * (size - 1) < squared_distance(X, i, centroids, own) * size * BETTER:
                    _move(X, i, other, centroids, sizes, labels)
                    inertia = np.inf
    return inertia


@helper
def _restart_cluster(
    X: np.ndarray,
    centroids: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    cluster: int,
    point: int,
) -> None:
    """Hand a cluster's members to its neighbours, and start it again from one point."""
    if sizes[np.intp(labels[point // LANES, point % LANES])] == 1:
        return
    for i in range(X.shape[0]):
        if labels[i // LANES, i % LANES] == cluster:
            other, _ = _cheapest_other(X, i, cluster, centroids, sizes)
            _move(X, i, other, centroids, sizes, labels)
    _move(X, point, cluster, centroids, sizes, labels)


@helper
def _cheapest_other(
    X: np.ndarray, i: int, own: int, centroids: np.ndarray, sizes: np.ndarray
) -> tuple[int, float]:
    """Return the other cluster that point i can join most cheaply, and the cost."""
    other, least = own, np.inf
    for j in range(centroids.shape[0]):
        cost = squared_distance(X, i, centroids, j) * (sizes[j] / (sizes[j] + 1))
        if cost < least and j != own:
            other, least = j, cost
    return other, least


@helper
def _move(
    X: np.ndarray, i: int, new: int, centroids: np.ndarray, sizes: np.ndarray, labels: np.ndarray
) -> None:
    """Move point i to another cluster, and update both means."""
    old = np.intp(labels[i // LANES, i % LANES])
    labels[i // LANES, i % LANES] = new
    sizes[old] -= 1
    sizes[new] += 1
    leaving, joining = 1 / sizes[old] if sizes[old] else 0.0, 1 / sizes[new]
    for feature in range(X.shape[1]):
        centroids[old, feature] -= (X[i, feature] - centroids[old, feature]) * leaving
        centroids[new, feature] += (X[i, feature] - centroids[new, feature]) * joining
