"""The mini-batch step, which keeps a running mean for each centroid."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import Array, means, nearest, points_and_centroids
from .mean import Rate, fair_rate


def _sizes(batch: Array, centroids: Array) -> Array:
    return np.bincount(nearest(batch, centroids), minlength=len(centroids))


def _at_once(rate: Rate, batch: Array, centroids: Array, counts: Array) -> tuple[Array, Array]:
    """Move each centroid part of the way to the mean of its share of the batch."""
    labels = nearest(batch, centroids)
    sizes = np.bincount(labels, minlength=len(counts))
    way = means(batch, labels, centroids) - centroids
    return centroids + np.reshape(rate(counts, sizes), (-1, 1)) * way, counts + sizes


def _step(batch: Array, centroids: Array, counts: Array) -> tuple[Array, Array]:
    return _at_once(fair_rate, batch, centroids, counts)


def _in_turn(
    rate: Rate, batch: Array, centroids: Array, counts: Array, *, reassigns: bool = False
) -> tuple[Array, Array]:
    """Move a point at a time. ``rate`` is given the old count and the point's place in its turn."""
    moved, taken = centroids.copy(), np.zeros_like(counts)
    for point, label in zip(batch, nearest(batch, centroids), strict=True):
        j = nearest([point], moved)[0] if reassigns else label
        taken[j] += 1
        moved[j] += rate(counts[j], taken[j]) * (point - moved[j])
    return moved, counts + taken


_reassigning = partial(_in_turn, lambda old, place: 1 / (old + place), reassigns=True)


def _shared_batch(rng: Generator, n: int, k: int, d: int, most: int = 9) -> Case:
    """A batch of which every centroid wins a part, and counts from 1 to ``most``."""
    while True:
        batch, centroids = points_and_centroids(rng, n, k, d)
        if _sizes(batch, centroids).all():
            return batch, centroids, rng.integers(1, most + 1, size=k)


def _batches(rng: Generator) -> Iterator[Case]:
    """Over two thirds are ordinary, so a mistake is named whatever it does with a count of 0."""
    for size in ((3, 2, 1), (4, 1, 2), (5, 2, 3), (4, 4, 4), (7, 3, 2), (40, 6, 5)):
        yield _shared_batch(rng, *size)
    for size in ((6, 2, 2), (9, 3, 1), (12, 2, 4)):
        yield _shared_batch(rng, *size, most=40)
    yield _shared_batch(rng, 30, 2, 2, most=3000)
    batch, centroids, counts = _shared_batch(rng, 8, 3, 3)
    yield batch * 1e12, centroids * 1e12, counts
    yield np.vstack([batch, batch[:3]]), centroids, counts
    yield *points_and_centroids(rng, 1, 4, 2), np.array([2, 7, 1, 4])
    whole, near = points_and_centroids(rng, 9, 2, 2, whole=True)
    yield whole, near.astype(float), counts[:2]
    yield batch, centroids, counts * 0
    far = np.vstack([centroids[0] + 90, centroids, centroids[0] - 90])
    yield batch, far, np.array([0, 3, 0, 1, 6])
    yield batch, far, np.array([5, 0, 2, 2, 0])
    while True:
        case = _shared_batch(rng, 8, 3, 2, most=2)
        if not np.array_equal(_reassigning(*case)[1], _step(*case)[1]):
            yield case
            return


def _recounted(count: Function, step: Function = _step) -> Function:
    """A step whose counts come back as ``count(old counts, sizes in this batch)``."""
    return lambda B, C, counts: (step(B, C, counts)[0], count(counts, _sizes(B, C)))


def _only_idle_moved(trial: Trial) -> bool:
    busy = _sizes(trial["batch"], trial["centroids"]) > 0
    if trial.error:
        return not busy.all()
    right = np.isclose(np.asarray(trial.got[0], dtype=float), trial.expected[0]).all(1)
    return bool(right[busy].all() and not right.all())


def _divided_by_old_count(batch: Array, centroids: Array, counts: Array) -> tuple[Array, Array]:
    moved, raised = _step(batch, centroids, counts)
    return moved * (raised / counts)[:, None], raised


def _weighted_by_new_count(batch: Array, centroids: Array, counts: Array) -> tuple[Array, Array]:
    moved, raised = _step(batch, centroids, counts)
    return moved + centroids * (1 - counts / raised)[:, None], raised


