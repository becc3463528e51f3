"""Noise to compare data with: uniform in the data's box."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.random import Generator

from ...chance import is_plausible
from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array

STRIPS = 20


def _tables(rng: Generator) -> Iterator[Case]:
    """Two clumps, in features of very different ranges. One table holds integers."""
    for d, kind in ((2, float), (3, float), (1, float), (2, int)):
        clumps = rng.integers(2, size=(800, 1)) * 4 + rng.uniform(0, 2, size=(800, d))
        X = clumps * [1, 30, 0.01][:d] + [3, -400, 9][:d]
        yield X.round(4).astype(kind), np.random.default_rng(rng.integers(2**32))


def _in_box(trial: Trial) -> Array:
    """The result, rescaled so that each feature of X runs from 0 to 1."""
    X = trial["X"]
    return (np.asarray(as_numbers(trial.got)) - X.min(0)) / np.ptp(X, axis=0)


def _is_inside(unit: Array) -> bool:
    return bool(np.all(np.abs(unit - 0.5) <= 0.5 + 1e-4))


def _is_even(unit: Array, strips: int) -> bool:
    """Whether the cells of a grid over these columns are about equally full."""
    counts, _ = np.histogramdd(unit.clip(0, 1), strips, [(0, 1)] * unit.shape[1])
    return is_plausible(counts, np.full(counts.size, 1 / counts.size))


def _fills_each_range(unit: Array) -> bool:
    return all(_is_even(column[:, None], strips) for column in unit.T for strips in (3, STRIPS))


def _judge(trial: Trial) -> str | None:
    if problem := shape_problem(trial.got, trial["X"].shape):
        return problem
    unit = _in_box(trial)
    if not _is_inside(unit):
        return "Some values lie outside the range that their feature has in X."
    if not _fills_each_range(unit):
        return "The values of some feature are not spread evenly over its range."
    if not all(_is_even(unit[:, pair], 2) for pair in combinations(range(unit.shape[1]), 2)):
        return "The features rise and fall together, so the points do not fill the box."
    return None


def _shares_one_range(trial: Trial) -> bool:
    X = trial["X"]
    unit = (np.asarray(trial.got) - X.min()) / np.ptp(X)
    return X.shape[1] > 1 and unit.shape == X.shape and _is_inside(unit) and _fills_each_range(unit)


def _stretched_by_largest(trial: Trial) -> bool:
    X = trial["X"]
    unit = (np.asarray(trial.got) - X.min(0)) / X.max(0)
    return _is_inside(unit) and _fills_each_range(unit)


noise_like = Exercise(
    name="noise_like",
    inputs=("X", "rng"),
    cases=_tables,
    judge=_judge,
    hints=(
        "Compare the two printed lines. Where do the noise's limits come from?",
        "`X.min()` is one number for the whole table. With an axis you get one for each feature, "
        "and `rng.uniform` accepts arrays as its limits.",
    ),
    mistakes=[
        Mistake(
            "one-range",
            "All your features share one range, from the smallest entry of the table to the "
            "largest. Each feature needs its own.",
            when=_shares_one_range,
        ),
        Mistake(
            "unit-box",
            "Your noise lies between 0 and 1, whatever the data. Stretch and shift it to the "
            "range of each feature.",
            when=lambda t: np.shape(t.got) == t["X"].shape and _is_inside(np.asarray(t.got)),
        ),
        Mistake(
            "values-reused",
            "Your noise is made of the data's own values, so it keeps their clumps. Draw new "
            "values from the whole of each range.",
            when=lambda t: t["X"].dtype.kind == "f" and np.isin(t.got, t["X"]).all(),
        ),
        Mistake(
            "one-point",
            "You draw a single point. Ask for as many as X has, with `size`.",
            when=lambda t: np.shape(t.got) == t["X"].shape[1:],
        ),
        Mistake(
            "one-draw-per-point",
            "Your features rise and fall together, so the points lie on a line. Each entry needs "
            "a random number of its own.",
            when=lambda t: t["X"].shape[1] > 1 and np.allclose(_in_box(t), _in_box(t)[:, :1]),
        ),
        Mistake(
            "largest-for-width",
            "You stretch the noise by each feature's largest value. The width of a range is the "
            "distance between its two ends.",
            when=_stretched_by_largest,
        ),
    ],
)
