"""The inertia."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...exercise import Exercise
from ...geometry import (
    Array,
    means,
    squared,
)
from .inputs import CENTROIDS, POINTS, labelled


def _errors(X: Array, labels: Array, centroids: Array) -> Array:
    """Each point's squared distance to the centroid of its label."""
    return squared(X, centroids)[np.arange(len(X)), labels]


compute_inertia = Exercise(
    name="compute_inertia",
    reference=lambda X, labels, centroids: _errors(X, labels, centroids).sum(),
    examples=[(POINTS[:4], np.array([0, 0, 0, 1]), CENTROIDS[:2])],
    cases=labelled,
    uses=["squared_distances"],
    from_scratch=True,
    valid=lambda X, labels, centroids: True,
    hints=(
        "Each point counts once, with its squared distance to one centroid: that of its label.",
        "`centroids[labels]` has the same shape as X. Its row i is the centroid of point i.",
        "Subtract that array from X, square every entry and add them all up.",
    ),
)


@compute_inertia.mistake
def not_squared(X: Array, labels: Array, centroids: Array) -> Iterator[float]:
    """Your result is a total of distances or differences that are not squared. Inertia adds up
    squared distances."""
    yield np.sqrt(_errors(X, labels, centroids)).sum()
    yield np.abs(X - centroids[labels]).sum()
    yield (X - centroids[labels]).sum()


@compute_inertia.mistake
def squared_twice(X: Array, labels: Array, centroids: Array) -> Iterator[float]:
    """Your result is what comes of squaring twice. Is something that you square already a
    square?"""
    yield (_errors(X, labels, centroids) ** 2).sum()
    yield _errors(X, labels, centroids).sum() ** 2
    yield ((X - centroids[labels]) ** 4).sum()


@compute_inertia.mistake
def mean_for_sum(X: Array, labels: Array, centroids: Array) -> Iterator[float]:
    """Your result is made of averages of the squares. Inertia is their sum over all the points."""
    errors = _errors(X, labels, centroids)
    yield from (errors.mean(), errors.sum() / X.size, (errors / np.bincount(labels)[labels]).sum())


@compute_inertia.mistake
def all_centroids(X: Array, labels: Array, centroids: Array) -> Iterator[float]:
    """Your total includes each point's distance to other centroids. Only its own counts."""
    yield squared(X, centroids).sum()
    yield squared(X, centroids[labels]).sum()


@compute_inertia.mistake
def labels_ignored(X: Array, labels: Array, centroids: Array) -> float:
    """Your total measures each point to its nearest centroid. Use the one that its label names."""
    return squared(X, centroids).min(1).sum()


@compute_inertia.mistake
def centroids_ignored(X: Array, labels: Array, centroids: Array) -> float:
    """Your total measures from the clusters' means. Use the centroids that you are given."""
    return _errors(X, labels, means(X, labels, centroids)).sum()


@compute_inertia.mistake
def root_taken(X: Array, labels: Array, centroids: Array) -> float:
    """You return the square root of the inertia. Do you use `np.linalg.norm`, which takes one?"""
    return _errors(X, labels, centroids).sum() ** 0.5


@compute_inertia.mistake
def summed_before_squaring(X: Array, labels: Array, centroids: Array) -> Iterator[float]:
    """Your result is what comes of adding differences first and squaring afterwards, so that they
    cancel. Is each difference squared before they are added?"""
    yield ((X - centroids[labels]).sum(1) ** 2).sum()
    yield (X - centroids[labels]).sum() ** 2


@compute_inertia.mistake
def not_added_up(X: Array, labels: Array, centroids: Array) -> Array:
    """You return a number for each point. Inertia is their total."""
    return _errors(X, labels, centroids)
