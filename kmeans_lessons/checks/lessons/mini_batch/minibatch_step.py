"""The mini-batch step, which keeps a running mean for each centroid."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array, has_ties, means, nearest, points_and_centroids


def _won(batch: Array, centroids: Array) -> Array:
    """How many points each centroid wins."""
    return np.bincount(nearest(batch, centroids), minlength=len(centroids))


def _at_once(batch: Array, centroids: Array, rates: Any) -> Array:
    """Each centroid that wins points, moved its share of the way to their mean."""
    way = means(batch, nearest(batch, centroids), centroids) - centroids
    return centroids + np.where(_won(batch, centroids), rates, 0)[:, None] * way


def _in_turn(batch: Array, centroids: Array, counts: Array, rate: Function) -> Array:
    """The centroids, moved a point at a time by ``rate(old count, points taken so far)``."""
    moved, taken = centroids.copy(), np.zeros_like(counts)
    for point, j in zip(batch, nearest(batch, centroids), strict=True):
        moved[j] += rate(counts[j], taken[j]) * (point - moved[j])
        taken[j] += 1
    return moved


def _step(batch: Array, centroids: Array, counts: Array) -> tuple[Array, Array]:
    won = _won(batch, centroids)
    return _at_once(batch, centroids, won / np.maximum(counts + won, 1)), counts + won


def _is_clear(batch: Array, centroids: Array, counts: Array) -> bool:
    return counts.dtype.kind == "i" and counts.min() >= 0 and not has_ties(batch, centroids)


def _shared_batch(
    rng: Generator, n: int, k: int, d: int, most: int = 9, whole: bool = False
) -> Case:
    """A batch of which every centroid wins a part, and counts from half of ``most`` up to it."""
    while True:
        batch, centroids = points_and_centroids(rng, n, k, d, whole=whole)
        if _won(batch, centroids).all():
            return batch, centroids.astype(float), rng.integers(most // 2, most + 1, size=k)


def _batches(rng: Generator) -> Iterator[Case]:
    """Over two thirds are ordinary, so a mistake is named whatever it does with a count of 0."""
    for size in ((3, 2, 1), (4, 1, 2), (5, 2, 3), (4, 4, 4), (7, 3, 2, 2), (60, 6, 5)):
        yield _shared_batch(rng, *size)
    for size in ((6, 2, 2), (9, 3, 1), (12, 2, 4)):
        yield _shared_batch(rng, *size, most=40)
    yield _shared_batch(rng, 30, 2, 2, most=3000)
    yield _shared_batch(rng, 9, 2, 3, whole=True)
    batch, centroids, counts = _shared_batch(rng, 8, 3, 3)
    yield batch * 1e12, centroids * 1e12, counts
    yield np.vstack([batch, batch[:3]]), centroids, counts
    yield *points_and_centroids(rng, 1, 4, 2), np.array([2, 7, 1, 4])
    yield batch, centroids, counts * 0
    far = np.vstack([centroids[0] + 90, centroids, centroids[0] - 90])
    yield batch, far, np.array([0, 3, 0, 1, 6])
    yield batch, far, np.array([5, 0, 2, 2, 0])
    # Whichever centroid moves first, it comes near enough to take the other's point.
    shift = rng.integers(9)
    yield np.c_[[9.0, 11.0, 12.0]] + shift, np.c_[[0.0, 20.0]] + shift, np.array([2, 1])


minibatch_step = Exercise(
    name="minibatch_step",
    reference=_step,
    returns=("centroids", "counts"),
    examples=[(np.array([[1.0], [4.0], [12.0]]), np.array([[0.0], [10.0]]), np.array([3, 4]))],
    cases=_batches,
    uses=["absorb_points"],
    may_change=["centroids", "counts"],
    from_scratch=True,
    tolerance=1e-5,
    valid=_is_clear,
    shapes={"batch": "n d", "counts": "k"},
    hints=(
        "Find the labels of the whole batch before you move anything.",
        "Then take one centroid at a time. Its new points are the rows of the batch with its "
        "label, and its count says how many old points it stands for.",
        "If it has new points, let `absorb_points` move it, using the old count. Only then add "
        "their number to the count.",
    ),
)


@minibatch_step.trait
def has_idle_centroid(batch: Array, centroids: Array, counts: Array) -> bool:
    """A centroid wins no point."""
    return not _won(batch, centroids).all()


@minibatch_step.trait
def has_count_of_zero(batch: Array, centroids: Array, counts: Array) -> bool:
    """A count is 0."""
    return not counts.all()


@minibatch_step.mistake
def counts_reset(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your new counts take no account of the old ones, so earlier batches are forgotten. Are this
    batch's points added to the counts that you are given?"""
    won = _won(batch, centroids)
    for old in (counts, counts * 0):
        moved = _step(batch, centroids, old)[0]
        yield from ((moved, won), (moved, np.where(won, won, counts)))
    yield _step(batch, centroids, np.ones_like(counts))


