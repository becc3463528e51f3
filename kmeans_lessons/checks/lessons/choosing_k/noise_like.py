"""Noise to compare data with: uniform in the data's box."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from ...chance import is_plausible
from ...compare import as_numbers, shape_problem
from ...exercise import Case, Exercise, Function, Trial, Violation
from ...geometry import Array
from ...isolation import quiet

STRIPS = 20
SMALL = (
    np.array([[10.0, 60.0], [20.0, 90.0], [12.0, 70.0]]),
    np.array([[-40.0, 5.0, 70.0], [-30.0, 9.0, 50.0], [-38.0, 6.0, 95.0]]),
    np.array([[-90, 20], [-50, 80], [-80, 30], [-70, 21]]),
)


def _tables(rng: Generator) -> Iterator[Case]:
    """Small tables to show, and large skewed ones, on which an uneven spread cannot be luck."""
    large = [
        (rng.exponential(size=(800, d)) * [1, 30, 0.01][:d] + [-3, 400, 9][:d]).astype(kind)
        for d, kind in ((3, float), (1, float), (2, int))
    ]
    for X in (*SMALL, *large):
        yield X, np.random.default_rng(rng.integers(2**32))


def _is_table(result: Any, X: Array) -> bool:
    return shape_problem(result, X.shape) is None


def _is_reused(result: Any, X: Array) -> bool:
    return bool(np.isin(np.asarray(result, float), X).all())


def _watch(answer: Function, X: Array, rng: Generator) -> Any:
    """Call the answer, then try an equal generator and another, to see whether they decide it."""
    data, twin = X.copy(), deepcopy(rng)
    result = answer(X, rng)
    if _is_table(result, data) and not _is_reused(result, data):
        with quiet():
            again = answer(data.copy(), twin)
            other = answer(data, np.random.default_rng(twin.integers(2**32)))
        if not np.array_equal(np.asarray(result, float), np.asarray(again, float), equal_nan=True):
            raise Violation("Called twice with equal generators, it returned different noise.")
        if np.array_equal(result, other):
            raise Violation("Called with two different generators, it returned the same noise.")
    return result


def _is_even(unit: Array, strips: int) -> bool:
    """Whether the cells of a grid over these columns are about equally full."""
    cells = (unit * strips).astype(int).clip(0, strips - 1) @ strips ** np.arange(unit.shape[1])
    counts = np.bincount(cells, minlength=strips ** unit.shape[1])
    return is_plausible(counts, np.full(counts.size, 1 / counts.size))


def _judge(trial: Trial) -> str | None:
    X = trial["X"]
    if problem := shape_problem(trial.got, X.shape):
        return problem
    noise = np.asarray(as_numbers(trial.got))
    unit = (noise - X.min(0)) / np.ptp(X, axis=0)
    for i, j in np.argwhere(~(np.abs(unit - 0.5) <= 0.5 + 1e-4))[:1]:
        span = f"{X[:, j].min():g} to {X[:, j].max():g}"
        return f"Column {j} runs from {span} in X, but has {noise[i, j]:g} in the result."
    if np.isin(noise, X).mean() > 0.4:
        return "Many of the values are X's own, which a draw from a whole range hardly ever is."
    if not (noise % 1).any():
        return "Every value is a whole number."
    for j in range(X.shape[1]):
        if not all(_is_even(unit[:, [j]], strips) for strips in (3, STRIPS)):
            return f"The values of column {j} are not spread evenly over its range in X."
    for i, j in combinations(range(X.shape[1]), 2):
        if np.allclose(unit[:, i], unit[:, j]) or not _is_even(unit[:, [i, j]], 2):
            return f"Columns {i} and {j} depend on each other, so the points do not fill the box."
    return None


noise_like = Exercise(
    name="noise_like",
    inputs=("X", "rng"),
    cases=_tables,
    observe=_watch,
    judge=_judge,
    hints=(
        "Compare the two printed lines. Where do the noise's limits come from?",
        "`X.min()` is one number for the whole table. With an axis you get one for each feature, "
        "and `rng.uniform` accepts arrays as its limits.",
    ),
)


@noise_like.trait
def is_large(X: Array, rng: Generator) -> bool:
    """There are enough points to show how they are spread."""
    return len(X) > 100


def _stretched(X: Array, rng: Generator, start: Any, width: Any) -> Iterator[Array]:
    """Noise from ``start`` over this ``width``, drawn row by row, and column by column."""
    draws = deepcopy(rng).random(X.size)
    for order in ("C", "F"):
        yield start + width * draws.reshape(X.shape, order=order)


@noise_like.mistake
def one_range(X: Array, rng: Generator) -> Iterator[Array]:
    """All your features share one range, from the smallest entry of the table to the largest. Each
    feature needs its own."""
    yield from _stretched(X, rng, X.min(), np.ptp(X))


@noise_like.mistake
def one_end_shared(X: Array, rng: Generator) -> Iterator[Array]:
    """Each of your features has one end of its range right, and the other is that of the whole
    table. Do both the smallest and the largest value have an `axis`?"""
    yield from _stretched(X, rng, X.min(0), X.max() - X.min(0))
    yield from _stretched(X, rng, X.min(), X.max(0) - X.min())


@noise_like.mistake
def unit_box(X: Array, rng: Generator) -> Iterator[Array]:
    """Your noise lies between 0 and 1, whatever the data. Stretch and shift it to the range of each
    feature."""
    yield from _stretched(X, rng, 0, 1)


@noise_like.mistake
def not_shifted(X: Array, rng: Generator) -> Iterator[Array]:
    """Your noise starts from 0, wherever the data lies. Each feature should start from its smallest
    value in X."""
    yield from _stretched(X, rng, 0, np.ptp(X, axis=0))
    yield from _stretched(X, rng, 0, X.max(0))


@noise_like.mistake
def largest_for_width(X: Array, rng: Generator) -> Iterator[Array]:
    """Your noise starts in the right place, but is stretched by each feature's largest value. The
    width of a range is the distance between its two ends."""
    yield from _stretched(X, rng, X.min(0), X.max(0))


@noise_like.mistake
def one_draw_per_point(X: Array, rng: Generator) -> Array:
    """Your points all lie on the diagonal of the box. Does each entry get a random number of its
    own?"""
    return X.min(0) + np.ptp(X, axis=0) * rng.random((len(X), 1))


@noise_like.mistake
def one_point(X: Array, rng: Generator) -> Array:
    """Your result is a single point. It needs as many as X has: does your draw have a `size`?"""
    return rng.uniform(X.min(0), X.max(0))


@noise_like.mistake
def bell_shaped(X: Array, rng: Generator) -> Iterator[Array]:
    """Your noise is bell-shaped, and has no limits. It should be uniform, and stay in the box."""
    yield deepcopy(rng).normal(X.mean(0), X.std(0), X.shape)
    yield X.min(0) + np.ptp(X, axis=0) * rng.normal(size=X.shape)


@noise_like.symptom
def rng_ignored(trial: Trial) -> bool:
    """Your noise is not decided by `rng`. Equal generators should give equal noise, and different
    ones different noise. Does every random number come from the `rng` that you are given?"""
    return isinstance(trial.error, Violation)


@noise_like.symptom
def values_reused(trial: Trial) -> bool:
    """Your noise is made of the data's own values. Draw new ones from the whole of each range."""
    return _is_table(trial.got, trial["X"]) and _is_reused(trial.got, trial["X"])


@noise_like.symptom
def whole_numbers(trial: Trial) -> bool:
    """Your noise holds only whole numbers. Is it drawn as integers, or written into an array of
    them? It should be floats, even where X holds integers."""
    return _is_table(trial.got, trial["X"]) and not (np.asarray(trial.got) % 1).any()
