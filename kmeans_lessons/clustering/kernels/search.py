"""Find the nearest centroid to a tile of points: quickly in float32, or exactly in float64.

Both ways also give a margin: a safe lower bound on how much farther the runner-up is.
A margin from ``screen`` that is not above 0 means that its label cannot be trusted.
"""

import math

import numpy as np

from .distances import CACHE_LINE
from .lanes import (
    LANES,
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
from .running import helper

LABEL, MARGIN = 0, 1  # The rows of `found`.
ROUNDING = 1.25 * 2.0**-24  # One float32 rounding, with room to spare.
TINY, HUGE = 1e-30, 1e30  # Beyond these, float32 is not trusted.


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
def screen(
    found: np.ndarray,
    tile: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    origin: np.ndarray,
    zoom: float,
    weights: np.ndarray,
    reach: float,
) -> None:
    """Write a label and a safe margin for each of ``rows`` in ``found``.

    A centroid's score is its squared distance less ``|x|²``, which is the same for them all.
    Only the first tile of ``rows`` is screened; the second is fetched meanwhile.
    """
    d = X.shape[1]
    norm = label = repeat(np.float32(0))
    for feature in range(d):
        x = to_float32((gather(X, rows, feature) - origin[feature]) * zoom)
        store(tile, feature, x)
        norm = multiply_add(x, x, norm)

    for feature in range(0, d, CACHE_LINE):
        for lane in range(LANES, 2 * LANES):
            prefetch(X, rows[lane] * d + feature)

    best = second = repeat(np.float32(HUGE))
    for pair in range(weights.shape[0] // 2):
        j = 2 * pair
        a, b = repeat(weights[j, d]), repeat(weights[j + 1, d])
        for feature in range(d):
            x = load(tile, feature)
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
    store(found, LABEL, label)
    store(found, MARGIN, where(norm < HUGE, margin * (1 - 8 * ROUNDING), 0))


@helper
def settle(
    found: np.ndarray,
    tile: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    centroids: np.ndarray,
    zoom: float,
) -> None:
    """Write labels and margins in ``found`` from float64 distances. Ties go to the lower label."""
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
    margin = (sqrt(second) * (1 - 2 * ROUNDING) - sqrt(best)) * zoom
    store(found, LABEL, to_float32(label))
    store(found, MARGIN, to_float32(minimum(margin, HUGE)))