@minibatch_step.mistake
def batch_mean(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """A centroid that wins points lands on their mean, as if its count were 0. It should become the
    running mean of all the points that it was ever given."""
    for raised in (counts + _won(batch, centroids), counts):
        yield _at_once(batch, centroids, 1), raised


@minibatch_step.mistake
def rate_before_count(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your centroids are what comes of dividing by a count that lacks new points. Does the count
    that you divide by already include every point that is being added?"""
    won, (moved, raised) = _won(batch, centroids), _step(batch, centroids, counts)
    yield _in_turn(batch, centroids, counts, lambda old, taken: 1 / (old + taken)), raised
    yield _in_turn(batch, centroids, counts, lambda old, taken: 1 / max(old + taken, 1)), raised
    yield _in_turn(batch, centroids, counts, lambda old, taken: 1 / old), raised
    yield _in_turn(batch, centroids, counts, lambda old, taken: 1 / (old + 1)), raised
    for rates in (won / counts, won / (counts + 1), np.minimum(won / counts, 1), 1 / counts):
        yield _at_once(batch, centroids, rates), raised
    yield moved * np.where(won, raised / counts, 1)[:, None], raised


@minibatch_step.mistake
def counted_twice(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your centroids are what comes of giving the old centroid more weight than its old count. Is
    the count raised before it is used as that weight?"""
    won, (moved, raised) = _won(batch, centroids), _step(batch, centroids, counts)
    yield _step(batch, centroids, raised)[0], raised
    yield _in_turn(batch, centroids, counts, lambda old, taken: 1 / (old + taken + 2)), raised
    yield moved + centroids * (won / np.maximum(raised, 1))[:, None], raised


@minibatch_step.mistake
def batch_as_one_point(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """In your result a centroid's new points together weigh only as much as one. Each should count
    for itself."""
    won = _won(batch, centroids)
    for in_rate, in_count in ((won, won), (1, won), (1, won > 0)):
        yield _at_once(batch, centroids, 1 / (counts + in_rate)), counts + in_count


@minibatch_step.mistake
def counts_not_updated(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your counts fall behind: each should grow by one for every point that its centroid wins. Note
    that `counts[labels] += 1` adds only once where a label repeats."""
    moved, raised = _step(batch, centroids, counts)
    yield from ((moved, counts), (moved, np.minimum(raised, counts + 1)))
    yield _in_turn(batch, centroids, counts, lambda old, taken: 1 / (old + 1)), counts


@minibatch_step.mistake
def assigned_while_moving(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your result is what comes of assigning points to centroids that have already moved in this
    step. Is the whole batch assigned first, and only once?"""
    state = centroids, counts
    for point in batch:
        state = _step(point[None], *state)
    yield state
    for j in range(len(centroids)):
        moved, raised = _step(batch, centroids, counts)
        centroids[j], counts[j] = moved[j], raised[j]
    yield centroids, counts


@minibatch_step.mistake
def never_moves(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """The centroids that you return are the ones you were given. Is each update kept, and in the
    array that you return?"""
    yield from ((centroids, counts + _won(batch, centroids)), (centroids, counts))


@minibatch_step.mistake
def integer_array(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your centroids have lost their fractions. Are they written into an array of integers, or
    divided with `//`?"""
    moved, raised = _step(batch, centroids, counts)
    for whole in (moved.astype(batch.dtype), np.trunc(moved), np.floor(moved)):
        yield from ((whole, raised), (np.where(np.c_[raised > counts], whole, moved), raised))


@minibatch_step.mistake
def fixed_rate(batch: Array, centroids: Array, counts: Array) -> Iterator[Case]:
    """Your centroids move at a fixed rate, whatever their counts. A running mean moves less, the
    more points it already holds."""
    raised = counts + _won(batch, centroids)
    for rate in (0.01, 0.1, 0.5):
        yield _at_once(batch, centroids, rate), raised
        yield _in_turn(batch, centroids, counts, lambda *_, rate=rate: rate), raised


@minibatch_step.mistake
def swapped(batch: Array, centroids: Array, counts: Array) -> Case:
    """You return (counts, centroids). The centroids come first."""
    return _step(batch, centroids, counts)[::-1]


@minibatch_step.symptom
def counts_missing(trial: Trial) -> bool:
    """You return only the centroids. The next step needs the counts as well."""
    return difference(trial.got, trial.expected[0]) is None


@minibatch_step.symptom
def idle_centroid(trial: Trial) -> bool | None:
    """Your function goes wrong where a centroid wins no point of the batch. That centroid should
    keep its place and its count, even if the count is 0."""
    busy = _won(trial["batch"], trial["centroids"]) > 0
    if trial.error:  # With a batch of one point, its size may as well be the cause.
        return not busy.all() if len(trial["batch"]) > 1 else None
    parts = zip(trial.got, trial.expected, strict=True)
    are_right = (difference(np.asarray(got)[busy], right[busy]) is None for got, right in parts)
    return not busy.all() and all(are_right)
