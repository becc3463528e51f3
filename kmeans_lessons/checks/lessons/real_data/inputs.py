"""Tables in mixed units, which the exercises on scaling share."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case
from ...geometry import Array

PARCELS = np.array([[1.0, 5.0], [1.0, 35.0], [5.0, 45.0], [5.0, 75.0]])
WITH_CONSTANT = np.array([[7.0, 5.0], [7.0, 35.0], [7.0, 45.0], [7.0, 75.0]])


def _measurements(rng: Generator, n: int, d: int) -> Array:
    """Skewed features on different scales, none of them constant."""
    steps = rng.permuted(np.cumsum(0.2 + rng.exponential(size=(n, d)), axis=0), axis=0)
    return ((steps + rng.normal(-2, size=d)) * 8 ** rng.permutation(d)).round(2)


def tables(rng: Generator) -> Iterator[Case]:
    """Many sizes; integers; tiny and huge units; constant features; a single row."""
    for size in ((4, 2), (5, 1), (3, 3), (3, 4), (25, 5)):
        yield (_measurements(rng, *size),)
    X = _measurements(rng, 6, 2)
    yield (np.rint(X * 10).astype(np.int64),)
    yield (X * [1e-5, 1e6],)
    yield (X / X.std(0) * [2e-9, 1],)
    yield (np.insert(X, 1, 7, axis=1),)
    yield (np.insert(X, 0, 0, axis=1),)
    yield (np.insert(np.rint(X * 10).astype(np.int64), 2, 2008, axis=1),)
    yield (rng.integers(1, 50, (1, 15)).astype(float),)


def is_scalable(X: Array) -> bool:
    """Whether each feature either repeats a whole number, or varies by far more than rounding."""
    is_constant = (X[0].round() == X).all(0)
    return bool((is_constant | (X.std(0) > 1e-5 * np.abs(X).max(0))).all())
