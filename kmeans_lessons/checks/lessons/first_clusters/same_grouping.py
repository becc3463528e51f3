"""When two clusterings are the same."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array
from ...groupings import same_groups


def _label_pairs(rng: Generator) -> Iterator[Case]:
    for n, k in ((6, 2), (8, 3), (13, 4)):
        a = rng.permutation(n) % k
        renumbered = np.roll(np.arange(k), 1)[a]
        yield from ((a, a.copy()), (a, renumbered), (a, 7 - 3 * a), (renumbered + 2, a))
        first, other = (np.flatnonzero(a == label)[-1] for label in (0, 1))
        exchanged, moved, split = renumbered.copy(), renumbered.copy(), a.copy()
        exchanged[[first, other]] = renumbered[[other, first]]
        moved[-1], split[first] = (moved[-1] + 1) % k, k
        yield from ((a, exchanged), (a, moved), (a, split), (split, a))
    # Each pair of points in turn is the only one on which the two disagree.
    for i, j in combinations(range(4), 2):
        apart, joined = rng.permutation(4), np.insert(rng.permutation(3), j, 0)
        joined[j] = joined[i]
        yield from ((apart, joined), (joined, apart))
    names = rng.permutation(3)
    yield names[[0, 1, 2, 0]], names[[0, 1, 2, 1]]
    yield names[[0, 0, 1, 1]], names[[0, 1, 1, 0]]
    yield names[[0, 0, 0]], names[[1, 1, 1]]
    yield names[[0, 1, 2]], names[[1, 0, 2]]
    yield names[[0, 1, 1]] - 3, names[[1, 0, 0]] + 10


def _together(labels: Array) -> Array:
    """For every two points, whether they share a cluster."""
    return np.equal.outer(labels, labels)


def _disputed(a: Array, b: Array) -> Array:
    """For every two points, whether just one of the clusterings puts them together."""
    return _together(a) != _together(b)


def _judge_verdict(trial: Trial) -> str | None:
    if difference(trial.got, trial.expected) is None:
        return None
    verdict = as_numbers(trial.got, 0)
    if verdict is None or verdict.ndim or verdict not in (0, 1):
        return f"The result should be one True or False, not this {type(trial.got).__name__}."
    if trial.expected:
        return "Any two points that are together in one clustering are together in the other."
    i, j = np.argwhere(_disputed(trial["a"], trial["b"]))[0]
    joins, parts = "ab" if trial["a"][i] == trial["a"][j] else "ba"
    return f"Points {i} and {j} are together in `{joins}`, but apart in `{parts}`."


same_grouping = Exercise(
    name="same_grouping",
    reference=lambda a, b: same_groups(a, b),
    examples=[
        (np.array([0, 0, 1, 2]), np.array([2, 2, 0, 1])),
        (np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])),
        (np.array([0, 0, 1, 2]), np.array([0, 0, 1, 1])),
    ],
    cases=_label_pairs,
    judge=_judge_verdict,
    valid=lambda a, b: True,
    shapes={"a": "n", "b": "n"},
    hints=(
        "Forget the numbers. For any two points, ask only whether they are in the same cluster.",
        "Points i and j are together in the first clustering when `a[i] == a[j]`.",
        "Loop over all pairs i and j. If a and b ever disagree on whether the two are together, "
        "return False. Return True only after both loops have ended.",
    ),
)


@same_grouping.trait
def are_alike(a: Array, b: Array) -> bool:
    """The right result is True."""
    return same_groups(a, b)


@same_grouping.trait
def skips_a_number(a: Array, b: Array) -> bool:
    """Some labels are not simply 0, 1, 2 and so on."""
    return any(set(labels) != set(range(len(set(labels)))) for labels in (a, b))


@same_grouping.trait
def differ_in_number(a: Array, b: Array) -> bool:
    """The two have different numbers of clusters."""
    return len(set(a)) != len(set(b))


@same_grouping.mistake
def always_true(a: Array, b: Array) -> bool:
    """Your function says True however the clusterings differ. Does a `return True` inside a loop
    end it before every pair of points has been looked at? Can your test for False ever succeed?"""
    return True


@same_grouping.mistake
def always_false(a: Array, b: Array) -> bool:
    """Your function says False even where the clusterings are the same. Does it accept two points
    that are together in both, and also two that are apart in both?"""
    return False


@same_grouping.mistake
def opposite(a: Array, b: Array) -> bool:
    """Your result is always the opposite of the right one. True means that the clusters are the
    same."""
    return not same_groups(a, b)


@same_grouping.mistake
def numbers_compared(a: Array, b: Array) -> Iterator[Any]:
    """Your results say whether the label numbers themselves are equal. The same clusters may be
    numbered differently."""
    yield from (np.array_equal(a, b), a == b)


@same_grouping.mistake
def sizes_compared(a: Array, b: Array) -> Iterator[bool]:
    """Your results depend only on which labels occur, or how often. What matters is which points
    share a label."""
    sizes_a, sizes_b = (np.unique(labels, return_counts=True)[1].tolist() for labels in (a, b))
    yield from (sorted(sizes_a) == sorted(sizes_b), sizes_a == sizes_b)
    yield from (len(sizes_a) == len(sizes_b), set(a) == set(b), sorted(a) == sorted(b))


@same_grouping.mistake
def one_direction(a: Array, b: Array) -> Iterator[Any]:
    """Your function says True where one clustering merges clusters of the other. Points that are
    together in either one must be together in both: does it test both ways?"""
    yield _together(b)[_together(a)].all()
    yield _together(a)[_together(b)].all()


@same_grouping.mistake
def neighbours_only(a: Array, b: Array) -> bool:
    """Your function notices a disagreement only between points that are next to each other in the
    arrays. Every pair counts."""
    return not _disputed(a, b).diagonal(1).any()


@same_grouping.mistake
def first_pairs_only(a: Array, b: Array) -> Iterator[bool]:
    """Your function misses every disagreement that does not involve the first point. Does a
    `return True` inside a loop end it before every pair has been looked at?"""
    yield not _disputed(a, b)[0, 1]
    yield not _disputed(a, b)[0].any()


@same_grouping.mistake
def last_pairs_only(a: Array, b: Array) -> Iterator[bool]:
    """Your function misses every disagreement that does not involve the last point. Can a later
    pair overwrite what an earlier one found? Is the test inside both loops?"""
    yield not _disputed(a, b)[-1, -2]
    yield not _disputed(a, b)[-1].any()


@same_grouping.mistake
def end_skipped(a: Array, b: Array) -> Iterator[bool]:
    """The point at one end of the arrays makes no difference to your results. Do your loops start
    with the first point, and reach the last?"""
    yield same_groups(a[1:], b[1:])
    yield same_groups(a[:-1], b[:-1])
