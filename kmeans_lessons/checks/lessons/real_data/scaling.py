"""From a feature's own units to standard deviations, and back."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array
from ...units import in_deviations, rescaled

PARCELS = np.array([[1.0, 200.0], [1.0, 400.0], [5.0, 800.0], [5.0, 1400.0]])


def _measurements(rng: Generator, n: int, d: int) -> Array:
    return ((rng.exponential(size=(n, d)) + rng.normal(size=d)) * 8 ** rng.permutation(d)).round(2)


def _tables(rng: Generator) -> Iterator[Case]:
    for size in ((4, 2), (5, 1), (3, 3), (3, 4), (25, 5)):
        yield (_measurements(rng, *size),)
    X = _measurements(rng, 6, 2)
    yield (np.rint(X * 10).astype(np.int64),)
    yield (X * [1e-5, 1e6],)
    yield (X / X.std(0) * [2e-9, 1],)
    yield (np.insert(X, 1, 7, axis=1),)
    yield (np.insert(X, 0, 0, axis=1),)
    yield (np.tile(np.abs(X[:1]).round(), 4),)


def _padded(padding: float, X: Array) -> Array:
    return rescaled(X, X.mean(0), X.std(0) + padding)


standardise = Exercise(
    name="standardise",
    reference=lambda X: in_deviations(X),
    examples=[(PARCELS,), (np.array([[2, 30], [2, 10], [2, 80]]),)],
    cases=_tables,
    hints=(
        "Each column has its own mean and its own standard deviation. Which axis disappears?",
        "Broadcasting subtracts a row of d means from every row of X, and divides in the same way.",
        "A column that repeats one whole number is all zeros once its mean is gone. Divide it by 1 "
        "and not by its standard deviation of 0, and it stays so.",
    ),
    mistakes=[
        Mistake(
            "constant-to-nan",
            "A constant feature becomes NaN, since its standard deviation is 0 and 0/0 has no "
            "value. It should become a column of zeros.",
            like=lambda X: np.where(X.std(0), in_deviations(X), np.nan),
        ),
        Mistake(
            "constant-kept",
            "A constant feature keeps its value, or is dropped. It should become zeros.",
            like=(
                lambda X: np.where(X.std(0), in_deviations(X), X),
                lambda X: in_deviations(X)[:, X.std(0) > 0],
            ),
        ),
        Mistake(
            "no-axis",
            "You use one mean or one standard deviation for the whole table. Each feature needs "
            "its own, or the largest still decides.",
            like=(
                lambda X: rescaled(X, X.mean(), X.std()),
                lambda X: rescaled(X, X.mean(0), X.std()),
                lambda X: rescaled(X, X.mean(), X.std(0)),
            ),
        ),
        Mistake(
            "wrong-axis",
            "You standardise each row. The features are the columns.",
            like=lambda X: in_deviations(X.T).T,
        ),
        Mistake(
            "n-minus-one",
            "Your standard deviation divides by n − 1, as pandas does unless told `ddof=0`. "
            "Here it should divide by n.",
            like=lambda X: rescaled(X, X.mean(0), X.std(0, ddof=1)),
        ),
        Mistake(
            "variance",
            "You divide by the variance. The standard deviation is its square root.",
            like=lambda X: rescaled(X, X.mean(0), X.var(0)),
        ),
        Mistake(
            "not-centred",
            "Your features do not have mean 0. Subtract the mean first, and divide the whole "
            "difference: mind the brackets.",
            like=(
                lambda X: rescaled(X, 0, X.std(0)),
                lambda X: X - rescaled(X.mean(0), 0, X.std(0)),
            ),
        ),
        Mistake(
            "not-divided",
            "You subtract the means and stop. That moves the points, but changes no distance.",
            like=lambda X: X - X.mean(0),
        ),
        Mistake(
            "by-range",
            "You divide by each feature's range. That is another way to scale; this exercise "
            "asks for the standard deviation.",
            like=(
                lambda X: rescaled(X, X.min(0), np.ptp(X, 0)),
                lambda X: rescaled(X, X.mean(0), np.ptp(X, 0)),
            ),
        ),
        Mistake(
            "integer-array",
            "Your results are whole numbers: they were written into an integer array.",
            like=lambda X: in_deviations(X).astype(X.dtype),
        ),
        Mistake(
            "padded",
            "You add a small number to every standard deviation, which distorts a feature in "
            "small units. Treat only the constant features specially.",
            like=[partial(_padded, 10.0**-power) for power in range(5, 15)],
        ),
        Mistake(
            "small-taken-for-constant",
            "You treat a feature in very small units as constant. Only a standard deviation of "
            "exactly 0 marks a constant one.",
            like=(
                lambda X: rescaled(X, X.mean(0), np.where(X.std(0) < 1e-8, 1, X.std(0))),
                lambda X: in_deviations(X) * (X.std(0) > 1e-8),
            ),
        ),
    ],
)


def _centroids_and_tables(rng: Generator) -> Iterator[Case]:
    for number, (X,) in enumerate(_tables(rng)):
        centroids = rng.normal(size=(1 + number % 4, X.shape[1])).round(2)
        yield np.where(X.std(0), centroids, 0), X


def _restored(centroids: Array, shift: Any, unit: Any) -> Array:
    return np.add(shift, np.multiply(unit, centroids))


in_original_units = Exercise(
    name="in_original_units",
    reference=lambda centroids, X: _restored(centroids, X.mean(0), X.std(0)),
    examples=[(np.array([[0.0, 0.0], [1.0, -0.5], [-0.5, 1.0]]), PARCELS)],
    cases=_centroids_and_tables,
    uses=["standardise"],
    may_change=["centroids"],
    hints=(
        "A centroid at 0 is at the feature's mean. Where is a centroid at 1?",
        "Standardising subtracted and then divided. Undo the last step first, with the means and "
        "standard deviations of the columns of X.",
    ),
    mistakes=[
        Mistake(
            "mean-not-added",
            "Your centroids have the right units, but are measured from the mean. Add it back.",
            like=lambda C, X: _restored(C, 0, X.std(0)),
        ),
        Mistake(
            "not-multiplied",
            "You add the means back, but the offsets are still counted in standard deviations.",
            like=lambda C, X: _restored(C, X.mean(0), 1),
        ),
        Mistake(
            "wrong-order",
            "You add the mean and then multiply, so the mean is multiplied too. Undo the steps "
            "in reverse order: the last one first.",
            like=lambda C, X: _restored(C + X.mean(0), 0, X.std(0)),
        ),
        Mistake(
            "standardised-again",
            "You standardise the centroids a second time. They need to go the other way.",
            like=lambda C, X: in_deviations(C, X),
        ),
        Mistake(
            "variance",
            "You multiply by the variance. The features were divided by its square root.",
            like=lambda C, X: _restored(C, X.mean(0), X.var(0)),
        ),
        Mistake(
            "n-minus-one",
            "Your standard deviation divides by n − 1. The one that standardised X divides by n.",
            like=lambda C, X: _restored(C, X.mean(0), X.std(0, ddof=1)),
        ),
        Mistake(
            "no-axis",
            "You use one mean or one standard deviation for all features. Each has its own.",
            like=(
                lambda C, X: _restored(C, X.mean(), X.std()),
                lambda C, X: _restored(C, X.mean(0), X.std()),
                lambda C, X: _restored(C, X.mean(), X.std(0)),
            ),
        ),
        Mistake(
            "centroids-own-spread",
            "You use the centroids' own means and spreads. The units are in X.",
            like=lambda C, X: _restored(C, C.mean(0), C.std(0)),
        ),
    ],
)
