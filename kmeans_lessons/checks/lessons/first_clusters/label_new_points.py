"""Labelling new points without fitting again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...exercise import Exercise, Trial
from ...geometry import Array, gaps, nearest
from ...groupings import is_settled, same_groups
from .models import distances, leaving_the_model, model_changed, models, refitted

label_new_points = Exercise(
    name="label_new_points",
    reference=lambda model, X: nearest(X, model.cluster_centers_),
    cases=models,
    observe=leaving_the_model,
    hints=(
        "Compare `model.cluster_centers_` before and after a call of `fit_predict`.",
        "Every method with `fit` in its name starts again and finds new centroids. Which method "
        "gives labels without fitting?",
    ),
)
label_new_points.symptom(refitted)
label_new_points.symptom(model_changed)


@label_new_points.mistake
def old_labels(model: Any, X: Array) -> Iterator[Array]:
    """These are labels of the points that the model was fitted on, as `labels_` holds them. X has
    other points."""
    yield from (model.labels_, model.labels_[: len(X)])


@label_new_points.mistake
def distances_returned(model: Any, X: Array) -> Iterator[Array]:
    """Your result holds distances. Return the number of each point's nearest centroid."""
    yield from (distances(model, X), distances(model, X).min(1))


@label_new_points.mistake
def wrong_axis(model: Any, X: Array) -> Iterator[Any]:
    """Your result comes from a search among the points. Each point needs a search among the
    centroids: is the `axis` right?"""
    yield from (distances(model, X).argmin(0), distances(model, X).argmin())


@label_new_points.mistake
def farthest(model: Any, X: Array) -> Array:
    """Each point gets the label of its farthest centroid, not its nearest."""
    return distances(model, X).argmax(1)


@label_new_points.mistake
def manhattan(model: Any, X: Array) -> Array:
    """Each point goes to the centroid with the lowest total of absolute differences. The model
    measures along a straight line."""
    return np.abs(gaps(X, model.cluster_centers_)).sum(2).argmin(1)


@label_new_points.symptom
def clustered_afresh(trial: Trial) -> bool | None:
    """Your labels cluster the new points among themselves, and do not follow the model's centroids.
    Is a copy of the model, or a new one, fitted to X?"""
    if trial.error:
        return None if "should be >= n_clusters" in str(trial.error) else False
    return None if same_groups(trial.got, trial.expected) else is_settled(trial["X"], trial.got)
