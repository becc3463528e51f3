"""A start that is a trap, and the number of restarts."""

from __future__ import annotations

import numpy as np

from ...compare import as_numbers, shape_problem
from ...exercise import Exercise, Trial
from ...geometry import Array, lloyd_path, nearest
from ...groupings import same_groups


def _final_labels(trial: Trial) -> Array:
    from .... import data

    nine = data.nine_points()
    rows = np.asarray(as_numbers(trial.got, 1)).astype(int)
    return nearest(nine, lloyd_path(nine, nine[rows])[-1])


def _not_a_start(trial: Trial) -> str | None:
    if shape_problem(trial.got, (3,)):
        return "Give a list of three row numbers, in square brackets and without quotes."
    rows = np.asarray(as_numbers(trial.got, 1))
    if outside := [row for row in rows if row not in range(9)]:
        return f"There is no row {outside[0]:g}. The rows are numbered 0 to 8."
    return "A row appears more than once. Give three different ones." if len({*rows}) < 3 else None


def _judge_trap(trial: Trial) -> str | None:
    if problem := _not_a_start(trial):
        return problem
    is_merged = len(set(_final_labels(trial)[:6])) == 1
    return None if is_merged else "From these rows, no two groups are merged."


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
)


@trapped_start.symptom
def escapes(trial: Trial) -> bool:
    """From that start, the algorithm finds the three groups. Put a spare centroid where the points
    of no other group can pull it away."""
    return not _not_a_start(trial) and same_groups(_final_labels(trial), np.arange(9) // 3)


@trapped_start.symptom
def border_only(trial: Trial) -> bool:
    """That start ends in a local minimum, but a mild one: only a border is misplaced. Make two
    whole groups share one centroid."""
    return not _not_a_start(trial)


restarts_needed = Exercise(
    name="restarts_needed",
    is_value=True,
    reference=lambda: np.ceil(np.log(0.01) / np.log(0.8)),
    praise="Twenty starts all fail 1.2% of the time, and twenty-one 0.9%.",
    hints=(
        "Restarts fail only if every one of them fails. What is the chance that one fails?",
        "All of m starts fail with chance 0.8 to the power m. Try values of m in a new cell.",
    ),
)


@restarts_needed.mistake
def chances_added() -> int:
    """Five starts give one success on average, but chances do not add up to certainty: all five
    fail a third of the time."""
    return 5


@restarts_needed.mistake
def success_for_failure() -> int:
    """That is how soon it becomes unlikely that every start succeeds. You want it to be unlikely
    that every start fails."""
    return 3


@restarts_needed.mistake
def rounded_down() -> int:
    """With that many starts, the chance that they all fail is still above 1%. Was a fraction
    rounded down, or did a count stop too soon?"""
    return 20


@restarts_needed.symptom
def not_whole(trial: Trial) -> bool:
    """Starts come in whole numbers. Give the smallest whole number of them that is enough."""
    return float(trial.got % 1) > 0


@restarts_needed.symptom
def too_few(trial: Trial) -> bool:
    """With that many starts, the chance that they all fail is still above 1%. What is the chance
    that a single start fails?"""
    return 0 <= trial.got < trial.expected


@restarts_needed.symptom
def too_many(trial: Trial) -> bool:
    """That many starts are enough, but so are fewer. Find the smallest number."""
    return trial.got > trial.expected
