"""The triangle inequality as a proof that a label is still right."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, nearest, points_and_centroids, squared
from .inputs import stale_labels


def _to_neighbour(centroids: Array) -> Array:
    return np.sort(squared(centroids, centroids))[:, 1] ** 0.5


def _to_own(X: Array, labels: Array, centroids: Array) -> Array:
    return np.linalg.norm(X - centroids[labels], axis=1)


def _reach(X: Array, labels: Array, centroids: Array) -> Array:
    """Each point's distance from its centroid, as a part of that centroid's from its neighbour."""
    return _to_own(X, labels, centroids) / _to_neighbour(centroids)[labels]


def _safe(X: Array, labels: Array, centroids: Array) -> Array:
    return _reach(X, labels, centroids) < 0.5


def _is_clear(X: Array, labels: Array, centroids: Array) -> bool:
    """Whether there are several centroids, all apart, and no point is on the edge of its disc."""
    are_apart = len(centroids) > 1 and _to_neighbour(centroids).all()
    return bool(are_apart and not np.isclose(_reach(X, labels, centroids), 0.5).any())


def _around(rng: Generator, n: int, k: int, d: int) -> Case:
    """Points on both sides of the edge of their centroid's disc."""
    while True:
        centroids = points_and_centroids(rng, 1, k, d)[1] * 10
        labels = rng.permutation(n) % k
        reach = rng.permutation(np.resize([0.49, 0.51, 0.1, 0.65, 0.3, 0.9, 0.42, 1.6], n))
        heading = rng.normal(size=(n, d))
        heading /= np.linalg.norm(heading, axis=1, keepdims=True)
        X = centroids[labels] + (reach * _to_neighbour(centroids)[labels])[:, None] * heading
        if _is_clear(X.round(3), labels, centroids):
            return X.round(3), labels, centroids


def _arrangements(rng: Generator) -> Iterator[Case]:
    for size in ((6, 2, 1), (8, 3, 2), (4, 4, 4), (16, 3, 3), (24, 5, 2), (40, 7, 6)):
        yield _around(rng, *size)
    X, labels, centroids = _around(rng, 16, 4, 2)
    for scale in (1e-4, 1e12):
        yield X * scale, labels, centroids * scale
    whole, labels = np.array([[0, 0], [7, 0], [7, 21]]), np.arange(18) % 3
    yield whole[labels] + rng.integers(-9, 10, size=(18, 2)), labels, whole
    shift = rng.integers(9)
    for points, groups, centres in (
        ([0, 1, 2, 30], [0, 0, 0, 2], [0, 3, 40]),  # The nearest neighbour has no points.
        ([19, 5, 9, 1], [0, 0, 1, 1], [0, 7, 20]),  # Points lie in the discs of other centroids.
        ([1, 3, 2], [0, 0, 1], [0.5, 2.75]),  # Only the points are integers.
    ):
        yield np.c_[points] + shift, np.array(groups), np.c_[centres] + shift


surely_nearest = Exercise(
    name="surely_nearest",
    reference=_safe,
    examples=[(np.c_[[3.0, 1, 9, 27]], np.array([1, 1, 0, 2]), np.c_[[0.0, 4, 20]])],
    cases=_arrangements,
    valid=_is_clear,
    hints=(
        "Find a radius for each centroid first, from the table of distances between centroids.",
        "That table has zeros on its diagonal. `np.fill_diagonal` can put `np.inf` there, so that "
        "a centroid is not its own neighbour.",
        "Indexing with `labels` gives each point its own centroid, and its own radius too.",
    ),
)
surely_nearest.trait(stale_labels)


@surely_nearest.mistake
def own_neighbour(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Even points well inside their discs get False. Is each centroid counted as its own nearest
    neighbour, at a distance of 0? Does each point get a distance of its own?"""
    yield np.zeros(len(X), dtype=bool)
    yield _to_own(X, labels, centroids) == 0


@surely_nearest.mistake
def everyone(X: Array, labels: Array, centroids: Array) -> Array:
    """Every point gets True, however far it is from its centroid. Are the radii finite, and is each
    point's distance compared with one?"""
    return np.ones(len(X), dtype=bool)


@surely_nearest.mistake
def not_halved(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your discs reach about as far as the next centroid, or farther. They are safe only to
    halfway."""
    for most in (1, 2):
        yield _reach(X, labels, centroids) < most


@surely_nearest.mistake
def squares_halved(X: Array, labels: Array, centroids: Array) -> Array:
    """Your discs reach somewhat beyond halfway to the next centroid. Is it a squared distance that
    is halved? Half the distance is a quarter of the square."""
    return _reach(X, labels, centroids) ** 2 < 0.5


@surely_nearest.mistake
def mixed_units(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your discs have the wrong size. Is a distance compared with a squared distance?"""
    own, gap = _to_own(X, labels, centroids), _to_neighbour(centroids)[labels]
    yield from (own < gap**2 / 2, own < gap**2 / 4, own**2 < gap / 2)


@surely_nearest.mistake
def one_radius(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """Your result matches discs that all have one radius. Each centroid has its own, set by its own
    nearest neighbour."""
    radii = _to_neighbour(centroids) / 2
    for radius in (radii.min(), radii.max(), radii[0], radii[-1]):
        yield _to_own(X, labels, centroids) < radius


@surely_nearest.mistake
def farthest_neighbour(X: Array, labels: Array, centroids: Array) -> Array:
    """Your discs reach halfway to the farthest centroid. The nearest is the first that could take a
    point away."""
    farthest = squared(centroids, centroids).max(1) ** 0.5
    return _to_own(X, labels, centroids) < farthest[labels] / 2


@surely_nearest.mistake
def full_search(X: Array, labels: Array, centroids: Array) -> Array:
    """Your result says whether each label is the nearest centroid. The question is whether the safe
    disc proves it: a point outside its disc gets False, even if its label is right."""
    return nearest(X, centroids) == labels


@surely_nearest.mistake
def labels_ignored(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """A point can get True for being close to a centroid that is not its own. Do both the distance
    and the radius belong to the centroid that its label names?"""
    yield _safe(X, nearest(X, centroids), centroids)
    yield squared(X, centroids).min(1) ** 0.5 < _to_neighbour(centroids)[labels] / 2


@surely_nearest.mistake
def inverted(X: Array, labels: Array, centroids: Array) -> Array:
    """Your result is True for the points outside their discs. True should mean inside."""
    return ~_safe(X, labels, centroids)


@surely_nearest.mistake
def not_a_mask(X: Array, labels: Array, centroids: Array) -> Iterator[Array]:
    """You return the safe points, or their row numbers. Return True or False for every point."""
    safe = _safe(X, labels, centroids)
    yield from (np.flatnonzero(safe), X[safe])
