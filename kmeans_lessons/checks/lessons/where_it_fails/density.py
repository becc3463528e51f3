"""Clusters that no centroid can stand for: rings, and how crowded a point's surroundings are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array, gaps, squared
from ...groupings import is_settled, same_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _radii(X: Array, middle: Any) -> Array:
    return np.hypot(*(X - middle).T)


def _by_ring(X: Array, k: int) -> Array:
    """Labels that change at the k − 1 widest steps in the distance from the middle."""
    radii = _radii(X, X.mean(0))
    ranked = np.sort(radii)
    last_of_ring = np.sort(np.argsort(-np.diff(ranked))[: k - 1])
    return np.searchsorted(ranked[last_of_ring], radii)


def _rings(middle: Any, radii: Sequence[float], counts: Sequence[int]) -> Array:
    turns = np.concatenate([np.arange(count) / count for count in counts])
    around = np.repeat(radii, counts) * np.exp(2j * np.pi * turns)
    return np.column_stack([around.real, around.imag]) + middle


def _targets(rng: Generator) -> Iterator[Case]:
    for radii, counts, offset, unit in (
        ((1, 3), (14, 30), 0, 1),
        ((5, 6), (50, 50), 1, 1),
        ((1, 2, 3), (24, 24, 40), 1, 1000),
        ((2, 3.5, 6), (40, 30, 50), 1, 0.01),
        ((1, 2, 3, 4), (12, 24, 36, 48), 1, 1),
    ):
        X = _rings(offset * rng.uniform([2, -7], [6, -3]), radii, counts)
        yield (rng.permutation(X) + rng.normal(0, 0.01, X.shape)).round(3) * unit, len(radii)


def _labels(trial: Trial) -> Array:
    return np.asarray(as_numbers(trial.got, 1))


def _judge_rings(trial: Trial) -> str | None:
    if problem := shape_problem(trial.got, (len(trial["X"]),)):
        return problem
    if not same_groups(_labels(trial), trial.expected):
        return "Two points should share a label exactly when they are on the same ring."
    return None


def _are_bands_around(middle: Any, trial: Trial) -> bool:
    outwards = _labels(trial)[np.argsort(_radii(trial["X"], middle))]
    return np.count_nonzero(np.diff(outwards)) == trial["k"] - 1


def _draw_rings(ax: Axes, trial: Trial, labels: Any) -> None:
    from ....visuals.clusters import plot_clusters

    plot_clusters(trial["X"], np.unique(labels, return_inverse=True)[1], ax=ax)


cluster_rings = Exercise(
    name="cluster_rings",
    reference=_by_ring,
    judge=_judge_rings,
    examples=[(_rings([4, -3], (1, 5), (8, 16)).round(2), 2)],
    cases=_targets,
    picture=_draw_rings,
    hints=(
        "What one number is nearly the same for all the points of a ring, and differs between "
        "rings?",
        "The points go evenly round, so their mean is the middle of the rings. Measure how far "
        "each point is from there.",
        "Give k-means that distance as the only feature. It wants a table of shape (n, 1), which "
        "`reshape(-1, 1)` makes from n numbers.",
    ),
    mistakes=[
        Mistake(
            "flat-feature",
            "K-means wants a table with a row for each point, even when there is only one "
            "feature. Give your feature the shape (n, 1).",
            when=lambda t: isinstance(t.error, ValueError) and "reshape(-1, 1)" in str(t.error),
        ),
        Mistake(
            "feature-returned",
            "You return a measurement for each point. Cluster it, and return the labels.",
            when=lambda t: len(_labels(t)) == len(t["X"]) and (_labels(t) % 1 > 0).any(),
        ),
        Mistake(
            "k-ignored",
            "Your labels form another number of clusters than the k that was asked for.",
            when=lambda t: _labels(t).shape == t.expected.shape and len(set(_labels(t))) != t["k"],
        ),
        Mistake(
            "wrong-middle",
            "Your clusters are rings around some other place. These rings need not be around "
            "the origin: find their middle from the points, one feature at a time.",
            when=lambda t: _are_bands_around(0, t) or _are_bands_around(t["X"].mean(), t),
        ),
        Mistake(
            "sliced",
            "Your clusters are slices that cut across the rings. That happens as long as k-means "
            "can see on which side of the middle a point lies. Give it only what tells the rings "
            "apart.",
            when=lambda t: is_settled(t["X"], _labels(t), share=0.85),
        ),
    ],
)


def _ranked(X: Array) -> Array:
    """Row i holds the distances from point i to the other points, the nearest first."""
    others = ~np.eye(len(X), dtype=bool)
    return np.sort(squared(X, X)[others].reshape(len(X), -1)) ** 0.5


def _crowds(rng: Generator) -> Iterator[Case]:
    for n, d, m in ((4, 1, 1), (5, 2, 2), (5, 3, 4), (7, 2, 3), (30, 5, 12)):
        yield rng.normal(scale=5, size=(n, d)).round(1), m
    X = rng.integers(-9, 10, (6, 2))
    yield X, 2
    yield np.vstack([X, X[:2], X[:1]]), 2
    yield np.vstack([X, X[:3]]).astype(float), 1
    yield X * 1e11, 5
    yield X / 1e4, 3


core_distances = Exercise(
    name="core_distances",
    reference=lambda X, m: _ranked(X)[:, m - 1],
    examples=[(np.array([[0.0], [1.0], [3.0], [10.0]]), 2)],
    cases=_crowds,
    tolerance=1e-5,
    hints=(
        "`cdist` makes the (n, n) table of distances. Row i is all that point i needs.",
        "Sort each row. What is always in its first place?",
        "After the sort, column 0 is each point's distance to itself, and column 1 is that to its "
        "nearest neighbour. Count on from there.",
    ),
    mistakes=[
        Mistake(
            "itself-counted",
            "You stop one neighbour short. The nearest point to any point is itself, at distance "
            "0, and that one does not count.",
            like=lambda X, m: np.insert(_ranked(X), 0, 0, axis=1)[:, m - 1],
        ),
        Mistake(
            "one-too-far",
            "You go one neighbour too far. Is the point itself left out twice?",
            like=lambda X, m: _ranked(X)[:, m],
        ),
        Mistake(
            "squared",
            "These are squared distances. A core distance is a plain one.",
            like=lambda X, m: _ranked(X)[:, m - 1] ** 2,
        ),
        Mistake(
            "averaged",
            "You average over the nearest neighbours. Only the last of them counts.",
            like=(
                lambda X, m: _ranked(X)[:, :m].mean(1),
                lambda X, m: _ranked(X)[:, :m].sum(1) / (m + 1),
            ),
        ),
        Mistake(
            "not-sorted",
            "You pick from distances that are not in order. Sort each point's distances, and pick "
            "along the same axis that you sorted.",
            like=(
                lambda X, m: squared(X, X)[m] ** 0.5,
                lambda X, m: np.sort(squared(X, X))[m] ** 0.5,
            ),
        ),
        Mistake(
            "twins-skipped",
            "You skip every distance of 0. Another point in the same place is a neighbour too; "
            "only the point itself is not.",
            like=lambda X, m: [row[row > 0][m - 1] for row in _ranked(X)],
        ),
        Mistake(
            "manhattan",
            "You add up absolute differences. Use the straight-line distance.",
            like=lambda X, m: np.sort(np.abs(gaps(X, X)).sum(2))[:, m],
        ),
    ],
)
