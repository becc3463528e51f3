"""The update step."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...compare import difference
from ...exercise import Exercise, Function, Trial
from ...geometry import (
    Array,
    draw_clusters,
    means,
    nearest,
)
from .inputs import CENTROIDS, POINTS, labelled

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
    cases=labelled,
    from_scratch=True,
    picture=lambda ax, trial, moved: draw_clusters(ax, trial["X"], trial["labels"], moved),
    valid=lambda X, labels, centroids: True,
    hints=(
        "Take one cluster at a time. `X[labels == j]` holds the points of cluster j.",
        "Start from a copy of the old centroids. Then an empty cluster needs no work at all.",
        "`astype(float)` makes a copy that can hold fractions. Overwrite row j with the mean of "
        "its points along axis 0, but only if it has any.",
    ),
)


def _summarised(summary: Function, X: Array, labels: Array, centroids: Array) -> Array:
    result = centroids.astype(float)
    for j in np.unique(labels):
        result[j] = summary(X[labels == j])
    return result


@update_centroids.mistake
def mean_without_axis(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Each centroid is one number, the mean of all its points' coordinates together. Each feature
    needs its own mean: does yours have an `axis`?"""
    moved = _summarised(np.mean, X, labels, centroids)
    yield from (moved, moved[:, 0])


@update_centroids.mistake
def integer_array(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your centroids have lost their fractions. Are the means written into an array of integers?"""
    moved = means(X, labels, centroids)
    yield from (moved.astype(centroids.dtype), moved.astype(X.dtype), np.trunc(moved))


@update_centroids.mistake
def empty_to_nan(X: Array, labels: Array, centroids: Array) -> Array:
    """An empty cluster's centroid becomes NaN, which is the mean of no points. It should stay where
    it was."""
    return means(X, labels, centroids * np.nan)


@update_centroids.mistake
def empty_to_origin(X: Array, labels: Array, centroids: Array) -> Array:
    """An empty cluster's centroid jumps to the origin. It should stay where it was."""
    return means(X, labels, centroids * 0)


@update_centroids.mistake
def empty_dropped(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """An empty cluster disappears from your result, and should stay where it was. Do you count the
    clusters from the labels? Only `centroids` knows of them all."""
    moved = means(X, labels, centroids)
    yield from (moved[np.unique(labels)], moved[: labels.max() + 1])


@update_centroids.mistake
def median(X: Array, labels: Array, centroids: Array) -> Array:
    """Your centroids are medians. K-means moves each centroid to the mean of its points."""
    return _summarised(lambda points: np.median(points, axis=0), X, labels, centroids)


@update_centroids.mistake
def sum_for_mean(X: Array, labels: Array, centroids: Array) -> Array:
    """Your centroids are the sums of their points. A mean divides by the cluster's size."""
    return _summarised(lambda points: points.sum(0), X, labels, centroids)


@update_centroids.mistake
def first_skipped(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Every cluster gets its mean but cluster 0. Does your loop start at 0?"""
    others = means(X, labels, centroids)[1:]
    yield np.vstack([centroids[:1], others])
    yield np.vstack([centroids[:1] * 0, others])
    yield others


@update_centroids.mistake
def last_skipped(X: Array, labels: Array, centroids: Array) -> Array:
    """Every centroid moves but the last. Does your loop stop one short?"""
    return np.vstack([means(X, labels, centroids)[:-1], centroids[-1:]])


@update_centroids.mistake
def labels_ignored(X: Array, labels: Array, centroids: Array) -> Array:
    """Your centroids are the means of the points nearest to them. Use the labels that you are
    given, which may say otherwise."""
    return means(X, nearest(X, centroids), centroids)


@update_centroids.symptom
def empty_moved(trial: Trial) -> bool:
    """The means are right, but an empty cluster's centroid moves. It should stay where it was."""
    got, filled = np.asarray(trial.got, dtype=float), np.unique(trial["labels"])
    is_same_shape = got.shape == trial.expected.shape
    return is_same_shape and difference(got[filled], trial.expected[filled]) is None
