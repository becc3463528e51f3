"""The silhouette of each point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array, gaps, squared


def _euclidean(X: Array, Y: Array) -> Array:
    return np.sqrt(squared(X, Y))


class _Distances:
    """The distances from every point to every cluster, and the a and b that they give."""

    def __init__(self, X: Array, labels: Array, metric: Function = _euclidean) -> None:
        self.member = np.equal.outer(labels, np.unique(labels))
        self.sizes = self.member.sum(0)
        self.mates = self.member @ self.sizes - 1
        self.pairs = metric(X, X)
        self.sums = self.pairs @ self.member
        self.averages = self.sums / self.sizes
        self.a = self.sums[self.member] / np.maximum(self.mates, 1)
        self.b = self.least(self.averages)

    def least(self, table: Array, by: Array | None = None) -> Array:
        """Each point's entry for the other cluster that is lowest in ``by``, or in the table."""
        chosen = np.where(self.member, np.inf, table if by is None else by).argmin(1)
        return table[np.arange(len(table)), chosen]

    def scores(self, a: Array, b: Array, scale: Any = None) -> Array:
        """The silhouettes that this a and b give, with 0 for a point that is alone."""
        return np.where(self.mates, (b - a) / (np.fmax(a, b) if scale is None else scale), 0)


def silhouettes(X: Array, labels: Array) -> Array:
    """The silhouette of each point."""
    d = _Distances(X, labels)
    return d.scores(d.a, d.b)


def _is_defined(X: Array, labels: Array) -> bool:
    """Whether every point has a b, and none has both a and b equal to 0."""
    d = _Distances(X, labels)
    return len(d.sizes) > 1 and bool(np.fmax(d.a, d.b).all())


def _groups(rng: Generator, sizes: tuple[int, ...], d: int, apart: float = 5) -> Case:
    """Overlapping groups of different spreads, in no order."""
    k = len(sizes)
    labels = rng.permutation(np.repeat(np.arange(k), sizes))
    spread = rng.uniform(1, 4, size=(k, 1))[labels] * rng.normal(size=(len(labels), d))
    return (rng.normal(scale=apart, size=(k, d))[labels] + spread).round(2), labels


def _clusterings(rng: Generator) -> Iterator[Case]:
    """Each oddity has cases of its own, and few, so that failing on them alone tells the cause."""
    for sizes, d in (((3, 2), 2), ((2, 3, 4), 1), ((2, 2, 2), 3), ((2,) * 11, 5)):
        yield _groups(rng, sizes, d)
    yield _groups(rng, (5, 3, 2, 4), 4, apart=1)
    yield _groups(rng, (4, 6, 3), 2, apart=1)
    X, labels = _groups(rng, (3, 4, 3), 3, apart=2)
    yield X * 1e12, labels
    yield (X * 10).astype(np.int64), labels
    yield X[[*range(10), 0, 1, 1]], labels[[*range(10), 0, 1, 1]]
    yield np.vstack([X, X[:1] + 3, X[:1] + 3]), np.append(labels, [3, 3])
    for names in ([1, 2, 3], [-1, 0, 1], [40, -6, 12]):
        yield X, np.array(names)[labels]
    yield np.vstack([X[:1] + 0.5, X]), np.append(0, labels + 1)
    yield np.vstack([X, X[:2] - 0.5]), np.append(labels, [3, 4])
    # The cluster with the nearest centroid and the nearest point is not the nearest on average.
    line = np.array([[0], [1], [-19], [2], [20], [6], [8]]) + rng.uniform(0, 0.4, (7, 1)).round(2)
    yield line, np.array([0, 0, 1, 1, 1, 2, 2])


silhouette_values = Exercise(
    name="silhouette_values",
    reference=silhouettes,
    examples=[(np.array([[0.0], [2], [6], [10], [20], [21]]), np.array([0, 0, 1, 1, 2, 2]))],
    cases=_clusterings,
    from_scratch=True,
    tolerance=1e-5,
    valid=_is_defined,
    hints=(
        "Take one point at a time. Its row of `cdist(X, X)` holds every distance that you need, "
        "and a mask on the labels picks out one cluster's part of the row.",
        "The point's distance to itself is 0. It adds nothing to the sum for a, but it must not "
        "be counted when you divide.",
        "For b, go through `np.unique(labels)`, skip the point's own label, take the mean "
        "distance to each other cluster, and keep the smallest. Deal with a lone point first.",
    ),
)


@silhouette_values.trait
def has_other_labels(X: Array, labels: Array) -> bool:
    """The labels are not 0 to k - 1."""
    return set(labels) != set(range(len(set(labels))))


@silhouette_values.trait
def skips_a_label(X: Array, labels: Array) -> bool:
    """Some number from 0 to the highest label is not a label."""
    return not set(range(labels.max())) <= set(labels)


@silhouette_values.trait
def has_negative_label(X: Array, labels: Array) -> bool:
    """A label is negative."""
    return bool(labels.min() < 0)


