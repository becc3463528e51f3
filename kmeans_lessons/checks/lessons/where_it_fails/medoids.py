"""A repair: a medoid that outliers cannot drag about."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array, gaps, nearest, squared


def _totals(points: Array) -> Array:
    return np.linalg.vector_norm(gaps(points, points), axis=2).sum(0)


def _medoid(points: Array) -> Array:
    return points[np.argmin(_totals(points))]


def _nearest_to_mean(points: Array) -> Array:
    return points[nearest([points.mean(0)], points)[0]]


def _nearest_to_median(points: Array) -> Array:
    return points[nearest([np.median(points, 0)], points)[0]]


def _by_manhattan(points: Array) -> Array:
    return points[np.abs(gaps(points, points)).sum((1, 2)).argmin()]


def _skewed(rng: Generator, n: int, d: int) -> Array:
    """Points with one clear medoid, which no near miss finds if there are several features.

    In a large set two of the near misses, which often agree, differ from each other as well.
    """
    misses = [_nearest_to_mean, _nearest_to_median, _by_manhattan][: 3 if d > 1 else 1]
    while True:
        points = (rng.exponential(3, (n, d)) ** 1.5).round(1)
        if n >= 20 and np.array_equal(_nearest_to_median(points), _by_manhattan(points)):
            continue
        best, second = np.sort(_totals(points))[:2]
        if second > 1.001 * best and all(
            (miss(points) != _medoid(points)).any() for miss in misses
        ):
            return points


def _clusters(rng: Generator) -> Iterator[Case]:
    for n, d in ((5, 1), (5, 2), (7, 2), (6, 3), (20, 4)):
        yield (_skewed(rng, n, d),)
    points = _skewed(rng, 6, 2)
    order = np.argsort(_totals(points))
    yield (np.rint(points[order] * 10).astype(np.int64),)
    yield (points[order[::-1]] * -1e11,)
    yield (points / 1e5,)
    yield (np.vstack([points, np.tile(points[order[-1]], (6, 1))]),)
    yield (points[:1],)


find_medoid = Exercise(
    name="find_medoid",
    reference=_medoid,
    examples=[(np.array([[1.0], [2.0], [3.0], [8.0], [100.0]]),)],
    cases=_clusters,
    hints=(
        "Compare the draft with the definition. What exactly does it add up for each point?",
        "A sum of squares is what the mean makes smallest, so the draft finds the point nearest "
        "to the mean. The medoid adds plain distances.",
        "The draft has two sums: one over the features, and one over the other points. A square "
        "root belongs between them.",
    ),
    mistakes=[
        Mistake(
            "squares-added",
            "You find the point nearest to the mean, which outliers drag about. That is what "
            "adding squared distances does, even with a root at the end. Add plain distances.",
            like=_nearest_to_mean,
        ),
        Mistake(
            "manhattan",
            "You add absolute differences, feature by feature. Use the straight-line distance: "
            "add the squares over the features before you take the root.",
            like=_by_manhattan,
        ),
        Mistake(
            "median",
            "You go by the median of each feature. That resists outliers too, but the medoid is "
            "the point with the smallest total distance to the others.",
            like=(lambda points: np.median(points, 0), _nearest_to_median),
        ),
        Mistake(
            "mean",
            "You return the mean. A medoid is one of the points.",
            like=lambda points: points.mean(0),
        ),
        Mistake(
            "row-number",
            "You return the medoid's row number. Return the point itself.",
            like=lambda points: _totals(points).argmin(),
        ),
        Mistake(
            "farthest",
            "You return the point with the largest total distance, not the smallest.",
            like=lambda points: points[_totals(points).argmax()],
        ),
        Mistake(
            "worst-distance",
            "You judge each point by its largest distance, so an outlier decides. Add them all.",
            like=lambda points: points[squared(points, points).max(1).argmin()],
        ),
        Mistake(
            "repeats-dropped",
            "You count a repeated row only once. Every copy adds its own distance to the total.",
            like=lambda points: _medoid(np.unique(points, axis=0)),
        ),
    ],
)
