"""The spread between the clusters against the spread within them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, means, points_and_centroids


def _fitted(X: Array, labels: Array) -> Array:
    """The centroid of each point."""
    return means(X, labels, X[: labels.max() + 1])[labels]


def _squares(X: Array, labels: Array) -> tuple[Array, Array]:
    """What each point adds to B, and what it adds to J."""
    fitted = _fitted(X, labels)
    return ((fitted - X.mean(0)) ** 2).sum(1), ((X - fitted) ** 2).sum(1)


def _ratio(between: Any, within: Any, labels: Array) -> float:
    """The index, from the terms of B and of J."""
    n, k = len(labels), labels.max() + 1
    return np.sum(between) / (k - 1) / (np.sum(within) / (n - k))


def _index(X: Array, labels: Array) -> float:
    return _ratio(*_squares(X, labels), labels)


def _is_defined(X: Array, labels: Array) -> bool:
    """Whether no label is unused, and neither B nor J is 0 or lost in the other's rounding."""
    if not np.bincount(labels).all():
        return False
    B, J = np.sum(_squares(X, labels), axis=1)
    return bool(min(B, J) > 1e-6 * max(B, J, 1e-6))


def _unequal_clusters(rng: Generator) -> Iterator[Case]:
    for sizes, d in (((2, 4), 1), ((3, 1, 4), 2), ((2, 5, 3, 7), 3), ((9, 2, 4, 3, 6), 4)):
        labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        spread, centroids = points_and_centroids(rng, len(labels), len(sizes), d)
        yield spread + 2 * centroids[labels], labels
    yield (spread + 2 * centroids[labels]).astype(np.int64), labels


def _judge(trial: Trial) -> str | None:
    """Compare with the reference, and give the working, so that each part can be compared."""
    if (problem := difference(trial.got, trial.expected)) is None:
        return None
    X, labels = trial.inputs.values()
    B, J = np.sum(_squares(X, labels), axis=1)
    return f"{problem} Here B = {B:.7g}, J = {J:.7g}, n = {len(X)} and k = {labels.max() + 1}."


calinski_harabasz_index = Exercise(
    name="calinski_harabasz_index",
    reference=_index,
    examples=[(np.array([[0.0], [2], [9], [11], [13]]), np.array([0, 0, 1, 1, 1]))],
    cases=_unequal_clusters,
    judge=_judge,
    from_scratch=True,
    valid=_is_defined,
    hints=(
        "Go through the clusters. Each adds one term to B and one to J, both from its centroid.",
        "A cluster's term in B is its size times the squared distance from its centroid to the "
        "mean of all the points. Or use the fact that B and J add up to the total.",
    ),
)


@calinski_harabasz_index.mistake
def sizes_left_out(X: Array, labels: Array) -> float:
    """Your result is what comes of counting each centroid once in B. It should count once for each
    of its points."""
    between, within = _squares(X, labels)
    return _ratio(between / np.bincount(labels)[labels], within, labels)


@calinski_harabasz_index.mistake
def mean_of_centroids(X: Array, labels: Array) -> float:
    """Your result is what comes of measuring B from the mean of the centroids. Measure from the
    mean of all the points, which is elsewhere when the clusters differ in size."""
    fitted = _fitted(X, labels)
    middle = np.average(fitted, axis=0, weights=1 / np.bincount(labels)[labels])
    return _ratio((fitted - middle) ** 2, (X - fitted) ** 2, labels)


@calinski_harabasz_index.mistake
def mean_without_axis(X: Array, labels: Array) -> Iterator[float]:
    """Your result is what comes of a mean that mixes all the features into one number. Does every
    mean have an `axis`?"""
    fitted, mixed = _fitted(X, labels), _fitted(X.mean(1, keepdims=True), labels)
    for centroids, middle in ((fitted, X.mean()), (mixed, X.mean(0)), (mixed, X.mean())):
        yield _ratio((centroids - middle) ** 2, (X - centroids) ** 2, labels)


@calinski_harabasz_index.mistake
def not_squared(X: Array, labels: Array) -> Iterator[float]:
    """Your result is what comes of adding up plain distances in B, in J or in both. Each adds up
    squared distances. Do you use `np.linalg.norm` or `cdist`, which take a square root?"""
    between, within = _squares(X, labels)
    for p, q in ((0.5, 0.5), (0.5, 1), (1, 0.5)):
        yield _ratio(between**p, within**q, labels)


@calinski_harabasz_index.mistake
def mean_for_sum(X: Array, labels: Array) -> Iterator[float]:
    """Your result is what comes of a J that averages the squared distances. J is the inertia, which
    is their sum. Is there a mean or a variance, or one division too many?"""
    between, within = _squares(X, labels)
    for size in (np.bincount(labels)[labels], len(X)):
        yield from (_ratio(between, within / (size * d), labels) for d in (1, X.shape[1]))


@calinski_harabasz_index.mistake
def divisors(X: Array, labels: Array) -> Iterator[float]:
    """Your result is what the right B and J give with other divisors. B is divided by k - 1, and J
    by n - k. Are n and k right, and the brackets?"""
    (B, J), n, k = np.sum(_squares(X, labels), axis=1), len(X), labels.max() + 1
    for p, q in ((1, 1), (k, n - k), (n - k, k - 1), (k - 1, n - 1), (k - 2, n - k + 1)):
        yield B / p / (J / q)
    yield from (B / (k - 1) / J / (n - k), B / (k - 1) / (J / (X.size - k)))


@calinski_harabasz_index.mistake
def last_skipped(X: Array, labels: Array) -> float:
    """Your result is what comes of taking k one too low, which leaves out the last cluster. Labels
    count from 0: is your k the highest label plus 1?"""
    kept = labels < labels.max()
    between, within = _squares(X, labels)
    return _ratio(between[kept], within[kept], labels - 1)


@calinski_harabasz_index.mistake
def upside_down(X: Array, labels: Array) -> float:
    """Your result is 1 divided by the index. The spread between the clusters goes on top."""
    return 1 / _index(X, labels)


@calinski_harabasz_index.mistake
def total_for_between(X: Array, labels: Array) -> float:
    """Your result is what comes of putting the total sum of squares in place of B. The total is B
    and J together."""
    between, within = _squares(X, labels)
    return _ratio(between + within, within, labels)


@calinski_harabasz_index.mistake
def integer_array(X: Array, labels: Array) -> float:
    """Where X holds integers, your result is that of centroids without their fractions. Are the
    means written into an array of integers?"""
    fitted = _fitted(X, labels).astype(X.dtype)
    return _ratio((fitted - X.mean(0)) ** 2, (X - fitted) ** 2, labels)
