"""The D² weights of k-means++, and the wrong weights that two exercises look for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array, points_and_centroids, squared

Rule = Callable[[Array], Array]


def right_weights(table: Array) -> Array:
    """Each point's weight, from the table of squared distances to the centroids so far."""
    return table.min(1)


WRONG_WEIGHTS: dict[str, tuple[str, list[Rule]]] = {
    "not-squared": (
        "Your chances follow the distance D. K-means++ weights each point by D².",
        [lambda table: table.min(1) ** 0.5],
    ),
    "squared-twice": (
        "Your chances follow D⁴: you square distances that were already squared.",
        [lambda table: table.min(1) ** 2],
    ),
    "farthest-taken": (
        "The farthest point gets all the chance. K-means++ draws at random, and only favours "
        "far points.",
        [lambda table: np.eye(len(table))[table.min(1).argmax()]],
    ),
    "first-centroid-only": (
        "You measure distances to the first centroid only. D is the distance to the nearest of "
        "all the centroids so far.",
        [lambda table: table[:, 0]],
    ),
    "last-centroid-only": (
        "You measure distances to the latest centroid only. D is the distance to the nearest of "
        "all the centroids so far.",
        [lambda table: table[:, -1]],
    ),
    "summed-over-centroids": (
        "You combine a point's distances to all the centroids. Only the nearest counts.",
        [lambda table: table.sum(1), lambda table: np.sqrt(table).sum(1) ** 2],
    ),
    "farthest-centroid": (
        "You measure each point to its farthest centroid. D is the distance to the nearest.",
        [lambda table: table.max(1)],
    ),
}


def shares(weights: Array) -> Array:
    """Weights scaled to add up to 1."""
    return weights / weights.sum()


def _chances(rule: Rule, X: Array, centroids: Array) -> Array:
    return shares(rule(squared(X, centroids)))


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


LINE = np.array([[0.0], [1.0], [3.0]])

seeding_probabilities = Exercise(
    name="seeding_probabilities",
    reference=lambda X, centroids: _chances(right_weights, X, centroids),
    examples=[(LINE, LINE[:1]), (np.array([[0.0], [1.0], [3.0], [7.0]]), np.array([[0.0], [7.0]]))],
    cases=_seeded,
    from_scratch=True,
    hints=(
        "Begin with the table of squared distances, as in lesson 2: a row for each point.",
        "D² is the smallest entry of a point's row. It is already squared.",
        "Take the minimum along the centroids' axis, then divide by the total of those minima.",
    ),
    mistakes=[
        *(
            Mistake(name, message, like=[partial(_chances, rule) for rule in rules])
            for name, (message, rules) in WRONG_WEIGHTS.items()
        ),
        Mistake(
            "not-normalised",
            "Your weights are in the right proportions but do not add up to 1.",
            when=lambda t: (
                np.allclose(shares(np.ravel(t.got)), t.expected) and abs(np.sum(t.got) - 1) > 1e-3
            ),
        ),
        Mistake(
            "cumulative",
            "You return running totals. Each entry should be the chance of one point alone.",
            like=lambda X, C: _chances(right_weights, X, C).cumsum(),
        ),
        Mistake(
            "wrong-axis",
            "You take the minimum along the wrong axis. Each point needs its nearest centroid.",
            like=lambda X, C: _chances(right_weights, C, X),
        ),
        Mistake(
            "two-features",
            "Only the first two features count in your distance. The data may have any number.",
            like=lambda X, C: _chances(right_weights, X[:, :2], C[:, :2]),
        ),
    ],
)
