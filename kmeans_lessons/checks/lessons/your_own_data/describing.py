"""Which features set the clusters apart, and numbers for the clusters that mean something."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array


def _each(summary: Function, values: Array, labels: Array) -> Array:
    """One summary for each cluster."""
    return np.array([summary(values[labels == j], axis=0) for j in np.unique(labels)])


def _between(X: Array, labels: Array) -> Array:
    """Each feature's sum of squares between the clusters: the total less that within them."""
    return np.bincount(labels) @ (_each(np.mean, X, labels) - X.mean(0)) ** 2


def _shares(X: Array, labels: Array) -> Array:
    return _between(X, labels) / (len(X) * X.var(0))


def _unsquared(X: Array, labels: Array) -> Array:
    return 1 - abs(X - _each(np.mean, X, labels)[labels]).sum(0) / abs(X - X.mean(0)).sum(0)


def _uneven_labels(rng: Generator, k: int) -> Array:
    return rng.permutation(np.repeat(np.arange(k), rng.permutation(k) * 2 + 1 + 2 * (k == 1)))


def _clustered(rng: Generator) -> Iterator[Case]:
    """Clusters of unequal sizes, one of them a single point, in features of unequal units."""
    for k, d in ((2, 3), (3, 1), (2, 2), (3, 2), (4, 4), (6, 3)):
        labels = _uneven_labels(rng, k)
        X = (rng.normal(3, 2, (k, d))[labels] + rng.normal(size=(len(labels), d))).round(2)
        yield X * 10.0 ** np.arange(d), labels
        yield (X * 10).astype(int) + 3 * rng.permutation(len(X))[:, None], labels
    yield X * 1e-7, labels


explained_shares = Exercise(
    name="explained_shares",
    reference=_shares,
    examples=[(np.array([[0.0, 1], [2, 5], [10, 1], [12, 5], [11, 3]]), np.array([0, 0, 1, 1, 1]))],
    cases=_clustered,
    hints=(
        "Both sums are like an inertia, but summed down the rows only, so each has d entries.",
        "For the total, measure from `X.mean(axis=0)`. For the part within, take one cluster at "
        "a time, measure from its own mean, and add the clusters' sums together.",
    ),
    mistakes=[
        Mistake(
            "share-left-over",
            "You return the share of the spread that is left within the clusters. The explained "
            "share is the rest.",
            like=lambda X, L: 1 - _shares(X, L),
        ),
        Mistake(
            "features-pooled",
            "You add the features together, and get one number. Keep a sum for each feature.",
            like=lambda X, L: _between(X, L).sum() / (len(X) * X.var(0).sum()),
        ),
        Mistake(
            "sizes-ignored",
            "Each cluster counts equally in your result, whatever its size. Add up over points, "
            "so that a large cluster counts for more.",
            like=(
                lambda X, L: 1 - _each(np.var, X, L).mean(0) / X.var(0),
                lambda X, L: 1 - _each(np.var, X, L).sum(0) / X.var(0),
                lambda X, L: _each(np.mean, X, L).var(0) / X.var(0),
            ),
        ),
        Mistake(
            "mean-without-axis",
            "You measure from one mean of all the features together. Each has its own mean.",
            like=(
                lambda X, L: (
                    1 - (len(X) * X.var(0) - _between(X, L)) / ((X - X.mean()) ** 2).sum(0)
                ),
            ),
        ),
        Mistake(
            "not-squared",
            "You add up distances from the means. Square them first, as in the inertia.",
            like=_unsquared,
        ),
        Mistake(
            "variance-for-total",
            "You divide a sum of squares by a variance, which is a mean of squares. Use sums for "
            "both.",
            like=lambda X, L: 1 - len(X) * (1 - _shares(X, L)),
        ),
        Mistake(
            "small-units",
            "Your function goes wrong only on features in very small units. Do you round, or add "
            "a small number before dividing? No feature is constant, so there is no need.",
            when=lambda t: t["X"].std(0).max() < 1e-5,
        ),
    ],
)


def _ranks(figures: Array) -> Array:
    return (figures[:, None] > figures).sum(1)


def _renumbered(labels: Array, values: Array, summary: Function = np.median) -> Array:
    return _ranks(_each(summary, values, labels))[labels]


def _overwritten(labels: Array, values: Array) -> Array:
    result = labels.copy()
    for new, old in enumerate(_each(np.median, values, labels).argsort()):
        result[result == old] = new
    return result


def _ordered(rng: Generator) -> Iterator[Case]:
    """Orders that are not their own inverse, close medians, and an outlier that sways a mean."""
    for k in (1, 3, 3, 4, 5, 12):
        labels = _uneven_labels(rng, k)
        cycle = np.roll(np.arange(k), rng.choice([1, -1]))
        values = 10 * cycle[labels] + rng.integers(-4, 5, len(labels))
        yield labels, values / 100
        swayed = np.bincount(labels).argmax()
        values = values.copy()
        values[np.argmax(labels == swayed)] = -9000 if cycle[swayed] else 9000
        yield labels, values


renumber_clusters = Exercise(
    name="renumber_clusters",
    reference=lambda labels, values: _renumbered(labels, values),
    examples=[(np.array([0, 0, 1, 2, 2]), np.array([60, 62, 80, 45, 47]))],
    cases=_ordered,
    hints=(
        "First find the k medians. Then work out each old cluster's new number.",
        "`np.argsort(medians)` lists the *old* numbers in their new order. You need the reverse: "
        "for each old number, its place in that list.",
        "With an array whose entry j is the new number of cluster j, indexing it by `labels` "
        "converts them all at once.",
    ),
    mistakes=[
        Mistake(
            "order-for-rank",
            "You use the result of `argsort` as the new numbers. It says which cluster comes in "
            "each place, and you need the place of each cluster.",
            like=lambda L, v: _each(np.median, v, L).argsort()[L],
        ),
        Mistake(
            "overwritten",
            "Clusters get merged: points that you have already renumbered are renumbered again. "
            "Read from the old labels, and write to a new array.",
            like=_overwritten,
        ),
        Mistake(
            "mean-for-median",
            "You order the clusters by their means, which one outlier can sway. Use medians.",
            like=lambda L, v: _renumbered(L, v, np.mean),
        ),
        Mistake(
            "highest-first",
            "Your cluster 0 has the highest median. It should have the lowest.",
            like=lambda L, v: _renumbered(L, -v),
        ),
        Mistake(
            "from-one",
            "Your new numbers start at 1. They should start at 0.",
            like=lambda L, v: _renumbered(L, v) + 1,
        ),
        Mistake(
            "one-per-cluster",
            "You return a number for each cluster. Return a new label for each point.",
            like=(
                lambda L, v: _ranks(_each(np.median, v, L)),
                lambda L, v: _each(np.median, v, L).argsort(),
            ),
        ),
    ],
)
