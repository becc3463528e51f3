"""The silhouette of each point."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import Array, gaps, squared


class _Distances:
    """The distances from every point to every point, and summaries of them by cluster."""

    def __init__(self, X: Array, labels: Array, metric: Function) -> None:
        self.X, self.metric = X, metric
        self.member = np.equal.outer(labels, np.unique(labels))
        self.sizes = self.member.sum(0)
        self.mates = self.member @ self.sizes - 1
        self.pairs = metric(X, X)
        self.sums = self.pairs @ self.member
        self.averages = self.sums / self.sizes

    def own(self, table: Array) -> Array:
        """From a table of points by clusters, each point's entry for its own cluster."""
        return table[self.member]

    def least(self, table: Array, by: Array | None = None) -> Array:
        """Each point's entry for the other cluster that is lowest in ``by``, or in the table."""
        chosen = np.where(self.member, np.inf, table if by is None else by).argmin(1)
        return table[np.arange(len(table)), chosen]

    def to_centroids(self) -> Array:
        return self.metric(self.X, self.member.T @ self.X / self.sizes[:, None])

    def to_closest(self) -> Array:
        return np.where(self.member, self.pairs[:, :, None], np.inf).min(1)


def _values(
    X: Array,
    labels: Array,
    *,
    metric: Function = lambda X, Y: squared(X, Y) ** 0.5,
    within: Function = lambda d: d.own(d.sums) / np.maximum(d.mates, 1),
    between: Function = lambda d: d.least(d.averages),
    score: Function = lambda a, b: (b - a) / np.fmax(a, b),
) -> Array:
    """Silhouettes. The defaults are right, and each keyword is a part that can be got wrong."""
    distances = _Distances(X, labels, metric)
    return np.where(distances.mates, score(within(distances), between(distances)), 0)


def silhouettes(X: Array, labels: Array) -> Array:
    """The silhouette of each point."""
    return _values(X, labels)


def _but(**parts: Any) -> Function:
    return partial(_values, **parts)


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


def _has_odd_labels(trial: Trial) -> bool:
    names = np.unique(trial["labels"])
    return not np.array_equal(names, range(len(names)))


def _only_wrong_at(suspects: Array, trial: Trial) -> bool:
    """Whether there are such points, and any result is right for all the others."""
    if trial.error or not suspects.any():
        return bool(suspects.any())
    return np.allclose(np.ravel(trial.got)[~suspects], trial.expected[~suspects], atol=1e-5)


