"""A uniform start."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...chance import is_plausible
from ...exercise import Case, Exercise, Function, Trial
from ...geometry import Array
from .draws import EITHER_START, Draws, draw, judge_draws, spread
from .odds import evenly


def _point_sets(rng: Generator) -> Iterator[Case]:
    for n, k, d in ((2, 1, 3), (6, 6, 1), (4, 1, 2), (5, 3, 1), (5, 2, 2), (14, 3, 2)):
        yield spread(rng, n, d), k, rng.spawn(1)[0]
    yield spread(rng, 120, 4) / 3 - 99, 60, rng.spawn(1)[0]
    yield spread(rng, 20, 2).astype(np.int64), 3, rng.spawn(1)[0]


def _observe(answer: Function, X: Array, k: int, rng: Generator) -> Draws | None:
    """A choice between two points shows a bias best, so it gets most calls."""
    calls = 40 if k == len(X) or len(X) > 15 else 1500 if len(X) == 2 else 400
    return draw(answer, X, k, rng, evenly, calls)


def _judge_uniform(trial: Trial) -> str | None:
    if problem := judge_draws(trial):
        return problem
    counts = np.bincount(trial.got.rows.ravel(), minlength=len(trial["X"]))
    if is_plausible(counts, np.full(len(counts), trial["k"] / len(counts)), len(trial.got.rows)):
        return None
    return f"Rows should be taken about equally often, but their counts were {counts.tolist()}."


random_centroids = Exercise(
    name="random_centroids",
    reference=lambda X, k, rng: rng.permutation(X)[:k],
    examples=[(np.array([[5.0, 9], [11, 7], [13, 8], [6, 12]]), 2, np.random.default_rng(0))],
    cases=_point_sets,
    observe=_observe,
    judge=_judge_uniform,
    from_scratch=True,
    hints=(
        "Draw k row numbers first, and then use them to index X.",
        "`rng.choice(n, size=k)` draws k numbers below n, but may draw the same one twice.",
        "The `replace` option of `rng.choice` rules out repeats.",
    ),
)
for symptom in EITHER_START:
    random_centroids.symptom(symptom)


@random_centroids.trait
def has_two_points(X: Array, k: int, rng: Generator) -> bool:
    """The choice is between two points, where a slight bias shows."""
    return len(X) == 2


@random_centroids.trait
def takes_every_row(X: Array, k: int, rng: Generator) -> bool:
    """`k` is the number of points."""
    return k == len(X)


@random_centroids.trait
def leaves_a_row(X: Array, k: int, rng: Generator) -> bool:
    """`k` is less than the number of points."""
    return k < len(X)


@random_centroids.symptom
def with_replacement(trial: Trial) -> bool:
    """One call can return the same row twice, which wastes a centroid. Are the rows drawn with
    replacement?"""
    return trial.got.are_rows and trial.got.repeats


@random_centroids.symptom
def rows_left_out(trial: Trial) -> bool | None:
    """Some rows never come up. Every row, from the first to the last, needs its chance."""
    if trial.error or len(trial["X"]) > 15:
        return None
    return trial.got.are_rows and len(np.unique(trial.got.rows)) < len(trial["X"])


@random_centroids.symptom
def uneven(trial: Trial) -> bool:
    """Some sets of rows come up more often than others. Every set should be equally likely,
    wherever its rows stand in X."""
    return trial.got.are_rows and not trial.got.repeats and trial.got.is_repeatable
