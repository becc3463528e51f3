"""How stretched a cluster is."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Trial
from ...geometry import Array


def _spreads(points: Array) -> Array:
    """Numbers in proportion to the spread along each principal component, the widest first."""
    return np.linalg.svdvals(points - points.mean(0))


def _ratio(spreads: Array) -> float:
    return float(spreads.max() / spreads.min())


def _clouds(rng: Generator) -> Iterator[Case]:
    for n, d, stretch in ((5, 2, 4), (6, 3, 6), (12, 2, 1), (20, 2, 30), (15, 4, 9), (30, 3, 3)):
        turn = np.linalg.qr(rng.normal(size=(d, d))).Q
        cloud = (rng.normal(size=(n, d)) * np.geomspace(stretch, 1, d)) @ turn
        points = (cloud + rng.uniform(-20, 20, d)).round(2)
        yield (points,)
    yield (points / 1e4,)
    yield (np.rint(points * 10).astype(np.int64),)
    yield (np.array([[0.0, 4], [2, 4], [1, 0], [1, 8], [1, 4]]) + rng.integers(9),)


def _is_solid(points: Array) -> bool:
    """Whether there are several features, and clearly some spread in every direction."""
    n, d = points.shape
    return n > d > 1 and _spreads(points)[-1] > 1e-3 * np.abs(points).max()


elongation = Exercise(
    name="elongation",
    reference=lambda points: _ratio(_spreads(points)),
    examples=[(np.array([[2.0, 2.0], [8.0, 8.0], [4.0, 6.0], [6.0, 4.0]]),)],
    cases=_clouds,
    tolerance=1e-5,
    valid=_is_solid,
    hints=(
        "`PCA()` with no argument keeps every component, from the widest to the narrowest.",
        "After a fit, `explained_variance_` holds the variance along each. You need the first and "
        "the last, and a standard deviation is the square root of a variance.",
    ),
)


@elongation.mistake
def along_the_features(points: Array) -> Iterator[float]:
    """Your result compares spreads along the features, so it changes when a cluster is turned.
    Measure along the cluster's own principal components."""
    for spreads in (points.std(0), points.var(0), np.ptp(points, 0)):
        yield from (_ratio(spreads), spreads[0] / spreads[-1])


@elongation.mistake
def variances(points: Array) -> float:
    """Your result is the square of the elongation. Do you compare variances? Compare standard
    deviations."""
    return _ratio(_spreads(points)) ** 2


@elongation.mistake
def upside_down(points: Array) -> Iterator[float]:
    """Your result compares the narrowest spread with the widest, so it is below 1. Which of them is
    on top, and which end of your list holds the widest?"""
    yield from (_ratio(_spreads(points)) ** power for power in (-1, -2))


@elongation.mistake
def second_component(points: Array) -> Iterator[float]:
    """Your result compares the widest component with the second widest. With more than two
    features, the narrowest is the last: are all the components kept?"""
    yield from (_ratio(_spreads(points)[:2]) ** power for power in (1, 2))


@elongation.mistake
def not_centred(points: Array) -> float:
    """Your result compares spreads around the origin, so it changes when a cluster is moved.
    Measure around the cluster's mean."""
    return _ratio(np.linalg.svdvals(points))


@elongation.mistake
def standardised(points: Array) -> float:
    """Your result is the elongation of the standardised points, which have another shape. Measure
    the points as they are given."""
    return _ratio(_spreads(points / points.std(0)))


@elongation.mistake
def ranges(points: Array) -> Iterator[float]:
    """Your result compares the ranges along the components, from end to end. Compare standard
    deviations."""
    centred = points - points.mean(0)
    lengths = np.ptp(centred @ np.linalg.svd(centred, full_matrices=False).Vh.T, 0)
    yield from (lengths[0] / lengths[-1], _ratio(lengths))


@elongation.symptom
def below_one(trial: Trial) -> bool:
    """Your result is below 1, which the widest spread divided by the narrowest never is. Are the
    spreads in the order that you expect?"""
    return np.ndim(trial.got) == 0 and trial.got < 0.999
