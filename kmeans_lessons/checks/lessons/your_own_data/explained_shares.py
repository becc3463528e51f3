"""Which features set the clusters apart."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Trial
from ...geometry import Array
from .inputs import all_vary, by_label, none_empty, uneven_labels


def _errors(X: Array, labels: Array) -> Array:
    """Each entry's squared difference from the mean of its cluster."""
    return (X - by_label(np.mean, X, labels)[labels]) ** 2


def _total(X: Array) -> Array:
    return len(X) * X.var(0)


def _shares(X: Array, labels: Array) -> Array:
    """Rounded, so that a share of 0 is not left as a rounding error for answers to match."""
    return (1 - _errors(X, labels).sum(0) / _total(X)).round(12)


def _clustered(rng: Generator) -> Iterator[Case]:
    """Clusters of unequal sizes, some of them single points, in features of unequal units."""
    for k, d, smallest in ((2, 3, 2), (3, 1, 2), (2, 2, 3), (3, 2, 1), (4, 4, 2), (6, 3, 1)):
        labels = uneven_labels(rng, k, smallest)
        X = (rng.normal(3, 2, (k, d))[labels] + rng.normal(size=(len(labels), d))).round(2)
        yield X * 10.0 ** np.arange(d), labels
        yield (X * 10).astype(int) + 3 * rng.permutation(len(X))[:, None], labels
    X = np.array([[1, 7], [2, 1], [9, 3], [4, 9]])
    yield X + rng.integers(9), np.array([1, 1, 0, 2])
    yield X * 1.0, np.zeros(4, dtype=int)
    yield X * 1e-7, np.array([0, 0, 1, 1])


explained_shares = Exercise(
    name="explained_shares",
    reference=_shares,
    examples=[(np.array([[0.0, 1], [2, 5], [8, 1], [10, 9]]), np.array([0, 0, 1, 1]))],
    cases=_clustered,
    valid=lambda X, labels: none_empty(labels) and all_vary(X),
    hints=(
        "Both sums are like an inertia, but summed down the rows only, so each has d entries.",
        "For the total, measure from `X.mean(axis=0)`. For the part within, take one cluster at "
        "a time, measure from its own mean, and add the clusters' sums together.",
    ),
)


@explained_shares.mistake
def share_left_over(X: Array, labels: Array) -> Array:
    """You return the share of the spread that is left within the clusters. The explained share is
    the rest."""
    return 1 - _shares(X, labels)


@explained_shares.mistake
def features_pooled(X: Array, labels: Array) -> Iterator[Array]:
    """Your result comes from a sum over all the features together. Each needs its own total and its
    own part within: do both sums have an `axis`?"""
    within, total = _errors(X, labels).sum(0), _total(X)
    yield from (1 - within.sum() / total.sum(), 1 - within.sum() / total, 1 - within / total.sum())


@explained_shares.mistake
def sizes_ignored(X: Array, labels: Array) -> Iterator[Array]:
    """Each cluster counts equally in your result, whatever its size. Do you combine the clusters'
    variances or means? Add up over points, so that a large cluster counts for more."""
    variances, centres = by_label(np.var, X, labels), by_label(np.mean, X, labels)
    yield from (1 - variances.mean(0) / X.var(0), 1 - variances.sum(0) / X.var(0))
    yield 1 - variances.sum(0) / _total(X)
    yield centres.var(0) / X.var(0)
    yield ((centres - X.mean(0)) ** 2).sum(0) / _total(X)


@explained_shares.mistake
def mean_without_axis(X: Array, labels: Array) -> Iterator[Array]:
    """Your result measures from a mean of all the features together. Each feature has its own: does
    every mean have an `axis`?"""
    pooled_within = ((X - by_label(np.mean, X, labels).mean(1)[labels, None]) ** 2).sum(0)
    pooled_total = ((X - X.mean()) ** 2).sum(0)
    yield 1 - _errors(X, labels).sum(0) / pooled_total
    yield from (1 - pooled_within / _total(X), 1 - pooled_within / pooled_total)


@explained_shares.mistake
def not_squared(X: Array, labels: Array) -> Iterator[Array]:
    """Your result compares distances, where the formula has sums of squares. Is each difference
    squared, with no square root afterwards?"""
    yield 1 - np.sqrt(_errors(X, labels)).sum(0) / abs(X - X.mean(0)).sum(0)
    yield 1 - np.sqrt(_errors(X, labels).sum(0) / _total(X))


@explained_shares.mistake
def variance_for_total(X: Array, labels: Array) -> Iterator[Array]:
    """The ratio in your result is out by a factor of n, the number of points. Is one part a sum of
    squares, and the other a mean of squares, as a variance is?"""
    for factor in (len(X), 1 / len(X)):
        yield 1 - factor * _errors(X, labels).sum(0) / _total(X)


@explained_shares.mistake
def clusters_missed(X: Array, labels: Array) -> Iterator[Array]:
    """Only some of the clusters count in your part within. Does the loop reach every cluster, and
    add each one's sum to those before?"""
    last = labels.max()
    for counted in (labels < last, labels > 0, labels == last, labels == 0):
        yield 1 - _errors(X, labels)[counted].sum(0) / _total(X)


@explained_shares.mistake
def integer_array(X: Array, labels: Array) -> Array:
    """When X holds integers, your result measures from cluster means that have lost their
    fractions. Are they written into an array of integers?"""
    centres = by_label(np.mean, X, labels).astype(X.dtype)
    return 1 - ((X - centres[labels]) ** 2).sum(0) / _total(X)


@explained_shares.symptom
def small_units(trial: Trial) -> bool:
    """Your result is wrong for features in very small units. Do you round, or add a small number
    before dividing? No feature is constant, so there is no need."""
    return trial.error is None and np.abs(trial["X"]).max() < 1e-4
