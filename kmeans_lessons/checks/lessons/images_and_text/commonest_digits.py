"""Naming each cluster of digits after most of its members."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array


def _votes(labels: Array, digits: Array, k: int) -> Array:
    """How often each digit (column) occurs in each cluster (row)."""
    return np.bincount(10 * labels + digits, minlength=10 * k).reshape(k, 10)


def _winners(labels: Array, digits: Array, k: int) -> Array:
    votes = _votes(labels, digits, k)
    return np.where(votes.any(1), votes.argmax(1), -1)


def _summarised(summary: Function, labels: Array, digits: Array, k: int) -> Array:
    return np.array([summary(digits[labels == j]) if j in labels else -1 for j in range(k)])


def _clusters(rng: Generator, k: int, empty: list[int]) -> Case:
    """Shuffled clusters, in each of which one digit leads, often by a single vote."""
    rows = []
    for label in np.delete(np.arange(k), empty):
        lead = rng.integers(1, 5)
        counts = [lead, *rng.integers(lead, size=3)]
        rows += [(label, digit) for digit in np.repeat(rng.permutation(10)[:4], counts)]
    return *rng.permutation(rows).T, k


def _labelled(rng: Generator) -> Iterator[Case]:
    for k in (1, 2, 3, 5, 10, 14):
        yield _clusters(rng, k, [])
    for empty in ([0], [1, 2], [3]):
        yield _clusters(rng, 4, empty)
    yield np.array([1, 0, 1, 2, 1, 3]), np.array([9, 0, 0, 9, 0, 9]), 4
    yield np.array([0, 1, 0, 0, 0]), np.array([3, 5, 8, 8, 3]), 2


def _judge_names(trial: Trial) -> str | None:
    """Compare with the reference, but let a tie go either way."""
    votes, names = _votes(*trial.inputs.values()), as_numbers(trial.got, 1)
    if names is None or names.shape != trial.expected.shape:
        return difference(trial.got, trial.expected)
    wins = (votes > 0) & (votes == votes.max(1, keepdims=True)) & np.equal.outer(names, range(10))
    return difference(names, np.where(wins.any(1), names, trial.expected))


def _is_allowed(labels: Array, digits: Array, k: int) -> bool:
    are_digits = digits.dtype.kind == "i" and digits.min() >= 0 and digits.max() <= 9
    return are_digits and not has_tie(labels, digits, k)


commonest_digits = Exercise(
    name="commonest_digits",
    reference=_winners,
    judge=_judge_names,
    examples=[(np.array([0, 1, 0, 0, 0]), np.array([1, 5, 3, 3, 8]), 2)],
    cases=_labelled,
    valid=_is_allowed,
    shapes={"digits": "n"},
    hints=(
        "Take one cluster at a time. A mask on `labels` picks out its members' digits.",
        "`np.bincount` counts each digit. You want the position of the largest count.",
        "Start with k entries of -1, and overwrite entry j only if cluster j has members.",
    ),
)


@commonest_digits.trait
def has_tie(labels: Array, digits: Array, k: int) -> bool:
    """Two digits tie in a cluster."""
    second, most = np.sort(_votes(labels, digits, k))[:, -2:].T
    return bool(((second == most) & (most > 0)).any())


@commonest_digits.trait
def zero_wins(labels: Array, digits: Array, k: int) -> bool:
    """The commonest digit of some cluster is 0."""
    return 0 in _winners(labels, digits, k)


@commonest_digits.trait
def nine_wins(labels: Array, digits: Array, k: int) -> bool:
    """The commonest digit of some cluster is 9."""
    return 9 in _winners(labels, digits, k)


@commonest_digits.mistake
def count_for_digit(*case: Any) -> Iterator[Array]:
    """Your result says how often the commonest digit occurs. Return which digit it is."""
    yield _summarised(lambda own: np.bincount(own).max(), *case)
    yield _votes(*case).max(1)


@commonest_digits.mistake
def averaged(*case: Any) -> Iterator[Array]:
    """Your result follows the mean or the median of the digits. They are names here, not amounts: a
    cluster of 1s and 7s is no cluster of 4s. Count them instead."""
    for summary in (np.mean, np.median):
        middles = _summarised(summary, *case)
        yield from (middles, middles.round(), np.trunc(middles))


@commonest_digits.mistake
def largest_digit(*case: Any) -> Array:
    """Your result is each cluster's largest digit, not the one that occurs most often."""
    return _summarised(np.max, *case)


@commonest_digits.mistake
def place_for_digit(*case: Any) -> Array:
    """Your result is the winner's place among the digits that occur in the cluster. Look that place
    up to get the digit itself."""
    return _summarised(lambda own: np.unique(own, return_counts=True)[1].argmax(), *case)


@commonest_digits.mistake
def counts_carried_over(labels: Array, digits: Array, k: int) -> Iterator[Array]:
    """Your result is the commonest digit of several clusters together. Does each cluster's count
    start from nothing, and take in only its own members?"""
    votes = _votes(labels, digits, k)
    yield votes.cumsum(0).argmax(1)
    for pooled in (votes.cumsum(0), votes.sum(0)):
        yield np.where(votes.any(1), pooled.argmax(-1), -1)
    yield np.where(votes.cumsum(0).any(1), votes.cumsum(0).argmax(1), -1)


@commonest_digits.mistake
def empty_named_zero(*case: Any) -> Array:
    """A cluster without members is named 0, which is a real digit. It should get -1."""
    return _votes(*case).argmax(1)


@commonest_digits.mistake
def zeros_taken_for_empty(*case: Any) -> Iterator[Array]:
    """A cluster whose commonest digit is 0 gets -1, as if it had no members. Does your test for an
    empty cluster look at the digits' values? Python takes 0 for False."""
    yield np.where(_votes(*case)[:, 1:].any(1), _winners(*case), -1)
    yield np.where(_winners(*case), _winners(*case), -1)


@commonest_digits.mistake
def empty_dropped(labels: Array, digits: Array, k: int) -> Iterator[Array]:
    """A cluster without members is missing from your result, and should get -1. Do you count the
    clusters from the labels? Only `k` knows of them all."""
    names = _winners(labels, digits, k)
    yield from (names[np.unique(labels)], names[: labels.max() + 1])


@commonest_digits.mistake
def one_for_each_image(labels: Array, digits: Array, k: int) -> Array:
    """Your result has a digit for each image. Return one for each cluster."""
    return _winners(labels, digits, k)[labels]


@commonest_digits.symptom
def empty_raises(trial: Trial) -> bool:
    """Your function raises an error on an input where a cluster has no members. Is that case
    handled? Such a cluster should get -1."""
    return trial.error is not None and -1 in trial.expected
