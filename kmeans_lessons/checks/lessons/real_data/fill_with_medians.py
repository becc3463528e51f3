"""Filling in missing values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array


def _filled(X: Array, filling: Any) -> Array:
    return np.ma.masked_invalid(X).filled(filling)


def _medians(X: Array, method: Any = "linear") -> Array:
    return np.nanquantile(X, 0.5, axis=0, method=method)


def _with_blanks(rng: Generator, n: int, d: int, blanks: int) -> Array:
    """Skewed features on different scales, each with this many values missing."""
    X = (rng.exponential(size=(n, d)) * 10.0 ** rng.permutation(d) - 0.5).round(2)
    for column in X.T:
        column[rng.choice(n, blanks, replace=False)] = np.nan
    return X


def _tables(rng: Generator) -> Iterator[Case]:
    for size in ((5, 2, 1), (6, 1, 1), (4, 4, 1), (7, 3, 3), (3, 5, 2), (5, 3, 0), (30, 4, 7)):
        yield (_with_blanks(rng, *size),)
    X = _with_blanks(rng, 6, 3, 1)
    yield (np.vstack([X, np.full(3, np.nan)]),)
    yield (np.vstack([X, np.zeros((2, 3))]),)
    yield (np.column_stack([np.arange(6.0), X]),)
    yield (np.c_[[-1, -8, -1, np.nan, 5, -9, -4, -1, -6]],)


fill_with_medians = Exercise(
    name="fill_with_medians",
    reference=lambda X: _filled(X, _medians(X)),
    examples=[(np.array([[1, 20], [2, np.nan], [9, 40], [np.nan, 90]]),)],
    cases=_tables,
    valid=lambda X: np.isfinite(X).any(0).all(),
    hints=(
        "You need two things: where the blanks are, and one median for each column.",
        "`np.isnan` marks the blanks. `np.nanmedian` skips them, and takes an `axis` too.",
        "Copy X, and for each column write its median into the places that the mask marks. Or let "
        "`np.where(mask, a, b)` choose: it takes from a where the mask is true, and else from b.",
    ),
)


@fill_with_medians.trait
def has_even_count(X: Array) -> bool:
    """A column with a blank has an even number of known values."""
    return bool((np.isnan(X).any(0) & (np.isfinite(X).sum(0) % 2 == 0)).any())


@fill_with_medians.trait
def has_several_blanks(X: Array) -> bool:
    """A column has more than one blank."""
    return bool(np.isnan(X).sum(0).max() > 1)


@fill_with_medians.trait
def has_zero(X: Array) -> bool:
    """A known value is 0."""
    return bool((X == 0).any())


@fill_with_medians.mistake
def blanks_remain(X: Array) -> Array:
    """Your result still has all its blanks. Do you look for them with `==`, which never finds NaN?
    Do you take a plain median, which is NaN if there is a blank? Is the filled array the one that
    you return?"""
    return X


@fill_with_medians.mistake
def mean_for_median(X: Array) -> Array:
    """Each blank gets its column's mean, which one extreme value can pull far away. It should get
    the median."""
    return _filled(X, np.nanmean(X, 0))


@fill_with_medians.mistake
def zeros(X: Array) -> Array:
    """The blanks become 0, which may be far from every real value. Each should get its column's
    median."""
    return _filled(X, 0)


@fill_with_medians.mistake
def one_median(X: Array) -> Array:
    """Every blank gets the median of the whole table, which mixes the features' units. Each column
    needs its own: does your median have an `axis`?"""
    return _filled(X, np.nanmedian(X))


@fill_with_medians.mistake
def wrong_axis(X: Array) -> Array:
    """Each blank gets the median of its row, which mixes the features' units. It should get that of
    its column."""
    return _filled(X, _medians(X.T)[:, None])


@fill_with_medians.mistake
def blanks_counted_as_zero(X: Array) -> Array:
    """Your medians are what comes of counting each blank as a 0. Only the known values count."""
    return _filled(X, _medians(_filled(X, 0)))


@fill_with_medians.mistake
def complete_rows_only(X: Array) -> Array:
    """Your medians are those of the rows that have no blank anywhere. A column's median should use
    all the known values of that column."""
    return _filled(X, _medians(X[np.isfinite(X).all(1)]))


@fill_with_medians.mistake
def one_middle_value(X: Array) -> Iterator[Array]:
    """Where a column has an even number of known values, its blanks get one of the two in the
    middle. The median is halfway between them."""
    for method in ("lower", "higher"):
        yield _filled(X, _medians(X, method))


@fill_with_medians.mistake
def rows_dropped(X: Array) -> Array:
    """The rows with blanks are missing from your result. Every row should stay, with its blanks
    filled."""
    return X[np.isfinite(X).all(1)]


@fill_with_medians.symptom
def known_values_changed(trial: Trial) -> bool:
    """Some values that were known are different in your result. Only the blanks should change."""
    got, known = np.asarray(trial.got, dtype=float), np.isfinite(trial["X"])
    return got.shape == known.shape and difference(got[known], trial["X"][known]) is not None


@fill_with_medians.symptom
def some_blanks_remain(trial: Trial) -> bool:
    """Your result still has a blank. Is every blank of every column reached?"""
    got = np.asarray(trial.got, dtype=float)
    return got.shape == trial["X"].shape and bool(np.isnan(got).any())


@fill_with_medians.symptom
def other_column(trial: Trial) -> bool:
    """Some blanks get the median of another column. Is each median picked by the blank's column
    number, and used for that column alone?"""
    fillings = np.asarray(trial.got, dtype=float)[np.isnan(trial["X"])]
    are_medians = np.isclose(fillings[:, None], _medians(trial["X"])).any(1)
    return not trial.is_right and are_medians.size > 0 and bool(are_medians.all())
