"""The running mean of one centroid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, points_and_centroids


def _pulled(mean: Array, points: Array, rate: float) -> Array:
    """The mean, moved this share of the way to that of the points."""
    return mean + rate * (points.mean(0) - mean)


def _absorptions(rng: Generator) -> Iterator[Case]:
    for m, d, count in ((2, 1, 5), (3, 2, 1), (1, 3, 7), (4, 4, 2), (9, 2, 400), (5, 3, 11)):
        points, mean = points_and_centroids(rng, m, 1, d)
        yield mean[0], count, points
    yield mean[0], 0, points
    yield mean[0], 3, points.astype(np.int64)


absorb_points = Exercise(
    name="absorb_points",
    reference=lambda mean, count, points: _pulled(
        mean, points, len(points) / (count + len(points))
    ),
    examples=[(np.array([10.0, 0.0]), 3, np.array([[20.0, 4.0], [30.0, 6.0]]))],
    cases=_absorptions,
    may_change=["mean"],
    valid=lambda mean, count, points: count >= 0,
    shapes={"mean": "d", "count": ""},
    hints=(
        "A mean is a sum divided by a count. What was the sum of the old points?",
        "Add the new points to that sum, feature by feature, and divide by the number of old and "
        "new points together.",
    ),
)


@absorb_points.trait
def has_no_old_points(mean: Array, count: int, points: Array) -> bool:
    """`count` is 0."""
    return count == 0


@absorb_points.mistake
def old_mean_forgotten(mean: Array, count: int, points: Array) -> Array:
    """You return the mean of the new points alone. The old ones still count."""
    return points.mean(0)


@absorb_points.mistake
def unweighted(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """Your result takes no account of `count`. The old mean stands for that many points, and should
    weigh as much as they do."""
    yield _pulled(mean, points, 0.5)
    yield np.vstack([mean, points]).mean(0)


@absorb_points.mistake
def old_sum_lost(mean: Array, count: int, points: Array) -> Array:
    """Your result is what comes of adding the old mean to the sum just once. It stands for `count`
    points: what did they add up to?"""
    return (mean + points.sum(0)) / (count + len(points))


@absorb_points.mistake
def old_count(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """Your result is what comes of dividing by the old count. The new mean is over the old and new
    points together."""
    yield mean + (points - mean).sum(0) / count
    yield mean + points.sum(0) / count


@absorb_points.mistake
def batch_as_one_point(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """In your result the new points together weigh only as much as one. Each should count for
    itself."""
    yield from (_pulled(mean, points, 1 / (count + m)) for m in (1, len(points)))


@absorb_points.mistake
def count_not_raised(mean: Array, count: int, points: Array) -> Array:
    """Your result is what comes of taking the points one by one, all at the same rate. Does the
    count grow with each point?"""
    for point in points:
        mean = mean + (point - mean) / (count + 1)
    return mean


@absorb_points.mistake
def sum_without_axis(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """Your result mixes all the features of the new points into one number. Does your sum or mean
    have an `axis`?"""
    for total in (points.sum(), points.mean() * len(points)):
        yield (mean * count + total) / (count + len(points))


@absorb_points.mistake
def entries_counted(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """Your result is what comes of counting entries or features in place of new points. Each row of
    `points` is one point."""
    for m in (points.size, len(mean)):
        yield (mean * count + points.sum(0)) / (count + m)
        yield _pulled(mean, points, m / (count + m))


@absorb_points.mistake
def sum_and_count_differ(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """Your result is that of a sum and a count that do not match. Each new point belongs once in
    the sum, and once in the count."""
    yield (mean * count + points.sum(0)) / (count + 1)
    yield (mean * count + points.mean(0)) / (count + len(points))


@absorb_points.mistake
def brackets_missing(mean: Array, count: int, points: Array) -> Iterator[Array]:
    """Your result is what comes of a division that takes in only part of the sum, or part of the
    count. Are there brackets round both?"""
    yield mean * count + points.sum(0) / (count + len(points))
    yield (mean * count + points.sum(0)) / count + len(points)
