"""A 16-bit copy of large data, from which the best k-means++ candidate can usually be proved.

Seeding reads all the data for each seed, and so waits on memory. This copy is a quarter the size.
Each point is stored, in the frame of ``search.py``, as whole numbers times a step of its own. The
distances that it gives are rough, but their error is bounded. So each candidate's gain in inertia
has bounds, and only the points that the winner may be nearer to need exact distances.
"""

import numpy as np

from .lanes import (
    LANES,
    as_bits,
    astype,
    load,
    maximum,
    minimum,
    multiply_add,
    repeat,
    store,
    total,
    where,
)
from .running import kernel, run_in_parts
from .search import HUGE, ROUNDING, TINY, score_pair, write_frame, write_weights
from .tiles import count_tiles, fill_tile

LEVELS = 32_000
MOST, LEAST = 0, 1  # The bounds on a gain.


class CoarseCopy:
    """Each tile's points as int16 ``codes``, with their float32 ``steps`` and squared ``norms``."""

    def __init__(self, X: np.ndarray) -> None:
        (n, d), n_tiles = X.shape, count_tiles(len(X))
        codes = np.empty((n_tiles * d, LANES), np.int16)
        steps, norms = np.empty((2, n_tiles, LANES), np.float32)
        self._X, self._arrays = X, (X, codes, steps, norms)
        self._zoom = run_in_parts(_encode, self._arrays, n, 10 * X.size)[0]

    def compare(
        self, candidates: np.ndarray, weights: np.ndarray, inertia: float
    ) -> tuple[int | None, np.ndarray]:
        """Return the place of the candidate that gains most, or None if it is too close to call.

        Also return a mask for each candidate, of the points whose weight it may lower.
        """
        X = self._X
        masks = np.empty((len(candidates), len(weights)), np.uint32)
        arguments = *self._arrays, X[candidates], weights, masks
        most, least = np.sum(run_in_parts(_bound_gains, arguments, len(X), 2 * X.size), axis=0)
        best = int(least.argmax())
        rivals = most[candidates != candidates[best]]
        # The allowances are for adding up in float32, and for what counts as a tie.
        needed = rivals * (1 + 32 * ROUNDING) + 1e-9 * inertia * self._zoom * self._zoom
        return best if (least[best] > needed).all() else None, masks


@kernel
def _encode(
    X: np.ndarray,
    codes: np.ndarray,
    steps: np.ndarray,
    norms: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> float:
    """Encode some rows, and return the zoom. A point too far out for float32 gets a NaN norm."""
    d = X.shape[1]
    tile, rows = np.empty((d, LANES), np.float64), np.empty(LANES, np.intp)
    origin = np.empty(d, np.float64)
    zoom = write_frame(origin, X)
    for t in range(start // LANES, (stop + LANES - 1) // LANES):
        fill_tile(tile, rows, X, t * LANES)
        norm, largest = repeat(0.0), repeat(TINY)
        for feature in range(d):
            x = minimum(maximum((load(tile, feature) - origin[feature]) * zoom, -HUGE), HUGE)
            store(tile, feature, x)
            norm, largest = multiply_add(x, x, norm), maximum(maximum(x, 0 - x), largest)
        per_step = LEVELS / largest
        for feature in range(d):
            store(codes, t * d + feature, astype(load(tile, feature) * per_step, np.int16))
        store(steps, t, astype(largest / LEVELS, np.float32))
        store(norms, t, astype(where(norm < HUGE, norm, np.nan), np.float32))
    return zoom


@kernel
def _bound_gains(
    X: np.ndarray,
    codes: np.ndarray,
    steps: np.ndarray,
    norms: np.ndarray,
    candidates: np.ndarray,
    weights: np.ndarray,
    masks: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> np.ndarray:
    """Return the most and the least that each candidate gains on some rows, and write its masks."""
    m, d = candidates.shape
    origin, terms = np.empty(d, np.float64), np.empty((m + 1, d + 1), np.float32)
    tile, gains = np.empty((d, LANES), np.float32), np.empty((2, m), np.float64)
    slopes = np.empty(m, np.float64)
    zoom = write_frame(origin, X)
    write_weights(terms, candidates, origin, zoom)
    for c in range(m):
        gains[MOST, c] = gains[LEAST, c] = slopes[c] = 0.0
        for feature in range(d):
            slopes[c] += 0.51 * abs(terms[c, feature])  # Each code is off by half a step at most.
        if not terms[c, d] < HUGE:
            slopes[c] = np.nan

    rounding = 2 * (d + 12) * ROUNDING
    for t in range(start // LANES, (stop + LANES - 1) // LANES):
        step, norm = load(steps, t), load(norms, t)
        for feature in range(d):
            store(tile, feature, astype(load(codes, t * d + feature), np.float32) * step)
        weight = astype(load(weights, t) * zoom * zoom, np.float32)
        base_error = (norm + weight) * rounding + TINY
        for pair in range(0, m, 2):
            a, b = score_pair(tile, terms, pair)
            for c in range(pair, pair + 2 if pair + 2 < m else m):
                gain = weight - norm - (a if c == pair else b)
                error = multiply_add(step, slopes[c], base_error + terms[c, d] * rounding)
                # A NaN must count as a possible gain, and spoil the upper bound.
                masks[c, t] = ~as_bits(gain + error < 0)
                gains[MOST, c] += total(maximum(0, gain + error))
                gains[LEAST, c] += total(maximum(gain - error, 0))
    return gains
