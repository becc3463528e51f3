"""The assignment step."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Trial
from ...geometry import (
    Array,
    draw_clusters,
    gaps,
    has_ties,
    nearest,
    points_and_centroids,
    squared,
)
from . import squared_distances as tables
from .inputs import CENTROIDS, POINTS, scattered


def _with_a_tie(rng: Generator) -> Iterator[Case]:
    yield from scattered(rng)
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
    valid=lambda X, centroids: not has_ties(X, centroids) or not (np.r_[X, centroids] % 1).any(),
    hints=(
        "Row i of the table from `squared_distances` holds all you need to know about point i.",
        "You want the position of the smallest entry in each row, not the entry itself.",
        "`np.argmin` gives that position. Its `axis` is the one that disappears: the centroids'.",
    ),
)


@assign_clusters.mistake
def wrong_axis(X: Array, centroids: Array) -> Iterator[Any]:
    """Your result is what comes of working along the wrong axis. Add the squares over the features,
    and then search among the centroids, once for each point."""
    yield nearest(centroids, X)
    yield squared(X, centroids).argmin()
    yield (gaps(X, centroids) ** 2).sum(1).argmin(1)


@assign_clusters.mistake
def min_for_argmin(X: Array, centroids: Array) -> Iterator[Array]:
    """Your result says how far away the nearest centroid is. A label says which one it is."""
    closest = squared(X, centroids).min(1)
    yield from (closest, np.sqrt(closest))


@assign_clusters.mistake
def farthest(X: Array, centroids: Array) -> Array:
    """Each point goes to its farthest centroid, not its nearest."""
    return squared(X, centroids).argmax(1)


@assign_clusters.mistake
def labels_from_one(X: Array, centroids: Array) -> Array:
    """Your labels count from 1. A label is a row number of `centroids`, so it starts at 0."""
    return nearest(X, centroids) + 1


@assign_clusters.mistake
def centroids_for_labels(X: Array, centroids: Array) -> Array:
    """You return the nearest centroids themselves. Return their row numbers."""
    return centroids[nearest(X, centroids)]


@assign_clusters.mistake
def manhattan(X: Array, centroids: Array) -> Array:
    """Each point goes to the centroid that is nearest by Manhattan distance, which adds up absolute
    differences. K-means squares each difference and adds the squares."""
    return np.abs(gaps(X, centroids)).sum(2).argmin(1)


@assign_clusters.mistake
def summed_before_squaring(X: Array, centroids: Array) -> Array:
    """Each point goes to the centroid whose differences from it most nearly cancel. Is each
    difference squared before they are added?"""
    return tables.summed_before_squaring(X, centroids).argmin(1)


@assign_clusters.mistake
def not_squared(X: Array, centroids: Array) -> Iterator[Array]:
    """Each point goes to the centroid with the lowest total of signed differences. Is each
    difference squared?"""
    for table in tables.not_squared(X, centroids):
        yield table.argmin(1)


@assign_clusters.mistake
def two_features(X: Array, centroids: Array) -> Array:
    """Only the first two features count in your labels. The data may have any number."""
    return nearest(X[:, :2], centroids[:, :2])


@assign_clusters.symptom
def finite_start(trial: Trial) -> bool:
    """Only points that are far from every centroid go wrong. Does your search start from a 'large'
    best distance? Larger data will pass it, so start from infinity."""
    far = squared(trial["X"], trial["centroids"]).min(1) >= 99
    if trial.error:
        return isinstance(trial.error, UnboundLocalError) and bool(far[0])
    got = np.ravel(trial.got)
    wrong = got != trial.expected
    return far[wrong].all() and (len(set(got[wrong])) == 1 or (got == np.roll(got, 1))[wrong].all())
