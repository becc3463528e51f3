"""Putting a table's columns on one scale."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array
from .inputs import all_vary

LOGARITHMS = (np.log10, np.log, np.log2)


def _logged(X: Array, skewed: list[int], log: Function = np.log10) -> Array:
    return np.column_stack([log(x) if j in skewed else x * 1.0 for j, x in enumerate(X.T)])


def _z(X: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return (X - X.mean(axis, keepdims=True)) / X.std(axis, ddof=ddof, keepdims=True)


def _skewed_tables(rng: Generator) -> Iterator[Case]:
    """Any columns may be skewed, or none. The others hold negative numbers and zeros, or do not."""
    for n, d, skewed in ((4, 2, [0]), (5, 3, [2, 0]), (6, 1, [0]), (4, 3, []), (30, 5, [1, 4])):
        for whole, lowest in ((False, -9), (True, 1)):
            X = rng.uniform(lowest, 90, (n, d))
            X[:, skewed] = 10 ** rng.uniform(0 if whole else -2, 2, (n, len(skewed)))
            X[0] = 4000 + 100 * np.arange(d)
            yield (X.astype(int) if whole else X), skewed
    X = rng.permutation([[3, -4, 2], [90, 0, 40], [8, 7, 1]])
    yield from ((X, [0, 2]), (X, [2]), (X * 1.0, []))
    yield X[:, :2] * 1e-7, [0]


log_and_scale = Exercise(
    name="log_and_scale",
    reference=lambda X, skewed: _z(_logged(X, skewed)),
    examples=[(np.array([[2.0, 1.0], [5.0, 4.0], [8.0, 16.0]]), [1])],
    cases=_skewed_tables,
    valid=lambda X, skewed: all_vary(X) and bool((X[:, skewed] > 0).all()),
    shapes={"skewed": "listed -> d"},
    hints=(
        "Work on a float copy of X. `X[:, skewed]` picks out the listed columns.",
        "Take the logarithms first. Then subtract each column's mean and divide by its standard "
        "deviation, both taken along axis 0.",
    ),
)


@log_and_scale.trait
def none_listed(X: Array, skewed: list[int]) -> bool:
    """`skewed` is empty."""
    return not skewed


@log_and_scale.trait
def several_listed(X: Array, skewed: list[int]) -> bool:
    """`skewed` lists several columns."""
    return len(skewed) > 1


@log_and_scale.trait
def first_column_alone(X: Array, skewed: list[int]) -> bool:
    """`skewed` lists column 0 alone."""
    return skewed == [0]


@log_and_scale.trait
def some_listed(X: Array, skewed: list[int]) -> bool:
    """`skewed` is not empty."""
    return bool(skewed)


@log_and_scale.mistake
def scaled_first(X: Array, skewed: list[int]) -> Iterator[Array]:
    """The listed columns hold NaN, which NumPy gives for the logarithm of a negative number. Are
    they standardised before the logarithms are taken?"""
    for log in LOGARITHMS:
        yield _logged(_z(X), skewed, log)


@log_and_scale.mistake
def no_logarithm(X: Array, skewed: list[int]) -> Array:
    """The columns are standardised, but no logarithm reaches the result. Are the logarithms stored,
    in the array that is then standardised?"""
    return _z(X)


@log_and_scale.mistake
def every_column_logged(X: Array, skewed: list[int]) -> Iterator[Array]:
    """Your result has logarithms in every column. Only the listed ones should have them."""
    yield _z(np.log10(X))
    yield _z(np.log10(X) if skewed else X)


@log_and_scale.mistake
def one_column_logged(X: Array, skewed: list[int]) -> Iterator[Array]:
    """Where several columns are listed, only one of them has its logarithm in the result. Does a
    loop end early, or start afresh from X each time round?"""
    yield from (_z(_logged(X, skewed[:1])), _z(_logged(X, skewed[-1:])))


@log_and_scale.mistake
def one_added(X: Array, skewed: list[int]) -> Array:
    """Your result comes from the logarithms of the values plus 1, as `np.log1p` gives. That is for
    columns with zeros, and the listed ones have none."""
    return _z(_logged(X, skewed, np.log1p))


@log_and_scale.mistake
def integer_array(X: Array, skewed: list[int]) -> Iterator[Array]:
    """When X holds integers, fractions are lost on the way to your result. Is something written
    into an array of integers? A copy of such an array is one too."""
    for log in LOGARITHMS:
        truncated = _z(_logged(X, skewed, log).astype(X.dtype))
        yield from (truncated, truncated.astype(X.dtype))
    yield _z(_logged(X, skewed)).astype(X.dtype)


@log_and_scale.mistake
def wrong_axis(X: Array, skewed: list[int]) -> Iterator[Array]:
    """Your result uses a mean or a standard deviation of each row, or of the whole array. Each
    column needs its own: do both have the right `axis`?"""
    for log in LOGARITHMS:
        logged = _logged(X, skewed, log)
        yield from (_z(logged, None), _z(logged, 1))
        yield (logged - logged.mean(0)) / logged.std()
        yield (logged - logged.mean()) / logged.std(0)


@log_and_scale.mistake
def stale_mean(X: Array, skewed: list[int]) -> Iterator[Array]:
    """Your logarithms are standardised by the mean and the standard deviation of the original
    values. Measure both after taking the logarithms."""
    for log in LOGARITHMS:
        yield (_logged(X, skewed, log) - X.mean(0)) / X.std(0)


@log_and_scale.mistake
def sample_deviation(X: Array, skewed: list[int]) -> Array:
    """Your columns are scaled by a standard deviation that divides by n - 1, as that of pandas
    does. `np.std` divides by n."""
    return _z(_logged(X, skewed), ddof=1)


@log_and_scale.mistake
def variance_for_deviation(X: Array, skewed: list[int]) -> Iterator[Array]:
    """Your columns are divided by their variances. Divide by the standard deviations."""
    for log in LOGARITHMS:
        logged = _logged(X, skewed, log)
        yield _z(logged) / logged.std(0)


@log_and_scale.mistake
def not_centred(X: Array, skewed: list[int]) -> Iterator[Array]:
    """Your columns do not have a mean of 0. Is the mean subtracted before the division, with
    brackets round the subtraction?"""
    for log in LOGARITHMS:
        logged = _logged(X, skewed, log)
        yield from (logged / logged.std(0), logged - logged.mean(0) / logged.std(0))


@log_and_scale.mistake
def not_scaled(X: Array, skewed: list[int]) -> Iterator[Array]:
    """The logarithms are there, but the columns are not standardised afterwards."""
    for log in LOGARITHMS:
        yield _logged(X, skewed, log)


@log_and_scale.mistake
def others_not_scaled(X: Array, skewed: list[int]) -> Array:
    """Only the listed columns are standardised. Every column should be."""
    return np.where(np.isin(range(X.shape[1]), skewed), _z(_logged(X, skewed)), X)


@log_and_scale.symptom
def small_units(trial: Trial) -> bool:
    """Your result is wrong for columns in very small units. Do you round, or add a small number
    before dividing or taking a logarithm? These columns need no such guard."""
    return trial.error is None and np.abs(trial["X"]).max() < 1e-4
