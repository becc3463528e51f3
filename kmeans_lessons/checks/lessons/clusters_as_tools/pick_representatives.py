"""Choosing the few points to ask about."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, gaps, has_ties, means, nearest, points_and_centroids, squared
from .inputs import stale_labels


def _among_members(table: Array, labels: Array) -> Array:
    """The table, with infinity wherever a row is not in the cluster of the column."""
    return np.where(np.equal.outer(labels, np.arange(table.shape[1])), table, np.inf)


def _representatives(X: Array, labels: Array, centroids: Array) -> Array:
    return _among_members(squared(X, centroids), labels).argmin(0)


def _clustering(rng: Generator, n: int, k: int, d: int, whole: bool = False) -> Case:
    """Points with their nearest centroids: no cluster is empty, and none has two best members."""
    while True:
        X, centroids = points_and_centroids(rng, n, k, d, whole=whole)
        labels = nearest(X, centroids)
        if len(set(labels)) == k and not two_best_members(X, labels, centroids):
            return X, labels, centroids


def _clusterings(rng: Generator) -> Iterator[Case]:
    for size in ((6, 2, 1), (5, 1, 2), (8, 3, 2), (12, 2, 4), (30, 4, 3), (60, 8, 6)):
        yield _clustering(rng, *size)
    X, labels, centroids = _clustering(rng, 9, 3, 2, whole=True)
    yield X, labels, centroids
    yield X, labels, centroids + 0.25
    X, labels, centroids = _clustering(rng, 10, 3, 2)
    yield X * 1e12, labels, centroids * 1e12
    shift = rng.integers(9)
    for points, groups, centres in (
        (
            [-5, 3, 5, -4],
            [0, 1, 1, 0],
            [0, 5],
        ),  # A point of cluster 1 is the nearest to centroid 0.
        ([3, -3, -5, 3], [1, 0, 0, 1], [0, 4]),  # It is as near as the best member, and repeats.
        ([9, 0, 4, 5], [1, 0, 0, 0], [2, 9]),  # Two members tie, and another is alone.
        ([8, 3, 12, 1], [0, 0, 1, 1], [0, 9]),  # Some labels are not the nearest.
        ([0.4, -0.2, 5.3, 5.1], [0, 0, 1, 1], [0, 5]),  # Only fractions tell the members apart.
    ):
        yield np.c_[points] * 1.0 + shift, np.array(groups), np.c_[centres] * 1.0 + shift
    # Other ways of measuring prefer other points, and one shares a coordinate with the best.
    X = np.array([[0.0, 7], [2, 9], [5, 5], [6, -6], [2, 6]])
    yield X + shift, np.zeros(5, dtype=int), np.zeros((1, 2)) + shift


def _judge_rows(trial: Trial) -> str | None:
    """Any member will do if no other is nearer."""
    X, labels, centroids = trial.inputs.values()
    if problem := shape_problem(trial.got, (len(centroids),)):
        return problem
    table = _among_members(squared(X, centroids), labels)
    for j, (entry, best) in enumerate(zip(np.ravel(trial.got), trial.expected, strict=True)):
        if entry not in range(len(X)):
            return f"Entry {j} is {entry:g}, which is not a row number from 0 to {len(X) - 1}."
        if labels[row := int(entry)] != j:
            return f"Entry {j} is row {row}, but that point is labelled {labels[row]}."
        if table[row, j] > table[best, j] * (1 + 1e-9):
            return f"Entry {j} is row {row}, but row {best} is nearer to centroid {j}."
    return None


pick_representatives = Exercise(
    name="pick_representatives",
    reference=_representatives,
    examples=[(np.c_[[9.0, 0, 3, 6]], np.array([0, 1, 1, 0]), np.c_[[7.0, 2]])],
    cases=_clusterings,
    judge=_judge_rows,
    valid=lambda X, labels, centroids: len(set(labels)) == len(centroids),
    hints=(
        "Take one cluster at a time, and measure from each of its members to its centroid.",
        "`argmin` over the members gives a place among the members, which is not a row of X.",
        "`np.flatnonzero` turns a mask into row numbers. Index those with the place you found.",
    ),
)
pick_representatives.trait(stale_labels)


@pick_representatives.trait
def two_best_members(X: Array, labels: Array, centroids: Array) -> bool:
    """Two members of a cluster are equally near to its centroid."""
    return any(has_ties(centroids[[j]], X[labels == j]) for j in set(labels))


@pick_representatives.mistake
def place_in_cluster(X: Array, labels: Array, centroids: Array) -> list[int]:
    """Your numbers are the right points' places within their clusters. Turn them back into row
    numbers of X."""
    rows = _representatives(X, labels, centroids)
    return [np.sum(labels[:row] == j) for j, row in enumerate(rows)]


@pick_representatives.mistake
def outsider(X: Array, labels: Array, centroids: Array) -> Array:
    """Each entry is the nearest of all the points, even where that point is in another cluster.
    Search only the cluster's own members."""
    return nearest(centroids, X)


