"""A first clustering with KMeans.

The text leaves the start open, so any clustering at which k-means can come to rest is right.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference, shape_problem
from ...exercise import Case, Exercise, Function, Trial, Violation
from ...geometry import Array, means, nearest, squared
from ...guard import traced


def _point_sets(rng: Generator) -> Iterator[Case]:
    """Points on which every start comes to rest with no tie, before a tolerance can stop it."""
    yield rng.permutation(np.c_[[0.0, 1, 11, 13, 30, 33]]) + rng.integers(9), 3
    for n, k, d in ((7, 3, 2), (12, 6, 2), (16, 9, 4)):
        cells = np.unravel_index(rng.choice(10**d, n, replace=False), [10] * d)
        yield np.column_stack(cells) + rng.uniform(0, 0.1, (n, d)), k
    # One feature sets a point apart. Without it, or once rescaled, another point is the odd one.
    for apart in np.eye(3, dtype=int):
        yield rng.permutation([0 * apart, 2 - 2 * apart, 20 * apart]) + rng.integers(9), 2


def _problem(X: Array, k: int, got: Any) -> str | None:
    if problem := shape_problem(got, (len(X),)):
        return problem
    labels = np.asarray(as_numbers(got, 1))
    if set(labels) != set(range(k)):
        return f"With k = {k}, the labels should be {list(range(k))}, each used at least once."
    labels = labels.astype(int)
    table = squared(X, means(X, labels, X[:k]))
    for point in np.flatnonzero(table[range(len(X)), labels] > table.min(1) * (1 + 1e-9)):
        return (
            f"Point {point} is in cluster {labels[point]}, but nearer to the centroid of cluster "
            f"{table[point].argmin()}. K-means gives every point to its nearest centroid."
        )
    return None


def _watch(answer: Function, X: Array, k: int) -> Any:
    """Call the answer, and see that labels which are right come with a fit of KMeans."""
    called: set[str] = set()
    result = traced(answer, lambda frame, *_: called.add(frame.f_code.co_qualname))(X, k)
    if "KMeans.fit" not in called and _problem(X, k, result) is None:
        raise Violation("The call ended without fitting a `KMeans` model.")
    return result


find_clusters = Exercise(
    name="find_clusters",
    inputs=("X", "k"),
    examples=[(np.array([[1.0, 1], [2, 9], [0, 0], [0, 8]]), 2)],
    cases=_point_sets,
    observe=_watch,
    judge=lambda trial: _problem(trial["X"], trial["k"], trial.got),
    hints=(
        "There are two steps: make a model, then fit it to X.",
        "The number of clusters goes to `KMeans` as `n_clusters`. The data goes to `fit_predict`.",
    ),
)


@find_clusters.symptom
def model_returned(trial: Trial) -> bool:
    """Your result is a model. Return the labels that fitting it gives."""
    return hasattr(trial.got, "fit")


@find_clusters.symptom
def centroids_returned(trial: Trial) -> bool:
    """Your result holds the centroids. Return a label for each point."""
    X, got = trial["X"], trial.got
    is_table = np.shape(got) == (trial["k"], X.shape[1])
    return is_table and difference(got, means(X, nearest(X, got), got)) is None


@find_clusters.symptom
def table_returned(trial: Trial) -> bool:
    """Your result has a row for each point and a column for each cluster. Is it the distances that
    `fit_transform` gives? Return one label for each point."""
    return np.shape(trial.got) == (len(trial["X"]), trial["k"])


@find_clusters.symptom
def not_fitted(trial: Trial) -> bool:
    """A model was asked for results before it had been fitted. Fit it to X first."""
    error = trial.error
    if isinstance(error, AttributeError) and error.name == "labels_":
        return hasattr(error.obj, "n_clusters") and not isinstance(error.obj, type)
    return type(error).__name__ == "NotFittedError"


@find_clusters.symptom
def k_ignored(trial: Trial) -> bool:
    """The number of clusters is not k. Is your parameter `k` passed on as `n_clusters`?"""
    if trial.error:
        _, is_too_many, asked = str(trial.error).partition("should be >= n_clusters=")
        return bool(is_too_many) and asked != f"{trial['k']}."
    labels = set(trial.got)
    is_numbering = len(trial.got) == len(trial["X"]) and labels == set(range(len(labels)))
    return is_numbering and len(labels) != trial["k"]


@find_clusters.symptom
def from_one(trial: Trial) -> bool:
    """Your labels start at 1. They should run from 0 to k - 1, as the model gives them."""
    return set(trial.got) == set(range(1, trial["k"] + 1))


@find_clusters.symptom
def two_features(trial: Trial) -> bool:
    """Your labels fit the first two features, but not all the features together. Does the whole of
    X reach the model?"""
    return _problem(trial["X"][:, :2], trial["k"], trial.got) is None


@find_clusters.symptom
def kmeans_unused(trial: Trial) -> bool:
    """Your labels do not come from fitting scikit-learn's `KMeans`, which this exercise asks
    for."""
    return isinstance(trial.error, Violation)
