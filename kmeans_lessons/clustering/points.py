"""Data in the one form that the kernels take, whatever its type, layout and scale."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .inputs import largest_magnitude, too_few_distinct

SAFE_EXPONENT = 400
BLOCK_VALUES, BLOCK_ROWS = 2**19, 2**15


class Points:
    """A table as finite, read-only, C-ordered float64 ``values``, copied only if it must be.

    Squares of numbers near 1e200 overflow, and those near 1e-200 vanish. Such data is multiplied
    by ``2 ** exponent``, which changes no digit. Algorithms work in those units throughout.
    ``centroids`` are any that the points will be compared with, and so must fit in too.
    """

    def __init__(self, table: np.ndarray, centroids: np.ndarray | None = None) -> None:
        values = np.require(table, np.float64, ["C_CONTIGUOUS", "ALIGNED"])
        largest = largest_magnitude(values)
        if centroids is not None:
            largest = max(largest, float(np.abs(centroids).max()))
        power = math.frexp(largest)[1]
        self.exponent = 0 if -SAFE_EXPONENT / 2 < power <= SAFE_EXPONENT else SAFE_EXPONENT - power
        if self.exponent:
            is_own_copy = not np.may_share_memory(values, table)
            values = np.ldexp(values, self.exponent, out=values if is_own_copy else None)
        self.values = values.view()
        self.values.flags.writeable = False
        self.n, self.d = values.shape

    def steps(self, k: int) -> int:
        """Estimate the work in a round of Lloyd's algorithm, to decide on threads."""
        return self.n * (k + 20) * (self.d + 2) // 4

    def scaled(self, centroids: np.ndarray) -> np.ndarray:
        """Convert centroids from the caller's units."""
        return np.ldexp(centroids, self.exponent) if self.exponent else centroids

    def unscaled(self, centroids: np.ndarray) -> np.ndarray:
        """Return a copy of centroids, in the caller's units."""
        return np.ldexp(centroids, -self.exponent) if self.exponent else centroids.copy()

    def unscaled_inertia(self, inertia: float) -> float:
        """Convert a sum of squares to the caller's units, where it may be 0 or infinite."""
        factor = 2.0 ** min(-self.exponent, 1023)
        return inertia * factor * factor

    @cached_property
    def frame(self) -> tuple[np.ndarray, float]:
        """An origin and a zoom that bring typical points near 0. They affect only speed."""
        sample = self.values[:: max(1, self.n // 16)]
        origin = np.sort(sample, axis=0)[len(sample) // 2].copy()
        spread = float(np.abs(sample - origin).max())
        return origin, 1 / spread if spread > 1e-150 else 1.0


def blocks(table: np.ndarray) -> Iterator[np.ndarray]:
    """Cut a table into runs of rows that take a few megabytes each."""
    size = min(max(1, BLOCK_VALUES // table.shape[1]), BLOCK_ROWS)
    return (table[start : start + size] for start in range(0, len(table), size))


def distinct_rows(table: np.ndarray, enough: int) -> np.ndarray:
    """Return ``enough`` different rows, or all there are, reading no further than it must."""
    found = np.unique(table[: 2 * enough], axis=0)
    for block in blocks(table):
        if len(found) >= enough:
            break
        found = np.unique(np.concatenate([found, block]), axis=0)
    return found[:enough]


def require_distinct(table: np.ndarray, k: int) -> np.ndarray:
    """Return k different rows, or raise the error that says there are too few."""
    rows = distinct_rows(table, k)
    if len(rows) < k:
        raise too_few_distinct(len(rows), k)
    return rows