@pick_representatives.mistake
def farthest(X: Array, labels: Array, centroids: Array) -> Array:
    """Each entry is the cluster's farthest member, not its nearest."""
    return _among_members(-squared(X, centroids), labels).argmin(0)


@pick_representatives.mistake
def first_or_last_member(X: Array, labels: Array, centroids: Array) -> Iterator[list[int]]:
    """Each entry is the cluster's first or last member, however far away it is. Does each member
    get a distance of its own, and is the smallest so far kept?"""
    for place in (0, -1):
        yield [np.flatnonzero(labels == j)[place] for j in range(len(centroids))]


@pick_representatives.mistake
def points_for_rows(X: Array, labels: Array, centroids: Array) -> Array:
    """You return the points themselves. Return their row numbers."""
    return X[_representatives(X, labels, centroids)]


@pick_representatives.mistake
def min_for_argmin(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your result says how far away each nearest member is. It should say which row that is."""
    closest = _among_members(squared(X, centroids), labels).min(0)
    yield from (closest, np.sqrt(closest))


@pick_representatives.mistake
def wrong_axis(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your result has a cluster for each point, and should have a point for each cluster. Does your
    search run along the right axis?"""
    yield from (labels, nearest(X, centroids))


@pick_representatives.mistake
def out_of_order(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """You have the right rows in the wrong order. Entry j belongs to cluster j."""
    rows = _representatives(X, labels, centroids)
    yield np.sort(rows)
    yield rows[list(dict.fromkeys(labels))]


@pick_representatives.mistake
def manhattan(X: Array, labels: Array, centroids: Array) -> Array:
    """Each entry is the member that is nearest by Manhattan distance, which adds up absolute
    differences. K-means squares each difference and adds the squares."""
    return _among_members(np.abs(gaps(X, centroids)).sum(2), labels).argmin(0)


@pick_representatives.mistake
def signed_differences(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your choices follow the total of the differences, in which those of opposite sign cancel. Is
    each difference squared before they are added?"""
    totals = gaps(X, centroids).sum(2)
    for table in (totals, -totals, totals**2):
        yield _among_members(table, labels).argmin(0)


@pick_representatives.mistake
def centroids_ignored(X: Array, labels: Array, centroids: Array) -> Array:
    """Each entry is the member nearest to the cluster's mean. Use the centroids that you are given,
    which may be elsewhere."""
    return _representatives(X, labels, means(X, labels, centroids))


@pick_representatives.symptom
def not_a_member(trial: Trial) -> bool:
    """A cluster is represented by a point of another cluster. Can an outsider win your search, or
    be found when you look up the winner's row number?"""
    rows, k = np.asarray(as_numbers(trial.got, 1)), len(trial["centroids"])
    are_rows = rows.shape == (k,) and np.isin(rows, range(len(trial["X"]))).all()
    return bool(are_rows and (trial["labels"][rows.astype(int)] != range(k)).any())
