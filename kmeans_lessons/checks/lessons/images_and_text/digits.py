"""Naming each cluster of digits after most of its members."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array


def _votes(labels: Array, digits: Array, k: int) -> Array:
    """How often each digit (column) occurs in each cluster (row)."""
    return np.histogram2d(labels, digits, bins=(np.arange(k + 1), np.arange(11)))[0]


def _winners(labels: Array, digits: Array, k: int) -> Array:
    votes = _votes(labels, digits, k)
    return np.where(votes.any(1), votes.argmax(1), -1)


def _summarised(summary: Function, labels: Array, digits: Array, k: int) -> list[float]:
    return [summary(digits[labels == j]) if j in labels else -1 for j in range(k)]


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


commonest_digits = Exercise(
    name="commonest_digits",
    reference=_winners,
    examples=[(np.array([0, 1, 0, 1, 0, 1, 0, 0]), np.array([1, 3, 7, 8, 2, 3, 7, 4]), 2)],
    cases=_labelled,
    hints=(
        "Take one cluster at a time. A mask on `labels` picks out its members' digits.",
        "`np.bincount` counts each digit. You want the position of the largest count.",
        "Start with k entries of -1, and overwrite entry j only if cluster j has members.",
    ),
    mistakes=[
        Mistake(
            "count-for-digit",
            "You return how often the commonest digit occurs. Return which digit it is.",
            like=partial(_summarised, lambda own: np.bincount(own).max()),
        ),
        Mistake(
            "averaged",
            "You take the mean or the median of the digits. They are names here, not amounts: "
            "a cluster of 1s and 7s is no cluster of 4s. Count them instead.",
            like=[
                partial(_summarised, summary)
                for summary in (
                    np.mean,
                    np.median,
                    lambda own: round(own.mean()),
                    lambda own: int(own.mean()),
                    lambda own: int(np.median(own)),
                )
            ],
        ),
        Mistake(
            "largest-digit",
            "You return each cluster's largest digit, not the one that occurs most often.",
            like=partial(_summarised, np.max),
        ),
        Mistake(
            "place-for-digit",
            "You return the winner's place among the digits that occur in the cluster. "
            "Look that place up to get the digit itself.",
            like=partial(_summarised, lambda own: np.unique_counts(own).counts.argmax()),
        ),
        Mistake(
            "empty-named-zero",
            "A cluster without members is named 0, which is a real digit. It should get -1.",
            like=lambda *case: _votes(*case).argmax(1),
        ),
        Mistake(
            "empty-dropped",
            "A cluster without members is missing from your result. There should be k entries.",
            like=(
                lambda labels, digits, k: _winners(labels, digits, k)[np.unique(labels)],
                lambda labels, digits, k: _winners(labels, digits, labels.max() + 1),
            ),
        ),
        Mistake(
            "one-for-each-image",
            "You return a digit for each image. Return one for each cluster.",
            like=lambda labels, digits, k: _winners(labels, digits, k)[labels],
        ),
        Mistake(
            "empty-raises",
            "Your function fails on a cluster without members. Such a cluster should get -1.",
            when=lambda t: t.error is not None and len(set(t["labels"])) < t["k"],
        ),
    ],
)