@silhouette_values.mistake
def self_counted(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of an a that is averaged over the whole cluster. Is the point's
    distance of 0 to itself counted? Average over the other points only."""
    d = _Distances(X, labels)
    values = d.scores(d.averages[d.member], d.b)
    yield from (values, np.where(d.mates, values, 1))


@silhouette_values.mistake
def others_pooled(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of a b that averages over all the other clusters. Take the mean
    distance to each of them separately, and keep the smallest."""
    d = _Distances(X, labels)
    yield d.scores(d.a, d.sums.sum(1, where=~d.member) / (len(X) - d.mates - 1))
    yield d.scores(d.a, d.averages.mean(1, where=~d.member))


@silhouette_values.mistake
def nearest_point(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of a b that goes by the nearest single point of another cluster.
    It should be the smallest of the mean distances to each other cluster's points."""
    d = _Distances(X, labels)
    closest = np.where(d.member, d.pairs[:, :, None], np.inf).min(1)
    yield d.scores(d.a, d.least(closest))
    yield d.scores(d.a, d.least(d.averages, by=closest))


@silhouette_values.mistake
def nearest_centroid(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of going by distances to centroids. The silhouette uses none: both
    a and b are mean distances to a cluster's points, and b is the smallest such mean."""
    d = _Distances(X, labels)
    table = _euclidean(X, d.member.T @ X / d.sizes[:, None])
    yield d.scores(d.a, d.least(table))
    yield d.scores(d.a, d.least(d.averages, by=table))
    yield d.scores(table[d.member], d.b)
    yield d.scores(table[d.member], d.least(table))


@silhouette_values.mistake
def squared_distances(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of averaging squared distances. Unlike inertia, the silhouette
    averages plain distances."""
    d = _Distances(X, labels, squared)
    yield from (d.scores(d.a, d.b), d.scores(d.a**0.5, d.b**0.5))


@silhouette_values.mistake
def manhattan(X: Array, labels: Array) -> Array:
    """Your values follow the Manhattan distance, which adds up absolute differences. Use the
    straight-line distance."""
    d = _Distances(X, labels, lambda X, Y: np.abs(gaps(X, Y)).sum(2))
    return d.scores(d.a, d.b)


@silhouette_values.mistake
def farthest_cluster(X: Array, labels: Array) -> Array:
    """Your values are what comes of taking b from the farthest other cluster. It should come from
    the nearest."""
    d = _Distances(X, labels)
    return d.scores(d.a, d.least(d.averages, by=-d.averages))


@silhouette_values.mistake
def one_other_cluster(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of taking b from the first or the last of the other clusters,
    however far away it is. Does your search go through them all, and keep the smallest mean?"""
    d = _Distances(X, labels)
    for order in (1, -1):
        yield d.scores(d.a, d.least(d.averages, by=order * np.unique(labels)))


@silhouette_values.mistake
def own_cluster_in_b(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are what comes of a b that may be the mean distance to the point's own cluster.
    Is that cluster left out of the search?"""
    d = _Distances(X, labels)
    yield from (d.scores(d.a, d.averages.min(1)), d.scores(d.a, np.fmin(d.a, d.b)))


@silhouette_values.mistake
def sign_flipped(X: Array, labels: Array) -> Array:
    """Your values have the wrong sign. A point that is close to its own cluster, with a smaller
    than b, should score above 0."""
    return -silhouettes(X, labels)


@silhouette_values.mistake
def wrong_denominator(X: Array, labels: Array) -> Iterator[Array]:
    """Your values are b - a on the wrong scale. It should be divided by the larger of a and b,
    point by point, which keeps every value between -1 and 1."""
    d = _Distances(X, labels)
    for scale in (d.a + d.b, np.fmin(d.a, d.b), d.a, d.b, 1, np.max([d.a, d.b])):
        yield d.scores(d.a, d.b, scale)


@silhouette_values.mistake
def brackets_missing(X: Array, labels: Array) -> Array:
    """Your values are what comes of dividing only a, and taking that from b. Are there brackets
    round b - a?"""
    d = _Distances(X, labels)
    return np.where(d.mates, d.b - d.a / np.fmax(d.a, d.b), 0)


@silhouette_values.mistake
def averaged(X: Array, labels: Array) -> float:
    """You return the mean silhouette. Return one value for each point."""
    return silhouettes(X, labels).mean()


@silhouette_values.mistake
def grouped_by_cluster(X: Array, labels: Array) -> Array:
    """Your values come cluster by cluster. Keep them in the order of the points."""
    return silhouettes(X, labels)[np.argsort(labels, kind="stable")]


@silhouette_values.mistake
def integer_array(X: Array, labels: Array) -> Iterator[Array]:
    """Your values come out as whole numbers, mostly 0. Is each one stored, and in an array that can
    hold fractions?"""
    values = silhouettes(X, labels)
    yield from (np.trunc(values), values.astype(X.dtype), np.zeros(len(X)))


def _only_wrong_at(suspects: Array, trial: Trial) -> bool:
    """Whether there are such points, and any result is right for all the others."""
    if trial.error or not suspects.any():
        return bool(suspects.any())
    return np.allclose(np.ravel(trial.got)[~suspects], trial.expected[~suspects], atol=1e-5)


@silhouette_values.symptom
def duplicates_dropped(trial: Trial) -> bool:
    """Your function goes wrong where points lie in the same place. Does it treat a distance of 0 as
    special? Only the point itself is left out of a, and a may be 0."""
    return _only_wrong_at((squared(trial["X"], trial["X"]) == 0).sum(1) > 1, trial)


@silhouette_values.symptom
def singleton(trial: Trial) -> bool:
    """Your function goes wrong where a point is alone in its cluster. Such a point has no a, and
    its silhouette is 0 by definition."""
    return _only_wrong_at(_Distances(*trial.inputs.values()).mates == 0, trial)


@silhouette_values.symptom
def labels_assumed(trial: Trial) -> bool:
    """Your function goes wrong on labels that are not 0 to k - 1. Does it count through them, or
    use them as positions? They may be any integers: `np.unique` tells you which there are."""
    return has_other_labels(*trial.inputs.values())
