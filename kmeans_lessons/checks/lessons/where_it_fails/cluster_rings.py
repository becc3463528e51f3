"""Rings, which k-means can find only in a better feature."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array
from ...groupings import is_settled, same_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_STARTS = 40
# Clusters that come back this many times in a row are not the work of an unlucky start.
MOST_REPEATS = 8


def _radii(X: Array, middle: Any) -> Array:
    return np.hypot(*(X - middle).T)


def _by_ring(X: Array, k: int) -> Array:
    """Labels that change at the k − 1 widest steps in the distance from the middle."""
    radii = _radii(X, X.mean(0))
    ranked = np.sort(radii)
    last_of_ring = np.sort(np.argsort(-np.diff(ranked))[: k - 1])
    return np.searchsorted(ranked[last_of_ring], radii)


def _rings(middle: Any, radii: Sequence[float], counts: Sequence[int]) -> Array:
    turns = np.concatenate([np.arange(count) / count for count in counts])
    around = np.repeat(radii, counts) * np.exp(2j * np.pi * turns)
    return np.column_stack([around.real, around.imag]) + middle


def _targets(rng: Generator) -> Iterator[Case]:
    for radii, counts, offset, unit in (
        ((1, 3), (14, 30), 0, 1),
        ((5, 6), (50, 50), 1, 1),
        ((1, 2, 3), (24, 24, 40), 1, 1000),
        ((2, 3.5, 6), (40, 30, 50), 1, 0.01),
        ((1, 2, 3, 4), (12, 24, 36, 48), 1, 1),
    ):
        X = _rings(offset * rng.uniform([2, -7], [6, -3]), radii, counts)
        yield (rng.permutation(X) + rng.normal(0, 0.01, X.shape)).round(3) * unit, len(radii)


def _is_poor_start(labels: Array, X: Array, k: int) -> bool:
    """Whether the clusters are the wrong bands around the right middle, as in a local minimum."""
    are_labels = labels.shape == (len(X),) and np.isfinite(labels).all() and len(set(labels)) <= k
    if not are_labels or same_groups(labels, _by_ring(X, k)):
        return False
    radii = _radii(X, X.mean(0))
    bands = sorted((radii[labels == label] for label in set(labels)), key=np.mean)
    return all(inner.max() < outer.min() + radii.max() / 20 for inner, outer in pairwise(bands))


def _with_restarts(answer: Function, X: Array, k: int) -> Any:
    """Call the answer. After a poor start, call it on the rows in other orders, which gives other
    starts whatever its seed. So the feature is judged, and not the luck of k-means."""
    points, rng, repeats = X.copy(), np.random.default_rng(0), 0
    result = answer(X, k)
    labels = as_numbers(result, 1)
    for _ in range(MOST_STARTS):
        if labels is None or repeats == MOST_REPEATS or not _is_poor_start(labels, points, k):
            break
        order = rng.permutation(len(points))
        last, labels = labels, np.ravel(answer(points[order], k))[np.argsort(order)]
        if same_groups(labels, _by_ring(points, k)):
            return labels
        repeats = repeats + 1 if same_groups(labels, last) else 0
    return result


def _labels(trial: Trial) -> Array:
    return np.asarray(as_numbers(trial.got, 1))


def _judge_rings(trial: Trial) -> str | None:
    if problem := shape_problem(trial.got, (len(trial["X"]),)):
        return problem
    rings, labels = _by_ring(trial["X"], trial["k"]), _labels(trial)
    if not np.isfinite(labels).all():
        return "Each label should be a finite number."
    for i, j in np.argwhere(np.equal.outer(rings, rings) != np.equal.outer(labels, labels))[:1]:
        if rings[i] == rings[j]:
            return f"Rows {i} and {j} are on the same ring, but have different labels."
        return f"Rows {i} and {j} are on different rings, but have the same label."
    return None


def _draw_rings(ax: Axes, trial: Trial, labels: Any) -> None:
    """The labels on their rings. The trial holds no expected ones, so those are worked out."""
    from ....visuals.clusters import plot_clusters

    X, rings = trial["X"], _by_ring(trial["X"], trial["k"])
    shown = labels if labels is trial.got else rings
    plot_clusters(X, np.unique(shown, return_inverse=True)[1], ax=ax)
    for ring in range(trial["k"]):
        circle = _rings(X.mean(0), [_radii(X, X.mean(0))[rings == ring].mean()], [90])
        ax.fill(*circle.T, fill=False, edgecolor="grey", linewidth=0.8, zorder=1)


cluster_rings = Exercise(
    name="cluster_rings",
    reference=_by_ring,
    judge=_judge_rings,
    observe=_with_restarts,
    examples=[
        (_rings([20, 6], (1, 5), (2, 4)).round(), 2),
        (_rings([20, 10], (1, 5, 9), (4, 4, 4)).round(), 3),
    ],
    cases=_targets,
    picture=_draw_rings,
    hints=(
        "What one number is nearly the same for all the points of a ring, and differs between "
        "rings?",
        "The points go evenly round, so their mean is the middle of the rings. Measure how far "
        "each point is from there.",
        "Give k-means that distance as the only feature. It wants a table of shape (n, 1), which "
        "`reshape(-1, 1)` makes from n numbers.",
    ),
)


def _are_bands(trial: Trial, feature: Array) -> bool:
    """Whether the labels are wrong, and cut this feature into k intervals."""
    labels = _labels(trial)
    changes = np.count_nonzero(np.diff(labels[np.argsort(feature)]))
    return not trial.is_right and changes + 1 == len(set(labels)) == trial["k"]


@cluster_rings.symptom
def flat_feature(trial: Trial) -> bool:
    """The error is about a flat array. K-means wants a table with a row for each point, even when
    there is only one feature: the shape (n, 1)."""
    return isinstance(trial.error, ValueError) and "reshape(-1, 1)" in str(trial.error)


@cluster_rings.symptom
def feature_returned(trial: Trial) -> bool | None:
    """Your result holds fractions, so it looks like a measurement of each point. Is that feature
    clustered, and are the labels what you return?"""
    if trial.is_right:
        return None
    return len(_labels(trial)) == len(trial["X"]) and bool((_labels(trial) % 1 > 0).any())


@cluster_rings.symptom
def k_ignored(trial: Trial) -> bool:
    """Your labels do not form k clusters. Is `k` the number that k-means is asked for?"""
    return _labels(trial).shape == (len(trial["X"]),) and len(set(_labels(trial))) != trial["k"]


@cluster_rings.symptom
def wrong_middle(trial: Trial) -> bool:
    """Your clusters are bands around a place that is not the middle of the rings, which may be
    anywhere. Do you find the middle from the points, with a mean for each feature?"""
    X = trial["X"]
    return any(_are_bands(trial, _radii(X, middle)) for middle in (0, X.mean(), X[0]))


@cluster_rings.symptom
def not_round(trial: Trial) -> bool:
    """Your clusters are bands in the shape of diamonds or squares around the middle. Is your
    feature the straight-line distance?"""
    offsets = np.abs(trial["X"] - trial["X"].mean(0))
    return _are_bands(trial, offsets.sum(1)) or _are_bands(trial, offsets.max(1))


@cluster_rings.symptom
def sliced(trial: Trial) -> bool:
    """Your clusters are slices that cut across the rings. Can k-means still see on which side of
    the middle a point lies? Is the middle that you measure from the rings' own?"""
    rings, labels = _by_ring(trial["X"], trial["k"]), _labels(trial)
    is_cut = len(set(zip(rings, labels, strict=True))) > trial["k"]
    return is_cut and is_settled(trial["X"], labels, share=0.8)
