"""How crowded a point's surroundings are."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, gaps


def _distances(X: Array) -> Array:
    return np.linalg.vector_norm(gaps(X, X), axis=2)


def _ranked(X: Array) -> Array:
    """Row i holds the distances from point i to the other points, the nearest first."""
    others = ~np.eye(len(X), dtype=bool)
    return np.sort(_distances(X)[others].reshape(len(X), -1))


def _crowds(rng: Generator) -> Iterator[Case]:
    for n, d, m in ((4, 1, 1), (5, 2, 2), (5, 3, 4), (7, 2, 3), (30, 5, 12)):
        yield rng.normal(scale=5, size=(n, d)).round(1), m
    X = rng.permutation(np.arange(-9, 10))[:12].reshape(6, 2)
    yield X, 2
    yield np.vstack([X, X[:2], X[:1]]), 2
    yield np.vstack([X, X[:3]]).astype(float), 1
    yield X * 1e11, 5
    yield X / 1e4, 3


def _is_allowed(X: Array, m: int) -> bool:
    """Whether m is in range, and no distance is so short that rounding error could rival it."""
    is_exact = not (X % 1).any() and np.abs(X).max() < 1e6
    return 1 <= m < len(X) and (is_exact or _ranked(X).min() > 1e-3 * np.abs(X).max())


core_distances = Exercise(
    name="core_distances",
    reference=lambda X, m: _ranked(X)[:, m - 1],
    examples=[(np.c_[[0.0, 1, 3, 10]], 2), (np.array([[0.0, 0], [3, 4], [9, 12]]), 1)],
    cases=_crowds,
    tolerance=1e-5,
    valid=_is_allowed,
    shapes={"m": "= neighbours"},
    hints=(
        "`cdist` makes the (n, n) table of distances. Row i is all that point i needs.",
        "Sort each row. What is always in its first place?",
        "After the sort, column 0 is each point's distance to itself, and column 1 is that to its "
        "nearest neighbour. Count on from there.",
    ),
)


@core_distances.trait
def wants_farthest(X: Array, m: int) -> bool:
    """`m` is n − 1, the most that it can be."""
    return m == len(X) - 1


@core_distances.trait
def looks_past_nearest(X: Array, m: int) -> bool:
    """`m` is more than 1."""
    return m > 1


@core_distances.mistake
def itself_counted(X: Array, m: int) -> Array:
    """Your distances stop one neighbour short. Is the point itself counted? It is nearest of all,
    at distance 0, but it is not its own neighbour."""
    return np.sort(_distances(X))[:, m - 1]


@core_distances.mistake
def one_too_far(X: Array, m: int) -> Array:
    """Your distances go one neighbour too far. Is the point itself left out twice? Positions count
    from 0, and `m` from 1."""
    return np.sort(_distances(X) + np.diag([np.inf] * len(X)))[:, m]


@core_distances.mistake
def squared(X: Array, m: int) -> Array:
    """These are squared distances. A core distance is a plain one."""
    return _ranked(X)[:, m - 1] ** 2


@core_distances.mistake
def averaged(X: Array, m: int) -> Iterator[Array]:
    """Your results are averages over the nearest points. Only the distance to the m-th neighbour
    counts."""
    yield from (_ranked(X)[:, :m].sum(1) / count for count in (m, m + 1))


@core_distances.mistake
def not_sorted(X: Array, m: int) -> Iterator[Array]:
    """Your results are the distances from one and the same point to all the points. Are each
    point's distances sorted, and is the sorted table kept? Do you pick along the same axis?"""
    for row in (m, m - 1):
        yield from (_distances(X)[row], np.sort(_distances(X)[row]))


@core_distances.mistake
def from_the_far_end(X: Array, m: int) -> Iterator[Array]:
    """Your distances are counted from the farthest point inwards. Count from the nearest."""
    yield from (np.sort(_distances(X))[:, -place] for place in (m, m + 1))


@core_distances.mistake
def row_numbers(X: Array, m: int) -> Array:
    """Your result says which point the neighbour is, and not how far away. Is there an `argsort` in
    place of a `sort`?"""
    return _distances(X).argsort()[:, m]


@core_distances.mistake
def twins_skipped(X: Array, m: int) -> Array:
    """Your results pass over other rows in the very same place. Those are neighbours too, at
    distance 0. Is the point itself left out by its row number, or by its distance?"""
    return np.sort(np.where(_ranked(X), _ranked(X), np.inf))[:, m - 1]


@core_distances.mistake
def equal_distances_merged(X: Array, m: int) -> list[float]:
    """In your results, neighbours at the same distance count as one. Do you use `np.unique` or a
    set? Each of them counts."""
    return [np.unique(row)[m] for row in _distances(X)]


@core_distances.mistake
def manhattan(X: Array, m: int) -> Array:
    """These are Manhattan distances, which add up absolute differences. Use the straight-line
    distance: are the squares added before the root is taken?"""
    return np.sort(np.abs(gaps(X, X)).sum(2))[:, m]
