"""Bring any table into the one form that the algorithms take, and their results back out of it.

That form is finite, read-only, C-ordered float64, copied only if it must be. Squares of numbers
near 1e200 overflow, and those near 1e-200 vanish, so such data is also multiplied by a power of
two, which changes no digit. Data that is in this form already passes through unchanged.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_centroids, as_cluster_count, as_table, not_finite
from .kernels import largest_magnitude

SAFE_EXPONENT = 400
SMALLEST, LARGEST = 2.0 ** (-SAFE_EXPONENT / 2), 2.0**SAFE_EXPONENT


class Units(NamedTuple):
    """The column names that a table had, and the power of two that it was multiplied by."""

    columns: tuple[Any, ...] = ()
    exponent: int = 0

    @classmethod
    def of(cls, X: ArrayLike, exponent: int = 0) -> Self:
        """Note the column names of ``X``, if it has any."""
        return cls(tuple(getattr(X, "columns", ())), exponent)

    def restore(self, lengths: np.ndarray) -> np.ndarray:
        """Convert positions or distances to the caller's scale."""
        return np.ldexp(lengths, -self.exponent) if self.exponent else lengths

    def restore_inertia(self, inertia: float) -> float:
        """Convert a sum of squares to the caller's scale, where it may be 0 or infinite."""
        factor = 2.0 ** min(-self.exponent, 1023)
        return inertia * factor * factor


UNCHANGED = Units()


def as_points(X: ArrayLike, reach: float = 0.0) -> tuple[np.ndarray, Units]:
    """Check and convert a table, leaving room for other points with values up to ``reach``."""
    table = as_table(X)
    points = np.asarray(table, np.float64, "C")
    points = _read_only(points if points.flags.aligned else points.copy())
    largest = max(_finite_magnitude(points, "X"), reach)
    if SMALLEST <= largest < LARGEST or largest == 0:
        return points, UNCHANGED if X is table else Units.of(X)
    exponent = SAFE_EXPONENT - math.frexp(largest)[1]
    own_copy = None if np.may_share_memory(points, table) else points.base
    return _read_only(np.ldexp(points, exponent, out=own_copy)), Units.of(X, exponent)


def as_points_and_centroids(
    X: ArrayLike, centroids: ArrayLike
) -> tuple[np.ndarray, np.ndarray, Units]:
    """Check a table and centroids for it, and convert both to the same scale."""
    table = as_table(X)
    centroids = as_centroids(centroids, table)
    points, units = as_points(table, _finite_magnitude(_read_only(centroids), "centroids"))
    if X is not table:
        units = Units.of(X, units.exponent)
    return points, np.ldexp(centroids, units.exponent) if units.exponent else centroids, units


def as_start(X: ArrayLike, centroids: ArrayLike) -> tuple[np.ndarray, np.ndarray, Units]:
    """Do the same, and make sure that there are enough points for so many clusters."""
    points, centroids, units = as_points_and_centroids(X, centroids)
    as_cluster_count(len(centroids), len(points))
    return points, centroids, units


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.setflags(write=False)
    return view


def _finite_magnitude(table: np.ndarray, name: str) -> float:
    """Return the largest absolute value, having made sure that every value is finite."""
    largest = largest_magnitude(table)
    if not largest < math.inf:
        raise not_finite(table, name)
    return largest
