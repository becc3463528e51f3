"""How far two clusterings agree."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Trial
from ...geometry import Array


def _overlaps(first: Array, second: Array, k: int) -> Array:
    return np.bincount(first * k + second, minlength=k * k).reshape(k, k)


def _totals(table: Array) -> Array:
    """The points that agree, under every one-to-one pairing of rows with columns."""
    rows = range(len(table))
    return table[rows, list(permutations(rows))].sum(1)


def _best_share(first: Array, second: Array, k: int) -> float:
    return float(_totals(_overlaps(first, second, k)).max() / len(first))


def _greedy_total(table: Array, *, by_row: bool) -> int:
    """The points that agree, if each row in turn, or each largest entry, takes its best column."""
    table, total = table.copy(), 0
    for turn in range(len(table)):
        row = turn if by_row else table.max(1).argmax()
        column = table[row].argmax()
        total += table[row, column]
        table[row, :] = table[:, column] = -1
    return total


def _labellings(rng: Generator) -> Iterator[Case]:
    for n, k in ((9, 2), (14, 3), (25, 4), (40, 5)):
        first, second = rng.integers(k, size=(2, n))
        yield first, second, k
        yield first, np.where(rng.random(n) < 0.8, (first + 1) % k, second), k
    first = rng.permutation(np.repeat(range(5), [1, 2, 3, 4, 5]))
    yield first, (first + 2) % 5, 5
    # A number goes unused: the last or the first, and on either side.
    for fewer in (np.minimum(first % 3, 1), np.maximum(first % 3, 1)):
        yield from ((first % 3, fewer, 3), (fewer, first % 3, 3))
    # The largest overlap is not in the best pairing, from whichever corner a search begins.
    first, second = np.repeat([[0, 0, 1], [0, 1, 0]], [3, 2, 2], axis=1)
    yield from ((first, second, 2), (1 - first, 1 - second, 2))


matched_share = Exercise(
    name="matched_share",
    reference=_best_share,
    examples=[(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]), 2)],
    cases=_labellings,
    valid=lambda first, second, k: True,
    shapes={"first": "n -> k", "second": "n -> k"},
    hints=(
        "First fill a k by k table. Entry [i, j] counts the points with label i in `first` and "
        "label j in `second`.",
        "`linear_sum_assignment` looks for the smallest total unless you pass `maximize=True`.",
        "Index the table with the rows and columns that it returns. Those entries are the points "
        "that agree.",
    ),
)


@matched_share.trait
def has_unused_number(first: Array, second: Array, k: int) -> bool:
    """`first` or `second` leaves a number unused."""
    return min(len(set(first)), len(set(second))) < k


@matched_share.mistake
def not_matched(first: Array, second: Array, k: int) -> float:
    """Your result is the share of labels that are equal as they stand. Cluster numbers are
    arbitrary: are the clusters paired up, and is that pairing used?"""
    return np.mean(first == second)


@matched_share.mistake
def minimised(first: Array, second: Array, k: int) -> float:
    """Your result is that of the pairing under which the fewest points agree. Do you ask for the
    largest total?"""
    return _totals(_overlaps(first, second, k)).min() / len(first)


@matched_share.mistake
def many_to_one(first: Array, second: Array, k: int) -> Iterator[float]:
    """Your result is what comes of giving each cluster its best partner, even one that is already
    taken. The pairing must be one to one."""
    for axis in (0, 1):
        yield _overlaps(first, second, k).max(axis).sum() / len(first)


@matched_share.mistake
def greedy(first: Array, second: Array, k: int) -> Iterator[float]:
    """Your result is what comes of fixing one pair at a time. A pair that looks best can force poor
    ones later, so choose the pairing as a whole."""
    table = _overlaps(first, second, k)
    for each, by_row in ((table, False), (table, True), (table.T, True)):
        yield _greedy_total(each, by_row=by_row) / len(first)


@matched_share.mistake
def paired_backwards(first: Array, second: Array, k: int) -> Iterator[float]:
    """Your result is what comes of using the best pairing backwards. Have `first` and `second`, or
    rows and columns, changed places somewhere?"""
    from scipy.optimize import linear_sum_assignment

    overlaps = _overlaps(first, second, k)
    for table in (overlaps, overlaps.T):
        yield table.T[linear_sum_assignment(table, maximize=True)].sum() / len(first)


@matched_share.mistake
def not_a_share(first: Array, second: Array, k: int) -> Iterator[float]:
    """Your result is a count or a percentage. A share lies between 0 and 1."""
    yield from (_best_share(first, second, k) * whole for whole in (len(first), 100))


@matched_share.mistake
def wrong_divisor(first: Array, second: Array, k: int) -> Iterator[float]:
    """Your result is the right count of points that agree, divided by something other than the
    number of points."""
    for divisor in (k, k * k, 2 * len(first)):
        yield _totals(_overlaps(first, second, k)).max() / divisor


@matched_share.mistake
def repeats_lost(first: Array, second: Array, k: int) -> Iterator[float]:
    """Your result is what comes of counting each pair of labels once at most. Does your table gain
    1 for every point? Adding through index arrays skips repeats, unlike a loop or `np.add.at`."""
    table = _overlaps(first, second, k) > 0
    yield from (_totals(table).max() / whole for whole in (len(first), table.sum()))


@matched_share.symptom
def frame_indexed(trial: Trial) -> bool:
    """Your function stops at an index that pandas cannot use. Is your table a DataFrame, indexed by
    rows and columns like an array? `.to_numpy()` turns it into one."""
    return type(trial.error).__name__ == "InvalidIndexError"
