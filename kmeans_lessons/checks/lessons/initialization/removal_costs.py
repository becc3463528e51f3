"""How much each centroid would be missed."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, means, nearest, points_and_centroids, squared
from .symptoms import not_copied


def _two_nearest(X: Array, centroids: Array) -> Array:
    """The squared distances to each point's nearest centroid, and those to its second nearest."""
    return np.sort(squared(X, centroids))[:, :2].T


def _by_cluster(X: Array, centroids: Array, amounts: Array) -> Array:
    return np.bincount(nearest(X, centroids), amounts, len(centroids))


def _costs(X: Array, centroids: Array) -> Array:
    first, second = _two_nearest(X, centroids)
    return _by_cluster(X, centroids, second - first)


def _centroid_sets(rng: Generator) -> Iterator[Case]:
    for size in ((5, 2, 1), (7, 3, 2), (4, 4, 4), (25, 6, 3), (30, 4, 2)):
        yield points_and_centroids(rng, *size)
    X, centroids = points_and_centroids(rng, 8, 3, 2, whole=True)
    yield from ((X, centroids), (X * 1e6, centroids * 1e6), (X / 1e2, centroids / 1e2))
    for place in (0, 1, 3):
        yield X, np.insert(centroids, place, [90, 80], axis=0)
    # One point is on a border, and the points of the middle cluster would go different ways.
    shift = rng.integers(9)
    X, centroids = np.c_[[0, 2, 3, 3, 7, 13]] + shift, np.c_[[0, 4, 12]] + shift
    yield from ((X, centroids), (X * 1.0, centroids * 1.0))
    yield from ((X, centroids + 0.3), (X + 0.3, centroids))


removal_costs = Exercise(
    name="removal_costs",
    reference=_costs,
    examples=[(np.c_[[0.0, 2, 9, 14]], np.c_[[0.0, 2, 11]])],
    cases=_centroid_sets,
    from_scratch=True,
    valid=lambda X, centroids: 1 < len(centroids) == len(np.unique(centroids, axis=0)),
    hints=(
        "From the table of squared distances, the inertia is the sum of each row's minimum.",
        "Removing centroid j removes column j of the table; `np.delete` can do that.",
        "For each j, find the inertia of the table without column j, and subtract the inertia "
        "of the whole table.",
    ),
)
removal_costs.symptom(not_copied)


@removal_costs.mistake
def total_for_rise(X: Array, centroids: Array) -> Array:
    """Your numbers are the whole inertia after each removal. The cost is how much it rises."""
    return _costs(X, centroids) + _two_nearest(X, centroids)[0].sum()


@removal_costs.mistake
def old_distance_kept(X: Array, centroids: Array) -> Array:
    """Your numbers are the new squared distances of the points that lose their centroid. Their old
    ones drop out of the inertia, so the rise is less than that."""
    return _by_cluster(X, centroids, _two_nearest(X, centroids)[1])


@removal_costs.mistake
def own_error(X: Array, centroids: Array) -> Array:
    """Your numbers are each cluster's share of the inertia. The cost depends on where its points
    would go instead."""
    return _by_cluster(X, centroids, _two_nearest(X, centroids)[0])


@removal_costs.mistake
def not_squared(X: Array, centroids: Array) -> Iterator[Array]:
    """Your costs follow the rise in each point's distance. Inertia is made of squared distances:
    is each one squared before anything is subtracted?"""
    first, second = np.sqrt(_two_nearest(X, centroids))
    yield _by_cluster(X, centroids, second - first)
    yield _by_cluster(X, centroids, (second - first) ** 2)


@removal_costs.mistake
def mean_for_sum(X: Array, centroids: Array) -> Iterator[Array]:
    """Your costs are averages, over the points or the features. Inertia is a sum over both."""
    for count in (*X.shape, X.size):
        yield _costs(X, centroids) / count


@removal_costs.mistake
def sign_flipped(X: Array, centroids: Array) -> Array:
    """Your costs have the right size, but are negative. A rise is the new inertia less the old."""
    return -_costs(X, centroids)


@removal_costs.mistake
def fractions_lost(X: Array, centroids: Array) -> Iterator[Array]:
    """Your costs have lost their fractions. Are they written into an array of integers?"""
    costs = _costs(X, centroids)
    yield from (np.trunc(costs), costs.astype(X.dtype), costs.astype(centroids.dtype))


@removal_costs.mistake
def idle_centroid_missing(X: Array, centroids: Array) -> Iterator[Array]:
    """A centroid with no points is missing from your result. It needs an entry too."""
    costs, labels = _costs(X, centroids), nearest(X, centroids)
    yield from (costs[np.unique(labels)], costs[: labels.max() + 1])


@removal_costs.mistake
def removals_pile_up(X: Array, centroids: Array) -> list[float]:
    """Each of your costs is that of removing a centroid and all those before it. Does each removal
    start from the whole table? `=` gives an array a second name, and makes no copy."""
    table = squared(X, centroids)
    without = (table[:, j + 1 :].min(1, initial=np.inf) for j in range(len(centroids)))
    return [(errors - table.min(1)).sum() for errors in without]


@removal_costs.mistake
def moved_together(X: Array, centroids: Array) -> Array:
    """Your costs are those of sending a whole cluster to the centroid that is nearest to the
    removed one. Each point goes to the one that is nearest to itself."""
    table, labels = squared(X, centroids), nearest(X, centroids)
    heirs = squared(centroids, centroids).argsort(1)[labels, 1]
    return _by_cluster(X, centroids, table[range(len(X)), heirs] - table.min(1))


@removal_costs.mistake
def centroids_moved(X: Array, centroids: Array) -> Array:
    """Your costs are those of moving the other centroids to their new means after a removal. Here
    no centroid moves."""
    inertias = []
    for j in range(len(centroids)):
        labels = nearest(X, others := np.delete(centroids, j, 0))
        inertias.append(((X - means(X, labels, others)[labels]) ** 2).sum())
    return np.array(inertias) - squared(X, centroids).min(1).sum()
