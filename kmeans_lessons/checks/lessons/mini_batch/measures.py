"""Measuring a clustering: against another one, and over data that comes in chunks."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array, points_and_centroids, squared

MOST_CHUNKS_HELD = 4


def _overlaps(first: Array, second: Array, k: int) -> Array:
    return np.bincount(first * k + second, minlength=k * k).reshape(k, k)


def _totals(table: Array) -> Array:
    """The points that agree, under every one-to-one pairing of rows with columns."""
    rows = range(len(table))
    return table[rows, list(permutations(rows))].sum(1)


def _best_share(first: Array, second: Array, k: int) -> float:
    return float(_totals(_overlaps(first, second, k)).max() / len(first))


def _greedy_share(first: Array, second: Array, k: int, *, by_row: bool = False) -> float:
    table, total = _overlaps(first, second, k), 0
    for turn in range(k):
        row = turn if by_row else table.max(1).argmax()
        column = table[row].argmax()
        total += table[row, column]
        table[row, :] = table[:, column] = -1
    return total / len(first)


def _labellings(rng: Generator) -> Iterator[Case]:
    for n, k in ((9, 2), (14, 3), (25, 4), (40, 5)):
        while True:
            first, second = rng.integers(k, size=(2, n))
            if _greedy_share(first, second, k) < _best_share(first, second, k) or k == 2:
                break
        yield first, second, k
        yield first, np.where(rng.random(n) < 0.8, (first + 1) % k, second), k
    yield first, (first + 2) % 5, 5
    yield first % 3, np.minimum(first % 3, 1), 3
    yield np.maximum(first % 3, 1), first % 3, 3


matched_share = Exercise(
    name="matched_share",
    reference=_best_share,
    examples=[(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]), 2)],
    cases=_labellings,
    hints=(
        "First fill a k by k table. Entry [i, j] counts the points with label i in `first` and "
        "label j in `second`.",
        "`linear_sum_assignment` looks for the smallest total unless you pass `maximize=True`.",
        "Index the table with the rows and columns that it returns. Those entries are the points "
        "that agree.",
    ),
    mistakes=[
        Mistake(
            "not-matched",
            "You compare the labels as they are. Cluster numbers are arbitrary, so pair the "
            "clusters up first.",
            like=lambda first, second, k: np.mean(first == second),
        ),
        Mistake(
            "minimised",
            "You pick the pairing under which the fewest points agree. Ask for the most.",
            like=lambda first, second, k: _totals(_overlaps(first, second, k)).min() / len(first),
        ),
        Mistake(
            "many-to-one",
            "Each cluster takes its best partner, even one that is already taken. The pairing "
            "must be one to one.",
            like=(
                lambda first, second, k: _overlaps(first, second, k).max(0).sum() / len(first),
                lambda first, second, k: _overlaps(first, second, k).max(1).sum() / len(first),
            ),
        ),
        Mistake(
            "greedy",
            "You fix one pair at a time. A pair that looks best can force poor ones later, so "
            "choose the pairing as a whole.",
            like=(_greedy_share, lambda *case: _greedy_share(*case, by_row=True)),
        ),
        Mistake(
            "not-a-share",
            "You return a count or a percentage. A share lies between 0 and 1.",
            like=(
                lambda first, second, k: _best_share(first, second, k) * len(first),
                lambda first, second, k: _best_share(first, second, k) * 100,
            ),
        ),
        Mistake(
            "repeats-lost",
            "Your table counts each pair of labels once at most. Adding through index arrays "
            "skips repeats, so use a loop or `np.add.at`.",
            like=lambda first, second, k: (
                _totals(_overlaps(first, second, k) > 0).max() / len(first)
            ),
        ),
        Mistake(
            "frame-indexed",
            "Your table is a DataFrame, which cannot be indexed by rows and columns as an array "
            "can. `.to_numpy()` turns it into an array.",
            when=lambda t: type(t.error).__name__ == "InvalidIndexError",
        ),
    ],
)


def _read_once(chunks: Sequence[Array]) -> Iterator[Array]:
    """The chunks as a reader gives them on a machine with room for only a few."""
    handed_out: list[weakref.ref[Array]] = []
    for chunk in chunks:
        if sum(earlier() is not None for earlier in handed_out) >= MOST_CHUNKS_HELD:
            raise MemoryError("there is no room for all the chunks at once")
        fresh = chunk.copy()
        handed_out.append(weakref.ref(fresh))
        yield fresh


def _on_stream(function: Function, chunks: Sequence[Array], centroids: Array) -> Any:
    return function(_read_once(chunks), centroids)


def _errors(chunks: Iterator[Array], centroids: Array) -> list[Array]:
    return [squared(chunk, centroids).min(1) for chunk in chunks]


def _streams(rng: Generator) -> Iterator[Case]:
    for sizes, k, d in (((3, 3, 1), 2, 1), ((1, 5), 3, 2), ((4,), 1, 3), ((2, 6, 3, 4) * 2, 4, 3)):
        X, centroids = points_and_centroids(rng, sum(sizes), k, d)
        yield np.split(X, np.cumsum(sizes)[:-1]), centroids


streamed_error = Exercise(
    name="streamed_error",
    reference=lambda chunks, centroids: np.concatenate(_errors(chunks, centroids)).mean(),
    observe=_on_stream,
    examples=[([np.array([[1.0], [2.0], [9.0]]), np.array([[14.0]])], np.array([[0.0], [10.0]]))],
    cases=_streams,
    hints=(
        "Look at the sizes of the chunks. How much does each point of the last one count?",
        "A mean of means is right only when all the groups are equally large. Carry two totals "
        "through the loop instead, and divide once at the end.",
    ),
    mistakes=[
        Mistake(
            "mean-of-means",
            "Every chunk has the same say in your result, so the points of a short chunk count "
            "for more than the others.",
            like=lambda chunks, C: np.mean([each.mean() for each in _errors(chunks, C)]),
        ),
        Mistake(
            "not-per-point",
            "You have the total. Divide it by the number of points in all the chunks.",
            like=(
                lambda chunks, C: np.concatenate(_errors(chunks, C)).sum(),
                lambda chunks, C: np.mean([each.sum() for each in _errors(chunks, C)]),
            ),
        ),
        Mistake(
            "one-chunk",
            "Only one chunk counts in your result. Add to the totals, and return after the loop.",
            like=(
                lambda chunks, C: _errors(chunks, C)[-1].mean(),
                lambda chunks, C: _errors(chunks, C)[0].mean(),
            ),
        ),
        Mistake(
            "not-squared",
            "You average distances. The error is the mean of the squared distances.",
            like=lambda chunks, C: np.sqrt(np.concatenate(_errors(chunks, C))).mean(),
        ),
        Mistake(
            "no-points-counted",
            "You divide by a count of no points. The chunks can be read only once, so count the "
            "points in the same loop that adds up their errors.",
            when=lambda t: isinstance(t.error, ZeroDivisionError) or np.isinf(t.got),
        ),
        Mistake(
            "chunks-kept",
            "You keep the chunks, which needs as much memory as the whole file. Take what you "
            "need from each, and let it go.",
            when=lambda t: isinstance(t.error, MemoryError),
        ),
        Mistake(
            "entries-counted",
            "You divide by the number of entries, which counts each point once for every feature."
            " Count the rows.",
            like=lambda chunks, C: np.concatenate(_errors(chunks, C)).mean() / C.shape[1],
        ),
        Mistake(
            "total-overwritten",
            "You count all the points, but keep the errors of the last chunk only. Add each "
            "chunk's errors to the total.",
            like=lambda chunks, C: (each := _errors(chunks, C))[-1].sum() / sum(map(len, each)),
        ),
    ],
)