silhouette_values = Exercise(
    name="silhouette_values",
    reference=silhouettes,
    examples=[
        (np.array([[0.0], [2], [6], [10], [20], [21], [25]]), np.repeat([0, 1, 2], [2, 2, 3]))
    ],
    cases=_clusterings,
    from_scratch=True,
    tolerance=1e-5,
    hints=(
        "Take one point at a time. Its row of `cdist(X, X)` holds every distance that you need, "
        "and a mask on the labels picks out one cluster's part of the row.",
        "The point's distance to itself is 0. It adds nothing to the sum for a, but it must not "
        "be counted when you divide.",
        "For b, go through `np.unique(labels)`, skip the point's own label, take the mean "
        "distance to each other cluster, and keep the smallest. Deal with a lone point first.",
    ),
    mistakes=[
        Mistake(
            "self-counted",
            "Each point is counted in its own mean distance a, and its distance of 0 to itself "
            "makes a too small. Average over the other points of its cluster only.",
            like=_but(within=lambda d: d.own(d.averages)),
        ),
        Mistake(
            "others-pooled",
            "Your b pools all the other clusters. Take the mean distance to each of them "
            "separately, and keep the smallest.",
            like=[
                _but(between=lambda d: (d.sums.sum(1) - d.own(d.sums)) / (len(d.X) - d.mates - 1)),
                _but(between=lambda d: np.mean(d.averages, 1, where=~d.member)),
            ],
        ),
        Mistake(
            "nearest-point",
            "Your b goes by the nearest point of another cluster. It should be the smallest of "
            "the mean distances to all the points of each other cluster.",
            like=[
                _but(between=lambda d: d.least(d.to_closest())),
                _but(between=lambda d: d.least(d.averages, by=d.to_closest())),
            ],
        ),
        Mistake(
            "nearest-centroid",
            "You go by distances to centroids. The silhouette uses none: both a and b are mean "
            "distances to a cluster's points, and b is the smallest such mean.",
            like=[
                _but(between=lambda d: d.least(d.to_centroids())),
                _but(between=lambda d: d.least(d.averages, by=d.to_centroids())),
                _but(within=lambda d: d.own(d.to_centroids())),
                _but(
                    within=lambda d: d.own(d.to_centroids()),
                    between=lambda d: d.least(d.to_centroids()),
                ),
            ],
        ),
        Mistake(
            "squared-distances",
            "You average squared distances. Unlike inertia, the silhouette uses plain distances.",
            like=[
                _but(metric=squared),
                _but(metric=squared, score=lambda a, b: (b**0.5 - a**0.5) / np.fmax(a, b) ** 0.5),
            ],
        ),
        Mistake(
            "manhattan",
            "You add up absolute differences. Use the straight-line distance.",
            like=_but(metric=lambda X, Y: np.abs(gaps(X, Y)).sum(2)),
        ),
        Mistake(
            "farthest-cluster",
            "Your b belongs to the farthest other cluster. It should belong to the nearest.",
            like=_but(between=lambda d: d.least(d.averages, by=-d.averages)),
        ),
        Mistake(
            "own-cluster-in-b",
            "The point's own cluster takes part in your search for b. Leave it out.",
            like=[
                _but(between=lambda d: d.averages.min(1)),
                _but(between=lambda d: np.fmin(d.least(d.averages), d.own(d.sums) / d.mates)),
            ],
        ),
        Mistake(
            "sign-flipped",
            "Your values have the wrong sign. A point that is close to its own cluster, with a "
            "smaller than b, should score above 0.",
            like=lambda X, labels: -silhouettes(X, labels),
        ),
        Mistake(
            "wrong-denominator",
            "The difference between b and a should be divided by the larger of the two, which "
            "keeps every value between -1 and 1.",
            like=[
                _but(score=partial(lambda scale, a, b: (b - a) / scale(a, b), scale))
                for scale in (np.add, np.fmin, lambda a, b: a, lambda a, b: b, lambda a, b: 1)
            ],
        ),
        Mistake(
            "averaged",
            "You return the mean silhouette. Return one value for each point.",
            like=lambda X, labels: silhouettes(X, labels).mean(),
        ),
        Mistake(
            "grouped-by-cluster",
            "Your values come cluster by cluster. Keep them in the order of the points.",
            like=lambda X, labels: silhouettes(X, labels)[np.argsort(labels, kind="stable")],
        ),
        Mistake(
            "integer-array",
            "Your values are whole numbers: they were written into an integer array.",
            like=lambda X, labels: np.trunc(silhouettes(X, labels)),
        ),
        Mistake(
            "duplicates-dropped",
            "Points that lie in the same place go wrong. Only the point itself is left out of a; "
            "a distance of 0 to another point counts like any other.",
            when=lambda t: _only_wrong_at((squared(t["X"], t["X"]) == 0).sum(1) > 1, t),
        ),
        Mistake(
            "singleton",
            "A point that is alone in its cluster goes wrong. It has no a, and its silhouette is "
            "0 by definition: neither 1 nor NaN.",
            when=lambda t: _only_wrong_at((t["labels"] == t["labels"][:, None]).sum(1) == 1, t),
        ),
        Mistake(
            "labels-assumed",
            "Your function works only when the labels are 0 to k-1. They may be any integers, "
            "with gaps or below zero: `np.unique` tells you which there are.",
            when=_has_odd_labels,
        ),
    ],
)
