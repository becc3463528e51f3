"""Choosing the few points to ask about, and passing their classes on."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import Array, gaps, has_ties, nearest, points_and_centroids, squared


def _best_members(table: Array, labels: Array) -> Array:
    """For each column of the table, the row of its cluster with the smallest entry."""
    belongs = np.equal.outer(labels, np.arange(table.shape[1]))
    return np.where(belongs, table, np.inf).argmin(0)


def _representatives(X: Array, labels: Array, centroids: Array) -> Array:
    return _best_members(squared(X, centroids), labels)


def _clustering(rng: Generator, n: int, k: int, d: int, whole: bool = False) -> Case:
    """Points with their nearest centroids: no cluster is empty, and none has two best members."""
    while True:
        X, centroids = points_and_centroids(rng, n, k, d, whole=whole)
        labels = nearest(X, centroids)
        if len(set(labels)) == k and not any(
            has_ties(centroids[[j]], X[labels == j]) for j in range(k)
        ):
            return X, labels, centroids


def _clusterings(rng: Generator) -> Iterator[Case]:
    for size in ((6, 2, 1), (5, 1, 2), (8, 3, 2), (12, 2, 4), (30, 4, 3), (60, 8, 6)):
        yield _clustering(rng, *size)
    yield _clustering(rng, 9, 3, 2, whole=True)
    X, labels, centroids = _clustering(rng, 10, 3, 2)
    yield X * 1e7, labels, centroids * 1e7
    # The point nearest to the first centroid belongs to the second.
    X, centroids = rng.permutation([[-5.0], [3.0], [4.0], [-4.0], [7.0]]), np.array([[0.0], [4.5]])
    yield X, nearest(X, centroids), centroids


pick_representatives = Exercise(
    name="pick_representatives",
    reference=_representatives,
    examples=[
        (
            np.array([[0.0, 0.0], [9.0, 9.0], [1.0, 2.0], [5.0, 1.0], [7.0, 6.0], [6.0, 3.0]]),
            np.array([1, 0, 1, 1, 0, 0]),
            np.array([[7.3, 6.0], [2.0, 1.0]]),
        )
    ],
    cases=_clusterings,
    hints=(
        "Take one cluster at a time, and measure from each of its members to its centroid.",
        "`argmin` over the members gives a place among the members, which is not a row of X.",
        "`np.flatnonzero` turns a mask into row numbers. Index those with the place you found.",
    ),
    mistakes=[
        Mistake(
            "place-in-cluster",
            "Your numbers count within each cluster. Turn them back into row numbers of X.",
            like=lambda X, L, C: [
                np.sum(L[:row] == j) for j, row in enumerate(_representatives(X, L, C))
            ],
        ),
        Mistake(
            "outsider",
            "You search all the points, so a cluster can be represented by a point from another. "
            "Search only its own members.",
            like=lambda X, L, C: nearest(C, X),
        ),
        Mistake(
            "farthest",
            "You pick each cluster's farthest member, which is the least typical.",
            like=lambda X, L, C: _best_members(-squared(X, C), L),
        ),
        Mistake(
            "points-for-rows",
            "You return the points themselves. Return their row numbers.",
            like=lambda X, L, C: X[_representatives(X, L, C)],
        ),
        Mistake(
            "wrong-axis",
            "You find each point's nearest centroid. Find each centroid's nearest member.",
            like=lambda X, L, C: L,
        ),
        Mistake(
            "manhattan",
            "You add up the absolute differences. Use the Euclidean distance, as k-means does.",
            like=lambda X, L, C: _best_members(np.abs(gaps(X, C)).sum(2), L),
        ),
    ],
)


def _ranks(labels: Array, distances: Array) -> Array:
    """For each point, how many members of its cluster are nearer to the centroid."""
    return np.sum(np.equal.outer(labels, labels) & np.greater.outer(distances, distances), axis=1)


def _spread(labels: Array, distances: Array, answers: Array, most: int) -> Array:
    untied = np.argsort(np.argsort(distances, kind="stable"))
    return np.where(_ranks(labels, untied) < most, answers[labels], -1)


def _judge_spread(trial: Trial) -> str | None:
    """Compare with the reference, but let equally distant members stand in for each other."""
    problem = difference(trial.got, trial.expected)
    got = as_numbers(trial.got, 1)
    if problem is None or got is None or got.shape != trial.expected.shape:
        return problem
    given, due = (
        sorted(zip(trial["labels"], trial["distances"], classes, strict=True))
        for classes in (got, trial.expected)
    )
    return None if given == due else problem


def _written_to(
    rows: Function, labels: Array, distances: Array, answers: Array, most: int
) -> Array:
    """The result when each class goes to ``rows(members, order of their distances, most)``."""
    result = np.full_like(labels, -1)
    for j, answer in enumerate(answers):
        (members,) = np.nonzero(labels == j)
        result[rows(members, distances[members].argsort(), most)] = answer
    return result


def _answered(rng: Generator) -> Iterator[Case]:
    """Clusters larger and smaller than ``most``, one of them empty, and classes that repeat."""
    for sizes, most in (
        ((3, 4), 2),
        ((5,), 3),
        ((4, 2, 3), 1),
        ((1, 6, 3), 3),
        ((4, 0, 5), 2),
        ((2, 3), 50),
        ((9, 7, 12, 4, 8), 5),
    ):
        labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        distances = rng.permutation(99)[: len(labels)] / 10 * (labels + 1) + labels / 100
        yield labels, distances, np.resize(rng.permutation([0, 4, 7, 12]), len(sizes)), most
    rows = rng.permutation(6)
    yield np.repeat([0, 1], [4, 2])[rows], np.array([1.0, 2, 2, 3, 2, 2])[rows], np.array([5, 3]), 2


spread_classes = Exercise(
    name="spread_classes",
    reference=_spread,
    judge=_judge_spread,
    examples=[
        (np.array([1, 0, 1, 0, 1, 0]), np.array([9.0, 0.5, 4, 2, 6, 1]), np.array([7, 3]), 2)
    ],
    cases=_answered,
    hints=(
        "Start with -1 for every point. Then fill in one cluster at a time.",
        "Get the row numbers of the cluster's members, and put them in order of distance.",
        "`np.argsort` of the members' distances gives places among the members. Index the row "
        "numbers with the first `most` places, and write the cluster's answer to those rows.",
    ),
    mistakes=[
        Mistake(
            "everyone",
            "Every point gets a class. Only the `most` nearest of each cluster should.",
            like=lambda L, D, A, most: A[L],
        ),
        Mistake(
            "written-to-a-copy",
            "No point gets a class. Do you index twice before assigning? Indexing with a mask "
            "makes a copy, so what you write into it is lost. Index once, with row numbers.",
            like=lambda L, D, A, most: np.full(len(L), -1),
        ),
        Mistake(
            "labels-for-classes",
            "You hand out cluster numbers. A cluster's class is its entry in `answers`.",
            like=lambda L, D, A, most: _spread(L, D, np.arange(len(A)), most),
        ),
        Mistake(
            "farthest",
            "The class goes to the farthest members of each cluster, not the nearest.",
            like=lambda L, D, A, most: _spread(L, -D, A, most),
        ),
        Mistake(
            "not-by-cluster",
            "You choose the nearest points of the whole data set. Choose within each cluster.",
            like=(
                lambda L, D, A, most: np.where(_ranks(L * 0, D) < most, A[L], -1),
                lambda L, D, A, most: np.where(_ranks(L * 0, D) < most * len(A), A[L], -1),
            ),
        ),
        Mistake(
            "place-in-cluster",
            "You use places within a cluster as if they were row numbers of the whole data set.",
            like=partial(_written_to, lambda members, order, most: order[:most]),
        ),
        Mistake(
            "order-for-rank",
            "You read `argsort` as each member's rank. It lists the members, nearest first.",
            like=partial(_written_to, lambda members, order, most: members[order < most]),
        ),
        Mistake(
            "not-sorted",
            "The class goes to the first members in row order. Sort them by distance.",
            like=partial(_written_to, lambda members, order, most: members[:most]),
        ),
        Mistake(
            "zero-for-unknown",
            "The other points get 0, which is a real class. They should get -1.",
            like=lambda *case: np.maximum(_spread(*case), 0),
        ),
        Mistake(
            "off-by-one",
            "One member too many or too few of each cluster gets the class.",
            like=(
                lambda L, D, A, most: _spread(L, D, A, most + 1),
                lambda L, D, A, most: _spread(L, D, A, most - 1),
            ),
        ),
        Mistake(
            "ties-all-taken",
            "Where distances are equal, more than `most` members get the class. Choose by place "
            "in the order, not by a cut-off distance.",
            like=lambda L, D, A, most: np.where(_ranks(L, D) < most, A[L], -1),
        ),
    ],
)
