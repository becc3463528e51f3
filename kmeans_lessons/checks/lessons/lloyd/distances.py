"""The table of distances and the assignment step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import (
    draw_clusters,
    gaps,
    has_ties,
    nearest,
    points_and_centroids,
    squared,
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


def _scattered(rng: Generator) -> Iterator[Case]:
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


def _distance_mistakes(use: Function) -> list[Mistake]:
    """Wrong ways to measure, as they show once ``use`` has been applied to the table."""
    return [
        Mistake(
            "manhattan",
            "You add up the absolute differences, which is the Manhattan distance. "
            "K-means squares each difference and adds the squares.",
            like=(
                lambda X, C: use(np.abs(gaps(X, C)).sum(2)),
                lambda X, C: use(np.abs(gaps(X, C)).sum(2) ** 2),
            ),
        ),
        Mistake(
            "summed-before-squaring",
            "You add the differences and then square the total, so differences of opposite sign "
            "cancel. Square each one first.",
            like=lambda X, C: use(gaps(X, C).sum(2) ** 2),
        ),
        Mistake(
            "not-squared",
            "The differences are added with their signs, so they cancel. Square each one first.",
            like=(lambda X, C: use(gaps(X, C).sum(2)), lambda X, C: use(-gaps(X, C).sum(2))),
        ),
        Mistake(
            "two-features",
            "Only the first two features count in your distance. The data may have any number.",
            like=lambda X, C: use(squared(X[:, :2], C[:, :2])),
        ),
    ]


squared_distances = Exercise(
    name="squared_distances",
    reference=squared,
    examples=[(POINTS[1:4], CENTROIDS[:2])],
    cases=_scattered,
    from_scratch=True,
    hints=(
        "Start with one centroid: `X - centroid` holds the differences of every point at once.",
        "Square the differences and add along the features. That is one column of the table.",
        "Fill a float table of shape (n, k) a column at a time. Or give X an axis of length 1 in "
        "the middle, subtract, and add the squares along the last axis.",
    ),
    mistakes=[
        Mistake(
            "transposed",
            "Your table is on its side: it needs a row for each point and a column for each "
            "centroid.",
            like=lambda X, C: squared(C, X),
        ),
        Mistake(
            "wrong-axis",
            "You add the squares along the wrong axis. Add over the features only, so that the "
            "points and the centroids each keep their axis.",
            like=[
                partial(lambda axis, X, C: (gaps(X, C) ** 2).sum(axis), axis)
                for axis in (0, 1, None)
            ],
        ),
        Mistake(
            "root-taken",
            "These are distances, not squared distances. Leave out the square root; "
            "`np.linalg.norm` takes one too.",
            like=lambda X, C: np.sqrt(squared(X, C)),
        ),
        Mistake(
            "mean-for-sum",
            "You average the squared differences over the features. Add them instead.",
            like=lambda X, C: squared(X, C) / X.shape[1],
        ),
        Mistake(
            "integer-array",
            "Your distances are whole numbers: they were written into an integer array.",
            like=(
                lambda X, C: squared(X, C).astype(X.dtype),
                lambda X, C: np.trunc(squared(X, C)),
            ),
        ),
        *_distance_mistakes(lambda table: table),
    ],
)


def _misses_far_points(trial: Trial) -> bool:
    """Only points far from every centroid go wrong, and they keep a label they already had."""
    far = squared(trial["X"], trial["centroids"]).min(1) >= 99
    if trial.error:
        return isinstance(trial.error, UnboundLocalError) and bool(far[0])
    got = np.ravel(trial.got)
    wrong = got != trial.expected
    return far[wrong].all() and (len(set(got[wrong])) == 1 or (got == np.roll(got, 1))[wrong].all())


def _with_a_tie(rng: Generator) -> Iterator[Case]:
    yield from _scattered(rng)
    X, centroids = points_and_centroids(rng, 7, 2, 2, whole=True)
    yield np.vstack([2 * X, centroids.sum(0)]), 2 * centroids


def _judge_labels(trial: Trial) -> str | None:
    """Compare with the reference, but let a tie go either way."""
    table, labels = squared(trial["X"], trial["centroids"]), as_numbers(trial.got, 1)
    allowed = [np.flatnonzero(row == row.min()) for row in table]
    if labels is not None and labels.shape == (len(table),) and all(map(np.isin, labels, allowed)):
        return None
    return difference(trial.got, trial.expected)


assign_clusters = Exercise(
    name="assign_clusters",
    reference=nearest,
    examples=[(POINTS, CENTROIDS)],
    cases=_with_a_tie,
    judge=_judge_labels,
    uses=["squared_distances"],
    from_scratch=True,
    picture=lambda ax, trial, labels: draw_clusters(ax, trial["X"], labels, trial["centroids"]),
    hints=(
        "Row i of the table from `squared_distances` holds all you need to know about point i.",
        "You want the position of the smallest entry in each row, not the entry itself.",
        "`np.argmin` gives that position. Its `axis` is the one that disappears: the centroids'.",
    ),
    mistakes=[
        Mistake(
            "wrong-axis",
            "You search the table along the wrong axis. Each point needs its nearest centroid, "
            "so search within each row.",
            like=(
                lambda X, C: nearest(C, X),
                lambda X, C: squared(X, C).argmin(),
                lambda X, C: (gaps(X, C) ** 2).sum(1).argmin(1),
            ),
        ),
        Mistake(
            "min-for-argmin",
            "You return how far away the nearest centroid is. A label says which one it is.",
            like=(lambda X, C: squared(X, C).min(1), lambda X, C: squared(X, C).min(1) ** 0.5),
        ),
        Mistake(
            "farthest",
            "Each point goes to its farthest centroid, not its nearest.",
            like=lambda X, C: squared(X, C).argmax(1),
        ),
        Mistake(
            "labels-from-one",
            "Your labels count from 1. A label is a row number of `centroids`, so it starts at 0.",
            like=lambda X, C: nearest(X, C) + 1,
        ),
        Mistake(
            "centroids-for-labels",
            "You return the nearest centroids themselves. Return their row numbers.",
            like=lambda X, C: C[nearest(X, C)],
        ),
        Mistake(
            "finite-start",
            "Points that are far from every centroid get the wrong label. A search that starts "
            "from a 'large' best distance fails on larger data; start from infinity.",
            when=_misses_far_points,
        ),
        *_distance_mistakes(lambda table: table.argmin(1)),
    ],
)
