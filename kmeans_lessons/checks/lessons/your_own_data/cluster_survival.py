"""How well each cluster is matched in another clustering."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array
from .inputs import none_empty


def _shared(labels: Array, other: Array) -> Array:
    """How many points each cluster of ``labels`` (row) shares with each of ``other`` (column)."""
    counts = np.zeros((labels.max() + 1, other.max() + 1))
    np.add.at(counts, (labels, other), 1)
    return counts


def _total_sizes(labels: Array, other: Array) -> Array:
    return np.add.outer(np.bincount(labels), np.bincount(other))


def _jaccard(labels: Array, other: Array) -> Array:
    return _shared(labels, other) / (_total_sizes(labels, other) - _shared(labels, other))


def _two_labelings(rng: Generator) -> Iterator[Case]:
    """Renumbered, split and merged clusters, and best matches that a short cut would miss."""
    for n, k, m in ((7, 2, 2), (9, 3, 2), (9, 2, 4), (7, 1, 2), (7, 3, 1), (60, 5, 7)):
        labels = rng.permutation(n) % k
        yield labels, np.unique(rng.integers(m, size=n), return_inverse=True)[1]
    yield labels, (labels + 1) % k
    for ours, theirs in (
        ([0, 0, 0, 1, 1, 1, 1], [1, 0, 0, 0, 0, 0, 0]),  # The largest overlap is not the best.
        ([0, 0, 0, 1, 1], [0, 2, 2, 1, 3]),  # The best match has a number that labels lacks.
        ([2, 2, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]),  # Two clusters have the same best match.
    ):
        order = rng.permutation(len(ours))
        yield np.array(ours)[order], np.array(theirs)[order]


cluster_survival = Exercise(
    name="cluster_survival",
    reference=lambda labels, other: _jaccard(labels, other).max(1),
    examples=[(np.array([0, 0, 0, 1, 1, 2]), np.array([1, 1, 0, 0, 0, 2]))],
    cases=_two_labelings,
    valid=lambda labels, other: none_empty(labels) and none_empty(other),
    shapes={"other": "n -> m"},
    hints=(
        "Start with one pair of clusters. `labels == j` and `other == m` are two masks.",
        "`&` marks the points in both, and `|` the points in either. Summing a mask counts them.",
        "For each j, work out that ratio for every cluster m of `other`, and keep the largest.",
    ),
)


@cluster_survival.trait
def more_in_other(labels: Array, other: Array) -> bool:
    """`other` has more clusters than `labels`."""
    return other.max() > labels.max()


@cluster_survival.trait
def fewer_in_other(labels: Array, other: Array) -> bool:
    """`other` has fewer clusters than `labels`."""
    return other.max() < labels.max()


@cluster_survival.trait
def counts_differ(labels: Array, other: Array) -> bool:
    """`labels` and `other` have different numbers of clusters."""
    return other.max() != labels.max()


@cluster_survival.mistake
def same_number(labels: Array, other: Array) -> Array:
    """Each value is the index with the cluster of `other` that has the same number. Numbers are
    arbitrary, so look for the best match among them all."""
    return np.pad(_jaccard(labels, other), ((0, 0), (0, labels.max()))).diagonal()


@cluster_survival.mistake
def own_size(labels: Array, other: Array) -> Iterator[Array]:
    """Your values are the shared points as a part of just one of the two clusters. Divide by the
    number of points in either."""
    for sizes in (np.bincount(labels)[:, None], np.bincount(other)):
        yield (_shared(labels, other) / sizes).max(1)


@cluster_survival.mistake
def shared_counted_twice(labels: Array, other: Array) -> Array:
    """Your values are the shared points over the two sizes added together. That total counts the
    shared points twice, and the points in either count each once."""
    return (_shared(labels, other) / _total_sizes(labels, other)).max(1)


@cluster_survival.mistake
def all_points(labels: Array, other: Array) -> Array:
    """Your values are the shared points as a part of all the points. Only those in either cluster
    count. Do you take the `len` of a mask, where its sum is needed?"""
    return _shared(labels, other).max(1) / len(labels)


@cluster_survival.mistake
def largest_overlap(labels: Array, other: Array) -> Array:
    """Each value is the index with a cluster that shares the most points. A smaller cluster can
    have a higher index without sharing more."""
    return _jaccard(labels, other)[np.unique(labels), _shared(labels, other).argmax(1)]


@cluster_survival.mistake
def wrong_side(labels: Array, other: Array) -> Array:
    """Your values belong to the clusters of `other`. Return one for each cluster of `labels`."""
    return _jaccard(labels, other).max(0)


@cluster_survival.mistake
def same_count_assumed(labels: Array, other: Array) -> Array:
    """Your values miss a best match whose number does not occur in `labels`. Are all the clusters
    of `other` tried? It may have more."""
    return _jaccard(labels, other)[:, : labels.max() + 1].max(1)


@cluster_survival.mistake
def last_skipped(labels: Array, other: Array) -> Iterator[Array]:
    """The last cluster of `labels` or of `other` is missing from your result. Does a loop stop one
    short? The number of clusters is the highest label plus 1."""
    table = _jaccard(labels, other)
    for part in (table[:-1], table[:, :-1], table[:-1, :-1]):
        yield part.max(1, initial=0)


@cluster_survival.mistake
def best_carried_over(labels: Array, other: Array) -> Array:
    """Each value is the best so far, over this cluster and all the earlier ones. Does the search
    start afresh for each cluster?"""
    return np.maximum.accumulate(_jaccard(labels, other).max(1))


@cluster_survival.mistake
def not_the_highest(labels: Array, other: Array) -> Iterator[Array]:
    """Each value is the cluster's lowest index, or its index with the last cluster of `other`. Is
    the highest one kept?"""
    yield from (_jaccard(labels, other).min(1), _jaccard(labels, other)[:, -1])


@cluster_survival.mistake
def argmax_for_max(labels: Array, other: Array) -> Array:
    """Your result says which cluster of `other` matches best. It should say how well."""
    return _jaccard(labels, other).argmax(1)


@cluster_survival.mistake
def averaged(labels: Array, other: Array) -> Iterator[Any]:
    """Your result is made of means of Jaccard indices. Each cluster gets a value of its own, from
    its best match alone."""
    yield from (_jaccard(labels, other).mean(1), _jaccard(labels, other).max(1).mean())
