"""Inputs that the exercises of this lesson share."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case
from ...geometry import (
    has_ties,
    points_and_centroids,
)

POINTS = np.array([[0.0, 0.0], [1.0, 2.0], [4.0, 0.5], [6.0, 5.0], [7.5, 3.0]])
CENTROIDS = np.array([[1.0, 1.0], [3.0, 5.0], [7.0, 0.5]])
SIZES = (
    (4, 2, 3),
    (5, 3, 1),
    (6, 1, 2),
    (4, 4, 4),
    (3, 5, 2),
    (1, 3, 2),
    (20, 4, 3),
    (30, 12, 7),
    (8, 300, 2),
)


def scattered(rng: Generator) -> Iterator[Case]:
    """Points and centroids of many sizes, scales and kinds of number."""
    for size in SIZES:
        yield points_and_centroids(rng, *size)
    X, centroids = points_and_centroids(rng, 7, 3, 2, whole=True)
    yield X, centroids
    yield np.vstack([X, X[:2], centroids[-1:]]), centroids
    for size in ((3, 2, 1), (16, 3, 4)):
        X, centroids = points_and_centroids(rng, *size)
        if not has_ties(X.round(), centroids):
            yield X.round().astype(np.int64), centroids
    for scale in (1e-2, 1e3, 1e6, 1e12, 1e24):
        X, centroids = points_and_centroids(rng, 6, 4, 2)
        yield X * scale, centroids * scale
    X, centroids = points_and_centroids(rng, 10, 3, 2)
    yield X + 1e4, centroids + 1e4


def labelled(rng: Generator) -> Iterator[Case]:
    """Labels that need not be the nearest; each kind of number; an empty cluster in each place."""
    for n, k, d in ((6, 2, 3), (7, 3, 1), (5, 1, 2), (4, 4, 4), (14, 3, 2), (40, 12, 5)):
        X, centroids = points_and_centroids(rng, n, k, d)
        yield X, rng.permutation(n) % k, centroids
    for kinds in ((int, int), (int, int), (int, float), (float, int)):
        X, centroids = points_and_centroids(rng, 10, 3, 2)
        yield X.astype(kinds[0]), rng.permutation(10) % 3, centroids.astype(kinds[1])
    for empty in ([0], [1], [3], [1, 2]):
        X, centroids = points_and_centroids(rng, 9, 4, 3)
        yield X, np.resize(np.delete(np.arange(4), empty), 9), centroids
    X, centroids = points_and_centroids(rng, 5, 2, 2)
    yield X[[0, 0, 0, 1, 2, 3, 3, 4]], np.array([0, 0, 0, 0, 1, 1, 1, 1]), centroids
    yield np.array([X[0], -X[0], X[1], X[2]]), np.array([0, 0, 1, 1]), centroids
    yield np.array([X[0] * 0, X[1], X[0] * 0, X[2], X[3]]), np.array([1, 0, 1, 0, 0]), centroids
    yield X * 1e9, np.array([1, 0, 0, 1, 0]), centroids * 1e9
    yield X / 1e2, np.array([1, 0, 0, 1, 0]), centroids / 1e2
