"""The centroid of some points."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, points_and_centroids


def _point_sets(rng: Generator) -> Iterator[Case]:
    for n, d in ((5, 3), (1, 7), (7, 1), (3, 3), (2, 5), (30, 4)):
        yield (points_and_centroids(rng, n, 1, d)[0],)
    X = points_and_centroids(rng, 7, 1, 2, whole=True)[0]
    yield from ((X,), (X[[0, 0, 0, 1, 2, 3]],), (X * 1e8,))
    yield (np.array([[0, 1, 4], [0, 1, 4], [2, 5, 0]]) + rng.integers(9),)


centroid_of = Exercise(
    name="centroid_of",
    reference=lambda points: np.ones(len(points)) @ points / len(points),
    examples=[(np.array([[0.0, 1.0], [1.0, 2.0], [5.0, 9.0]]),)],
    cases=_point_sets,
    valid=lambda points: True,
    hints=(
        "The centroid has one number for each column: the mean of that column.",
        "`mean` takes an `axis`, which is the one that disappears. Rows are axis 0.",
    ),
)


@centroid_of.mistake
def mean_without_axis(points: Array) -> float:
    """Your result is one number, the mean of the whole table. A centroid needs a mean for each
    feature: does yours have an `axis`?"""
    return points.mean()


@centroid_of.mistake
def wrong_axis(points: Array) -> Array:
    """Your result has a mean for each point. A centroid needs a mean for each feature."""
    return points.mean(1)


@centroid_of.mistake
def sum_for_mean(points: Array) -> Array:
    """Your result is the sum of the points. A mean divides that by their number."""
    return points.sum(0)


@centroid_of.mistake
def wrong_divisor(points: Array) -> Iterator[Array]:
    """Your result is the sum of the points, divided by something other than their number. Is it
    the rows that are counted, and each of them once?"""
    n, d = points.shape
    for divisor in (d, n * d, n - 1, n + 1, 4):
        yield points.sum(0) / divisor


@centroid_of.mistake
def fractions_lost(points: Array) -> Iterator[Array]:
    """Your centroid has lost its fractions. Is there a `//`, or an array of integers that the means
    are written into?"""
    mean = points.mean(0)
    yield from (mean.astype(points.dtype), np.trunc(mean), np.floor(mean))


@centroid_of.mistake
def median(points: Array) -> Array:
    """Your result is the median of each feature. A centroid is the mean."""
    return np.median(points, axis=0)


@centroid_of.mistake
def two_features(points: Array) -> Array:
    """Your result covers only the first two features. The points may have any number."""
    return points[:, :2].mean(0)


@centroid_of.mistake
def middle_of_range(points: Array) -> Array:
    """Your result lies halfway between each feature's extremes. In a mean, every point counts."""
    return points.min(0) + np.ptp(points, axis=0) / 2
