"""Data on which k-means ignores the obvious gap, and the choice of another method."""

from __future__ import annotations

import numpy as np

from ...compare import as_numbers
from ...exercise import Exercise, Mistake, Trial
from ...geometry import Array
from ...questions import choice

FEWEST, MOST = 3, 1000
CLEAR = 3


def _values(trial: Trial) -> Array | None:
    """The answer in order, if it is a usable list of numbers."""
    values = as_numbers(trial.got, 1)
    if values is None or values.ndim != 1 or not 2 * FEWEST <= len(values) <= MOST:
        return None
    return np.sort(values) if np.isfinite(values.var()) else None


def _flaw(values: Array) -> str | None:
    """The id of the first condition that sorted values do not meet."""
    steps = np.diff(values)
    second, widest = np.sort(steps)[-2:]
    if widest == 0 or widest < CLEAR * second * (1 - 1e-9):
        return "no-clear-gap"
    below = int(steps.argmax()) + 1
    if min(below, len(values) - below) < FEWEST:
        return "group-too-small"
    # With one feature, the best two clusters are the two sides of some cut.
    inertias = [
        sum(len(side) * side.var() for side in np.split(values, [cut]))
        for cut in range(1, len(values))
    ]
    return "gap-found" if min(inertias) >= inertias[below - 1] * (1 - 1e-9) else None


def _judge_gap(trial: Trial) -> str | None:
    values = _values(trial)
    if values is None:
        return f"Answer with one list of {2 * FEWEST} to {MOST:,} finite numbers."
    return FLAWS.get(_flaw(values) or "")


def _flawed(flaw: str, message: str) -> Mistake:
    def shows(trial: Trial) -> bool:
        values = _values(trial)
        return values is not None and _flaw(values) == flaw

    return Mistake(flaw, message, when=shows)


FLAWS = {
    "no-clear-gap": "Your numbers do not fall into two clear groups. The widest gap between "
    f"neighbours should be at least {CLEAR} times as wide as any other.",
    "group-too-small": f"One side of your gap has fewer than {FEWEST} numbers. That is a stray "
    "value or two, and not yet a group.",
    "gap-found": "No split has a lower inertia than the one at your gap, so k-means gets these "
    "right. Make it pay more to cut one group in half than to keep the other apart.",
}

ignored_gap = Exercise(
    name="ignored_gap",
    is_value=True,
    judge=_judge_gap,
    mistakes=[_flawed(flaw, message) for flaw, message in FLAWS.items()],
    praise="Inertia counts distances to centroids. An empty stretch between points earns nothing.",
    hints=(
        "Halving a group saves much inertia if the group is wide and has many points. Keeping a "
        "group apart saves little if it has few points and is close by.",
        "Make one group a long run of evenly spaced numbers, as `range` gives. Make the other as "
        "small, and the gap as narrow, as the rules allow.",
    ),
)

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
