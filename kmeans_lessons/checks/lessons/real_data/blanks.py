"""Filling in missing values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array


def _filled(X: Array, filling: Any) -> Array:
    return np.ma.masked_invalid(X).filled(filling)


def _middles(X: Array, method: Any = "linear") -> Array:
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


fill_with_medians = Exercise(
    name="fill_with_medians",
    reference=lambda X: _filled(X, _middles(X)),
    examples=[(np.array([[1, 200], [2, np.nan], [9, 400], [np.nan, 1200]]),)],
    cases=_tables,
    hints=(
        "You need two things: where the blanks are, and one median for each column.",
        "`np.isnan` marks the blanks. `np.nanmedian` skips them, and takes an `axis` too.",
        "Copy X, and for each column write its median into the places that the mask marks. Or let "
        "`np.where(mask, a, b)` choose: it takes from a where the mask is true, and else from b.",
    ),
    mistakes=[
        Mistake(
            "blanks-remain",
            "The blanks are still there. NaN is not equal to anything, so `==` never finds it, "
            "and a plain median of a column with a blank is NaN too. NumPy has a function for "
            "each job.",
            like=lambda X: X,
        ),
        Mistake(
            "mean-for-median",
            "You fill each blank with its column's mean, which one extreme value can pull far "
            "away. Use the median.",
            like=lambda X: _filled(X, np.nanmean(X, 0)),
        ),
        Mistake(
            "zeros",
            "You fill the blanks with 0, which may be far from every real value of the feature.",
            like=lambda X: _filled(X, 0),
        ),
        Mistake(
            "one-median",
            "All your blanks get the median of the whole table, which mixes the features' units. "
            "Each column needs its own.",
            like=lambda X: _filled(X, np.nanmedian(X)),
        ),
        Mistake(
            "wrong-axis",
            "You take the median of each row, which mixes the features' units. A blank should "
            "look like the other values in its column.",
            like=lambda X: _filled(X, _middles(X.T)[:, None]),
        ),
        Mistake(
            "blanks-counted-as-zero",
            "Your medians count each blank as a 0. Only the known values should count.",
            like=lambda X: _filled(X, _middles(_filled(X, 0))),
        ),
        Mistake(
            "complete-rows-only",
            "Your medians leave out every row that has a blank anywhere. A column's median should "
            "use all the known values of that column.",
            like=lambda X: _filled(X, _middles(X[np.isfinite(X).all(1)])),
        ),
        Mistake(
            "one-middle-value",
            "Where a column has an even number of known values, you take one of the two in the "
            "middle. The median is halfway between them.",
            like=(
                lambda X: _filled(X, _middles(X, "lower")),
                lambda X: _filled(X, _middles(X, "higher")),
            ),
        ),
        Mistake(
            "rows-dropped",
            "You drop the rows with blanks. Here every row should stay, with its blanks filled.",
            like=lambda X: X[np.isfinite(X).all(1)],
        ),
    ],
)
