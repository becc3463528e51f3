"""The D² weights of k-means++."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, gaps, points_and_centroids, squared
from .symptoms import not_copied

LINE = np.c_[[0.0, 1, 3, 7]]


def shares(weights: Array) -> Array:
    """Weights scaled to add up to 1."""
    return weights / weights.sum()


def right_chances(X: Array, centroids: Array) -> Array:
    """Each point's chance of becoming the next centroid."""
    return shares(squared(X, centroids).min(1))


def _seeded(rng: Generator) -> Iterator[Case]:
    for n, k, d in ((4, 1, 2), (5, 2, 1), (6, 3, 2), (4, 2, 4), (9, 4, 3), (30, 7, 5)):
        X, centroids = points_and_centroids(rng, n, k, d)
        yield X, X[rng.permutation(n)[:k]]
    yield X, centroids
    yield points_and_centroids(rng, 4, 4, 4)
    X, centroids = points_and_centroids(rng, 6, 2, 3, whole=True)
    yield np.vstack([X, X[:2], centroids]), centroids
    yield X * 1e7, centroids * 1e7
    yield X / 1e2, centroids / 1e2
    corner = np.array([[0.0, 0], [0, 3], [2, 1], [4, 5]]) + rng.integers(9)
    yield corner, corner[:1]


seeding_probabilities = Exercise(
    name="seeding_probabilities",
    reference=right_chances,
    examples=[(LINE[:3], LINE[:1]), (LINE, LINE[[0, 3]])],
    cases=_seeded,
    from_scratch=True,
    valid=lambda X, centroids: squared(X, centroids).min(1).any(),
    hints=(
        "Begin with the table of squared distances, as in lesson 2: a row for each point.",
        "D² is the smallest entry of a point's row. It is already squared.",
        "Take the minimum along the centroids' axis, then divide by the total of those minima.",
    ),
)
seeding_probabilities.symptom(not_copied)


@seeding_probabilities.trait
def shares_a_coordinate(X: Array, centroids: Array) -> bool:
    """A point has some of its coordinates in common with a centroid, but not all."""
    is_equal = gaps(X, centroids) == 0
    return bool((is_equal.any(2) & ~is_equal.all(2)).any())


@seeding_probabilities.mistake
def not_squared(X: Array, centroids: Array) -> Array:
    """The chances follow the distance D. K-means++ weights each point by D²."""
    return shares(right_chances(X, centroids) ** 0.5)


@seeding_probabilities.mistake
def squared_twice(X: Array, centroids: Array) -> Array:
    """The chances follow D⁴, not D². Is something that you square already a square?"""
    return shares(right_chances(X, centroids) ** 2)


@seeding_probabilities.mistake
def farthest_taken(X: Array, centroids: Array) -> Array:
    """The farthest point gets all the chance. K-means++ draws at random, and only favours far
    points."""
    return np.eye(len(X))[right_chances(X, centroids).argmax()]


@seeding_probabilities.mistake
def first_centroid_only(X: Array, centroids: Array) -> Array:
    """The chances follow the distances to the first centroid only. D is the distance to the nearest
    of all the centroids so far."""
    return right_chances(X, centroids[:1])


@seeding_probabilities.mistake
def last_centroid_only(X: Array, centroids: Array) -> Array:
    """The chances follow the distances to the latest centroid only. D is the distance to the
    nearest of all the centroids so far."""
    return right_chances(X, centroids[-1:])


@seeding_probabilities.mistake
def summed_over_centroids(X: Array, centroids: Array) -> Iterator[Array]:
    """The chances follow a point's distances to all the centroids together. Only the nearest
    counts."""
    table = squared(X, centroids)
    yield from (shares(table.sum(1)), shares(np.sqrt(table).sum(1) ** 2))


@seeding_probabilities.mistake
def farthest_centroid(X: Array, centroids: Array) -> Array:
    """The chances follow each point's distance to its farthest centroid. D is the distance to the
    nearest."""
    return shares(squared(X, centroids).max(1))


@seeding_probabilities.mistake
def manhattan(X: Array, centroids: Array) -> Iterator[Array]:
    """The chances follow the Manhattan distance, which adds up absolute differences. For D², square
    each difference and add the squares."""
    closest = np.abs(gaps(X, centroids)).sum(2).min(1)
    yield from (shares(closest**2), shares(closest))


@seeding_probabilities.mistake
def summed_before_squaring(X: Array, centroids: Array) -> Array:
    """The chances follow the size of the total of the differences, in which those of opposite sign
    cancel. Is each difference squared before they are added?"""
    return shares((gaps(X, centroids).sum(2) ** 2).min(1))


@seeding_probabilities.mistake
def two_features(X: Array, centroids: Array) -> Array:
    """The chances depend on the first two features only. The data may have any number."""
    return right_chances(X[:, :2], centroids[:, :2])


@seeding_probabilities.mistake
def cumulative(X: Array, centroids: Array) -> Array:
    """Your numbers are running totals. Each should be the chance of one point alone."""
    return right_chances(X, centroids).cumsum()


@seeding_probabilities.mistake
def wrong_axis(X: Array, centroids: Array) -> Array:
    """Your result has an entry for each centroid, and each point needs one. Does the minimum run
    along the right axis?"""
    return right_chances(centroids, X)


@seeding_probabilities.symptom
def not_normalised(trial: Trial) -> bool:
    """Your weights are in the right proportions, but do not add up to 1. Is each divided by the
    total of them all?"""
    return difference(shares(np.asarray(as_numbers(trial.got, 1))), trial.expected) is None


@seeding_probabilities.symptom
def wrong_total(trial: Trial) -> bool:
    """Your chances do not add up to 1. Is every weight divided by the same total, that of all the
    weights?"""
    is_one_each = np.shape(trial.got) == trial.expected.shape
    return is_one_each and abs(np.sum(trial.got) - 1) > 0.02
