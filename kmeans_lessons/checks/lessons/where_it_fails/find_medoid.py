"""A repair: a medoid that outliers cannot drag about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference, shape_problem
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, gaps, nearest, squared


def _totals(points: Array) -> Array:
    return np.linalg.vector_norm(gaps(points, points), axis=2).sum(0)


def _medoid(points: Array) -> Array:
    return points[np.argmin(_totals(points))]


def _nearest_to(place: Array, points: Array) -> Array:
    return points[nearest([place], points)[0]]


def _has_one_medoid(points: Array) -> bool:
    totals = _totals(points)
    return bool((points[totals <= 1.001 * totals.min()] == _medoid(points)).all())


def _skewed(rng: Generator, n: int, d: int) -> Array:
    """Points with one clear medoid, which no near miss finds if there are several features.

    In a large set two of the near misses, which often agree, differ from each other as well.
    """
    while True:
        points = (rng.exponential(3, (n, d)) ** 1.5).round(1)
        by_median = _nearest_to(np.median(points, 0), points)
        if n >= 20 and np.array_equal(by_median, manhattan(points)):
            continue
        misses = [squares_added(points), by_median, manhattan(points)][: 3 if d > 1 else 1]
        if _has_one_medoid(points) and np.not_equal(misses, _medoid(points)).any(1).all():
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
    yield (points[:2],)
    yield (np.column_stack([np.ones((5, 2)), [9, 1, 3, 2, 30]]),)


def _judge_medoid(trial: Trial) -> str | None:
    """Let any row that ties for the smallest total pass."""
    points, totals = trial["points"], _totals(trial["points"])
    if problem := shape_problem(trial.got, points.shape[1:]):
        return problem
    own = totals[[difference(trial.got, row) is None for row in points]]
    if not own.size:
        return "The result is not one of the rows of `points`."
    if own.min() > totals.min() * (1 + 1e-9):
        return f"Its distances add up to {own.min():.6g}, and the medoid's to {totals.min():.6g}."
    return None


find_medoid = Exercise(
    name="find_medoid",
    reference=_medoid,
    judge=_judge_medoid,
    examples=[
        (np.c_[[8.0, 1, 3, 90, 2]],),
        (np.array([[5.0, 5], [1, 0], [4, 3], [0, 5], [1, 9]]),),
    ],
    cases=_clusters,
    valid=_has_one_medoid,
    hints=(
        "Compare the draft with the definition. What exactly does it add up for each point?",
        "A sum of squares is what the mean makes smallest, so the draft finds the point nearest "
        "to the mean. The medoid adds plain distances.",
        "The draft has two sums: one over the features, and one over the other points. A square "
        "root belongs between them.",
    ),
)


@find_medoid.trait
def has_tie(points: Array) -> bool:
    """Different rows tie for the smallest total."""
    return not _has_one_medoid(points)


@find_medoid.trait
def has_one_row(points: Array) -> bool:
    """There is just one row."""
    return len(points) == 1


@find_medoid.mistake
def squares_added(points: Array) -> Array:
    """Your result is the point nearest to the mean, which outliers drag about. Do you add squared
    distances? They lead there even with a root at the end, so add plain ones."""
    return _nearest_to(points.mean(0), points)


@find_medoid.mistake
def manhattan(points: Array) -> Array:
    """Your result is the medoid by Manhattan distance, which adds up absolute differences. Use the
    straight-line distance: are the squares added over the features before the root is taken?"""
    return points[np.abs(gaps(points, points)).sum((1, 2)).argmin()]


@find_medoid.mistake
def median(points: Array) -> Iterator[Array]:
    """Your result is the median of each feature, or the point nearest to that. It resists outliers
    too, but the medoid is the point with the smallest total distance to the others."""
    yield from (np.median(points, 0), _nearest_to(np.median(points, 0), points))


@find_medoid.mistake
def mean(points: Array) -> Array:
    """Your result is the mean. A medoid is one of the points."""
    return points.mean(0)


@find_medoid.mistake
def row_number(points: Array) -> Any:
    """Your result is the medoid's row number. Return the point itself."""
    return _totals(points).argmin()


@find_medoid.mistake
def total_returned(points: Array) -> Any:
    """Your result is the smallest total distance. Return the point that has it."""
    return _totals(points).min()


@find_medoid.mistake
def farthest(points: Array) -> Array:
    """Your result is the point with the largest total distance, not the smallest."""
    return points[_totals(points).argmax()]


@find_medoid.mistake
def worst_distance(points: Array) -> Array:
    """Your result is the point whose largest distance is smallest, so an outlier decides. Add up
    all of a point's distances."""
    return points[squared(points, points).max(1).argmin()]


@find_medoid.mistake
def first_or_last(points: Array) -> Iterator[Array]:
    """Your result is simply the first row, or the last. Does each point get a total of its own,
    from 0 and over all the rows? Is it the smallest of those totals that picks the row?"""
    yield from (points[0], points[-1])


@find_medoid.mistake
def repeats_dropped(points: Array) -> Array:
    """Your result is the medoid with each repeated row counted only once. Every copy adds its own
    distance to the total."""
    return _medoid(np.unique(points, axis=0))
