"""From a feature's own units to standard deviations."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...exercise import Exercise
from ...geometry import Array
from ...units import in_deviations, rescaled
from .inputs import PARCELS, WITH_CONSTANT, is_scalable, tables

standardise = Exercise(
    name="standardise",
    reference=lambda X: in_deviations(X),
    examples=[(PARCELS,), (WITH_CONSTANT,)],
    cases=tables,
    valid=is_scalable,
    hints=(
        "Each column has its own mean and its own standard deviation. Which axis disappears?",
        "Broadcasting subtracts a row of d means from every row of X, and divides in the same way.",
        "A column that repeats one whole number is all zeros once its mean is gone. Divide it by 1 "
        "and not by its standard deviation of 0, and it stays so.",
    ),
)


@standardise.trait
def has_constant(X: Array) -> bool:
    """A feature is constant."""
    return not X.std(0).all()


@standardise.trait
def has_tiny_units(X: Array) -> bool:
    """A feature has a standard deviation below 0.001."""
    return any(0 < deviation < 1e-3 for deviation in X.std(0))


@standardise.mistake
def constant_to_nan(X: Array) -> Array:
    """A constant feature becomes NaN, which is what 0 / 0 gives. It should become a column of
    zeros."""
    return np.where(X.std(0), in_deviations(X), np.nan)


@standardise.mistake
def constant_kept(X: Array) -> Array:
    """A constant feature keeps its value. It should become a column of zeros."""
    return np.where(X.std(0), in_deviations(X), X)


@standardise.mistake
def constant_dropped(X: Array) -> Array:
    """A constant feature is missing from your result. It should stay, as a column of zeros."""
    return in_deviations(X)[:, X.std(0) > 0]


@standardise.mistake
def no_axis(X: Array) -> Iterator[Array]:
    """Your result is what comes of one mean, or one standard deviation, for the whole table. Each
    feature needs its own: do both have an `axis`?"""
    yield rescaled(X, X.mean(), X.std())
    yield rescaled(X, X.mean(0), X.std())
    yield rescaled(X, X.mean(), X.std(0))


@standardise.mistake
def wrong_axis(X: Array) -> Array:
    """In your result each row is standardised. The features are the columns."""
    return in_deviations(X.T).T


@standardise.mistake
def n_minus_one(X: Array) -> Array:
    """Your result is in standard deviations that divide by n − 1, and these should divide by n. Do
    you use pandas, or `statistics.stdev`? Both divide by n − 1 by default."""
    return rescaled(X, X.mean(0), np.nan_to_num(X.std(0, ddof=1)))


@standardise.mistake
def variance(X: Array) -> Array:
    """Each feature comes out divided by its variance. The standard deviation is the square root of
    that."""
    return rescaled(X, X.mean(0), X.var(0))


@standardise.mistake
def not_centred(X: Array) -> Iterator[Array]:
    """Your features do not have mean 0. Is the mean subtracted first, and the whole difference
    divided? Mind the brackets."""
    yield rescaled(X, 0, X.std(0))
    yield X - rescaled(X.mean(0), 0, X.std(0))


@standardise.mistake
def not_divided(X: Array) -> Array:
    """Your features have mean 0, but the same spread as before. Is each divided by its standard
    deviation, and is that result the one you return?"""
    return X - X.mean(0)


@standardise.mistake
def by_range(X: Array) -> Iterator[Array]:
    """Each feature comes out divided by its range. That is another way to scale; this exercise asks
    for the standard deviation."""
    for shift in (X.min(0), X.mean(0)):
        yield rescaled(X, shift, np.ptp(X, 0))


@standardise.mistake
def integer_array(X: Array) -> Array:
    """Where X holds integers, your results have lost their fractions. Are they written into an
    array of X's type?"""
    return in_deviations(X).astype(X.dtype)


@standardise.mistake
def padded(X: Array) -> Iterator[Array]:
    """A feature in very small units comes out with a standard deviation below 1. Do you add a small
    number before you divide? Only a constant feature needs special care."""
    for power in range(5, 15):
        yield rescaled(X, X.mean(0), X.std(0) + 10.0**-power)


@standardise.mistake
def small_taken_for_constant(X: Array) -> Iterator[Array]:
    """A feature in very small units comes out as zeros, or nearly. Do you test for a constant one
    with a tolerance, as `np.isclose` does? Only a standard deviation of exactly 0 marks one."""
    yield rescaled(X, X.mean(0), np.where(X.std(0) < 1e-8, 1, X.std(0)))
    yield in_deviations(X) * (X.std(0) > 1e-8)
