"""Data whose right verdict is known: single clouds, and planted groups.

The thresholds of ``choose_k`` were set on other single clouds than these. Keep it so: a kind that
has been tuned on no longer measures anything.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy import stats

Cloud = Callable[[Generator, int], np.ndarray]


def _chain(rng: Generator, n: int, d: int, correlation: float) -> np.ndarray:
    """Normal columns, each with this correlation to the next."""
    covariance = correlation ** np.abs(np.subtract.outer(range(d), range(d)))
    return rng.multivariate_normal(np.zeros(d), covariance, n)


def _customers(rng: Generator, n: int) -> np.ndarray:
    """An age, an income, a count and a yes or no, all correlated."""
    age, income, visits, member = _chain(rng, n, 4, 0.5).T
    count = stats.poisson.ppf(stats.norm.cdf(visits), 3)
    return np.column_stack([(45 + 12 * age).round(), np.exp(0.8 * income), count, member > 0.3])


def _mistyped(rng: Generator, n: int) -> np.ndarray:
    X = rng.gamma(6, size=(n, 4))
    X[0, 0] *= 100
    X[1] *= 10
    return X


def _ball(rng: Generator, n: int) -> np.ndarray:
    X = rng.normal(size=(n, 3))
    return X / np.linalg.norm(X, axis=1, keepdims=True) * rng.random((n, 1)) ** (1 / 3)


def _fan(rng: Generator, n: int) -> np.ndarray:
    x = rng.gamma(4, size=n)
    return np.column_stack([x, x * rng.normal(size=n)])


# Independent columns, or monotone functions of correlated normal ones: the right answer is "none".
PLAIN: dict[str, Cloud] = {
    "exponential, 3 columns": lambda rng, n: rng.exponential(size=(n, 3)),
    "Weibull(1.5), 8 columns": lambda rng, n: rng.weibull(1.5, (n, 8)),
    "beta(2, 5), 1 column": lambda rng, n: rng.beta(2, 5, (n, 1)),
    "beta(1.2, 1.2), nearly flat, 3 columns": lambda rng, n: rng.beta(1.2, 1.2, (n, 3)),
    "Pareto(1.5), 2 columns": lambda rng, n: rng.pareto(1.5, (n, 2)),
    "Laplace, 4 columns": lambda rng, n: rng.laplace(size=(n, 4)),
    "geometric counts, 3 columns": lambda rng, n: rng.geometric(0.35, (n, 3)),
    "logarithms of Zipf counts, 2 columns": lambda rng, n: np.log(rng.zipf(2, (n, 2))),
    "binomial ratings from 0 to 10, 2 columns": lambda rng, n: rng.binomial(10, 0.75, (n, 2)),
    "correlated ratings from 1 to 7, 10 columns": lambda rng, n: (
        (5 + 1.3 * _chain(rng, n, 10, 0.7)).round().clip(1, 7)
    ),
    "correlated normal, 12 columns": lambda rng, n: _chain(rng, n, 12, 0.9),
    "cubes of opposed normals, 3 columns": lambda rng, n: (2 + _chain(rng, n, 3, -0.6)) ** 3,
    "correlated age, income, count and flag": _customers,
    "gamma with two mistyped rows, 4 columns": _mistyped,
}
# One cloud with some other dependence: "overlapping" is a fair answer, and "separate" is not.
SHAPED: dict[str, Cloud] = {
    "solid ball, 3 columns": _ball,
    "fan, 2 columns": _fan,
    "counts with a shared rate, 5 columns": lambda rng, n: rng.poisson(
        rng.gamma(1.5, 3, (n, 1)), (n, 5)
    ),
    "heavy tails with a shared scale, 4 columns": lambda rng, n: (
        rng.normal(size=(n, 4)) * rng.exponential(size=(n, 1))
    ),
}


def two_groups(rng: Generator, moved: int, d: int, differing: int) -> np.ndarray:
    """440 normal rows, with some moved by 3.5 standard deviations, shared between some columns."""
    X = rng.normal(size=(440, d))
    X[:moved, :differing] += 3.5 / np.sqrt(differing)
    return X


def far_group(rng: Generator, distance: float) -> np.ndarray:
    X = rng.normal(size=(60_006, 2))
    X[-6:, 0] += distance
    return X


# Each holds two groups.
PLANTED: dict[str, Callable[[Generator], np.ndarray]] = {
    "140 and 300 rows, apart in 3 of 6 columns": lambda rng: two_groups(rng, 140, 6, 3),
    "220 and 220, apart in 3 of 6": lambda rng: two_groups(rng, 220, 6, 3),
    "90 and 350, apart in 10 of 10": lambda rng: two_groups(rng, 90, 10, 10),
    "180 and 260, apart in 2 of 3": lambda rng: two_groups(rng, 180, 3, 2),
    "220 and 220, apart in 1 of 4": lambda rng: two_groups(rng, 220, 4, 1),
    "140 and 300, apart in 1 of 4": lambda rng: two_groups(rng, 140, 4, 1),
}
FAR: dict[str, Callable[[Generator], np.ndarray]] = {
    "6 rows 500 away from 60,000": lambda rng: far_group(rng, 500),
    "6 rows 50 away from 60,000": lambda rng: far_group(rng, 50),
}
