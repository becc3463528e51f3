"""Hartigan's method: move one point at a time, keeping both means up to date.

``random_swaps.py`` gives the rule for a move. Only small data comes here, so it is copied freely.
"""

import numpy as np

from .lanes import LANES, as_bits, load, lowest_bit, minimum, repeat, store, total, where
from .running import helper, kernel
from .tiles import count_tiles, place_of, squared_distance, tile_distances

MAX_SWEEPS = 50
BETTER = 1 - 1e-12  # A gain must be more than rounding.


def sweep_cost(X: np.ndarray, k: int) -> int:
    """Estimate the steps in looking once at every point of a ``Partition``."""
    return count_tiles(len(X)) * LANES * (k + 2) * (X.shape[1] + 3)


class Partition:
    """Points in k clusters, none empty, whose centroids are always their means.

    ``inertia`` is that after the latest ``settle``, or infinity if it had to give up.
    """

    def __init__(self, X: np.ndarray, labels: np.ndarray, k: int) -> None:
        (n, d), n_tiles = X.shape, count_tiles(len(X))
        sample = X[:: max(1, n // 16)]
        self._origin = np.sort(sample, axis=0)[len(sample) // 2]  # Near 0, means keep more digits.
        X = X - self._origin
        self._tiles = np.resize(X, (n_tiles, LANES, d)).transpose(0, 2, 1).copy()
        sizes, sums = np.bincount(labels, minlength=k), np.zeros((k, d))
        np.add.at(sums, labels, X)
        # Centroids, sizes and labels share one array, so that one copy saves or restores them.
        parts = (sums / sizes[:, None]).ravel(), sizes, labels, [-1] * (-n % LANES)
        self._state = np.concatenate(parts)
        centroids, rest = self._state[: k * d].reshape(k, d), self._state[k * d :]
        self._arrays = X, centroids, rest[:k], rest[k:].reshape(-1, LANES)
        self.inertia = np.inf

    @property
    def labels(self) -> np.ndarray:
        """The cluster of each point."""
        X, *_, labels = self._arrays
        return labels.ravel()[: len(X)].astype(np.int32)

    def means(self) -> np.ndarray:
        """Return the mean of each cluster.

        In NumPy:
            means(X, labels, centroids)
        """
        return self._arrays[1] + self._origin

    def settle(self) -> int:
        """Move single points until no move lowers the inertia. Return how many sweeps that took."""
        self.inertia, n_sweeps = _settle(self._tiles, *self._arrays)
        return n_sweeps

    def restart(self, cluster: int, point: int) -> None:
        """Move each member of a cluster to where it costs least, and then give it one point.

        If that point is alone in its own cluster, nothing changes.
        """
        _restart_cluster(*self._arrays, cluster, point)

    def save(self) -> tuple[np.ndarray, float]:
        """Return what ``restore`` needs to come back to this partition."""
        return self._state.copy(), self.inertia

    def restore(self, saved: tuple[np.ndarray, float]) -> None:
        """Go back to a saved partition."""
        self._state[:], self.inertia = saved


@kernel
def _settle(
    tiles: np.ndarray, X: np.ndarray, centroids: np.ndarray, sizes: np.ndarray, labels: np.ndarray
) -> tuple[float, int]:
    scratch = np.empty((2, LANES), np.float64)
    inertia, n_sweeps = np.inf, 0
    while inertia == np.inf and n_sweeps < MAX_SWEEPS:
        inertia, n_sweeps = _sweep(X, tiles, centroids, sizes, labels, scratch), n_sweeps + 1
    return inertia, n_sweeps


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
        error, size, cheapest = repeat(0.0), repeat(0.0), repeat(np.inf)
        for j in range(centroids.shape[0]):
            distance, is_own = tile_distances(tile, centroids, j), label == j
            error, size = where(is_own, distance, error), where(is_own, sizes[j], size)
            cost = where(is_own, np.inf, distance * (sizes[j] / (sizes[j] + 1)))
            cheapest = minimum(cost, cheapest)
        inertia += total(error)
        may_gain = as_bits(cheapest * (size - 1) < error * size) & as_bits(size > 1)
        if may_gain == 0:
            continue

        store(scratch, 0, error)
        store(scratch, 1, cheapest)
        n_real = LANES if t + 1 < tiles.shape[0] else X.shape[0] - t * LANES
        for lane in range(np.uintp(lowest_bit(may_gain)), np.uintp(n_real)):
            own = np.intp(labels[t, lane])
            n = sizes[np.uintp(own)]
            if scratch[1, lane] * (n - 1) < scratch[0, lane] * n and n > 1:
                # Earlier moves in this tile may have changed the answer, so ask again.
                i = t * LANES + np.intp(lane)
                other, price, now = _cheapest_other(X, i, own, centroids, sizes)
                if price * (n - 1) < now * n * BETTER:
                    _move(X, i, other, centroids, sizes, labels)
                    inertia = np.inf
    return inertia


@kernel
def _restart_cluster(
    X: np.ndarray,
    centroids: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    cluster: int,
    point: int,
) -> None:
    if sizes[np.intp(labels[place_of(point)])] == 1:
        return
    for i in range(X.shape[0]):
        if labels[place_of(i)] == cluster:
            other, _, _ = _cheapest_other(X, i, cluster, centroids, sizes)
            _move(X, i, other, centroids, sizes, labels)
    _move(X, point, cluster, centroids, sizes, labels)


@helper
def _cheapest_other(
    X: np.ndarray, i: int, own: int, centroids: np.ndarray, sizes: np.ndarray
) -> tuple[int, float, float]:
    """Return the cheapest other cluster for point i, its cost, and the squared distance now."""
    other, least, now = own, np.inf, 0.0
    for j in range(centroids.shape[0]):
        distance, size = squared_distance(X, i, centroids, j), sizes[np.uintp(j)]
        cost = np.inf if j == own else distance * (size / (size + 1))
        now = distance if j == own else now
        other, least = (j, cost) if cost < least else (other, least)
    return other, least, now


@helper
def _move(
    X: np.ndarray, i: int, new: int, centroids: np.ndarray, sizes: np.ndarray, labels: np.ndarray
) -> None:
    """Move point i to another cluster, and update both means."""
    row, place = np.uintp(i), place_of(i)
    a, b = np.uintp(labels[place]), np.uintp(new)
    labels[place] = new
    sizes[a] -= 1
    sizes[b] += 1
    leaving, joining = 1 / sizes[a] if sizes[a] else 0.0, 1 / sizes[b]
    for feature in range(X.shape[1]):
        centroids[a, feature] -= (X[row, feature] - centroids[a, feature]) * leaving
    for feature in range(X.shape[1]):
        centroids[b, feature] += (X[row, feature] - centroids[b, feature]) * joining
