"""Give each point its nearest centroid, exactly, with as little arithmetic as possible.

1. A point's *margin* says how much nearer its centroid is than the runner-up. By the triangle
   inequality, its label stands until the centroids have moved that far (after Hamerly, 2010).
2. Points that have used up their margin are *screened* in float32, a tile at a time, in a frame
   where the data is near zero and about 1 across: ``(x - origin) * zoom``.
3. Where float32 rounding could have changed the winner, float64 settles it.
"""

import math

import numpy as np

from .lanes import LANES, as_bits, astype, gather, load, store
from .running import helper, kernel, round_cost, run_in_parts, thread_count
from .search import ROUNDING, TINY, screen, settle, write_frame, write_weights
from .sums import add_point, write_means
from .tiles import count_from, count_tiles, list_rows, place_of, prefetch_next, squared_distance

LABEL, MARGIN = 0, 1  # The rows of `found`.
BATCH = 32 * LANES
SHRINK = np.float32(1 - 2.0**-22)  # Keeps a margin from being rounded up.


class Assignment:
    """Points, ``centroids``, and ``labels`` that are always the nearest of those centroids.

    It remembers enough to skip the points whose label cannot have changed, and keeps each
    cluster's sum as points come and go.

    In NumPy:
        labels = nearest(X, centroids)
    """

    def __init__(self, X: np.ndarray, centroids: np.ndarray) -> None:
        (n, d), k = X.shape, len(centroids)
        shape = count_tiles(n), LANES
        labels, margins = np.empty(shape, np.int32), np.zeros(shape, np.float32)
        labels.fill(k)
        self.X, self.centroids, self.labels = X, centroids, labels.ravel()[:n]
        self._steps = round_cost(X, k)
        # Each thread keeps its own sums, which must stay small beside the data.
        self._threads = min(thread_count(self._steps), n // (4 * k)) or 1
        self._sums = np.zeros((self._threads, k, 2, d))
        self._counts = np.zeros((self._threads, k), np.int64)
        self._state = X, labels, margins, self._sums, self._counts
        self.assign_to_nearest(centroids)

    def assign_to_nearest(self, centroids: np.ndarray) -> int:
        """Take these centroids, give each point the nearest, and return how many labels changed.

        In NumPy:
            np.sum(nearest(X, centroids) != labels)
        """
        arguments = self._state + (self.centroids, centroids)
        self.centroids = centroids
        return sum(run_in_parts(_relabel, arguments, len(self.X), self._steps, self._threads))

    def means(self) -> np.ndarray:
        """Return the mean of each cluster. An empty cluster keeps its centroid.

        In NumPy:
            means(X, labels, centroids)
        """
        means = self.centroids.copy()
        write_means(self._sums, self._counts, means)
        return means

    def sizes(self) -> np.ndarray:
        """Return the number of points in each cluster.

        In NumPy:
            np.bincount(labels, minlength=len(centroids))
        """
        return self._counts.sum(axis=0)

    def inertia(self) -> float:
        """Return the sum of squared distances from the points to their centroids.

        In NumPy:
            np.sum((X - centroids[labels]) ** 2)
        """
        return total_inertia(self.X, self.labels, self.centroids)


def nearest_centroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the labels alone, for centroids that will not move.

    In NumPy:
        nearest(X, centroids)
    """
    labels = np.empty((count_tiles(len(X)), LANES), np.int32)
    run_in_parts(_write_labels, (X, centroids, labels), len(X), round_cost(X, len(centroids)))
    return labels.ravel()[: len(X)]


def total_inertia(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """Return the sum of squared distances from the points to the centroids of their labels.

    In NumPy:
        np.sum((X - centroids[labels]) ** 2)
    """
    by_tile = np.empty(count_tiles(len(X)))
    run_in_parts(_sum_errors, (X, labels, centroids, by_tile), len(X), 5 * X.size)
    return float(np.add.reduce(by_tile))


@kernel
def _write_labels(
    X: np.ndarray, centroids: np.ndarray, labels: np.ndarray, start: int, stop: int, thread: int
) -> None:
    k, d = centroids.shape
    origin, weights = np.empty(d, np.float64), np.empty((k + 1, d + 1), np.float32)
    tile, exact_tile = np.empty((d, LANES), np.float32), np.empty((d, LANES), np.float64)
    rows, doubtful = np.empty(LANES, np.intp), np.empty(stop - start + LANES, np.intp)
    found = np.empty((1, LANES), np.int32)
    zoom = write_frame(origin, X)
    reach = write_weights(weights, centroids, origin, zoom)

    n_doubtful = 0
    for first in range(start, stop, LANES):
        count_from(rows, first, stop)
        label, is_sure, _ = screen(tile, X, rows, origin, zoom, weights, reach)
        store(labels, first // LANES, astype(label, np.int32))
        n_doubtful = list_rows(doubtful, n_doubtful, ~as_bits(is_sure), first, stop)

    for first in range(0, n_doubtful, LANES):
        count_from(rows, first, n_doubtful)
        for lane in range(LANES):
            rows[lane] = doubtful[rows[lane]]
        store(found, 0, astype(settle(exact_tile, X, rows, centroids, zoom)[0], np.int32))
        for lane in range(LANES):
            labels[place_of(rows[lane])] = found[0, lane]


@kernel
def _sum_errors(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> None:
    """Write each tile's sum of squared distances from its points to their own centroids."""
    for first in range(start, stop, LANES):
        error = 0.0
        for i in range(first, first + LANES if first + LANES < stop else stop):
            error += squared_distance(X, i, centroids, np.intp(labels[i]))
        out[first // LANES] = error


@kernel
def _relabel(
    X: np.ndarray,
    labels: np.ndarray,
    margins: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
    previous: np.ndarray,
    centroids: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> int:
    """Bring labels, margins and sums up to date with ``centroids``; count the changed labels.

    ``labels`` and ``margins`` hold a tile to a row. A point with no label yet has the label
    ``len(centroids)`` and a margin of 0.
    """
    k, d = centroids.shape
    origin, weights = np.empty(d, np.float64), np.empty((k + 1, d + 1), np.float32)
    tile, exact_tile = np.empty((d, LANES), np.float32), np.empty((d, LANES), np.float64)
    found = np.empty((2, LANES), np.float32)
    used_up = np.empty((k + 1, 1), np.float32)
    due = np.empty(BATCH + 2 * LANES, np.intp)
    zoom = write_frame(origin, X)
    reach = write_weights(weights, centroids, origin, zoom)
    _write_used_up(used_up, previous, centroids, zoom)

    changed = 0
    while start < stop:
        start, n_due = _spend_margins(due, labels, margins, used_up, start, stop)
        for exact in False, True:
            n_doubtful = 0
            for first in range(0, n_due, LANES):
                rows = due[first:]
                if exact:
                    label, margin = settle(exact_tile, X, rows, centroids, zoom)
                else:
                    prefetch_next(X, rows)
                    label, _, margin = screen(tile, X, rows, origin, zoom, weights, reach)
                store(found, LABEL, label)
                store(found, MARGIN, margin)
                for lane in range(LANES if first + LANES < n_due else n_due - first):
                    row = due[np.uintp(first + lane)]
                    if exact or found[MARGIN, lane] > 0:
                        changed += _record(
                            found, lane, X, row, labels, margins, sums, counts, thread
                        )
                    else:
                        due[np.uintp(n_doubtful)] = row
                        n_doubtful += 1
            n_due = n_doubtful
    return changed


@helper
def _record(
    found: np.ndarray,
    lane: int,
    X: np.ndarray,
    row: int,
    labels: np.ndarray,
    margins: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
    thread: int,
) -> bool:
    """Store what was found for one point, move it between sums, and say if its label changed."""
    place = place_of(row)
    old, new = np.intp(labels[place]), np.intp(found[LABEL, lane])
    labels[place], margins[place] = new, found[MARGIN, lane]
    if new != old:
        for cluster, sign in (new, 1), (old, -1):
            if cluster < sums.shape[1]:
                add_point(sums, counts, thread, cluster, X, row, sign)
    return new != old


@helper
def _spend_margins(
    due: np.ndarray,
    labels: np.ndarray,
    margins: np.ndarray,
    used_up: np.ndarray,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Lower margins until a batch of rows is due a recheck. Return where it got to, and how many.

    The rows go in ``due``, followed by two tiles' worth of padding.
    """
    n_due = 0
    while start < stop and n_due <= BATCH - LANES:
        tile = start // LANES
        margin = load(margins, tile) * SHRINK - gather(used_up, labels[tile], 0)
        store(margins, tile, margin)
        n_due = list_rows(due, n_due, ~as_bits(margin > 0), start, stop)
        start += LANES
    for padding in range(n_due, n_due + 2 * LANES):
        due[np.uintp(padding)] = stop - 1
    return start, n_due


@helper
def _write_used_up(
    used_up: np.ndarray, previous: np.ndarray, centroids: np.ndarray, zoom: float
) -> None:
    """Write how much margin each cluster's points lose: its own move, plus the largest other."""
    k = centroids.shape[0]
    largest = second = 0.0
    for j in range(k):
        move = math.sqrt(squared_distance(previous, j, centroids, j)) * zoom
        if move > second:
            largest, second = (move, largest) if move > largest else (largest, move)
        used_up[j, 0] = move
    for j in range(k):
        other = second if used_up[j, 0] == np.float32(largest) else largest
        used_up[j, 0] = (used_up[j, 0] + other) * (1 + 8 * ROUNDING) + TINY
    used_up[k, 0] = 0
