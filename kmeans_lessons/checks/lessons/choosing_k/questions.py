"""Judging comparisons and evidence, and a counterexample about negative silhouettes."""

from __future__ import annotations

import numpy as np

from ...compare import as_numbers
from ...exercise import Exercise, Trial
from ...geometry import Array, means, squared
from ...questions import choice
from .silhouette_values import silhouettes

fair_comparison = choice(
    "fair_comparison",
    right="d",
    because="Inertias can be compared only at the same k, on the same points, in the same units.",
    wrong={
        "a": "More centroids lower the inertia whether or not there are more clusters to find.",
        "b": "Inertia is in squared units. Going from centimetres to metres divides it by 10,000 "
        "and changes no label.",
        "c": "Inertia is a sum over the points, so half the points give about half the inertia, "
        "however good the clusters are.",
    },
    hints=(
        "For each pair, ask whether B's inertia would be lower even with no better clusters.",
        "Inertia depends on k, on the number of points and on the units. Which pair keeps all "
        "three the same?",
    ),
)


def _clustering(trial: Trial) -> tuple[Array, Array]:
    first, second = (np.asarray(as_numbers(list(group), 1)) for group in trial.got)
    return np.c_[np.concatenate([first, second])], np.repeat([0, 1], [len(first), len(second)])


def _is_at_rest(X: Array, labels: Array) -> bool:
    """Whether each point is nearer to its own mean than to the other, by more than rounding."""
    table, points = squared(X, means(X, labels, X[:2])), np.arange(len(X))
    return bool(np.all(table[points, labels] < table[points, 1 - labels] * (1 - 1e-11)))


def _is_well_formed(trial: Trial) -> bool:
    try:
        X, labels = _clustering(trial)
    except (TypeError, ValueError):
        return False
    return X.shape[1] == 1 and len(set(labels)) == 2 and bool(np.isfinite(X).all())


def _judge_counterexample(trial: Trial) -> str | None:
    if not _is_well_formed(trial):
        return "Give two lists of numbers, such as ([1, 2], [5, 6, 7]), neither of them empty."
    if not _is_at_rest(*_clustering(trial)):
        return "Some point is not strictly nearer to its own cluster's mean."
    lowest = silhouettes(*_clustering(trial)).min()
    return None if lowest < -1e-9 else f"The lowest silhouette is {lowest:.2f}."


nearest_yet_negative = Exercise(
    name="nearest_yet_negative",
    is_value=True,
    judge=_judge_counterexample,
    praise="A point at the edge of a wide cluster can be far from its own fellows.",
    hints=(
        "Make one cluster wide and the other tight, and watch the wide one's nearer edge.",
        "In a cluster of two points, each is twice as far from the other as from their centroid.",
        "Take 0 and 10 as one cluster. The point at 10 is 5 from its centroid, and its a is 10. "
        "Put the other cluster at a distance between those two.",
    ),
)


@nearest_yet_negative.symptom
def not_nearest(trial: Trial) -> bool:
    """One of your points is at least as near to the other cluster's mean as to its own, so k-means
    could move it. Shift the clusters further apart."""
    return _is_well_formed(trial) and not _is_at_rest(*_clustering(trial))


@nearest_yet_negative.symptom
def none_negative(trial: Trial) -> bool:
    """Every point is with its nearest centroid, but no silhouette is below 0. Widen one cluster, or
    bring the other closer."""
    return _is_well_formed(trial) and _is_at_rest(*_clustering(trial))


survey_verdict = choice(
    "survey_verdict",
    right="a",
    because="The gap says that there are clusters, and poor stability rules these six out.",
    wrong={
        "b": "The measures often disagree on how many, as they did on iris. Whether there are "
        "any clusters is a question for the gap, and this one is far beyond chance.",
        "c": "Six clusters have a lower inertia than two on any data. And these six do not come "
        "back when the data is resampled.",
        "d": "High stability rules nothing else out. The five blobs were stable at smaller k too, "
        "and you know nothing of the stability at 3, 4 or 5.",
    },
    hints=(
        "Take two questions in turn: whether there are clusters, and how many. Which finding "
        "answers the first?",
        "Low stability is a reason to reject a k. Is high stability a proof of one?",
    ),
)
