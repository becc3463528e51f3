"""Give each point its nearest centroid, exactly, with as little arithmetic as possible.

1. A point's *margin* says how much nearer its centroid is than the runner-up. By the triangle
   inequality, its label stands until the centroids have moved that far (after Hamerly, 2010).
2. Points that have used up their margin are *screened* in float32, a tile at a time, in a frame
   where the data is near zero and about 1 across: ``(x - origin) * zoom``.
3. Where float32 rounding could have changed the winner, float64 settles it.
"""

import math

import numpy as np

from .distances import squared_distance
from .lanes import LANES, as_bits, gather, load, lowest_bit, store
from .running import helper, kernel
from .search import LABEL, MARGIN, ROUNDING, TINY, screen, settle, write_weights
from .sums import add_point

BATCH = 32 * LANES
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
    tile, exact_tile = np.empty((d, LANES), np.float32), np.empty((d, LANES), np.float64)
    found = np.empty((2, LANES), np.float32)
    used_up = np.empty((k + 1, 1), np.float32)
    due = np.empty(BATCH + 2 * LANES, np.intp)
    reach = write_weights(weights, centroids, origin, zoom)
    _write_used_up(used_up, previous, centroids, zoom)

    changed = 0
    while start < stop:
        start, n_due = _spend_margins(due, labels, margins, used_up, start, stop)
        for exact in False, True:
            n_doubtful = 0
            for first in range(0, n_due, LANES):
                if exact:
                    settle(found, exact_tile, X, due[first:], centroids, zoom)
                else:
                    screen(found, tile, X, due[first:], origin, zoom, weights, reach)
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
    place = np.uintp(row) // np.uintp(LANES), np.uintp(row) % np.uintp(LANES)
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
        n_real = LANES if start + LANES < stop else stop - start
        spent = ~as_bits(margin > 0) & ((1 << n_real) - 1)
        while spent:
            due[np.uintp(n_due)] = start + lowest_bit(spent)
            n_due, spent = n_due + 1, spent & (spent - 1)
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
