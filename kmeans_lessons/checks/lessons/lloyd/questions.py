"""A start that empties a cluster, and the cost of a round."""

from __future__ import annotations

import numpy as np

from ...compare import as_numbers, shape_problem
from ...exercise import Exercise, Trial
from ...geometry import (
    Array,
    has_ties,
    means,
    nearest,
)
from ...questions import choice

ROW = np.array([[0.0], [2.0], [3.0], [9.0], [10.0], [12.0]])


def _start(trial: Trial) -> Array:
    return np.reshape(np.asarray(as_numbers(trial.got)), (3, 1))


def _sizes(centroids: Array) -> list[int]:
    return np.bincount(nearest(ROW, centroids), minlength=3).tolist()


def _is_clear(trial: Trial) -> bool:
    """Whether the answer is three positions that leave no doubt about any label."""
    is_three = shape_problem(trial.got, (3,)) is None
    return is_three and bool(np.isfinite(_start(trial)).all()) and not has_ties(ROW, _start(trial))


def _judge_emptying(trial: Trial) -> str | None:
    if problem := shape_problem(trial.got, (3,), "The start"):
        return problem
    if not np.isfinite(_start(trial)).all():
        return "Each position should be a finite number."
    before = _start(trial)
    after = means(ROW, nearest(ROW, before), before)
    if has_ties(ROW, before):
        return "A point is exactly halfway between two of your centroids. Move one a little."
    if 0 in _sizes(before) or 0 not in _sizes(after):
        return f"The clusters hold {_sizes(before)} points at first, and then {_sizes(after)}."
    return None


emptying_start = Exercise(
    name="emptying_start",
    is_value=True,
    judge=_judge_emptying,
    praise="A centroid at the mean of two distant points can be near to neither.",
    hints=(
        "Only the middle centroid can lose all its points. Which would you give it at first?",
        "Give it one point from each side of the wide gap, so that its mean falls in the gap.",
        "A border lies halfway between two centroids. You want one border between 2 and 3, and "
        "one between 9 and 10. A centroid may start outside the data.",
    ),
)


@emptying_start.symptom
def empty_from_the_start(trial: Trial) -> bool:
    """One of your centroids has no points to begin with. Each should win at least one point in the
    first assignment, and one should lose them all in the second."""
    return _is_clear(trial) and 0 in _sizes(_start(trial))


@emptying_start.symptom
def never_empties(trial: Trial) -> bool:
    """After one update all three clusters still have points. Look for a first cluster whose mean is
    far from every one of its own points."""
    return _is_clear(trial)


round_cost = choice(
    "round_cost",
    right="c",
    because="The work is n·k·d, and 10 × 2 × ½ = 10.",
    wrong={
        "a": "That leaves out the clusters. Every point is compared with every centroid, so "
        "twice the centroids means twice the distances.",
        "b": "That leaves out the features. Each distance adds one square for each feature, so "
        "half the features means half the work.",
        "d": "That would hold if points were compared with each other. They are compared only "
        "with the centroids, so the work grows with n and not with n².",
    },
    hints=(
        "How many entries has the table of distances, and how many squares go into each?",
        "The table has n·k entries of d squares each. Multiply the three changes.",
    ),
)
