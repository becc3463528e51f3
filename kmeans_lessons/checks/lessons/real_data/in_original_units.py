"""From standard deviations back to a feature's own units."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array
from ...units import in_deviations
from .inputs import PARCELS, WITH_CONSTANT, is_scalable, tables


def _centroids_and_tables(rng: Generator) -> Iterator[Case]:
    for number, (X,) in enumerate(tables(rng)):
        centroids = rng.normal(size=(1 + number % 4, X.shape[1])).round(2)
        yield np.where(X.std(0), centroids, 0), X


in_original_units = Exercise(
    name="in_original_units",
    reference=lambda centroids, X: X.mean(0) + X.std(0) * centroids,
    examples=[
        (np.array([[-1.0, 0.0], [1.0, 1.0]]), PARCELS),
        (np.array([[0.0, -1.0], [0.0, 1.0]]), WITH_CONSTANT),
    ],
    cases=_centroids_and_tables,
    uses=["standardise"],
    valid=lambda centroids, X: is_scalable(X) and not centroids[:, X.std(0) == 0].any(),
    hints=(
        "A centroid at 0 is at the feature's mean. Where is a centroid at 1?",
        "Standardising subtracted and then divided. Undo the last step first, with the means and "
        "standard deviations of the columns of X.",
    ),
)


@in_original_units.trait
def has_constant(centroids: Array, X: Array) -> bool:
    """A feature is constant."""
    return not X.std(0).all()


@in_original_units.mistake
def unchanged(centroids: Array, X: Array) -> Array:
    """Your centroids are still in standard deviations. Are the means and standard deviations those
    of X as it is given, before any standardising? Is the converted array the one you return?"""
    return centroids


@in_original_units.mistake
def mean_not_added(centroids: Array, X: Array) -> Array:
    """Your centroids have the right units, but are measured from the mean. Is it added back?"""
    return centroids * X.std(0)


@in_original_units.mistake
def not_multiplied(centroids: Array, X: Array) -> Array:
    """Your centroids are the given ones plus the means. Their offsets from the means are still
    counted in standard deviations."""
    return centroids + X.mean(0)


@in_original_units.mistake
def wrong_order(centroids: Array, X: Array) -> Array:
    """In your result the mean is multiplied by the standard deviation too. Are the steps undone in
    reverse order, the last one first?"""
    return (centroids + X.mean(0)) * X.std(0)


@in_original_units.mistake
def standardised_again(centroids: Array, X: Array) -> Array:
    """Your result is the centroids standardised a second time. They need to go the other way."""
    return in_deviations(centroids, X)


@in_original_units.mistake
def variance(centroids: Array, X: Array) -> Array:
    """Your centroids come out multiplied by the variance. The features were divided by its square
    root."""
    return centroids * X.var(0) + X.mean(0)


@in_original_units.mistake
def n_minus_one(centroids: Array, X: Array) -> Array:
    """Your result fits a standard deviation that divides by n − 1, as that of pandas does by
    default. The one that standardised X divides by n."""
    return centroids * X.std(0, ddof=1) + X.mean(0)


@in_original_units.mistake
def no_axis(centroids: Array, X: Array) -> Iterator[Array]:
    """Your result is what comes of one mean, or one standard deviation, for the whole table. Each
    feature has its own: do both have an `axis`?"""
    yield centroids * X.std() + X.mean()
    yield centroids * X.std() + X.mean(0)
    yield centroids * X.std(0) + X.mean()


@in_original_units.mistake
def centroids_own_spread(centroids: Array, X: Array) -> Iterator[Array]:
    """Your result follows the centroids' own means or standard deviations. The units are in X."""
    yield centroids * centroids.std(0) + centroids.mean(0)
    yield centroids * centroids.std(0) + X.mean(0)
    yield centroids * X.std(0) + centroids.mean(0)


@in_original_units.mistake
def exchanged(centroids: Array, X: Array) -> Array:
    """In your result the mean and the standard deviation have changed places. A centroid at 0
    should come back as the mean."""
    return centroids * X.mean(0) + X.std(0)


@in_original_units.mistake
def by_range(centroids: Array, X: Array) -> Array:
    """Your result undoes a scaling to the range from 0 to 1. These centroids are in standard
    deviations from the mean."""
    return centroids * np.ptp(X, 0) + X.min(0)


@in_original_units.mistake
def constant_lost(centroids: Array, X: Array) -> Array:
    """A constant feature stays 0 in your centroids. It should get its value back."""
    return np.where(X.std(0), centroids * X.std(0) + X.mean(0), 0)
