"""The running mean of one centroid."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array, points_and_centroids

# How far a centroid moves towards new points, from its old count and how many they are.
Rate = Callable[[Any, Any], Any]


def fair_rate(old: Any, new: Any) -> Any:
    """The rate that keeps a true running mean."""
    return new / np.maximum(old + new, 1)


def _pulled(mean: Array, count: int, points: Array, *, rate: Rate = fair_rate) -> Array:
    return mean + rate(np.float64(count), len(points)) * (np.average(points, 0) - mean)


def _absorptions(rng: Generator) -> Iterator[Case]:
    for m, d, count in ((2, 1, 5), (3, 2, 1), (1, 3, 7), (4, 4, 2), (9, 2, 400), (5, 3, 11)):
        points, mean = points_and_centroids(rng, m, 1, d)
        yield mean[0], count, points
    yield mean[0], 0, points
    yield mean[0], 3, points.astype(np.int64)


absorb_points = Exercise(
    name="absorb_points",
    reference=lambda mean, count, points: _pulled(mean, count, points),
    examples=[(np.array([10.0, 0.0]), 3, np.array([[20.0, 4.0], [30.0, 6.0]]))],
    cases=_absorptions,
    may_change=["mean"],
    hints=(
        "A mean is a sum divided by a count. What was the sum of the old points?",
        "Add the new points to that sum, feature by feature, and divide by the number of old and "
        "new points together.",
    ),
    mistakes=[
        Mistake(
            "old-mean-forgotten",
            "You return the mean of the new points alone. The old ones still count.",
            like=partial(_pulled, rate=lambda old, new: 1),
        ),
        Mistake(
            "unweighted",
            "Your result does not depend on `count`. The old mean stands for that many points, "
            "and should weigh as much as they do.",
            like=[partial(_pulled, rate=r) for r in (lambda o, n: 0.5, lambda o, n: n / (n + 1))],
        ),
        Mistake(
            "old-count",
            "You divide by the old count. The new mean is over the old and new points together.",
            like=(
                partial(_pulled, rate=lambda old, new: new / old),
                lambda mean, count, points: mean + points.sum(0) / count,
            ),
        ),
        Mistake(
            "batch-as-one-point",
            "The new points weigh as one point together. Each should count for itself.",
            like=[
                partial(_pulled, rate=rate)
                for rate in (lambda old, new: 1 / (old + 1), lambda old, new: 1 / (old + new))
            ],
        ),
        Mistake(
            "sum-without-axis",
            "You mix all the features of the new points into one number. Give the sum an axis.",
            like=(
                lambda mean, count, points: (mean * count + points.sum()) / (count + len(points)),
                lambda mean, count, points: _pulled(mean, count, points * 0 + points.mean()),
            ),
        ),
        Mistake(
            "sum-and-count-differ",
            "What you add up and what you divide by do not match. Each new point belongs once in "
            "the sum, and once in the count.",
            like=(
                lambda mean, count, points: (mean * count + points.sum(0)) / (count + 1),
                lambda mean, count, points: (mean * count + points.mean(0)) / (count + len(points)),
            ),
        ),
    ],
)
