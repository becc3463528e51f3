"""Choosing between scikit-learn's two estimators. The model is judged, not how good its fit is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import shape_problem
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, squared

FULL, MINI = "KMeans", "MiniBatchKMeans"
ROW = np.array([[21.0], [22.0], [24.0], [25.0], [40.0], [41.0], [43.0], [44.0]])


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


def _k(model: Any) -> int:
    return len(model.cluster_centers_) if hasattr(model, "cluster_centers_") else model.n_clusters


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
    if _k(model) != trial["n_clusters"]:
        return f"The model's number of clusters is {_k(model)}, not {trial['n_clusters']}."
    if _has_other_batch_size(trial):
        return f"The model's batch size is {model.batch_size}, not {trial['batch_size']}."
    if _is_unfitted(model):
        return "The model has no `cluster_centers_` yet."
    if _saw_other_data(trial):
        return "The model's centroids, labels and inertia are not those of this data."
    return None


def _used_other_class(trial: Trial) -> bool:
    """The wrong class came back, or MiniBatchKMeans refused a batch size of None."""
    if _wanted(trial) == MINI:
        return _kind(trial.got) == FULL
    return _kind(trial.got) == MINI or f"'batch_size' parameter of {MINI}" in str(trial.error)


def _always_uses(kind: str, trial: Trial) -> bool | None:
    """A trial that wants this class can only tell against: by getting the other one."""
    if _wanted(trial) != kind:
        return _used_other_class(trial)
    return False if _used_other_class(trial) else None


kmeans_clustering = Exercise(
    name="kmeans_clustering",
    inputs=("data", "n_clusters", "batch_size"),
    examples=[(ROW, 2, None), (ROW, 2, 4)],
    cases=_requests,
    judge=_judge,
    hints=(
        "There are two cases. `batch_size is None` tells you which one you are in.",
        "Build one model or the other, and pass your arguments on by name. Only "
        "`MiniBatchKMeans` takes a `batch_size`.",
        "After the `if` and the `else`, both cases end alike: call the model's `fit` on the data, "
        "and return the model itself.",
    ),
)


@kmeans_clustering.symptom
def package_class(trial: Trial) -> bool:
    """Your result comes from this course's package, and the exercise asks for a class of
    `sklearn.cluster`. Their names are alike: which have you imported and called?"""
    return type(trial.got).__module__.startswith("kmeans_lessons.")


@kmeans_clustering.symptom
def batch_size_to_kmeans(trial: Trial) -> bool:
    """KMeans is handed a `batch_size`, and has no such parameter. Only MiniBatchKMeans works in
    batches."""
    text = str(trial.error)
    return text.startswith(f"{FULL}.__init__()") and "argument 'batch_size'" in text


@kmeans_clustering.symptom
def always_kmeans(trial: Trial) -> bool | None:
    """Your result is a KMeans in a case where a batch size is given. Every batch size needs a
    MiniBatchKMeans. Is one built, and is it the model that you return?"""
    return _always_uses(FULL, trial)


@kmeans_clustering.symptom
def always_minibatch(trial: Trial) -> bool | None:
    """Your function uses a MiniBatchKMeans even when `batch_size` is None. That case needs a plain
    KMeans. Is one built, and is it the model that you fit and return?"""
    return _always_uses(MINI, trial)


@kmeans_clustering.symptom
def branches_swapped(trial: Trial) -> bool:
    """Your function uses the wrong one of the two classes. No batch size means KMeans, and a batch
    size means MiniBatchKMeans. Is your test for None the right way round?"""
    return _used_other_class(trial)


@kmeans_clustering.symptom
def none_as_number(trial: Trial) -> bool:
    """When `batch_size` is None, your function stops because None is used as a number. Is there a
    test for None before any other use of it?"""
    is_arithmetic = re.search("(not supported|unsupported operand).*NoneType", str(trial.error))
    return _wanted(trial) == FULL and bool(is_arithmetic)


@kmeans_clustering.symptom
def labels_returned(trial: Trial) -> bool:
    """Your result has a number for each point, as the labels from `fit_predict` have. Return the
    fitted model itself, which holds the labels and much more."""
    return shape_problem(trial.got, (len(trial["data"]),)) is None


@kmeans_clustering.symptom
def not_the_model(trial: Trial) -> bool:
    """Your result is not a model. Return the fitted model itself, and only that."""
    return isinstance(trial.got, np.ndarray | tuple | list | dict | float)


@kmeans_clustering.symptom
def not_fitted(trial: Trial) -> bool:
    """The model that you return is not fitted. Is `fit` called on that very model, with a batch
    size and without?"""
    return _is_unfitted(trial.got)


@kmeans_clustering.symptom
def n_clusters_not_passed(trial: Trial) -> bool:
    """Your model does not have the number of clusters that is asked for. Is `n_clusters` passed on,
    with a batch size and without?"""
    return _k(trial.got) != trial["n_clusters"]


@kmeans_clustering.symptom
def batch_size_not_passed(trial: Trial) -> bool:
    """Your MiniBatchKMeans does not have the batch size that is asked for. Is `batch_size` passed
    on to it?"""
    return _has_other_batch_size(trial)


@kmeans_clustering.symptom
def other_data(trial: Trial) -> bool:
    """Your model's centroids, labels or inertia are not those of `data`. Is it fitted on all of
    `data` as it is, and not on a part of it or a rescaled copy?"""
    return _saw_other_data(trial)
