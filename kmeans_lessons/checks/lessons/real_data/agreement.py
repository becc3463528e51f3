"""The adjusted Rand index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array


def _pair_counts(first: Array, second: Array) -> tuple[float, ...]:
    """The pairs together in both groupings, in the first and in the second, and all pairs."""
    pairs = np.triu_indices(len(first), 1)
    one, other = (np.equal.outer(labels, labels)[pairs] for labels in (first, second))
    return tuple(map(float, ((one & other).sum(), one.sum(), other.sum(), len(one))))


def _index(s: float, a: float, b: float, N: float) -> float:
    return 2 * (s * N - a * b) / ((a + b) * N - 2 * a * b)


def _from_counts(formula: Function) -> Function:
    return lambda first, second: formula(*_pair_counts(first, second))


def _with_selves(times: int, first: Array, second: Array) -> float:
    """The index when each true pair counts this many times, and each point with itself once."""
    return _index(*(times * count + len(first) for count in _pair_counts(first, second)))


def _with_total(power: int, first: Array, second: Array) -> float:
    s, a, b, _ = _pair_counts(first, second)
    return _index(s, a, b, len(first) ** power)


def _groupings(rng: Generator) -> Iterator[Case]:
    for n, k, other_k in ((7, 2, 3), (9, 4, 2), (10, 3, 3), (24, 3, 5), (60, 12, 4)):
        first = rng.permutation(n) % k
        yield first, np.where(rng.random(n) < 0.6, first % other_k, rng.integers(other_k, size=n))
    first, second = rng.permutation(12) % 3, rng.permutation(12) % 4
    names = np.array(["ash", "elm", "oak", "yew"])
    yield first, (first + 1) % 3
    yield first * 7 - 1, second + 20
    yield names[first], np.where(second == 0, 3, first)
    yield first, names[second]
    yield first, np.zeros(12, dtype=int)
    yield first, np.arange(12)
    yield np.arange(12) % 2, np.arange(12) // 2


adjusted_rand = Exercise(
    name="adjusted_rand",
    reference=_from_counts(_index),
    examples=[(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]))],
    cases=_groupings,
    from_scratch=True,
    hints=(
        "Find the four counts s, a, b and N first. The rest is the formula.",
        "Loop over the pairs i < j. A pair is together in a grouping if its two labels are equal. "
        "Never compare a label of one grouping with a label of the other.",
        "For each pair add 1 to N; add 1 to a if it is together in `first`, to b if it is together "
        "in `second`, and to s if both hold. Without loops: m points make m(m − 1)/2 pairs, and "
        "the cells, rows and columns of `pd.crosstab` give the values of m.",
    ),
    mistakes=[
        Mistake(
            "labels-compared",
            "You count the points whose two labels are equal, but cluster numbers are arbitrary. "
            "Count pairs of points that are kept together.",
            like=lambda first, second: np.mean(first == second),
        ),
        Mistake(
            "not-adjusted",
            "Your score has no correction for chance, so unrelated groupings score above 0. "
            "Take the expected count away, above the line and below it.",
            like=(
                _from_counts(lambda s, a, b, N: 1 - (a + b - 2 * s) / N),
                _from_counts(lambda s, a, b, N: 2 * s / (a + b)),
                _from_counts(lambda s, a, b, N: 2 * (s - a * b / N) / (a + b)),
            ),
        ),
        Mistake(
            "paired-with-itself",
            "You pair each point with itself as well. A pair is two different points.",
            like=(partial(_with_selves, 1), partial(_with_selves, 2)),
        ),
        Mistake(
            "wrong-total",
            "Your N is not the number of pairs that your other counts are drawn from. "
            "Count each pair of different points once, in all four counts.",
            like=(
                partial(_with_total, 1),
                partial(_with_total, 2),
                _from_counts(lambda s, a, b, N: _index(s, a, b, 2 * N)),
                _from_counts(lambda s, a, b, N: _index(s, a, b, N / 2)),
            ),
        ),
        Mistake(
            "counts-exclude-each-other",
            "Your a and b leave out the pairs that are together in both groupings. Such a pair "
            "counts in s, in a and in b.",
            like=_from_counts(lambda s, a, b, N: _index(s, a - s, b - s, N)),
        ),
        Mistake(
            "apart-counted",
            "Your s includes the pairs that are apart in both groupings. It should count only "
            "those that are together in both.",
            like=_from_counts(lambda s, a, b, N: _index(N - a - b + 2 * s, a, b, N)),
        ),
        Mistake(
            "never-negative",
            "Your score is never below 0. The index is negative when two groupings agree less "
            "than chance would have them.",
            like=(
                _from_counts(lambda *counts: max(_index(*counts), 0)),
                _from_counts(lambda *counts: abs(_index(*counts))),
            ),
        ),
    ],
)
