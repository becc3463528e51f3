"""Squared distances in float64, from direct differences.

The shortcut ``|x|² - 2x·c + |c|²`` loses every digit on data far from zero. Differences do not.
A *tile* is ``LANES`` points stored feature by feature, one point to a lane.
"""

from typing import Any

import numpy as np

from .lanes import LANES, gather, load, lowest_bit, multiply_add, prefetch, repeat, store
from .running import helper

CACHE_LINE = 8  # In float64 values.


def count_tiles(n_rows: int) -> int:
    """Return how many tiles hold so many rows."""
    return -(-n_rows // LANES)


@helper
def squared_distance(A: np.ndarray, i: int, B: np.ndarray, j: int) -> float:
    """Return the squared distance from ``A[i]`` to ``B[j]``."""
    result = 0.0
    for feature in range(A.shape[1]):
        difference = A[np.uintp(i), feature] - B[np.uintp(j), feature]
        result += difference * difference
    return result


@helper
def count_from(rows: np.ndarray, first: int, stop: int) -> None:
    """Fill ``rows`` with the numbers from ``first`` on, repeating the last one below ``stop``."""
    for lane in range(rows.shape[0]):
        rows[lane] = first + lane if first + lane < stop else stop - 1


@helper
def list_rows(rows: np.ndarray, count: int, bits: int, first: int, stop: int) -> int:
    """Append a row below ``stop`` for each set bit of the tile at ``first``. Return the count."""
    bits &= (1 << (LANES if first + LANES < stop else stop - first)) - 1
    while bits:
        rows[np.uintp(count)] = first + lowest_bit(bits)
        count, bits = count + 1, bits & (bits - 1)
    return count


@helper
def place_of(row: int) -> tuple[Any, Any]:
    """Return a row's tile and lane."""
    return np.uintp(row) // np.uintp(LANES), np.uintp(row) % np.uintp(LANES)


@helper
def fill_tile(tile: np.ndarray, rows: np.ndarray, X: np.ndarray, first: int) -> None:
    """Fill a tile with the points from ``first`` on, repeating the last point if they run out."""
    count_from(rows, first, X.shape[0])
    for feature in range(X.shape[1]):
        store(tile, feature, gather(X, rows, feature))
        for offset in range(0, LANES, CACHE_LINE):
            prefetch(X, (first + LANES) * X.shape[1] + feature * LANES + offset)


@helper
def prefetch_next(X: np.ndarray, rows: np.ndarray) -> None:
    """Start fetching the second tile's worth of ``rows``, while the first is worked on."""
    for feature in range(0, X.shape[1], CACHE_LINE):
        for lane in range(LANES, 2 * LANES):
            prefetch(X, rows[lane] * X.shape[1] + feature)


@helper
def tile_distances(tile: np.ndarray, B: np.ndarray, j: int) -> Any:
    """Return, as lanes, the squared distance from each point of a tile to ``B[j]``."""
    result = repeat(0.0)
    for feature in range(B.shape[1]):
        difference = B[np.uintp(j), feature] - load(tile, feature)
        result = multiply_add(difference, difference, result)
    return result
