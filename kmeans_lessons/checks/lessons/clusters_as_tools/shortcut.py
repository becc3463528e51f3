"""The triangle inequality as a proof that a label is still right."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array, nearest, points_and_centroids, squared


def _to_neighbour(centroids: Array) -> Array:
    return np.sort(squared(centroids, centroids))[:, 1] ** 0.5


def _within(radii: Function, X: Array, labels: Array, centroids: Array) -> Array:
    return np.linalg.norm(X - centroids[labels], axis=1) < radii(centroids)[labels]


def _safe(X: Array, labels: Array, centroids: Array) -> Array:
    return _within(lambda C: 0.5 * _to_neighbour(C), X, labels, centroids)


def _around(rng: Generator, n: int, k: int, d: int) -> Case:
    """Points on both sides of the edge of their centroid's disc, and none on the edge itself."""
    centroids = points_and_centroids(rng, 1, k, d)[1] * 10
    labels = rng.permutation(n) % k
    reach = rng.permutation(np.resize([0.47, 0.53, 0.1, 0.65, 0.3, 0.9, 0.42, 1.6], n))
    heading = rng.normal(size=(n, d))
    heading *= (reach * _to_neighbour(centroids)[labels] / np.linalg.norm(heading, axis=1))[:, None]
    return (centroids[labels] + heading).round(3), labels, centroids


def _arrangements(rng: Generator) -> Iterator[Case]:
    for size in ((6, 2, 1), (8, 3, 2), (4, 4, 4), (16, 3, 3), (24, 5, 2), (40, 7, 6)):
        yield _around(rng, *size)
    X, labels, centroids = _around(rng, 16, 4, 2)
    for scale in (1e-4, 1e9):
        yield X * scale, labels, centroids * scale
    whole = np.array([[0, 0], [7, 0], [7, 21]])
    yield whole[np.arange(18) % 3] + rng.integers(-9, 10, size=(18, 2)), np.arange(18) % 3, whole


surely_nearest = Exercise(
    name="surely_nearest",
    reference=_safe,
    examples=[
        (
            np.array([[1.0], [-2.5], [3.0], [5.0], [27.0], [9.0]]),
            np.array([0, 0, 0, 1, 2, 2]),
            np.array([[0.0], [4.0], [20.0]]),
        )
    ],
    cases=_arrangements,
    hints=(
        "Find a radius for each centroid first, from the table of distances between centroids.",
        "That table has zeros on its diagonal. `np.fill_diagonal` can put `np.inf` there, so that "
        "a centroid is not its own neighbour.",
        "Indexing with `labels` gives each point its own centroid, and its own radius too.",
    ),
    mistakes=[
        Mistake(
            "own-neighbour",
            "No point passes your test. Is each centroid counted as its own nearest neighbour, "
            "at a distance of 0?",
            like=lambda X, L, C: np.zeros(len(X), dtype=bool),
        ),
        Mistake(
            "not-halved",
            "Your discs reach all the way to the next centroid. They are safe only to halfway.",
            like=partial(_within, _to_neighbour),
        ),
        Mistake(
            "squares-halved",
            "You halve a squared distance. Half the distance is a quarter of its square.",
            like=partial(_within, lambda C: _to_neighbour(C) / 2**0.5),
        ),
        Mistake(
            "mixed-units",
            "You compare a distance with a squared distance. Measure both in the same way.",
            like=(
                partial(_within, lambda C: _to_neighbour(C) ** 2 / 2),
                partial(_within, lambda C: (_to_neighbour(C) / 2) ** 0.5),
            ),
        ),
        Mistake(
            "one-radius",
            "All your discs have the radius of the smallest. Each centroid has its own, set by "
            "its own nearest neighbour.",
            like=partial(_within, lambda C: np.full(len(C), _to_neighbour(C).min() / 2)),
        ),
        Mistake(
            "farthest-neighbour",
            "Your radius comes from the farthest centroid. The nearest is the first that could "
            "take a point away.",
            like=partial(_within, lambda C: squared(C, C).max(1) ** 0.5 / 2),
        ),
        Mistake(
            "full-search",
            "You find out whether each label is right by measuring to every centroid, which is "
            "the work that the test should save. Points outside their disc get False.",
            like=lambda X, L, C: nearest(X, C) == L,
        ),
        Mistake(
            "labels-ignored",
            "You test each point against its nearest centroid. Use the one that its label names.",
            like=lambda X, L, C: _safe(X, nearest(X, C), C),
        ),
        Mistake(
            "inverted",
            "You mark the points that need a search. True should mean that the label is safe.",
            like=lambda *case: ~_safe(*case),
        ),
    ],
)
