"""The whole loop."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Function, Trial, Violation
from ...geometry import (
    Array,
    draw_clusters,
    has_ties,
    lloyd_path,
    nearest,
)

Stop = Callable[[Array], Any]
PARTS = ("centroids", "labels")
PLENTY = 99
LINE = np.array([[0.0], [1.0], [2.0], [10.0], [11.0], [12.0]])


def _settled(X: Array, centroids: Array, max_iter: int) -> tuple[Array, Array]:
    end = lloyd_path(X, centroids, max_iter)[-1]
    return end, nearest(X, end)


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


def _creeping(rng: Generator) -> Case:
    """A line with all the centroids at one end, which they leave slowly."""
    while True:
        X = np.c_[np.arange(100) + rng.uniform(0, 0.5, 100).round(2)]
        if _takes(X, X[:10], 35):
            return X, X[:10].copy()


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
    # Any test of the moves against a tolerance ends this one too soon.
    yield X * 1e-15, start * 1e-15, 50
    yield *_creeping(rng), 80
    yield LINE + shift, LINE[:2] + shift, PLENTY


def _is_clear(X: Array, centroids: Array, max_iter: int) -> bool:
    return not any(has_ties(X, each) for each in lloyd_path(X, centroids, max_iter))


def _calls_made(function: Function, *case: Any) -> int:
    """A measure of work that, unlike time, is the same on every run."""
    events: list[None] = []
    before = sys.getprofile()
    sys.setprofile(lambda *_: events.append(None))
    try:
        function(*case)
    finally:
        sys.setprofile(before)
    return len(events)


def _watch(answer: Function, X: Array, centroids: Array, max_iter: int) -> Any:
    """Call the answer. Rounds after the last change leave no mark on it, so count its work too."""
    start = centroids.copy()
    result = answer(X, centroids, max_iter)
    if max_iter == PLENTY and difference(result, _settled(X, start, PLENTY), parts=PARTS) is None:
        enough = len(lloyd_path(X, start))
        little, much = (_calls_made(answer, X, start.copy(), most) for most in (enough, PLENTY))
        if much > 5 * little:
            raise Violation(
                f"The labels stop changing within {enough} rounds, yet it does over five times as "
                f"much work with max_iter = {PLENTY} as with max_iter = {enough}."
            )
    return result


run_lloyd = Exercise(
    name="run_lloyd",
    reference=_settled,
    returns=PARTS,
    observe=_watch,
    examples=[(LINE, LINE[:2], 10), (LINE, LINE[:2], 1)],
    cases=_runs,
    uses=["squared_distances", "assign_clusters", "update_centroids", "compute_inertia"],
    may_change=["centroids"],
    from_scratch=True,
    picture=lambda ax, trial, result: draw_clusters(ax, trial["X"], result[1], result[0]),
    valid=_is_clear,
    shapes={"max_iter": "= rounds"},
    hints=(
        "Assign once before the loop. Then each round is an update followed by an assignment.",
        "Keep the labels of the round before. `np.array_equal` tells whether any has changed.",
        "In a `for` loop of `max_iter` rounds: update, assign, and `break` if the labels are the "
        "same as before. However the loop ends, the last thing it did was to assign.",
    ),
)


@run_lloyd.trait
def empties_a_cluster(X: Array, centroids: Array, max_iter: int) -> bool:
    """A cluster is empty in some round."""
    path = lloyd_path(X, centroids, max_iter)
    return any(len(set(nearest(X, each))) < len(centroids) for each in path)


@run_lloyd.trait
def is_cut_short(X: Array, centroids: Array, max_iter: int) -> bool:
    """`max_iter` ends the loop."""
    return len(lloyd_path(X, centroids)) > max_iter + 1


def _stopped(X: Array, start: Array, rounds: int, stop: Stop) -> Iterator[Case]:
    """A loop that ends on ``stop(move)``, in each way that such a loop is written.

    It may leave before or after it keeps the last update, and may or may not assign once more.
    """
    *_, before, after = lloyd_path(X, start, rounds, stop)
    yield after, nearest(X, after)
    yield after, nearest(X, before)
    end = before if stop(after - before) else after
    yield end, nearest(X, end)


@run_lloyd.mistake
def stale_labels(X: Array, centroids: Array, max_iter: int) -> Case:
    """Your labels are those from before the last update, so some are not the nearest of the
    centroids that you return. The last step should be an assignment."""
    *_, before, after = lloyd_path(X, centroids, max_iter)
    return after, nearest(X, before)


@run_lloyd.mistake
def one_round(X: Array, centroids: Array, max_iter: int) -> Iterator[Case]:
    """Your centroids get no further than one update takes them. Does each round work from the
    newest labels and centroids? Does the loop end early, at a `return` inside it, or because 'old'
    and 'new' name the same array?"""
    yield from _stopped(X, centroids, 1, lambda move: False)


@run_lloyd.mistake
def never_updates(X: Array, centroids: Array, max_iter: int) -> Case:
    """The centroids that you return are the ones you were given. Is each update kept, and does the
    loop get as far as one?"""
    return centroids, nearest(X, centroids)


@run_lloyd.mistake
def any_still(X: Array, centroids: Array, max_iter: int) -> Iterator[Case]:
    """Your result is from the first round in which some part of the centroids held still. Does
    your test for stopping ask about all of them?"""
    yield from _stopped(X, centroids, max_iter, lambda move: (move == 0).all(1).any())
    yield from _stopped(X, centroids, max_iter, lambda move: (move == 0).any())
    yield from _stopped(X, centroids, max_iter, lambda move: not move[0].any())
    yield from _stopped(X, centroids, max_iter, lambda move: not move[-1].any())


@run_lloyd.mistake
def signed_shift(X: Array, centroids: Array, max_iter: int) -> Iterator[Case]:
    """Your result is from a round in which the centroids were still moving, but in one direction
    or in ways that cancel. Does your test for stopping look at moves with their signs? Compare the
    labels."""
    yield from _stopped(X, centroids, max_iter, lambda move: move.sum() < 1e-9)
    yield from _stopped(X, centroids, max_iter, lambda move: move.sum() > -1e-9)
    yield from _stopped(X, centroids, max_iter, lambda move: move.max() < 1e-9)
    yield from _stopped(X, centroids, max_iter, lambda move: move.min() > -1e-9)
    yield from _stopped(X, centroids, max_iter, lambda move: abs(move.sum()) < 1e-9)


@run_lloyd.mistake
def sizes_watched(X: Array, centroids: Array, max_iter: int) -> Case:
    """Your result is from the first round in which no cluster changed its size. Points can change
    places all the same: does your test for stopping compare the labels themselves?"""
    path = lloyd_path(X, centroids, max_iter)
    sizes = [np.bincount(nearest(X, each)).tolist() for each in path]
    last = next((i for i in range(1, len(path)) if sizes[i] == sizes[i - 1]), -1)
    return path[last], nearest(X, path[last])


@run_lloyd.mistake
def zero_labels(X: Array, centroids: Array, max_iter: int) -> Case:
    """When every point starts nearest to centroid 0, your centroids never move. Do the 'old' labels
    start as zeros, so that the first assignment looks like no change?"""
    return _settled(X, centroids, max_iter if nearest(X, centroids).any() else 0)


@run_lloyd.mistake
def max_iter_ignored(X: Array, centroids: Array, max_iter: int) -> Case:
    """Your result is the fully settled one, even where `max_iter` should have ended the loop
    sooner. It may make that many updates at most."""
    return _settled(X, centroids, 1000)


@run_lloyd.mistake
def fixed_rounds(X: Array, centroids: Array, max_iter: int) -> Iterator[Case]:
    """Your result is that of a loop with a limit of its own on the number of rounds. Only
    `max_iter` and the labels should end it."""
    path = lloyd_path(X, centroids)
    for limit in (5, 10, 20, 25, 30):
        for rounds in (limit, min(limit, max_iter)):
            end = path[: rounds + 1][-1]
            yield end, nearest(X, end)


@run_lloyd.mistake
def off_by_one(X: Array, centroids: Array, max_iter: int) -> Iterator[Case]:
    """Where `max_iter` ends the loop, your result is from one update too many or too few."""
    yield _settled(X, centroids, max_iter + 1)
    yield _settled(X, centroids, max_iter - 1)


@run_lloyd.symptom
def swapped(trial: Trial) -> bool:
    """You return (labels, centroids). The centroids come first."""
    return difference(trial.got[::-1], trial.expected, parts=PARTS) is None


@run_lloyd.symptom
def no_early_stop(trial: Trial) -> bool:
    """Your result is right, but your function keeps working after the labels have stopped changing.
    Is there a test for that, and can it come true?"""
    return isinstance(trial.error, Violation)


@run_lloyd.symptom
def tolerance(trial: Trial) -> bool:
    """On data in tiny units, your result is from a round before the labels have settled. Do you
    stop when the moves are small, as with `np.allclose`? Stop when no label changes."""
    earlier = lloyd_path(*trial.inputs.values())[:-1]
    is_early = any(difference(trial.got[0], each) is None for each in earlier)
    return is_early and np.abs(trial["X"]).max() < 0.01
