"""A centroid, a first clustering, and when two clusterings are the same."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array, points_and_centroids
from ...groupings import same_groups


def _point_sets(rng: Generator) -> Iterator[Case]:
    for n, d in ((5, 3), (1, 7), (7, 1), (3, 3), (2, 5), (30, 4)):
        yield (points_and_centroids(rng, n, 1, d)[0],)
    X = points_and_centroids(rng, 7, 1, 2, whole=True)[0]
    yield from ((X,), (X[[0, 0, 0, 1, 2, 3]],), (X * 1e8,))


centroid_of = Exercise(
    name="centroid_of",
    reference=lambda points: np.ones(len(points)) @ points / len(points),
    examples=[(np.array([[0.0, 1.0], [1.0, 2.0], [5.0, 9.0]]),)],
    cases=_point_sets,
    hints=(
        "The centroid has one number for each column: the mean of that column.",
        "`mean` takes an `axis`, which is the one that disappears. Rows are axis 0.",
    ),
    mistakes=[
        Mistake(
            "mean-without-axis",
            "You get one number, the mean of the whole table. A centroid needs a mean for each "
            "feature, so give the mean an axis.",
            like=np.mean,
        ),
        Mistake(
            "wrong-axis",
            "You get a mean for each point. A centroid needs a mean for each feature.",
            like=lambda points: points.mean(1),
        ),
        Mistake(
            "sum-for-mean",
            "You add up the points but do not divide by their number.",
            like=lambda points: points.sum(0),
        ),
        Mistake(
            "median",
            "You take the median of each feature. A centroid is the mean.",
            like=lambda points: np.median(points, axis=0),
        ),
        Mistake(
            "two-features",
            "You average two features only. The points may have any number.",
            like=lambda points: points[:, :2].mean(0),
        ),
        Mistake(
            "middle-of-range",
            "You take the point halfway between the extremes. In a mean, every point counts.",
            like=lambda points: points.min(0) + np.ptp(points, axis=0) / 2,
        ),
    ],
)


def _islands(rng: Generator) -> Iterator[Case]:
    """Groups so far apart that any start of KMeans finds them."""
    for k, d in ((2, 1), (3, 3), (6, 2), (9, 4)):
        groups = rng.permutation(3 * k) % k
        X = rng.uniform(-1, 1, size=(3 * k, d)).round(1)
        X[:, -1] += 10_000 * groups
        yield X, k


def _island_of(X: Array, k: int) -> Array:
    return np.rint((X[:, -1] - X[:, -1].min()) / np.ptp(X[:, -1]) * (k - 1)).astype(int)


def _judge_grouping(trial: Trial) -> str | None:
    if problem := shape_problem(trial.got, (len(trial["X"]),)):
        return problem
    if not same_groups(as_numbers(trial.got, 1), trial.expected):
        return "The numbers may differ from these, but the same points should share a label."
    return (
        None
        if set(np.ravel(trial.got)) == set(range(trial["k"]))
        else "Labels run from 0 to k - 1."
    )


find_clusters = Exercise(
    name="find_clusters",
    reference=_island_of,
    examples=[(np.array([[1.0, 1], [2, 900], [0, 0], [1, 901]]), 2)],
    cases=_islands,
    judge=_judge_grouping,
    hints=(
        "There are two steps: make a model, then fit it to X.",
        "The number of clusters goes to `KMeans` as `n_clusters`. The data goes to `fit_predict`.",
    ),
    mistakes=[
        Mistake(
            "model-returned",
            "You return the model. Return the labels that fitting it gives.",
            when=lambda t: hasattr(t.got, "fit"),
        ),
        Mistake(
            "centroids-returned",
            "You return the centroids. Return a label for each point.",
            when=lambda t: np.shape(t.got) == (t["k"], t["X"].shape[1]),
        ),
        Mistake(
            "not-fitted",
            "You ask the model for labels before it has seen any data. Fit it first.",
            when=lambda t: "not fitted" in str(t.error) or "'labels_'" in str(t.error),
        ),
        Mistake(
            "k-ignored",
            "The model does not make k clusters. Pass your parameter on as `n_clusters`.",
            when=lambda t: (
                "should be >= n_clusters" in str(t.error)
                if t.error
                else np.shape(t.got) == t.expected.shape and len(set(t.got)) != t["k"]
            ),
        ),
        Mistake(
            "from-one",
            "Your labels start at 1. They should run from 0 to k - 1, as the model gives them.",
            when=lambda t: set(t.got) == set(range(1, t["k"] + 1)),
        ),
    ],
)


def _label_pairs(rng: Generator) -> Iterator[Case]:
    for n, k in ((6, 2), (8, 3), (13, 4)):
        a = rng.permutation(n) % k
        renumbered = np.roll(np.arange(k), 1)[a]
        yield from ((a, a.copy()), (a, renumbered), (a, 7 - 3 * a), (renumbered + 2, a))
        first, other = (np.flatnonzero(a == label)[-1] for label in (0, 1))
        exchanged, moved, split = renumbered.copy(), renumbered.copy(), a.copy()
        exchanged[[first, other]] = renumbered[[other, first]]
        moved[-1], split[first] = (moved[-1] + 1) % k, k
        yield from ((a, exchanged), (a, moved), (a, split), (split, a))
    names = rng.permutation(3)
    yield names[[0, 1, 2, 0]], names[[0, 1, 2, 1]]


def _pairs(a: Array, b: Array) -> int:
    return len(np.unique(np.column_stack([a, b]), axis=0))


def _sizes(labels: Array) -> list[int]:
    return sorted(np.unique(labels, return_counts=True)[1])


same_grouping = Exercise(
    name="same_grouping",
    reference=lambda a, b: bool(_pairs(a, b) == len(set(a)) == len(set(b))),
    examples=[
        (np.array([0, 0, 1, 2]), np.array([2, 2, 0, 1])),
        (np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])),
    ],
    cases=_label_pairs,
    hints=(
        "Forget the numbers. For any two points, ask only whether they are in the same cluster.",
        "Points i and j are together in the first clustering when `a[i] == a[j]`.",
        "Loop over all pairs i and j. If a and b ever disagree on whether the two are together, "
        "return False. Return True only after both loops have ended.",
    ),
    mistakes=[
        Mistake(
            "numbers-compared",
            "You compare the label numbers themselves. The same clusters may be numbered "
            "differently.",
            like=(np.array_equal, np.equal),
        ),
        Mistake(
            "sizes-compared",
            "You compare the clusters' sizes. Equal sizes do not mean the same members.",
            like=lambda a, b: _sizes(a) == _sizes(b),
        ),
        Mistake(
            "one-direction",
            "You accept a clustering that merges two clusters of the other. Points that are "
            "together in either one must be together in both.",
            like=(
                lambda a, b: _pairs(a, b) == len(set(a)),
                lambda a, b: _pairs(a, b) == len(set(b)),
            ),
        ),
        Mistake(
            "neighbours-only",
            "You compare each point only with the next one. Points that are far apart in the "
            "array can share a cluster too, so every pair counts.",
            like=lambda a, b: np.array_equal(np.diff(a) == 0, np.diff(b) == 0),
        ),
    ],
)
