"""The table of distances."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...exercise import Exercise
from ...geometry import (
    Array,
    gaps,
    squared,
)
from .inputs import CENTROIDS, POINTS, scattered

squared_distances = Exercise(
    name="squared_distances",
    reference=squared,
    examples=[(POINTS[1:4], CENTROIDS[:2])],
    cases=scattered,
    from_scratch=True,
    valid=lambda X, centroids: True,
    hints=(
        "Start with one centroid: `X - centroid` holds the differences of every point at once.",
        "Square the differences and add along the features. That is one column of the table.",
        "Fill a float table of shape (n, k) a column at a time. Or give X an axis of length 1 in "
        "the middle, subtract, and add the squares along the last axis.",
    ),
)


@squared_distances.mistake
def transposed(X: Array, centroids: Array) -> Array:
    """Your table is on its side: it needs a row for each point and a column for each centroid."""
    return squared(centroids, X)


@squared_distances.mistake
def wrong_axis(X: Array, centroids: Array) -> Iterator[Array]:
    """Your numbers are totals over the points or the centroids. Does your sum run along the right
    axis? Add over the features only, so that points and centroids each keep theirs."""
    for axis in (0, 1, None):
        yield (gaps(X, centroids) ** 2).sum(axis)


@squared_distances.mistake
def root_taken(X: Array, centroids: Array) -> Array:
    """These are distances, not squared distances. Is there a square root? `np.linalg.norm` takes
    one too."""
    return np.sqrt(squared(X, centroids))


@squared_distances.mistake
def mean_for_sum(X: Array, centroids: Array) -> Array:
    """Each entry is the mean of the squared differences over the features. It should be their
    sum."""
    return squared(X, centroids) / X.shape[1]


@squared_distances.mistake
def integer_array(X: Array, centroids: Array) -> Iterator[Array]:
    """Your distances have lost their fractions. Are they written into an array of integers?"""
    yield squared(X, centroids).astype(X.dtype)
    yield np.trunc(squared(X, centroids))


@squared_distances.mistake
def manhattan(X: Array, centroids: Array) -> Iterator[Array]:
    """Your results follow the Manhattan distance, which adds up absolute differences. K-means
    squares each difference and adds the squares."""
    table = np.abs(gaps(X, centroids)).sum(2)
    yield from (table, table**2)


@squared_distances.mistake
def summed_before_squaring(X: Array, centroids: Array) -> Array:
    """Your results follow the size of the total of the differences, in which those of opposite sign
    cancel. Is each difference squared before they are added?"""
    return gaps(X, centroids).sum(2) ** 2


@squared_distances.mistake
def not_squared(X: Array, centroids: Array) -> Iterator[Array]:
    """Your results follow the total of the differences with their signs, which can be negative. Is
    each difference squared?"""
    table = gaps(X, centroids).sum(2)
    yield from (table, -table)


@squared_distances.mistake
def two_features(X: Array, centroids: Array) -> Array:
    """Only the first two features count in your results. The data may have any number."""
    return squared(X[:, :2], centroids[:, :2])
