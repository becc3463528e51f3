"""The adjusted Rand index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array


def _pair_counts(first: Array, second: Array) -> tuple[float, ...]:
    """The pairs together in both groupings, in the first and in the second, and all pairs."""
    pairs = np.triu_indices(len(first), 1)
    one, other = (np.equal.outer(labels, labels)[pairs] for labels in (first, second))
    return tuple(map(float, ((one & other).sum(), one.sum(), other.sum(), len(one))))


def _index(P12: float, P1: float, P2: float, N: float) -> float:
    return 2 * (P12 * N - P1 * P2) / ((P1 + P2) * N - 2 * P1 * P2)


def _from_counts(formula: Function) -> Function:
    return lambda first, second: formula(*_pair_counts(first, second))


def _with_selves(times: int, in_total: bool, first: Array, second: Array) -> float:
    """The index when each true pair counts this many times, and each point with itself once.

    Without ``in_total``, N is still the number of true pairs, as it is when taken from a formula.
    """
    counts = _pair_counts(first, second)
    P12, P1, P2, N = (times * count + len(first) for count in counts)
    return _index(P12, P1, P2, N if in_total else counts[-1])


def _with_total(power: int, first: Array, second: Array) -> float:
    P12, P1, P2, _ = _pair_counts(first, second)
    return _index(P12, P1, P2, len(first) ** power)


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
        "Find the four counts P1, P2, P12 and N first. The rest is the formula.",
        "Loop over the pairs i < j. A pair is together in a grouping if its two labels are equal. "
        "Never compare a label of one grouping with a label of the other.",
        "For each pair add 1 to N; add 1 to P1 if it is together in `first`, to P2 if it is "
        "together in `second`, and to P12 if both hold. Without loops: m points make m(m − 1)/2 "
        "pairs, and the cells, rows and columns of `pd.crosstab` give the values of m.",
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
                _from_counts(lambda P12, P1, P2, N: 1 - (P1 + P2 - 2 * P12) / N),
                _from_counts(lambda P12, P1, P2, N: 2 * P12 / (P1 + P2)),
                _from_counts(lambda P12, P1, P2, N: 2 * (P12 - P1 * P2 / N) / (P1 + P2)),
            ),
        ),
        Mistake(
            "paired-with-itself",
            "You pair each point with itself as well. A pair is two different points.",
            like=[partial(_with_selves, *form) for form in product((1, 2), (True, False))],
        ),
        Mistake(
            "wrong-total",
            "Your N is not the number of pairs that your other counts are drawn from. "
            "Count each pair of different points once, in all four counts.",
            like=(
                partial(_with_total, 1),
                partial(_with_total, 2),
                _from_counts(lambda P12, P1, P2, N: _index(P12, P1, P2, 2 * N)),
                _from_counts(lambda P12, P1, P2, N: _index(P12, P1, P2, N / 2)),
            ),
        ),
        Mistake(
            "counts-exclude-each-other",
            "Your P1 and P2 leave out the pairs that are together in both groupings. Such a pair "
            "counts in P12, in P1 and in P2.",
            like=_from_counts(lambda P12, P1, P2, N: _index(P12, P1 - P12, P2 - P12, N)),
        ),
        Mistake(
            "apart-counted",
            "Your P12 includes the pairs that are apart in both groupings. It should count only "
            "those that are together in both.",
            like=_from_counts(lambda P12, P1, P2, N: _index(N - P1 - P2 + 2 * P12, P1, P2, N)),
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
