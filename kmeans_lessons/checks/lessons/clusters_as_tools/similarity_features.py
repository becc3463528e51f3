"""Features that are large near a centroid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, gaps, points_and_centroids, squared


def _widths(rng: Generator) -> Iterator[Case]:
    """Many sizes, each kind of number, a point on a centroid, and one far from them all."""
    for size in ((3, 2, 1), (4, 3, 2), (3, 3, 3), (1, 2, 4), (5, 1, 2), (15, 6, 5)):
        yield *points_and_centroids(rng, *size), round(rng.uniform(6, 15), 1)
    X, centroids = points_and_centroids(rng, 5, 3, 2, whole=True)
    X = np.vstack([X, centroids[:1]])
    yield X, centroids, 7
    yield X, centroids + 0.5, 6.5
    yield X / 100, centroids / 100, 0.08
    yield np.vstack([X, [[900.0, 0.0]]]), centroids, 2.5


def _similarities(X: Array, centroids: Array, width: float) -> Array:
    return np.sqrt(np.e) ** -squared(X / width, centroids / width)


similarity_features = Exercise(
    name="similarity_features",
    reference=_similarities,
    examples=[(np.array([[0.0, 0.0], [2.0, 0.0], [3.0, 4.0]]), np.array([[0.0, 0.0], [3, 2]]), 3)],
    cases=_widths,
    valid=lambda X, centroids, width: width > 0,
    shapes={"width": ""},
    hints=(
        "Start from the table of squared distances. `cdist` can make it.",
        "Arithmetic and `np.exp` act on every entry of a table at once. Mind the minus sign, "
        "the square on the width, and the brackets.",
    ),
)


@similarity_features.mistake
def distance_not_squared(X: Array, centroids: Array, width: float) -> Iterator[Array]:
    """Your exponents grow with the distance, where the formula has its square. Is the distance
    squared? `cdist` and `np.linalg.norm` give plain distances."""
    for divisor in (2 * width**2, 2 * width, width):
        yield np.exp(-np.sqrt(squared(X, centroids)) / divisor)


@similarity_features.mistake
def squared_twice(X: Array, centroids: Array, width: float) -> Array:
    """Your exponents grow with the fourth power of the distance. Is something that you square
    already a square?"""
    return np.exp(-(squared(X, centroids) ** 2) / (2 * width**2))


@similarity_features.mistake
def wrong_width(X: Array, centroids: Array, width: float) -> Iterator[Array]:
    """Your bells have the right shape but the wrong width. Is the squared distance divided by twice
    the square of `width`? Look at the 2, the square and the brackets."""
    divisors = (2 * width, width, width**2, 4 * width**2, 2 / width**2, 1 / width, 2, 1)
    for divisor in (*divisors, 1 / width**2, 0.5 / width**2, width**2 / 2):
        yield np.exp(-squared(X, centroids) / divisor)


@similarity_features.mistake
def wrong_height(X: Array, centroids: Array, width: float) -> Iterator[Array]:
    """The height of your bells depends on `width`, but a similarity is always 1 at the centroid. Is
    there a factor or a division outside the brackets of `np.exp`?"""
    yield np.exp(-squared(X, centroids)) / (2 * width**2)
    for power in (1, X.shape[1]):
        yield _similarities(X, centroids, width) / (width * np.sqrt(2 * np.pi)) ** power


@similarity_features.mistake
def rows_normalised(X: Array, centroids: Array, width: float) -> Array:
    """Your similarities are scaled so that each row adds up to 1. Leave them as the formula gives
    them: a point may be far from every centroid."""
    table = _similarities(X, centroids, width)
    return table / table.sum(1, keepdims=True)


@similarity_features.mistake
def sign_lost(X: Array, centroids: Array, width: float) -> Array:
    """Your features grow with the distance, and should fade. Is the minus sign missing, or squared
    away?"""
    return np.exp(squared(X, centroids) / (2 * width**2))


@similarity_features.mistake
def exponent_only(X: Array, centroids: Array, width: float) -> Array:
    """These are the exponents, not the similarities. Do they go through `np.exp`?"""
    return -squared(X, centroids) / (2 * width**2)


@similarity_features.mistake
def transposed(X: Array, centroids: Array, width: float) -> Array:
    """Your table is on its side: it needs a row for each point and a column for each centroid."""
    return _similarities(centroids, X, width)


@similarity_features.mistake
def nearest_only(X: Array, centroids: Array, width: float) -> Array:
    """Your result has only each point's similarity to its nearest centroid. Every centroid gives a
    feature."""
    return _similarities(X, centroids, width).max(1)


@similarity_features.mistake
def summed_before_squaring(X: Array, centroids: Array, width: float) -> Array:
    """Your results follow the total of the differences, in which those of opposite sign cancel. Is
    each difference squared before they are added?"""
    return np.exp(-np.square(gaps(X, centroids).sum(2) / width) / 2)


@similarity_features.mistake
def integer_array(X: Array, centroids: Array, width: float) -> Iterator[Array]:
    """Your similarities have lost their fractions. Are they written into an array of integers?"""
    for kind in (X.dtype, np.result_type(X, centroids), int):
        yield _similarities(X, centroids, width).astype(kind)
