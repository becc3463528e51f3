"""Clusters that are not round, or not alike: measuring a stretch, and a mixture's memberships."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array, squared


def _axes(points: Array) -> Array:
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


elongation = Exercise(
    name="elongation",
    reference=lambda points: _ratio(_axes(points)),
    examples=[(np.array([[2.0, 2.0], [8.0, 8.0], [4.0, 6.0], [6.0, 4.0]]),)],
    cases=_clouds,
    tolerance=1e-5,
    hints=(
        "`PCA()` with no argument keeps every component, from the widest to the narrowest.",
        "After a fit, `explained_variance_` holds the variance along each. You need the first and "
        "the last, and a standard deviation is the square root of a variance.",
    ),
    mistakes=[
        Mistake(
            "along-the-features",
            "You measure the spread along the features, so a tilted cluster looks rounder than it "
            "is. Measure it along the cluster's own principal components.",
            like=(
                lambda points: _ratio(points.std(0)),
                lambda points: _ratio(points.var(0)),
                lambda points: _ratio(np.ptp(points, 0)),
            ),
        ),
        Mistake(
            "variances",
            "You compare variances, which are squared lengths. Compare standard deviations.",
            like=lambda points: _ratio(_axes(points)) ** 2,
        ),
        Mistake(
            "upside-down",
            "You divide the narrowest spread by the widest. An elongation is at least 1.",
            like=lambda points: 1 / _ratio(_axes(points)),
        ),
        Mistake(
            "second-component",
            "You use the second component. With more than two features, the narrowest is the last.",
            like=lambda points: _ratio(_axes(points)[:2]),
        ),
        Mistake(
            "not-centred",
            "You measure the spread around the origin, so moving the cluster changes its shape. "
            "Measure it around the cluster's mean.",
            like=lambda points: _ratio(np.linalg.svdvals(points)),
        ),
        Mistake(
            "standardised",
            "You standardise the features first, which changes the shape that you are measuring.",
            like=lambda points: _ratio(_axes(points / points.std(0))),
        ),
    ],
)


def _heights(
    X: Array,
    means: Array,
    spreads: Array,
    weights: Any,
    *,
    power: int | None = None,
    exponent: Function = lambda squares, spreads: -squares / spreads / spreads / 2,
) -> Array:
    thinning = np.log(spreads) * (X.shape[1] if power is None else power)
    return np.exp(exponent(squared(X, means), spreads) + np.log(weights) - thinning)


def _shares(*case: Any, axis: int | None = 1, **changes: Any) -> Array:
    heights = _heights(*case, **changes)
    return heights / heights.sum(axis, keepdims=True)


def _mixtures(rng: Generator) -> Iterator[Case]:
    for n, k, d in ((3, 2, 1), (4, 2, 3), (2, 3, 2), (3, 3, 3), (4, 1, 2), (1, 4, 1), (20, 5, 4)):
        X, means = (rng.uniform(-3, 3, (rows, d)).round(1) for rows in (n, k))
        spreads = rng.permutation(np.linspace(0.8, 3, k)).round(1)
        weights = rng.permutation(np.arange(1, k + 1)) / (k * (k + 1) / 2)
        yield X, means, spreads, weights
    for unit in (1e-3, 1e3):
        yield X[:6] * unit, means * unit, spreads * unit, weights


mixture_memberships = Exercise(
    name="mixture_memberships",
    reference=lambda X, means, spreads, weights: _shares(X, means, spreads, weights),
    examples=[
        (
            np.array([[0.0], [2.0], [4.0]]),
            np.array([[0.0], [4.0]]),
            np.array([2.0, 1.0]),
            np.array([0.8, 0.2]),
        )
    ],
    cases=_mixtures,
    hints=(
        "Start from the table of squared distances, of shape (n, k). `cdist` can make it.",
        "`spreads` and `weights` have one entry for each column of that table, so they broadcast "
        "over it as they are. The number of features, d, is `X.shape[1]`.",
        "Build the (n, k) table of heights from the formula. Then divide each row by its own sum: "
        "`keepdims=True` keeps the sums as a column.",
    ),
    mistakes=[
        Mistake(
            "not-normalised",
            "These are the heights. Turn them into shares, so that each point's add up to 1.",
            like=_heights,
        ),
        Mistake(
            "wrong-axis",
            "You divide by the wrong sums. Each point is shared out among the clusters, so each "
            "row should add up to 1.",
            like=(partial(_shares, axis=0), partial(_shares, axis=None)),
        ),
        Mistake(
            "weights-ignored",
            "The weights play no part in your heights. A cluster with more points has more claim.",
            like=lambda X, means, spreads, weights: _shares(X, means, spreads, 1),
        ),
        Mistake(
            "not-thinned",
            "A wide cluster spreads its points thinly, in every one of the d features. Your "
            "heights leave out the division by the spread, or do not raise it to the power d.",
            like=[partial(_shares, power=power) for power in (0, 1, 2)],
        ),
        Mistake(
            "distance-not-squared",
            "Your exponent holds the distance. The bell curve needs its square.",
            like=partial(_shares, exponent=lambda squares, s: -(squares**0.5) / (2 * s**2)),
        ),
        Mistake(
            "wrong-width",
            "Your bell curves have the wrong width. The squared distance is divided by twice the "
            "squared spread: look at the 2, the square and the brackets.",
            like=(
                partial(_shares, exponent=lambda squares, s: -squares / s**2),
                partial(_shares, exponent=lambda squares, s: -squares / (2 * s)),
                partial(_shares, exponent=lambda squares, s: -squares / (2 * s) ** 2),
                partial(_shares, exponent=lambda squares, s: -squares / 2 * s**2),
                partial(_shares, exponent=lambda squares, s: -squares / 2),
            ),
        ),
        Mistake(
            "sign-lost",
            "Your heights grow with distance. The exponent needs its minus sign.",
            like=partial(_shares, exponent=lambda squares, s: squares / (2 * s**2)),
        ),
        Mistake(
            "hard-labels",
            "You give each point wholly to one cluster. Return its share in every cluster.",
            like=(
                lambda *case: _heights(*case).argmax(1),
                lambda *case: np.eye(len(case[1]))[_heights(*case).argmax(1)],
            ),
        ),
    ],
)
