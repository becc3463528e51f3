"""How far new points are from a model's centroids."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...exercise import Exercise
from ...geometry import Array
from .models import distances, leaving_the_model, model_changed, models, refitted

nearest_distances = Exercise(
    name="nearest_distances",
    reference=lambda model, X: distances(model, X).min(1),
    cases=models,
    observe=leaving_the_model,
    hints=(
        "`model.transform(X)` has a row for each point and a column for each centroid.",
        "You want the smallest number of each row. `min` takes an `axis`, as `mean` does.",
    ),
)
nearest_distances.symptom(refitted)
nearest_distances.symptom(model_changed)


@nearest_distances.mistake
def whole_table(model: Any, X: Array) -> Array:
    """Your result has each point's distance to every centroid. Keep only the nearest."""
    return distances(model, X)


@nearest_distances.mistake
def wrong_axis(model: Any, X: Array) -> Iterator[Array]:
    """Your result is a minimum taken over all the points. Each point, that is each row, needs one
    of its own: does `min` have the right `axis`?"""
    yield from (distances(model, X).min(0), distances(model, X).min())


@nearest_distances.mistake
def argmin_for_min(model: Any, X: Array) -> Array:
    """Your result says which centroid is nearest. Return how far away it is."""
    return distances(model, X).argmin(1)


@nearest_distances.mistake
def squared(model: Any, X: Array) -> Array:
    """These are squared distances. The exercise asks for the distances themselves."""
    return distances(model, X).min(1) ** 2


@nearest_distances.mistake
def root_taken(model: Any, X: Array) -> Array:
    """These are the square roots of the distances. Is there a root too many? `transform` and
    `np.linalg.norm` both give plain distances."""
    return distances(model, X).min(1) ** 0.5


@nearest_distances.mistake
def farthest(model: Any, X: Array) -> Array:
    """These are the distances to each point's farthest centroid, not its nearest."""
    return distances(model, X).max(1)


@nearest_distances.mistake
def one_centroid(model: Any, X: Array) -> Iterator[Array]:
    """These distances are all to the same centroid. Each point needs the one nearest to it."""
    yield from distances(model, X).T[[0, -1]]


@nearest_distances.mistake
def all_centroids(model: Any, X: Array) -> Iterator[Array]:
    """Each of your numbers combines a point's distances to all the centroids. Only the nearest
    counts."""
    table = distances(model, X)
    yield from (table.mean(1), table.sum(1), np.linalg.norm(table, axis=1))


@nearest_distances.mistake
def running_minimum(model: Any, X: Array) -> Array:
    """Each of your numbers is the smallest distance among all the points so far. Does the search
    start afresh for each point?"""
    return np.minimum.accumulate(distances(model, X).min(1))


@nearest_distances.mistake
def old_labels(model: Any, X: Array) -> list[float]:
    """Your distances go to the centroids that `labels_` names. Those are the labels of the points
    that the model was fitted on, not of X."""
    return [row[label] for row, label in zip(distances(model, X), model.labels_, strict=False)]
