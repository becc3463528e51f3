"""Comparing the directions of documents."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array, squared
from .inputs import word_counts


def _directions(rng: Generator) -> Iterator[Case]:
    for n, m, d in ((2, 3, 4), (3, 3, 3), (4, 1, 2), (1, 2, 5), (12, 5, 9)):
        both = rng.uniform(0.1, 5, size=(n + m, d)).round(1)
        both[0, 0] = 0
        yield both[:n], both[n:]
    counts = word_counts(rng, 5, 6)
    yield counts, counts[:3] * 7
    yield counts * 1e-4, counts[::-1] * 1e5
    yield rng.normal(size=(3, 4)).round(2), rng.normal(size=(5, 4)).round(2)
    yield np.array([[3, 4], [1, -1]]), np.array([[-6, -8], [0, -2], [4, 3]])


def _lengths(rows: Array) -> Array:
    return np.hypot.reduce(1.0 * rows, axis=1, keepdims=True, initial=0)


def _unit(rows: Array) -> Array:
    return rows / _lengths(rows)


def _cosine(A: Array, B: Array) -> Array:
    return squared(_unit(A), _unit(B)) / 2


def _has_angles(A: Array, B: Array) -> bool:
    """Whether every row has a direction, and the table is more than rounding error."""
    return bool(A.any(1).all() and B.any(1).all() and _cosine(A, B).max() > 1e-3)


cosine_table = Exercise(
    name="cosine_table",
    reference=_cosine,
    examples=[(np.array([[3, 4], [0, 2], [5, 0]]), np.array([[6, 8], [1, 0]]))],
    cases=_directions,
    tolerance=1e-5,
    valid=_has_angles,
    shapes={"A": "rows_of_A d", "B": "rows_of_B d"},
    hints=(
        "Divide each row by its length first. The cosine of two rows is then their dot product.",
        "`np.linalg.norm` with `axis=1, keepdims=True` gives the lengths as a column, ready to "
        "divide by.",
        "One matrix product, with the second table transposed, gives every cosine at once. "
        "Then turn the cosines into distances.",
    ),
)


@cosine_table.trait
def is_not_square(A: Array, B: Array) -> bool:
    """`A` and `B` have different numbers of rows."""
    return len(A) != len(B)


@cosine_table.mistake
def similarity(A: Array, B: Array) -> Array:
    """These are the cosines, which are 1 for rows that point the same way. Their distance should be
    0."""
    return 1 - _cosine(A, B)


@cosine_table.mistake
def lengths_left_in(A: Array, B: Array) -> Iterator[Array]:
    """Your results change with the length of a row, and only its direction should count. Is the dot
    product, and only that, divided by the lengths of both rows? Mind the brackets."""
    products, first, second = np.inner(A, B), _lengths(A), _lengths(B).T
    for divisor in (1, first, second, first / second, first + second):
        yield 1 - products / divisor
    yield (1 - products) / (first * second)


@cosine_table.mistake
def wrong_axis(A: Array, B: Array) -> Iterator[Array]:
    """Your results are what comes of dividing by the lengths of columns, or of whole tables. Each
    row needs its own: does your norm have the right `axis`?"""
    yield 1 - np.inner(A, B) / np.linalg.norm(A) / np.linalg.norm(B)
    yield 1 - np.inner(_unit(A.T).T, _unit(B.T).T)


@cosine_table.mistake
def wrong_length(A: Array, B: Array) -> Iterator[Array]:
    """Your results are what comes of dividing by a row's sum, or by the sum of its squares. Its
    length is the square root of the sum of its squares."""
    yield 1 - np.inner(A, B) / np.outer(A.sum(1), B.sum(1))
    yield 1 - np.inner(A, B) / np.outer(np.vecdot(A, A), np.vecdot(B, B))


@cosine_table.mistake
def transposed(A: Array, B: Array) -> Array:
    """Your table is on its side: it needs a row for each row of A."""
    return _cosine(B, A)


@cosine_table.mistake
def euclidean(A: Array, B: Array) -> Iterator[Array]:
    """These are straight-line distances between rows of length 1, or their squares. They rank pairs
    in the same order, but the cosine distance is 1 minus the cosine."""
    yield from (2 * _cosine(A, B), np.sqrt(2 * _cosine(A, B)))


@cosine_table.mistake
def never_above_one(A: Array, B: Array) -> Iterator[Array]:
    """Your distances do not go above 1, but rows that point in opposite ways are 2 apart. Is a
    negative cosine clipped, or its sign dropped?"""
    yield from (np.minimum(_cosine(A, B), 1), 1 - np.abs(1 - _cosine(A, B)))


@cosine_table.mistake
def integer_array(A: Array, B: Array) -> Array:
    """Where the rows hold integers, your distances have lost their fractions. Are they written into
    an array of that type?"""
    return _cosine(A, B).astype(A.dtype)