_replacing = partial(_at_once, lambda old, new: 1)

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
    hints=(
        "Find the labels of the whole batch before you move anything.",
        "Then take one centroid at a time. Its new points are the rows of the batch with its "
        "label, and its count says how many old points it stands for.",
        "If it has new points, let `absorb_points` move it, using the old count. Only then add "
        "their number to the count.",
    ),
    mistakes=[
        Mistake(
            "counts-reset",
            "Your counts start again with each batch, so earlier batches are forgotten. Add this "
            "batch's points to the counts that you are given.",
            like=[
                lambda B, C, counts: _step(B, C, counts * 0),
                lambda B, C, counts: _step(B, C, counts * 0 + 1),
                _recounted(lambda old, new: new),
            ],
        ),
        Mistake(
            "batch-mean",
            "Each centroid is replaced by the mean of its points in this batch, as if its count "
            "were reset to 0. It should be the running mean of all the points it was ever given.",
            like=[_replacing, _recounted(lambda old, new: old, _replacing)],
        ),
        Mistake(
            "rate-before-count",
            "Your rate is taken before the count is updated. Divide by a count that already "
            "includes the new points.",
            like=[
                partial(_in_turn, lambda old, place: 1 / (old + place - 1)),
                partial(_in_turn, lambda old, place: 1 / np.maximum(old + place - 1, 1)),
                partial(_in_turn, lambda old, place: 1 / old),
                partial(_in_turn, lambda old, place: 1 / (old + 1)),
                partial(_at_once, lambda old, new: new / old),
                partial(_at_once, lambda old, new: new / (old + 1)),
                partial(_at_once, lambda old, new: np.minimum(new / old, 1)),
                partial(_at_once, lambda old, new: 1 / old),
                partial(_in_turn, lambda old, place: 1 / (old + place - 1), reassigns=True),
                _divided_by_old_count,
            ],
        ),
        Mistake(
            "counted-twice",
            "You raise the count first, and the new points are then treated as old ones too. The "
            "old centroid should weigh only as much as its old count.",
            like=[
                partial(_at_once, lambda old, new: new / (old + 2 * new)),
                partial(_in_turn, lambda old, place: 1 / (old + place + 1)),
                _weighted_by_new_count,
            ],
        ),
        Mistake(
            "batch-as-one-point",
            "A centroid's new points weigh as one point together. Each should count for itself.",
            like=[
                partial(_at_once, lambda old, new: 1 / (old + new)),
                partial(_at_once, lambda old, new: 1 / (old + 1)),
                _recounted(
                    lambda old, new: old + (new > 0), partial(_at_once, lambda o, n: 1 / (o + 1))
                ),
            ],
        ),
        Mistake(
            "counts-not-updated",
            "Your counts fall behind: each should grow by one for every point that it wins. "
            "Note that `counts[labels] += 1` adds only once where a label repeats.",
            like=[
                _recounted(lambda old, new: old),
                _recounted(lambda old, new: old + (new > 0)),
                _recounted(lambda old, new: old, partial(_in_turn, lambda old, _: 1 / (old + 1))),
            ],
        ),
        Mistake(
            "assigned-while-moving",
            "You assign each point to centroids that earlier points of the batch have already "
            "moved. Assign the whole batch first.",
            like=_reassigning,
        ),
        Mistake(
            "never-moves",
            "The centroids that you return are the ones you were given. Keep each update.",
            like=partial(_at_once, lambda old, new: 0),
        ),
        Mistake(
            "swapped",
            "You return (counts, centroids). The centroids come first.",
            when=lambda t: np.array_equal(t.got[0], t.expected[1]),
        ),
        Mistake(
            "counts-missing",
            "You return only the centroids. The next step needs the counts as well.",
            when=lambda t: np.allclose(t.got, t.expected[0]),
        ),
        Mistake(
            "idle-centroid",
            "A centroid that wins no point of the batch goes wrong. It should stay where it is, "
            "even if its count is 0.",
            when=_only_idle_moved,
        ),
        Mistake(
            "fixed-rate",
            "Your centroids move at a fixed rate, whatever their counts. A running mean moves "
            "less, the more points it already holds.",
            like=[
                partial(way, partial(lambda rate, old, new: rate, rate))
                for way in (_at_once, _in_turn)
                for rate in (0.01, 0.1, 0.5)
            ],
        ),
    ],
)
