"""Give each point its nearest centroid, exactly, with as little arithmetic as possible.

1. A point's *margin* says how much nearer its centroid is than the runner-up. By the triangle
   inequality, its label stands until the centroids have moved that far (after Hamerly, 2010).
2. Points that have used up their margin are *screened* in float32, a tile at a time, in a frame
   where the data is near zero and about 1 across: ``(x - origin) * zoom``.
3. Where float32 rounding could have changed the winner, float64 settles it.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .distances import CACHE_LINE, squared_distance
from .lanes import (
    LANES,
    as_bits,
    gather,
    load,
    maximum,
    minimum,
    multiply_add,
    prefetch,
    repeat,
    sqrt,
    store,
    to_float32,
    where,
)
from .running import helper, kernel
from .sums import add_point

BATCH = 32 * LANES
ROUNDING = 1.25 * 2.0**-24  # One float32 rounding, with room to spare.
TINY, HUGE = 1e-30, 1e30  # Beyond these, float32 is not trusted.
SHRINK = np.float32(1 - 2.0**-22)  # Keeps a margin from being rounded up.


@kernel
def relabel(
    X: np.ndarray,
    origin: np.ndarray,
    zoom: float,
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
    ``len(centroids)`` and a margin of 0. Empty ``sums`` are left alone.
    """
    k, d = centroids.shape
    weights = np.empty((k + 1, d + 1), np.float32)
    scratch = np.empty((d + 2, LANES), np.float32)
    used_up = np.empty((k + 1, 1), np.float32)
    due = np.empty(BATCH + 2 * LANES, np.intp)
    reach = _write_weights(weights, centroids, origin, zoom)
    _write_used_up(used_up, previous, centroids, zoom)

    changed = 0
    while start < stop:
        start, n_due = _spend_margins(due, labels, margins, used_up, start, stop)
        for first in range(0, n_due, LANES):
            _screen(scratch, X, due[first:], origin, zoom, weights, reach)
            for lane in range(LANES if first + LANES < n_due else n_due - first):
                row = due[np.uintp(first + lane)]
                label, margin = np.intp(scratch[d, lane]), scratch[d + 1, lane]
                if not margin > 0:
                    label, margin = _settle(X, row, centroids, zoom)
                place = np.uintp(row) // np.uintp(LANES), np.uintp(row) % np.uintp(LANES)
                old = np.intp(labels[place])
                labels[place], margins[place] = label, margin
                if label != old:
                    changed += 1
                    for cluster, sign in (label, 1), (old, -1):
                        if cluster < sums.shape[1]:
                            add_point(sums, counts, thread, cluster, X, row, sign)
    return changed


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
        n_real = LANES if start + LANES < stop else stop - start
        spent = ~as_bits(margin > 0) & ((1 << n_real) - 1)
        while spent:
            due[np.uintp(n_due)] = start + trailing_zeros(spent)
            n_due, spent = n_due + 1, spent & (spent - 1)
        start += LANES
    for padding in range(n_due, n_due + 2 * LANES):
        due[np.uintp(padding)] = stop - 1
    return start, n_due


@helper
def _write_weights(
    weights: np.ndarray, centroids: np.ndarray, origin: np.ndarray, zoom: float
) -> float:
    """Write ``-2c`` then ``|c|²`` for each centroid and one out of reach; return the top |c|."""
    k, d = centroids.shape
    largest = 0.0
    for j in range(k):
        norm = 0.0
        for feature in range(d):
            value = (centroids[j, feature] - origin[feature]) * zoom
            weights[j, feature], weights[k, feature] = -2 * value, 0
            norm += value * value
        weights[j, d] = norm
        largest = norm if norm > largest else largest
    weights[k, d] = np.inf
    return math.sqrt(largest)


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


@helper
def _screen(
    scratch: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    origin: np.ndarray,
    zoom: float,
    weights: np.ndarray,
    reach: float,
) -> None:
    """Write a label and a safe margin for each of ``rows`` in the last two rows of ``scratch``.

    A centroid's score is its squared distance less ``|x|²``, which is the same for them all.
    Only the first tile of ``rows`` is screened; the second is fetched meanwhile.
    """
    d = X.shape[1]
    norm = label = repeat(np.float32(0))
    for feature in range(d):
        x = to_float32((gather(X, rows, feature) - origin[feature]) * zoom)
        store(scratch, feature, x)
        norm = multiply_add(x, x, norm)

    for feature in range(0, d, CACHE_LINE):
        for lane in range(LANES, 2 * LANES):
            prefetch(X, rows[lane] * d + feature)

    best = second = repeat(np.float32(HUGE))
    for pair in range(weights.shape[0] // 2):
        j = 2 * pair
        a, b = repeat(weights[j, d]), repeat(weights[j + 1, d])
        for feature in range(d):
            x = load(scratch, feature)
            a = multiply_add(x, weights[j, feature], a)
            b = multiply_add(x, weights[j + 1, feature], b)
        label = where(a < best, j, label)
        best, second = minimum(a, best), minimum(maximum(best, a), second)
        label = where(b < best, j + 1, label)
        best, second = minimum(b, best), minimum(maximum(best, b), second)

    # Only a centroid within `radius` of the origin can be a rival, so only its rounding counts.
    length, rounding = sqrt(norm), (d + 8) * ROUNDING
    radius = minimum(3 * (length + sqrt(maximum(second + norm, 0))), reach)
    error = radius * (radius + 2 * length) * rounding + TINY
    above = norm * (1 + rounding) + error
    margin = (second - best - 2 * error) / (sqrt(second + above) + sqrt(best + above))
    store(scratch, d, label)
    store(scratch, d + 1, where(norm < HUGE, margin * (1 - 8 * ROUNDING), 0))


@helper
def _settle(X: np.ndarray, row: int, centroids: np.ndarray, zoom: float) -> tuple[int, np.float32]:
    """Return one point's label and margin from float64 distances. Ties go to the lower label."""
    label, best, second = 0, np.inf, np.inf
    for j in range(centroids.shape[0]):
        distance = squared_distance(X, row, centroids, j)
        if distance < best:
            label, best, second = j, distance, best
        elif distance < second:
            second = distance
    margin = (math.sqrt(second) * (1 - 2 * ROUNDING) - math.sqrt(best)) * zoom
    return label, np.float32(margin if margin < HUGE else HUGE)
