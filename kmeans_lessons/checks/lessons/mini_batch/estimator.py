"""Choosing between scikit-learn's two estimators. The model is judged, not how good its fit is."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import shape_problem
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array, squared

FULL, MINI = "KMeans", "MiniBatchKMeans"


def _points(rng: Generator, n: int, d: int) -> Array:
    """Points away from the origin, so that a model of rescaled or other data stands out.

    They are quarters and n is a power of two, so centring them and back again changes no bit.
    """
    return (rng.integers(0, 80, size=(n, d)) + rng.integers(100, 400, size=d)) / 4


def _requests(rng: Generator) -> Iterator[Case]:
    """Each request with and without a batch size.

    A mistake is named when it explains most failures. With as many cases for each class, "always
    one class" explains only half the failures of an answer whose branches are swapped.
    """
    for n, d, k, batch_size in ((16, 2, 3, 6), (16, 3, 1, 1), (32, 1, 11, 5000), (2048, 4, 2, 300)):
        data = _points(rng, n, d)
        yield from ((data, k, None), (data, k, batch_size))


def _kind(model: Any) -> str | None:
    """Which of scikit-learn's two classes the model is an instance of."""
    from sklearn import cluster

    return next((name for name in (FULL, MINI) if isinstance(model, getattr(cluster, name))), None)


def _wanted(trial: Trial) -> str:
    return FULL if trial["batch_size"] is None else MINI


def _has_other_batch_size(trial: Trial) -> bool:
    """A batch is never larger than the data, so all sizes from n upwards are the same."""
    if not _wanted(trial) == _kind(trial.got) == MINI:
        return False
    n = len(trial["data"])
    return bool(min(trial.got.batch_size, n) != min(trial["batch_size"], n))


def _has_other_k(trial: Trial) -> bool:
    centroids = getattr(trial.got, "cluster_centers_", None)
    k = trial.got.n_clusters if centroids is None else len(centroids)
    return bool(k != trial["n_clusters"])


def _is_unfitted(model: Any) -> bool:
    return _kind(model) is not None and not hasattr(model, "cluster_centers_")


def _saw_other_data(trial: Trial) -> bool:
    model, data = trial.got, trial["data"]
    centroids = model.cluster_centers_
    if centroids.shape[1] != data.shape[1]:
        return True
    was_streamed = not hasattr(model, "n_iter_") and model.n_steps_ > 1
    if was_streamed or not hasattr(model, "labels_"):
        # Such a model keeps no account of all its points. Only its centroids can tell.
        return bool(np.any((centroids < data.min(0) - 0.01) | (centroids > data.max(0) + 0.01)))
    inertia = squared(data, centroids).min(1).sum()
    return len(model.labels_) != len(data) or not np.isclose(model.inertia_, inertia, rtol=1e-3)


def _judge(trial: Trial) -> str | None:
    model, wanted = trial.got, _wanted(trial)
    if _kind(model) != wanted:
        return f"With this batch_size the result should be an instance of scikit-learn's {wanted}."
    if _has_other_k(trial):
        return f"The model should have {trial['n_clusters']} clusters."
    if _has_other_batch_size(trial):
        return f"The model's batch size is {model.batch_size}, not {trial['batch_size']}."
    if _is_unfitted(model):
        return "The model has no `cluster_centers_` yet."
    if _saw_other_data(trial):
        return "The model's centroids, labels and inertia are not those of this data."
    return None


def _used_other_class(trial: Trial) -> bool:
    """The wrong class came back, or refused the batch size that was meant for the right one."""
    other = MINI if _wanted(trial) == FULL else FULL
    words = str(trial.error).replace(".", " ").split()
    return _kind(trial.got) == other or (other in words and "'batch_size'" in words)


def _always_uses(kind: str, trial: Trial) -> bool | None:
    """A trial that wants this class can only tell against: by getting the other one."""
    if _wanted(trial) != kind:
        return _used_other_class(trial)
    return False if _used_other_class(trial) else None


kmeans_clustering = Exercise(
    name="kmeans_clustering",
    inputs=("data", "n_clusters", "batch_size"),
    cases=_requests,
    judge=_judge,
    hints=(
        "There are two cases. `batch_size is None` tells you which one you are in.",
        "Build one model or the other, and pass your arguments on by name. Only "
        "`MiniBatchKMeans` takes a `batch_size`.",
        "After the `if` and the `else`, both cases end alike: call the model's `fit` on the data, "
        "and return the model itself.",
    ),
    mistakes=[
        Mistake(
            "package-class",
            "That comes from this course's package, which uses the same names as scikit-learn. "
            "The exercise asks for the classes in `sklearn.cluster`: check your imports.",
            when=lambda t: type(t.got).__module__.startswith("kmeans_lessons."),
        ),
        Mistake(
            "batch-size-to-kmeans",
            "You hand `batch_size` to KMeans, which has no such parameter. Only MiniBatchKMeans "
            "works in batches.",
            when=lambda t: "unexpected keyword argument 'batch_size'" in str(t.error),
        ),
        Mistake(
            "always-kmeans",
            "You use KMeans even when a batch size is given. That case needs MiniBatchKMeans.",
            when=partial(_always_uses, FULL),
        ),
        Mistake(
            "always-minibatch",
            "You use MiniBatchKMeans even when `batch_size` is None. That case needs plain KMeans.",
            when=partial(_always_uses, MINI),
        ),
        Mistake(
            "branches-swapped",
            "Your two branches are swapped. No batch size means KMeans, and a batch size means "
            "MiniBatchKMeans.",
            when=_used_other_class,
        ),
        Mistake(
            "none-as-number",
            "Your code treats `batch_size` as a number when it is None. Test for None first.",
            when=lambda t: (
                _wanted(t) == FULL and isinstance(t.error, TypeError) and "NoneType" in str(t.error)
            ),
        ),
        Mistake(
            "labels-returned",
            "You return the labels, as `fit_predict` does. Return the fitted model itself, which "
            "holds the labels and much more.",
            when=lambda t: shape_problem(t.got, (len(t["data"]),)) is None,
        ),
        Mistake(
            "not-the-model",
            "You return something taken from the model. Return the fitted model, and only that.",
            when=lambda t: isinstance(t.got, np.ndarray | tuple | dict | float),
        ),
        Mistake(
            "not-fitted",
            "The model that you return is not fitted: it has never seen the data.",
            when=lambda t: _is_unfitted(t.got),
        ),
        Mistake(
            "n-clusters-not-passed",
            "Your model has its own number of clusters. Pass `n_clusters` on, in both branches.",
            when=_has_other_k,
        ),
        Mistake(
            "batch-size-not-passed",
            "Your MiniBatchKMeans has its own batch size. Pass `batch_size` on to it.",
            when=_has_other_batch_size,
        ),
        Mistake(
            "other-data",
            "Your model was fitted on something else than `data`: a part of it, a rescaled copy "
            "or another variable. Give it all of `data`, as it is.",
            when=_saw_other_data,
        ),
    ],
)
