"""The whole loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import (
    Array,
    draw_clusters,
    has_ties,
    lloyd_path,
    nearest,
)

Stop = Callable[[Array], Any]


def _never(_move: Array) -> bool:
    return False


def _settled(X: Array, centroids: Array, max_iter: int) -> tuple[Array, Array]:
    end = lloyd_path(X, centroids, max_iter)[-1]
    return end, nearest(X, end)


def _loops(
    *stops: Stop, rounds: Callable[[int], int] = lambda max_iter: max_iter
) -> list[Function]:
    """Loops with a wrong stopping rule or count, in each way that such a loop is written.

    It may leave before or after it keeps the last update, and may or may not assign once more.
    """

    def loop(stop: Stop, keeps: bool, assigns: bool, X: Array, start: Array, most: int) -> Case:
        *_, before, after = lloyd_path(X, start, rounds(most), stop)
        end = after if keeps or not stop(after - before) else before
        return end, nearest(X, end if assigns else before)

    styles = ((True, True), (True, False), (False, True))
    return [partial(loop, stop, *style) for stop in stops for style in styles]


def _takes(X: Array, start: Array, rounds: int) -> bool:
    """Whether the loop needs this many rounds or more, and meets no tie."""
    path = lloyd_path(X, start)
    return len(path) > rounds + 1 and not any(has_ties(X, centroids) for centroids in path)


def _run(rng: Generator, n: int, k: int, d: int, rounds: int, whole: bool = False) -> Case:
    """Points, and a start in one corner of them, that take this many rounds."""
    while True:
        X = rng.uniform(-20, 20, size=(n, d)).round(0 if whole else 2)
        X = X.astype(np.int64) if whole else X
        start = X[np.argsort(X.sum(1))[:k]]
        if _takes(X, start, rounds):
            return X, start


def _seesaw(rng: Generator) -> Case:
    """Points and their mirror images: the border turns, but the clusters' sizes never change."""
    while True:
        half = (rng.normal(size=(10, 2)) * [9, 5]).round(2)
        X, start = np.vstack([half, -half]), np.array([[0.5, 4.0], [-0.5, -4.0]])
        if _takes(X, start, 3):
            return X, start


def _runs(rng: Generator) -> Iterator[Case]:
    for n, k, d in ((9, 2, 1), (14, 3, 2), (25, 4, 3)):
        X, start = _run(rng, n, k, d, rounds=4)
        yield from ((X, start, most) for most in (1, 2, 50))
        yield -X, -start, 50
    yield *_run(rng, 12, 3, 2, rounds=3, whole=True), 50
    X, start = _run(rng, 60, 5, 1, rounds=14)
    yield from ((X, start, most) for most in (12, 100))
    yield *_seesaw(rng), 50
    emptied, shift = np.c_[[0.0, 5, 7, 20, 22, 26]], rng.integers(-9, 9)
    yield emptied + shift, np.c_[[-3.0, 15, 28]] + shift, 50
    X, start = _run(rng, 10, 2, 2, rounds=4)
    yield X, start[:1], 20
    yield X, np.vstack([start[:1], [[90.0, -80.0]], start[1:]]), 50
    yield np.vstack([X, X[:1] + 200]), np.vstack([start, X[:1] + 200]), 50
    yield np.vstack([X + 50, -X - 50]), np.vstack([start + 50, -start - 50]), 50
    yield np.column_stack([X, np.ones(10)]), np.column_stack([start, np.ones(2)]), 50
    yield X * 1e7, start * 1e7, 50
    # Moves of 3e-5 are small beside a usual tolerance, and large beside any rounding.
    moves = [np.abs(after - before).max() for before, after in pairwise(lloyd_path(X, start)[:-2])]
    yield X * 3e-5 / min(moves), start * 3e-5 / min(moves), 50


LINE = np.array([[0.0], [1.0], [2.0], [10.0], [11.0], [12.0]])

run_lloyd = Exercise(
    name="run_lloyd",
    reference=_settled,
    returns=("centroids", "labels"),
    examples=[(LINE, LINE[:2], 10), (LINE, LINE[:2], 1)],
    cases=_runs,
    uses=["squared_distances", "assign_clusters", "update_centroids", "compute_inertia"],
    may_change=["centroids"],
    from_scratch=True,
    picture=lambda ax, trial, result: draw_clusters(ax, trial["X"], result[1], result[0]),
    hints=(
        "Assign once before the loop. Then each round is an update followed by an assignment.",
        "Keep the labels of the round before. `np.array_equal` tells whether any has changed.",
        "In a `for` loop of `max_iter` rounds: update, assign, and `break` if the labels are the "
        "same as before. However the loop ends, the last thing it did was to assign.",
    ),
    mistakes=[
        Mistake(
            "stale-labels",
            "Your labels are from before the last update, so some are not the nearest of the "
            "centroids that you return. The last step should be an assignment.",
            like=_loops(_never)[1],
        ),
        Mistake(
            "one-round",
            "Your loop ends after its first update. Do 'old' and 'new' name the same array, so "
            "that they always look equal? Or is a `return` or `break` inside the loop too early?",
            like=_loops(lambda move: True)[:2],
        ),
        Mistake(
            "never-updates",
            "The centroids that you return are the ones you were given. Keep each update.",
            like=lambda X, C, most: (C, nearest(X, C)),
        ),
        Mistake(
            "any-still",
            "Your loop stops as soon as something holds still. It should go on until all do.",
            like=_loops(
                lambda move: (move == 0).all(1).any(),
                lambda move: (move == 0).any(),
                lambda move: not move[0].any(),
                lambda move: not move[-1].any(),
            ),
        ),
        Mistake(
            "signed-shift",
            "Your loop stops while centroids are still moving: moves in the negative direction "
            "count as none, or cancel others. Compare labels, or the sizes of the moves.",
            like=_loops(
                lambda move: move.sum() < 1e-9,
                lambda move: move.sum() > -1e-9,
                lambda move: move.max() < 1e-9,
                lambda move: move.min() > -1e-9,
                lambda move: abs(move.sum()) < 1e-9,
            ),
        ),
        Mistake(
            "max-iter-ignored",
            "Your loop runs on past `max_iter`. It may make that many updates at most.",
            like=_loops(_never, rounds=lambda most: 1000)[0],
        ),
        Mistake(
            "fixed-rounds",
            "Your loop has its own fixed number of rounds. Use `max_iter`, and the labels.",
            like=_loops(_never, rounds=lambda most: 10)[:2]
            + _loops(_never, rounds=lambda most: min(most, 10))[:1],
        ),
        Mistake(
            "off-by-one",
            "When `max_iter` ends your loop, it has made one update too many or too few.",
            like=(
                lambda X, C, most: _settled(X, C, most + 1),
                lambda X, C, most: _settled(X, C, most - 1),
            ),
        ),
        Mistake(
            "swapped",
            "You return (labels, centroids). The centroids come first.",
            when=lambda t: np.array_equal(np.ravel(t.got[0]), t.expected[1]),
        ),
        Mistake(
            "tolerance",
            "Your loop stops when the moves are small, which is too soon for data in small "
            "units. Stop when no label changes.",
            when=lambda t: (
                np.abs(t["X"]).max() < 0.01 and np.shape(t.got[0]) == t.expected[0].shape
            ),
        ),
    ],
)
