"""Falling into a local minimum, and two ways out: restarts and swaps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array, has_ties, lloyd_path, nearest, points_and_centroids, squared


def _inertia(X: Array, centroids: Array) -> float:
    return float(squared(X, centroids).min(1).sum())


def _rows(trial: Trial) -> Array:
    return np.asarray(as_numbers(trial.got, 1))


def _judge_trap(trial: Trial) -> str | None:
    from .... import data

    if problem := shape_problem(trial.got, (3,), "The list"):
        return problem
    if not np.isin(_rows(trial), range(9)).all() or len(set(_rows(trial))) < 3:
        return "Give three different row numbers, each from 0 to 8."
    nine = data.nine_points()
    end = lloyd_path(nine, nine[_rows(trial).astype(int)])[-1]
    labels = nearest(nine, end)
    if len(set(labels[:6])) == 1:
        return None
    if np.array_equal(np.bincount(labels), [3, 3, 3]):
        return "From these rows, Lloyd's algorithm finds the three groups."
    return "From these rows, the two lower groups are not merged."


trapped_start = Exercise(
    name="trapped_start",
    is_value=True,
    judge=_judge_trap,
    praise="No round can carry a centroid across empty space.",
    hints=(
        "A trap has two centroids in one group, and one centroid serving two groups.",
        "Which group is so far from the others that a spare centroid could never leave it?",
        "Take two of your three rows from the group at the top right.",
    ),
    mistakes=[
        Mistake(
            "escapes",
            "From that start, the algorithm finds the three groups. Put a spare centroid where "
            "the points of no other group can pull it away.",
            when=lambda t: "finds the three groups" in str(t.problem),
        ),
        Mistake(
            "border-only",
            "That is a local minimum, but a mild one: only a border is misplaced. Make two "
            "whole groups share one centroid.",
            when=lambda t: "not merged" in str(t.problem),
        ),
    ],
)


def _ends(X: Array, starts: Array) -> tuple[Array, Array]:
    """The final centroids of each start, and their inertias."""
    ends = np.array([lloyd_path(X, start)[-1] for start in starts])
    return ends, np.array([_inertia(X, end) for end in ends])


def _lowest(X: Array, starts: Array) -> Array:
    ends, inertias = _ends(X, starts)
    return ends[inertias.argmin()]


def _last_to_beat(bars: Any, X: Array, starts: Array) -> Array:
    ends, inertias = _ends(X, starts)
    return ends[np.flatnonzero(inertias < bars(inertias))[-1]]


def _contests(rng: Generator) -> Iterator[Case]:
    """Starts that all end differently, with the winner first, last and in between."""
    for ranks, d, scale in (
        ([0], 2, 1),
        ([0, 2, 1], 1, 1),
        ([2, 1, 0], 2, 1e-2),
        ([2, 0, 3, 1], 2, 1),
        ([3, 0, 2, 1], 3, 1e6),
    ):
        while True:
            X = points_and_centroids(rng, 12, 1, d)[0]
            starts = np.array([rng.permutation(X)[:4] for _ in range(8)])
            steady = [s for s in starts if not any(has_ties(X, c) for c in lloyd_path(X, s))]
            inertias = _ends(X, np.array(steady))[1]
            different = np.unique(inertias.round(2), return_index=True)[1]
            if len(different) > max(ranks):
                yield X * scale, np.array(steady)[different[ranks]] * scale
                break


RECTANGLE = np.array([[0.0, 0.0], [0.0, 1.0], [4.0, 0.0], [4.0, 1.0]])

best_restart = Exercise(
    name="best_restart",
    reference=_lowest,
    examples=[
        (RECTANGLE, np.array([[[2.0, 0], [2, 1]], [[-3, 0], [6, 0]], [[1, 1], [1, 0]]])),
    ],
    cases=_contests,
    hints=(
        "`lloyd(X, start)` returns a result with `.centroids` and `.inertia`.",
        "Run every start to its end first, and only then compare.",
        "Collect the results in a list. `min` takes a `key` function that says what to compare.",
    ),
    mistakes=[
        Mistake(
            "highest-kept",
            "You keep the run with the highest inertia. Lower is better.",
            like=lambda X, starts: (both := _ends(X, starts))[0][both[1].argmax()],
        ),
        Mistake(
            "last-kept",
            "You return the last run, whatever its inertia. Is the best score so far updated?",
            like=lambda X, starts: _ends(X, starts[-1:])[0][0],
        ),
        Mistake(
            "first-kept",
            "You return the first run without trying the rest. Is `return` inside the loop?",
            like=lambda X, starts: _ends(X, starts[:1])[0][0],
        ),
        Mistake(
            "wrong-bar",
            "You compare each run with the first or the previous one, not with the best so far.",
            like=(
                lambda *case: _last_to_beat(lambda j: np.r_[np.inf, j[:-1]], *case),
                lambda *case: _last_to_beat(lambda j: np.r_[np.inf, j[[0] * (len(j) - 1)]], *case),
            ),
        ),
        Mistake(
            "start-returned",
            "You return the winning start. Return the centroids that it ends with.",
            like=lambda X, starts: starts[_ends(X, starts)[1].argmin()],
        ),
        Mistake(
            "judged-at-the-start",
            "You rank the starts before running them. A start that looks worse may end better.",
            like=lambda X, starts: lloyd_path(X, min(starts, key=lambda s: _inertia(X, s)))[-1],
        ),
        Mistake(
            "underscore",
            "The result of `lloyd` has `inertia` and `centroids`, with no underscore. "
            "`inertia_` and `cluster_centers_` are scikit-learn's names.",
            when=lambda t: getattr(t.error, "name", "") in ("inertia_", "cluster_centers_"),
        ),
        Mistake(
            "whole-result",
            "You return the whole result of `lloyd`. Return its centroids.",
            when=lambda t: hasattr(t.got, "centroids"),
        ),
    ],
)

restarts_needed = Exercise(
    name="restarts_needed",
    is_value=True,
    reference=lambda: np.ceil(np.log(0.01) / np.log(0.8)),
    praise="Twenty starts all fail 1.2% of the time, and twenty-one 0.9%.",
    hints=(
        "Restarts fail only if every one of them fails. What is the chance that one fails?",
        "All of m starts fail with chance 0.8 to the power m. Try values of m in a new cell.",
    ),
    mistakes=[
        Mistake(
            "chances-added",
            "Five starts give one success on average, but chances do not add up to certainty: "
            "all five fail a third of the time.",
            like=lambda: 5,
        ),
        Mistake(
            "success-for-failure",
            "That is how soon it becomes unlikely that every start succeeds. You want it to be "
            "unlikely that every start fails.",
            like=lambda: 3,
        ),
        Mistake(
            "rounded-down",
            "Close, but that leaves the chance of failure just above 1%. Starts come in whole "
            "numbers, so round up.",
            when=lambda t: 20 <= t.got < 21,
        ),
    ],
)


def _without_each(X: Array, centroids: Array) -> Array:
    return np.array([_inertia(X, np.delete(centroids, j, 0)) for j in range(len(centroids))])


def _totals(X: Array, centroids: Array, amounts: Any) -> Array:
    """For each cluster, the total of ``amounts(nearest, second nearest)`` over its points."""
    first, second = np.sort(squared(X, centroids))[:, :2].T
    return np.bincount(nearest(X, centroids), amounts(first, second), len(centroids))


def _centroid_sets(rng: Generator) -> Iterator[Case]:
    for size in ((5, 2, 1), (7, 3, 2), (4, 4, 4), (25, 6, 3)):
        yield points_and_centroids(rng, *size)
    X, centroids = points_and_centroids(rng, 8, 3, 2, whole=True)
    yield X, centroids
    yield X * 1e6, centroids * 1e6
    yield X, np.vstack([centroids, [[400, 300]]])


removal_costs = Exercise(
    name="removal_costs",
    reference=lambda X, centroids: _totals(X, centroids, lambda first, second: second - first),
    examples=[(np.array([[0.0], [2.0], [9.0], [14.0]]), np.array([[0.0], [2.0], [11.0]]))],
    cases=_centroid_sets,
    from_scratch=True,
    hints=(
        "From the table of squared distances, the inertia is the sum of each row's minimum.",
        "Removing centroid j removes column j of the table; `np.delete` can do that.",
        "For each j, find the inertia of the table without column j, and subtract the inertia "
        "of the whole table.",
    ),
    mistakes=[
        Mistake(
            "total-for-rise",
            "You return the whole inertia after each removal. The cost is how much it rises.",
            like=_without_each,
        ),
        Mistake(
            "old-distance-kept",
            "You count the moved points' new squared distances, but not that their old ones "
            "drop out of the inertia.",
            like=lambda X, C: _totals(X, C, lambda first, second: second),
        ),
        Mistake(
            "own-error",
            "You return each cluster's share of the inertia. The cost depends on where its "
            "points would go instead.",
            like=lambda X, C: _totals(X, C, lambda first, second: first),
        ),
        Mistake(
            "not-squared",
            "You work with distances. Inertia is made of squared distances.",
            like=lambda X, C: _totals(X, C, lambda first, second: second**0.5 - first**0.5),
        ),
        Mistake(
            "sign-flipped",
            "Your costs are negative. Subtract the old inertia from the new one.",
            like=lambda X, C: _inertia(X, C) - _without_each(X, C),
        ),
        Mistake(
            "idle-centroid-missing",
            "A centroid with no points is missing from your result. It needs an entry too.",
            like=(
                lambda X, C: (_without_each(X, C) - _inertia(X, C))[np.unique(nearest(X, C))],
                lambda X, C: (_without_each(X, C) - _inertia(X, C))[: nearest(X, C).max() + 1],
            ),
        ),
    ],
)
