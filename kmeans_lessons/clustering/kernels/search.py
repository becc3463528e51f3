"""Find the nearest centroid to a tile of points: quickly in float32, or exactly in float64.

Both ways also give a margin: a safe lower bound on how much farther the runner-up is.
A margin from ``screen`` that is not above 0 means that its label cannot be trusted.
"""

import math
from typing import Any

import numpy as np

from .lanes import (
    astype,
    gather,
    load,
    maximum,
    minimum,
    multiply_add,
    repeat,
    sqrt,
    store,
    where,
)
from .running import helper

ROUNDING = 1.25 * 2.0**-24  # One float32 rounding, with room to spare.
TINY, HUGE = 1e-30, 1e30  # Beyond these, float32 is not trusted.


@helper
def write_frame(origin: np.ndarray, X: np.ndarray) -> float:
    """Write an origin, and return a zoom, that bring typical points near 0. Only speed needs them.

    The origin is a median of medians of nine rows, so that no outlier can pull it away.
    """
    step, spread = (X.shape[0] - 1) // 8, 0.0
    for feature in range(X.shape[1]):
        a = b = c = 0.0
        for i in range(3):
            row = 3 * i * step
            a, b = b, c
            c = _median(X[row, feature], X[row + step, feature], X[row + 2 * step, feature])
        origin[feature] = _median(a, b, c)
        for i in range(9):
            away = abs(X[i * step, feature] - origin[feature])
            spread = away if away > spread else spread
    return 1 / spread if spread > 1e-150 else 1.0


@helper
def _median(a: float, b: float, c: float) -> float:
    low, high = (a, b) if a < b else (b, a)
    return low if c < low else high if c > high else c


@helper
def write_weights(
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
def score_pair(tile: np.ndarray, weights: np.ndarray, j: int) -> tuple[Any, Any]:
    """Return the scores of centroids j and j + 1: their squared distances, less ``|x|²``."""
    d = weights.shape[1] - 1
    a, b = repeat(weights[j, d]), repeat(weights[j + 1, d])
    for feature in range(d):
        x = load(tile, feature)
        a = multiply_add(x, weights[j, feature], a)
        b = multiply_add(x, weights[j + 1, feature], b)
    return a, b


@helper
def screen(
    tile: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    origin: np.ndarray,
    zoom: float,
    weights: np.ndarray,
    reach: float,
) -> tuple[Any, Any, Any]:
    """Return a label for each of ``rows``, whether it is sure, and a safe margin if so."""
    d = X.shape[1]
    norm = label = repeat(np.float32(0))
    for feature in range(d):
        x = astype((gather(X, rows, feature) - origin[feature]) * zoom, np.float32)
        store(tile, feature, x)
        norm = multiply_add(x, x, norm)

    best = second = repeat(np.float32(HUGE))
    for pair in range(weights.shape[0] // 2):
        j = 2 * pair
        a, b = score_pair(tile, weights, j)
        label = where(a < best, j, label)
        best, second = minimum(a, best), minimum(maximum(best, a), second)
        label = where(b < best, j + 1, label)
        best, second = minimum(b, best), minimum(maximum(best, b), second)

    # Only a centroid within `radius` of the origin can be a rival, so only its rounding counts.
    length, rounding = sqrt(norm), (d + 8) * ROUNDING
    radius = minimum(3 * (length + sqrt(maximum(second + norm, 0))), reach)
    error = radius * (radius + 2 * length) * rounding + TINY
    above = norm * (1 + rounding) + error
    lead = where(norm < HUGE, second - best - 2 * error, 0)
    margin = lead / (sqrt(second + above) + sqrt(best + above))
    return label, lead > 0, margin * (1 - 8 * ROUNDING)


@helper
def settle(
    tile: np.ndarray, X: np.ndarray, rows: np.ndarray, centroids: np.ndarray, zoom: float
) -> tuple[Any, Any]:
    """Return labels and margins, as float32, from float64 distances."""
    label, best, second = two_nearest(tile, X, rows, centroids)
    margin = (sqrt(second) * (1 - 2 * ROUNDING) - sqrt(best)) * zoom
    return astype(label, np.float32), astype(minimum(margin, HUGE), np.float32)


@helper
def two_nearest(
    tile: np.ndarray, X: np.ndarray, rows: np.ndarray, centroids: np.ndarray
) -> tuple[Any, Any, Any]:
    """Return the rows' labels and two least squared distances. Ties go to the lower label."""
    for feature in range(X.shape[1]):
        store(tile, feature, gather(X, rows, feature))
    label, best, second = repeat(0.0), repeat(np.inf), repeat(np.inf)
    for j in range(centroids.shape[0]):
        distance = repeat(0.0)
        for feature in range(X.shape[1]):
            difference = centroids[j, feature] - load(tile, feature)
            # Not multiply_add, which rounds differently on some processors and could break a tie.
            distance = distance + difference * difference
        label = where(distance < best, j, label)
        best, second = minimum(distance, best), minimum(maximum(best, distance), second)
    return label, best, second
