"""The elbow of an inertia curve."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Trial
from ...formatting import format_value
from ...geometry import Array

TELLING = (
    # Counting entries in place of k moves the elbow of these, each time in another way.
    ([1, 2, 3, 5, 9], [90, 60, 48, 24, 10]),
    ([2, 4, 8, 9, 10], [90, 46, 22, 16, 10]),
    ([1, 4, 8, 9, 10], [90, 38, 14, 12, 10]),
    ([2, 3, 4, 8, 12], [90, 64, 44, 16, 10]),
    ([1, 5, 6, 7, 9], [90, 32, 20, 14, 10]),
    # This begins above its line, by more than it later falls below it.
    ([2, 3, 4, 5, 6], [90, 88, 85, 18, 10]),
    # This falls below it first, and then rises further above it.
    ([1, 2, 3, 4, 5], [90, 62, 61, 60, 10]),
    # Two close calls: a line that is too shallow loses the first, and one too steep the second.
    ([3, 4, 5, 6], [90, 40, 16, 15]),
    ([3, 4, 5, 6], [90, 42, 16, 15]),
)


def _line(ks: Array, inertias: Array) -> Array:
    return np.asarray(np.interp(ks, ks[[0, -1]], inertias[[0, -1]]))


def _depths(ks: Array, inertias: Array) -> Array:
    return _line(ks, inertias) - inertias


def _is_clear(ks: Array, inertias: Array) -> bool:
    """Whether this is a falling curve over rising k, with one deepest point below its line."""
    if len(ks) < 3 or ks.dtype.kind != "i" or ks[0] < 1 or inertias[-1] < 0:
        return False
    if np.diff(ks).min() <= 0 or np.diff(inertias).max() > 0:
        return False
    second, first = np.sort(_depths(ks, inertias))[-2:]
    return bool(first - second > 1e-4 * inertias[0])


def _curve(rng: Generator, ks: Array) -> Case:
    while True:
        drops = -np.diff(ks ** -rng.uniform(0.3, 1)) * rng.uniform(0.6, 1.4, len(ks) - 1)
        inertias = (np.append(drops[::-1].cumsum()[::-1], 0) * 900 + rng.uniform(20, 400)).round(1)
        if _is_clear(ks, inertias):
            return ks, inertias


def _curves(rng: Generator) -> Iterator[Case]:
    lift = rng.integers(9)
    for ks, inertias in TELLING:
        yield np.array(ks), np.array(inertias, dtype=float) + lift
    # Closer calls still, in whole numbers and in small fractions.
    for inertia in (2666, 2667):
        for unit in (1, 1e-5):
            yield np.array([2, 5, 8, 11]), np.array([9001, 5000, inertia, 2000]) * unit
    for steps in (np.arange(1, 13), np.arange(3, 19), np.arange(5, 70, 5), np.arange(1, 8) ** 2):
        yield _curve(rng, steps)


def _judge(trial: Trial) -> str | None:
    """Compare with the reference, and give the working, since one k says little by itself."""
    if (problem := difference(trial.got, trial.expected)) is None:
        return None
    line, depths = (format_value(each(*trial.inputs.values())) for each in (_line, _depths))
    return f"{problem} The line has the heights {line}, so the depths are {depths}."


deepest_bend = Exercise(
    name="deepest_bend",
    reference=lambda ks, inertias: int(ks[_depths(ks, inertias).argmax()]),
    examples=[(np.array([2, 3, 4, 5, 6]), np.array([90.0, 50.0, 20.0, 15.0, 10.0]))],
    cases=_curves,
    judge=_judge,
    from_scratch=True,
    valid=_is_clear,
    shapes={"ks": "tried", "inertias": "tried"},
    hints=(
        "The line starts at the first inertia, and falls by the same amount for each unit of k.",
        "Compute the line's height at every k at once, and subtract the inertias.",
        "`argmax` gives the position of the largest depth. The answer is the k at that position.",
    ),
)


@deepest_bend.trait
def starts_late(ks: Array, inertias: Array) -> bool:
    """`ks` does not start at 1."""
    return bool(ks[0] != 1)


@deepest_bend.trait
def has_uneven_steps(ks: Array, inertias: Array) -> bool:
    """The steps in `ks` are uneven."""
    return bool(np.ptp(np.diff(ks)))


@deepest_bend.mistake
def position_for_k(ks: Array, inertias: Array) -> Iterator[Any]:
    """Your result follows the deepest point's position in the array. Look up which k stands there:
    `ks` need not start at 1 or go up in ones."""
    for first in (0, 1, 2, ks[0]):
        yield first + _depths(ks, inertias).argmax()


@deepest_bend.mistake
def depth_for_k(ks: Array, inertias: Array) -> Iterator[Any]:
    """Your result is the depth or the inertia at the bend. Return the k at which it lies."""
    depths = _depths(ks, inertias)
    yield from (depths.max(), inertias[depths.argmax()])


@deepest_bend.mistake
def even_steps(ks: Array, inertias: Array) -> Any:
    """Where the steps in k are uneven, your result is that of a line that falls equally from each
    entry to the next. Does its height come from k itself?"""
    return ks[_depths(np.arange(len(ks)), inertias).argmax()]


@deepest_bend.mistake
def sharpest_turn(ks: Array, inertias: Array) -> Any:
    """Your result is where the fall slows most from one step to the next. The rule here is another:
    measure down from the line that joins the curve's two ends."""
    return ks[1 + np.diff(inertias, 2).argmax()]


@deepest_bend.symptom
def above_the_line(trial: Trial) -> bool:
    """At the k that you return, the curve lies above the line. Only depth below it counts. Is the
    sign of a depth lost, as with `abs`, or turned round?"""
    return _depths(*trial.inputs.values())[trial["ks"] == trial.got].item() < -1e-9


@deepest_bend.symptom
def end_of_range(trial: Trial) -> bool:
    """Your result is an end of the range, where the curve meets the line. Do you take the largest
    of the line's heights minus the inertias, and does the line join the two ends?"""
    return np.size(trial.got) == 1 and trial.got in trial["ks"][[0, -1]]
