"""How well each cluster survives resampling, and what counts as evidence for it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array
from ...questions import choice


def _shared(labels: Array, other: Array) -> Array:
    """How many points each cluster of ``labels`` (row) shares with each of ``other`` (column)."""
    counts = np.zeros((labels.max() + 1, other.max() + 1))
    np.add.at(counts, (labels, other), 1)
    return counts


def _total_sizes(labels: Array, other: Array) -> Array:
    return np.add.outer(np.bincount(labels), np.bincount(other))


def _jaccard(labels: Array, other: Array) -> Array:
    return _shared(labels, other) / (_total_sizes(labels, other) - _shared(labels, other))


def _same_number(labels: Array, other: Array) -> Array:
    return np.pad(_jaccard(labels, other), ((0, 0), (0, labels.max()))).diagonal()


def _by_overlap(labels: Array, other: Array) -> Array:
    return _jaccard(labels, other)[np.unique(labels), _shared(labels, other).argmax(1)]


def _two_labelings(rng: Generator) -> Iterator[Case]:
    """Renumbered, split and merged clusters, and a best match that is not the largest overlap."""
    for n, k, m in ((7, 2, 2), (9, 3, 2), (9, 2, 4), (5, 1, 2), (6, 3, 1), (60, 5, 7)):
        labels = rng.permutation(n) % k
        yield labels, np.unique(rng.integers(m, size=n), return_inverse=True)[1]
    yield labels, (labels + 1) % k
    for large in (9, 12, 15):
        order = rng.permutation(5 + large)
        yield np.repeat([0, 1], [5, large])[order], np.repeat([1, 0], [2, 3 + large])[order]


cluster_survival = Exercise(
    name="cluster_survival",
    reference=lambda labels, other: _jaccard(labels, other).max(1),
    examples=[(np.array([0, 0, 0, 1, 1, 2]), np.array([1, 1, 0, 0, 0, 2]))],
    cases=_two_labelings,
    hints=(
        "Start with one pair of clusters. `labels == j` and `other == m` are two masks.",
        "`&` marks the points in both, and `|` the points in either. Summing a mask counts them.",
        "For each j, work out that ratio for every cluster m of `other`, and keep the largest.",
    ),
    mistakes=[
        Mistake(
            "same-number",
            "You compare each cluster with the one that has the same number. Numbers are "
            "arbitrary, so look for the best match among them all.",
            like=_same_number,
        ),
        Mistake(
            "own-size",
            "You divide by the size of one of the two clusters. Then a cluster could be swallowed "
            "by another and still score 1. Divide by the number of points in either.",
            like=(
                lambda L, M: _shared(L, M).max(1) / np.bincount(L),
                lambda L, M: (_shared(L, M) / np.bincount(M)).max(1),
            ),
        ),
        Mistake(
            "shared-counted-twice",
            "You divide by the two sizes added together, which counts the shared points twice.",
            like=lambda L, M: (_shared(L, M) / _total_sizes(L, M)).max(1),
        ),
        Mistake(
            "all-points",
            "You divide by the number of all points. Only the points of the two clusters count.",
            like=lambda L, M: _shared(L, M).max(1) / len(L),
        ),
        Mistake(
            "largest-overlap",
            "You pick the cluster that shares the most points. A smaller one that shares fewer "
            "can have the higher Jaccard index.",
            like=_by_overlap,
        ),
        Mistake(
            "wrong-side",
            "You give a score to each cluster of `other`. Score the clusters of `labels`.",
            like=lambda L, M: _jaccard(L, M).max(0),
        ),
        Mistake(
            "same-count-assumed",
            "You look at only the first k clusters of `other`. It may have more than `labels`.",
            like=lambda L, M: _jaccard(L, M)[:, : L.max() + 1].max(1),
        ),
        Mistake(
            "averaged",
            "You take a mean. Each cluster gets a score of its own, from its best match alone.",
            like=(lambda L, M: _jaccard(L, M).mean(1), lambda L, M: _jaccard(L, M).max(1).mean()),
        ),
    ],
)

best_evidence = choice(
    "best_evidence",
    right="d",
    because="K-means never saw who stayed, so it cannot have made that difference itself.",
    wrong={
        "a": "K-means chose the clusters so that their amounts would differ. Such a test assumes "
        "groups that were fixed beforehand, and here it would pass on pure noise too.",
        "b": "Inertia falls whenever k grows. Cutting an even square of noise in three also "
        "more than halves it.",
        "c": "Any cut gives profiles that are easy to name. The made-up people above would pass "
        "for short sleepers and long sleepers.",
    },
    hints=(
        "For each finding, ask: would it also turn up if the two columns were random numbers?",
        "Three of the findings use only the columns that made the clusters.",
    ),
)
