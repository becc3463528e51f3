"""The update step and the inertia."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import (
    Array,
    draw_clusters,
    means,
    nearest,
    points_and_centroids,
    squared,
)
from .distances import CENTROIDS, POINTS


def _labelled(rng: Generator) -> Iterator[Case]:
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


def _summarised(summary: Function, X: Array, labels: Array, centroids: Array) -> Array:
    result = centroids.astype(float)
    for j in np.unique(labels):
        result[j] = summary(X[labels == j])
    return result


def _only_empty_moved(trial: Trial) -> bool:
    filled = np.unique(trial["labels"])
    got = np.asarray(trial.got, dtype=float)
    return got.shape == trial.expected.shape and np.allclose(got[filled], trial.expected[filled])


update_centroids = Exercise(
    name="update_centroids",
    reference=means,
    examples=[
        (POINTS, np.array([0, 0, 0, 1, 1]), CENTROIDS[:2]),
        (
            np.array([[0, 0], [1, 3], [6, 4], [7, 5]]),
            np.array([0, 0, 1, 1]),
            np.array([[1, 1], [5, 5]]),
        ),
        (POINTS[1:], np.array([0, 0, 2, 2]), CENTROIDS),
    ],
    cases=_labelled,
    from_scratch=True,
    picture=lambda ax, trial, moved: draw_clusters(ax, trial["X"], trial["labels"], moved),
    hints=(
        "Take one cluster at a time. `X[labels == j]` holds the points of cluster j.",
        "Start from a copy of the old centroids. Then an empty cluster needs no work at all.",
        "`astype(float)` makes a copy that can hold fractions. Overwrite row j with the mean of "
        "its points along axis 0, but only if it has any.",
    ),
    mistakes=[
        Mistake(
            "mean-without-axis",
            "Each centroid is one number, the mean of all its points' coordinates together. "
            "Average each feature by itself, by giving the mean an axis.",
            like=(
                partial(_summarised, np.mean),
                lambda X, L, C: _summarised(np.mean, X, L, C)[:, 0],
            ),
        ),
        Mistake(
            "integer-array",
            "Your centroids are whole numbers: the means were written into an integer array.",
            like=(
                lambda X, L, C: means(X, L, C).astype(C.dtype),
                lambda X, L, C: means(X, L, C).astype(X.dtype),
                lambda X, L, C: np.trunc(means(X, L, C)),
            ),
        ),
        Mistake(
            "empty-to-nan",
            "An empty cluster's centroid becomes NaN, which is the mean of no points. "
            "It should stay where it was.",
            like=lambda X, L, C: means(X, L, C * np.nan),
        ),
        Mistake(
            "empty-to-origin",
            "An empty cluster's centroid jumps to the origin. It should stay where it was.",
            like=lambda X, L, C: means(X, L, C * 0),
        ),
        Mistake(
            "empty-dropped",
            "An empty cluster disappears from your result. Count the clusters from `centroids`, "
            "not from the labels, and let an empty one stay where it was.",
            like=(
                lambda X, L, C: means(X, L, C)[np.unique(L)],
                lambda X, L, C: means(X, L, C)[: L.max() + 1],
            ),
        ),
        Mistake(
            "median",
            "Your centroids are medians. K-means moves each centroid to the mean of its points.",
            like=partial(_summarised, partial(np.median, axis=0)),
        ),
        Mistake(
            "sum-for-mean",
            "Your centroids are the sums of their points. Divide by each cluster's size.",
            like=partial(_summarised, partial(np.sum, axis=0)),
        ),
        Mistake(
            "first-skipped",
            "Centroid 0 is never updated. Clusters are numbered from 0.",
            like=(
                lambda X, L, C: np.vstack([C[:1], means(X, L, C)[1:]]),
                lambda X, L, C: np.vstack([C[:1] * 0, means(X, L, C)[1:]]),
                lambda X, L, C: means(X, L, C)[1:],
            ),
        ),
        Mistake(
            "last-skipped",
            "The last centroid is never updated: your loop stops one short.",
            like=lambda X, L, C: np.vstack([means(X, L, C)[:-1], C[-1:]]),
        ),
        Mistake(
            "labels-ignored",
            "You group the points by their nearest centroid. Use the labels that you are given.",
            like=lambda X, L, C: means(X, nearest(X, C), C),
        ),
        Mistake(
            "empty-moved",
            "The means are right, but an empty cluster's centroid moves. It should stay put.",
            when=_only_empty_moved,
        ),
    ],
)


def _errors(X: Array, labels: Array, centroids: Array) -> Array:
    """Each point's squared distance to the centroid of its label."""
    return squared(X, centroids)[np.arange(len(X)), labels]


compute_inertia = Exercise(
    name="compute_inertia",
    reference=lambda X, labels, centroids: _errors(X, labels, centroids).sum(),
    examples=[(POINTS[:4], np.array([0, 0, 0, 1]), CENTROIDS[:2])],
    cases=_labelled,
    uses=["squared_distances"],
    from_scratch=True,
    hints=(
        "Each point counts once, with its squared distance to one centroid: that of its label.",
        "`centroids[labels]` has the same shape as X. Its row i is the centroid of point i.",
        "Subtract that array from X, square every entry and add them all up.",
    ),
    mistakes=[
        Mistake(
            "not-squared",
            "Nothing is squared in your sum. Inertia adds up squared distances.",
            like=(
                lambda *case: np.sqrt(_errors(*case)).sum(),
                lambda X, L, C: np.abs(X - C[L]).sum(),
                lambda X, L, C: (X - C[L]).sum(),
            ),
        ),
        Mistake(
            "squared-twice",
            "You square distances that were already squared.",
            like=(
                lambda *case: (_errors(*case) ** 2).sum(),
                lambda *case: _errors(*case).sum() ** 2,
                lambda X, L, C: ((X - C[L]) ** 4).sum(),
            ),
        ),
        Mistake(
            "mean-for-sum",
            "You take a mean. Inertia is the sum over all the points.",
            like=(
                lambda *case: _errors(*case).mean(),
                lambda X, L, C: _errors(X, L, C).sum() / X.size,
                lambda X, L, C: (_errors(X, L, C) / np.bincount(L)[L]).sum(),
            ),
        ),
        Mistake(
            "all-centroids",
            "You count each point's distance to every centroid. Only its own centroid counts.",
            like=(lambda X, L, C: squared(X, C).sum(), lambda X, L, C: squared(X, C[L]).sum()),
        ),
        Mistake(
            "labels-ignored",
            "You measure each point to its nearest centroid. Use the one that its label names.",
            like=lambda X, L, C: squared(X, C).min(1).sum(),
        ),
        Mistake(
            "centroids-ignored",
            "You measure from the clusters' means. Use the centroids that you are given.",
            like=lambda X, L, C: _errors(X, L, means(X, L, C)).sum(),
        ),
        Mistake(
            "root-taken",
            "You return the square root of the inertia; `np.linalg.norm` takes one unasked.",
            like=lambda *case: _errors(*case).sum() ** 0.5,
        ),
        Mistake(
            "summed-before-squaring",
            "You add differences and then square the total. Square each difference first.",
            like=(
                lambda X, L, C: ((X - C[L]).sum(1) ** 2).sum(),
                lambda X, L, C: (X - C[L]).sum() ** 2,
            ),
        ),
        Mistake(
            "not-added-up",
            "You return a number for each point. Inertia is their total.",
            like=_errors,
        ),
    ],
)
