"""Fitted models with new points, and the watch that two exercises keep on the model."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Function, Trial, Violation
from ...formatting import format_value
from ...geometry import Array, points_and_centroids, squared

# Centroids and new points that can be worked by hand, where a fitted model cannot be shrunk.
SMALL = (
    ([[2], [10]], [[11], [7], [0]]),
    ([[0], [20], [9]], [[16], [22], [19], [23]]),
    ([[3, 4], [6, 0]], [[0, 0], [9, 0], [3, 6]]),
    ([[0, 0, 0], [2, 1, 9]], [[2, 1, 2], [0, 0, 7]]),
    ([[0, 0], [8, 6], [0, 9]], [[8, 6]]),
)


def _fitted(centroids: Array) -> Any:
    from sklearn.cluster import KMeans

    model = KMeans(len(centroids), init=centroids, n_init=1).fit([centroids[-1], *centroids])
    model.cluster_centers_ = centroids.astype(float)  # The same, without the fit's rounding errors.
    return model


def models(rng: Generator) -> Iterator[Case]:
    """Models of several sizes, each with points that it has not seen."""
    for centres, points in SMALL:
        shift = float(rng.integers(9))
        yield _fitted(np.add(centres, shift)), np.add(points, shift)
    for size in ((4, 4, 4), (20, 5, 3)):
        X, centroids = points_and_centroids(rng, *size)
        yield _fitted(centroids), X
    X, centroids = points_and_centroids(rng, 6, 2, 2, whole=True)
    yield _fitted(centroids), X


def distances(model: Any, X: Array) -> Array:
    """The table that `transform` gives."""
    return np.sqrt(squared(X, model.cluster_centers_))


def leaving_the_model(answer: Function, model: Any, X: Array) -> Any:
    """Call the answer, and see that the model keeps its settings and all that it had learnt."""
    before = deepcopy(vars(model))
    result = answer(model, X)
    for name in ("cluster_centers_", *before):
        now: Any = getattr(model, name, None)
        if not np.array_equal(now, before[name]):
            raise Violation(f"After the call, the model's `{name}` is {format_value(now)}.")
    return result


def refitted(trial: Trial) -> bool | None:
    """The call moves the model's centroids, which should only be used. Is there a method with `fit`
    in its name? That starts again and finds new ones."""
    if "should be >= n_clusters" in str(trial.error):
        return None
    return isinstance(trial.error, Violation) and "`cluster_centers_`" in str(trial.error)


def model_changed(trial: Trial) -> bool:
    """The call changes the model, which should be left as it was. Is something stored in one of its
    attributes?"""
    return isinstance(trial.error, Violation)
