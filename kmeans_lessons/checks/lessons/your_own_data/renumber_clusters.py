"""Numbers for the clusters that mean something."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array
from .inputs import by_label, none_empty, uneven_labels


def _ranks(figures: Array) -> Array:
    return figures.argsort(kind="stable").argsort()


def _ordered_by(figures: Any, labels: Array) -> Iterator[Array]:
    """New labels from figures that may tie, which Python's sort and NumPy's settle differently."""
    yield _ranks(np.asarray(figures))[labels]
    yield np.argsort(np.argsort(figures))[labels]


def _medians(labels: Array, values: Array) -> Array:
    return by_label(np.median, values, labels)


def _renumbered(labels: Array, values: Array) -> Array:
    return _ranks(_medians(labels, values))[labels]


def _is_clear(labels: Array, values: Array) -> bool:
    steps = np.diff(np.sort(_medians(labels, values)))
    return none_empty(labels) and bool((steps > 1e-9 * np.abs(values).max()).all())


def _overlapping(rng: Generator, k: int, highest: int) -> Case:
    """Small clusters over one range, which any summary but the median puts in another order."""
    while True:
        labels = rng.permutation(np.repeat(np.arange(k), np.resize([2, 4, 3], k)))
        if _is_clear(labels, values := rng.integers(highest, size=len(labels))):
            return labels, values


def _ordered(rng: Generator) -> Iterator[Case]:
    """Orders that are not their own inverse, close medians, and an outlier that sways a mean."""
    for k, smallest in ((1, 3), (3, 1), (3, 2), (4, 3), (5, 2), (12, 1)):
        labels = uneven_labels(rng, k, smallest)
        cycle = np.roll(np.arange(k), rng.choice([1, -1]))
        values = 10 * cycle[labels] + rng.integers(-4, 5, len(labels))
        yield labels, values / 100
        swayed = np.bincount(labels).argmax()
        values[np.argmax(labels == swayed)] = -9000 if cycle[swayed] else 9000
        yield labels, values
    for k, highest in ((6, 8), (7, 12), (8, 15), (9, 99)):
        yield _overlapping(rng, k, highest)
    for groups, figures in (
        ([0, 1, 0, 2], [10, 7, 0, 3]),  # Neither of two middle values will do for their mean.
        ([0, 0, 1], [2, 3, 2]),  # Half a unit decides, though the values are integers.
        ([1, 1, 1, 0], [1, 30, 2, 5]),  # The middle row does not hold the median.
        ([0, 0, 0, 1], [9, 1, 8, 7]),  # Nor do the lowest value and the mean give the order.
        ([1, 1, 1, 1, 1, 0], [1, 8, 1, 1, 9, 4]),  # Repeats count.
        ([2, 0, 1, 0], [-8, -3, 1, -1]),  # Signs count.
        ([0, 1, 1, 2], [1, 4, 6, 9]),  # They are in order already.
    ):
        yield np.array(groups), np.array(figures)


renumber_clusters = Exercise(
    name="renumber_clusters",
    reference=_renumbered,
    examples=[(np.array([0, 0, 1, 2, 2]), np.array([60, 62, 80, 45, 47]))],
    cases=_ordered,
    valid=_is_clear,
    shapes={"values": "n"},
    hints=(
        "First find the k medians. Then work out each old cluster's new number.",
        "`np.argsort(medians)` lists the *old* numbers in their new order. You need the reverse: "
        "for each old number, its place in that list.",
        "With an array whose entry j is the new number of cluster j, indexing it by `labels` "
        "converts them all at once.",
    ),
)


@renumber_clusters.trait
def out_of_order(labels: Array, values: Array) -> bool:
    """Some cluster needs a new number."""
    return not np.array_equal(_renumbered(labels, values), labels)


@renumber_clusters.mistake
def unchanged(labels: Array, values: Array) -> Array:
    """Your result is the old labels. Are the new numbers stored, in the array that you return?"""
    return labels


@renumber_clusters.mistake
def order_for_rank(labels: Array, values: Array) -> Array:
    """Your renumbering is the right one run backwards. Is the result of `argsort` used as the new
    numbers? It says which cluster comes in each place, and you need the place of each cluster."""
    return _medians(labels, values).argsort()[labels]


@renumber_clusters.mistake
def overwritten(labels: Array, values: Array) -> Iterator[Array]:
    """Clusters get merged in your result. Are points that already have a new number renumbered
    again? Read from the old labels, and write to a new array."""
    medians = _medians(labels, values)
    for order in (medians.argsort(), range(len(medians))):
        result = labels.copy()
        for old in order:
            result[result == old] = _ranks(medians)[old]
        yield result


@renumber_clusters.mistake
def mean_for_median(labels: Array, values: Array) -> Iterator[Array]:
    """Your clusters are in the order of their means, which one outlier can sway. Use medians."""
    yield from _ordered_by(by_label(np.mean, values, labels), labels)


@renumber_clusters.mistake
def one_middle_value(labels: Array, values: Array) -> Iterator[Array]:
    """Your clusters are ordered by a middle value that is not always the median. Are the values
    sorted first? Of an even number, the median is halfway between the middle two."""
    clusters = [values[labels == j] for j in np.unique(labels)]
    yield from _ordered_by([np.sort(own)[len(own) // 2] for own in clusters], labels)
    yield from _ordered_by([np.sort(own)[(len(own) - 1) // 2] for own in clusters], labels)
    yield from _ordered_by([own[len(own) // 2] for own in clusters], labels)


@renumber_clusters.mistake
def integer_array(labels: Array, values: Array) -> Iterator[Array]:
    """Clusters whose medians differ by less than 1 can come out in the wrong order. Are the medians
    written into an array of integers?"""
    for kind in (values.dtype, int):
        yield from _ordered_by(_medians(labels, values).astype(kind), labels)


@renumber_clusters.mistake
def highest_first(labels: Array, values: Array) -> Array:
    """Your cluster 0 has the highest median. It should have the lowest."""
    return _renumbered(labels, -values)


@renumber_clusters.mistake
def from_one(labels: Array, values: Array) -> Array:
    """Your new numbers start at 1. They should start at 0."""
    return _renumbered(labels, values) + 1


@renumber_clusters.mistake
def one_per_cluster(labels: Array, values: Array) -> Iterator[Array]:
    """You return a number for each cluster. Return a new label for each point."""
    medians = _medians(labels, values)
    yield from (_ranks(medians), medians.argsort())
