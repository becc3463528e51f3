"""The adjusted Rand index."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array


def _pair_counts(first: Array, second: Array) -> Array:
    """The pairs together in both groupings, in the first and in the second, and all pairs."""
    pairs = np.triu_indices(len(first), 1)
    one, other = (np.equal.outer(labels, labels)[pairs] for labels in (first, second))
    return np.array([(one & other).sum(), one.sum(), other.sum(), len(one)], dtype=float)


def _index(P12: float, P1: float, P2: float, N: float) -> float:
    return 2 * (P12 * N - P1 * P2) / ((P1 + P2) * N - 2 * P1 * P2)


def _agreement(first: Array, second: Array) -> float:
    return _index(*_pair_counts(first, second))


def _groupings(rng: Generator) -> Iterator[Case]:
    for n, k, other_k in ((7, 2, 3), (9, 4, 2), (10, 3, 3), (24, 3, 5), (60, 12, 4)):
        first = rng.permutation(n) % k
        yield first, np.where(rng.random(n) < 0.6, first % other_k, rng.integers(other_k, size=n))
    first, second = rng.permutation(12) % 3, rng.permutation(12) % 4
    yield first, (first + 1) % 3
    yield first, np.zeros(12, dtype=int)
    yield first, np.arange(12)
    yield np.arange(6) % 2, np.arange(6) // 2
    names = np.array(["ash", "elm", "oak", "yew"])
    yield names[first], second
    yield first, names[second]
    first, second = rng.permutation([[0, 0], [0, 0], [0, 1], [1, 1], [1, 1], [2, 2]]).T
    yield first * 7 - 1, second + 20
    yield first - 1, second - 1
    # Different pairs of labels that look alike once they are joined into one text or number.
    yield np.array([1, 11, 1, 2, 2, 1]), np.array([11, 1, 11, 1, 3, 2])


def _is_allowed(first: Array, second: Array) -> bool:
    are_labels = first.dtype.kind in "iU" and second.dtype.kind in "iU"
    return are_labels and 1 < len(set(first)) < len(first)


adjusted_rand = Exercise(
    name="adjusted_rand",
    reference=_agreement,
    examples=[(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]))],
    cases=_groupings,
    from_scratch=True,
    valid=_is_allowed,
    shapes={"first": "n", "second": "n"},
    hints=(
        "Find the four counts P1, P2, P12 and N first. The rest is the formula.",
        "Loop over the pairs i < j. A pair is together in a grouping if its two labels are equal. "
        "Never compare a label of one grouping with a label of the other.",
        "For each pair add 1 to N; add 1 to P1 if it is together in `first`, to P2 if it is "
        "together in `second`, and to P12 if both hold. Without loops: m points make m(m − 1)/2 "
        "pairs, and the cells, rows and columns of `pd.crosstab` give the values of m.",
    ),
)


@adjusted_rand.trait
def has_text(first: Array, second: Array) -> bool:
    """Some labels are text."""
    return "U" in (first.dtype.kind, second.dtype.kind)


@adjusted_rand.trait
def has_other_names(first: Array, second: Array) -> bool:
    """The labels of a grouping are not 0, 1, 2 and so on."""
    return any(set(labels) != set(range(len(set(labels)))) for labels in (first, second))


@adjusted_rand.trait
def has_unequal_counts(first: Array, second: Array) -> bool:
    """The two groupings have different numbers of groups."""
    return len(set(first)) != len(set(second))


@adjusted_rand.mistake
def labels_compared(first: Array, second: Array) -> Any:
    """Your result is the share of points whose two labels are equal, but the names of groups are
    arbitrary. Count pairs of points that are kept together."""
    return np.mean(first == second)


@adjusted_rand.mistake
def not_adjusted(first: Array, second: Array) -> Iterator[float]:
    """Your result is a score that is not corrected for chance, or only in part. Is the expected
    count E taken away both above the line and below it?"""
    P12, P1, P2, N = _pair_counts(first, second)
    yield 1 - (P1 + P2 - 2 * P12) / N
    yield 2 * P12 / (P1 + P2)
    yield 2 * (P12 - P1 * P2 / N) / (P1 + P2)
    yield P12 / ((P1 + P2) / 2 - P1 * P2 / N)


@adjusted_rand.mistake
def paired_with_itself(first: Array, second: Array) -> Iterator[float]:
    """Your result is what comes of counting each point as a pair with itself. A pair is two
    different points, so m points make m(m − 1)/2 pairs."""
    counts = _pair_counts(first, second)
    for times in (1, 2):
        P12, P1, P2, N = times * counts + len(first)
        yield _index(P12, P1, P2, N)
        yield _index(P12, P1, P2, counts[-1])
        yield _index(P12 / times, P1 / times, P2 / times, counts[-1])


@adjusted_rand.mistake
def wrong_total(first: Array, second: Array) -> Iterator[float]:
    """Your result is what comes of an N that does not fit the other three counts. Is each pair of
    different points counted once, in all four? Is E divided by that number of pairs?"""
    P12, P1, P2, N = _pair_counts(first, second)
    n = len(first)
    for total in (n, n**2, n**2 / 2, N + n, 2 * N, N / 2):
        yield _index(P12, P1, P2, total)


@adjusted_rand.mistake
def counts_exclude_each_other(first: Array, second: Array) -> Iterator[float]:
    """Your result is what comes of leaving a pair that is together in both groupings out of some
    counts. It belongs in P12, in P1 and in P2. Is there an `elif`?"""
    P12, P1, P2, N = _pair_counts(first, second)
    yield _index(P12, P1 - P12, P2 - P12, N)
    yield _index(P12, P1, P2 - P12, N)
    yield _index(0, P1, P2 - P12, N)


@adjusted_rand.mistake
def apart_counted(first: Array, second: Array) -> float:
    """Your result is what comes of a P12 that includes the pairs that are apart in both groupings.
    Only those that are together in both count."""
    P12, P1, P2, N = _pair_counts(first, second)
    return _index(N - P1 - P2 + 2 * P12, P1, P2, N)


@adjusted_rand.mistake
def brackets(first: Array, second: Array) -> Iterator[float]:
    """Your result is what comes of the right counts in the formula with other brackets. Is all of
    the top divided by all of the bottom, and just P1 + P2 halved?"""
    P12, P1, P2, N = _pair_counts(first, second)
    E = P1 * P2 / N
    yield (P12 - E) / (P1 + P2 / 2 - E)
    yield (P12 - E) / (P1 + P2) / 2 - E
    yield (P12 - E) / ((P1 + P2) / 2) - E
    yield (P12 - E) / ((P1 + P2 - E) / 2)
    yield P12 - E / ((P1 + P2) / 2 - E)


@adjusted_rand.mistake
def floor_division(first: Array, second: Array) -> Iterator[float]:
    """Your result is what comes of dropping the fraction from E or from (P1 + P2)/2. Is there a
    `//` in place of a `/`?"""
    P12, P1, P2, N = _pair_counts(first, second)
    yield (P12 - P1 * P2 // N) / ((P1 + P2) / 2 - P1 * P2 // N)
    yield (P12 - P1 * P2 // N) / ((P1 + P2) // 2 - P1 * P2 // N)
    yield (P12 - P1 * P2 / N) / ((P1 + P2) // 2 - P1 * P2 / N)


@adjusted_rand.mistake
def never_negative(first: Array, second: Array) -> Iterator[float]:
    """Your result is not below 0 where it should be. The index is negative when two groupings agree
    less than chance would have them."""
    yield max(_agreement(first, second), 0)
    yield abs(_agreement(first, second))
