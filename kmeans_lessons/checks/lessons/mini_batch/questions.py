"""What the order of the points does to a running mean."""

from __future__ import annotations

import numpy as np

from ...compare import as_numbers
from ...exercise import Exercise, Trial
from ...questions import choice

POINTS = [0, 1, 2, 10, 11, 12]
START = (-2.5, 5.0)


def _order(trial: Trial) -> list[float]:
    return np.ravel(np.asarray(as_numbers(trial.got), dtype=float)).tolist()


def _first_won_by_left(order: list[float]) -> int | None:
    """The place in the order of the first point that the left centroid wins."""
    left, right = START
    for place, point in enumerate(order):
        if abs(point - left) <= abs(point - right):
            return place
        right = float(np.mean(order[: place + 1]))
    return None


def _judge_order(trial: Trial) -> str | None:
    order = _order(trial)
    if sorted(order) != POINTS:
        return f"The list should hold each of {POINTS} once."
    place = _first_won_by_left(order)
    return None if place is None else f"The left centroid wins the point at {order[place]:g}."


starving_order = Exercise(
    name="starving_order",
    is_value=True,
    judge=_judge_order,
    praise="The points and the start are the same, and the order alone decides the result.",
    hints=(
        "A centroid with a count of 0 jumps onto the first point that it wins.",
        "Lure the right centroid to the left before the high points arrive. Which of the three "
        "low points can it win from where it starts?",
    ),
)


@starving_order.symptom
def other_points(trial: Trial) -> bool:
    """Give a list that holds each of the six points exactly once. Only their order is yours to
    choose."""
    return sorted(_order(trial)) != POINTS


@starving_order.symptom
def first_point_lost(trial: Trial) -> bool:
    """Your very first point is nearer to the left centroid. Begin with one that the right centroid
    wins."""
    return _first_won_by_left(_order(trial)) == 0


@starving_order.symptom
def first_point_high(trial: Trial) -> bool:
    """Your first point takes the right centroid far to the right, which leaves the low points to
    the left one."""
    return _order(trial)[0] > START[1]


@starving_order.symptom
def pulled_away(trial: Trial) -> bool:
    """The right centroid begins well, but is pulled away to the right before it has won all the low
    points."""
    return bool(_first_won_by_left(_order(trial)))


sorted_file = choice(
    "sorted_file",
    right="b",
    because="Each batch must be a fair sample of the whole, and the first one most of all.",
    wrong={
        "a": "Smaller chunks make it worse. The start is chosen from the first chunk, which would "
        "then show even less of the data.",
        "c": "More centroids would all start among the smallest orders too, and you would no "
        "longer have the number of clusters that you wanted.",
        "d": "Each call of `fit` starts afresh, so the model would know only the last chunk: the "
        "largest orders.",
    },
    hints=(
        "The starting centroids come from the first chunk. What does that chunk hold?",
        "Which option makes every chunk look like the whole file?",
    ),
)
