"""Data on which k-means ignores the obvious gap, and the choice of another method."""

from __future__ import annotations

import numpy as np

from ...compare import as_numbers
from ...exercise import Exercise, Trial
from ...geometry import Array
from ...questions import choice

FEWEST, MOST = 3, 1000
CLEAR = 3


def _form_problem(trial: Trial) -> str | None:
    values = as_numbers(trial.got, 1)
    if values is None or values.ndim != 1 or (values.size and not np.isfinite(values.var())):
        return "Answer with one list of finite numbers, with no lists inside it."
    if not 2 * FEWEST <= len(values) <= MOST:
        return f"Your list should have {2 * FEWEST} to {MOST:,} numbers, and has {len(values):,}."
    return None


def _values(trial: Trial) -> Array:
    return np.sort(np.asarray(as_numbers(trial.got, 1)))


def _below_gap(values: Array) -> int:
    return int(np.diff(values).argmax()) + 1


def _judge_gap(trial: Trial) -> str | None:
    if problem := _form_problem(trial):
        return problem
    is_flawed = no_clear_gap(trial) or group_too_small(trial) or gap_found(trial)
    return "Your numbers do not meet all three conditions." if is_flawed else None


ignored_gap = Exercise(
    name="ignored_gap",
    is_value=True,
    judge=_judge_gap,
    praise="Inertia counts distances to centroids. An empty stretch between points earns nothing.",
    hints=(
        "Halving a group saves much inertia if the group is wide and has many points. Keeping a "
        "group apart saves little if it has few points and is close by.",
        "Make one group a long run of evenly spaced numbers, as `range` gives. Make the other as "
        "small, and the gap as narrow, as the rules allow.",
    ),
)


@ignored_gap.symptom
def no_clear_gap(trial: Trial) -> bool:
    """No one gap in your numbers stands out enough. The widest gap between neighbours should be at
    least 3 times as wide as any other."""
    if _form_problem(trial):
        return False
    second, widest = np.sort(np.diff(_values(trial)))[-2:]
    return bool(widest == 0 or widest < CLEAR * second * (1 - 1e-9))


@ignored_gap.symptom
def group_too_small(trial: Trial) -> bool:
    """One side of your gap has fewer than 3 numbers. That is a stray value or two, and not yet a
    group."""
    values = _values(trial)
    return not (_form_problem(trial) or FEWEST <= _below_gap(values) <= len(values) - FEWEST)


@ignored_gap.symptom
def gap_found(trial: Trial) -> bool:
    """No split has a lower inertia than the one at your gap, so your two groups are the best two
    clusters. Make it pay more to cut one group in half than to keep the other apart."""
    if _form_problem(trial):
        return False
    values = _values(trial)
    # With one feature, the best two clusters are the two sides of some cut.
    inertias = [
        sum(len(side) * side.var() for side in np.split(values, [cut]))
        for cut in range(1, len(values))
    ]
    return bool(min(inertias) >= inertias[_below_gap(values) - 1] * (1 - 1e-9))


tool_for_the_job = choice(
    "tool_for_the_job",
    right="d",
    because="The shapes are free, their number is unknown and some points belong nowhere: three "
    "reasons to go by density.",
    wrong={
        "a": "More starts find a lower inertia, but a low inertia is not what you want here. "
        "The borders stay straight, and every stray report still joins a cluster.",
        "b": "A mixture's clusters are ellipses. It would need several for each winding river, "
        "and it shares out every stray report among them.",
        "c": "Medoids resist the stray reports, but each point still joins its nearest medoid. "
        "So the borders are straight, and a winding river is cut into pieces.",
    },
    hints=(
        "List what you know: the shapes, the number of groups, and whether every point belongs.",
        "Only one of these methods can follow a bend, or leave a point out.",
    ),
)
