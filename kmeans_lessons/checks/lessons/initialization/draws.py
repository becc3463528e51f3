"""Calling a random start many times, and judging what comes up."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, shape_problem
from ...exercise import Function, Trial
from ...formatting import format_value
from ...geometry import Array
from .odds import Rule, Tally, fits, odds_of, p_value, unordered

FEW_POINTS = 5
# Counts that look odd earn more calls, so right answers are quick and slight faults are proved.
ODD = 0.1
MOST_BATCHES = 5
ENOUGH_TO_DIAGNOSE = 1000


@dataclass(eq=False)
class Draws:
    """What many calls of a seeding function returned.

    ``odds`` holds the right chance of each set of rows, where there are few enough to count.
    """

    X: Array
    k: int
    odds: Tally | None
    results: list[Any]
    is_repeatable: bool = True

    @cached_property
    def misshapen(self) -> str | None:
        shape = (self.k, self.X.shape[1])
        odd = (result for result in self.results if getattr(result, "shape", None) != shape)
        return next(filter(None, (shape_problem(result, shape) for result in odd)), None)

    @cached_property
    def rows(self) -> Array:
        """The first row of X that equals each centroid, or -1, of shape (draws, k)."""
        found = np.asarray(self.results, dtype=float)[:, :, None]
        matches = np.isclose(found, self.X, rtol=1e-7, atol=0).all(3)
        return np.where(matches.any(2), matches.argmax(2), -1)

    @cached_property
    def orders(self) -> Tally:
        """How often each sequence of rows came up."""
        return Counter(map(tuple, self.rows.tolist()))

    @cached_property
    def sets(self) -> Tally:
        """How often each set of rows came up, in whatever order."""
        return unordered(self.orders)

    @property
    def are_rows(self) -> bool:
        """Whether every call gave k rows of X."""
        return not self.misshapen and self.rows.min() >= 0

    @property
    def repeats(self) -> bool:
        return any(len(set(rows)) < self.k for rows in self.sets)

    @property
    def needs_more(self) -> bool:
        """Whether further calls could prove the counts wrong, or tell how they are wrong."""
        if self.odds is None or not self.are_rows or p_value(self.sets, self.odds) > ODD:
            return False
        return fits(self.sets, self.odds) or len(self.results) < ENOUGH_TO_DIAGNOSE

    def __repr__(self) -> str:
        shown = (getattr(result, "tolist", lambda r=result: r)() for result in self.results[:3])
        return "\n".join(f"call {number}: {result}" for number, result in enumerate(shown, 1))


def spread(rng: Generator, n: int, d: int) -> Array:
    """Whole numbers, no two of them equal, and none that could be taken for a row number."""
    return rng.permutation(n * d).reshape(n, d) * 2.0 + n + rng.integers(5)


def draw(
    answer: Function, X: Array, k: int, rng: Generator, rule: Rule, calls: int
) -> Draws | None:
    """Call the answer in batches of ``calls``, and replay the first with a copy of ``rng``."""
    points, twin = X.copy(), copy.deepcopy(rng)
    is_countable = len(np.unique(X, axis=0)) <= FEW_POINTS
    odds = unordered(odds_of(rule, points, k, skip_taken=True)) if is_countable else None
    results: list[Any] = []
    for _ in range(MOST_BATCHES):
        results += _results(answer, X, k, rng, calls)
        if results[-1] is None:
            return None
        if not (draws := Draws(points, k, odds, results)).needs_more:
            break
    draws.is_repeatable = repr([*_results(answer, points.copy(), k, twin, 4)]) == repr(results[:4])
    return draws


def _results(answer: Function, X: Array, k: int, rng: Generator, calls: int) -> Iterator[Any]:
    for _ in range(calls):
        result = answer(X, k, rng)
        yield result if (numbers := as_numbers(result)) is None else numbers
        if result is None:
            return


def judge_draws(trial: Trial) -> str | None:
    """What is wrong with the draws of a trial, or None."""
    draws: Draws | None = trial.got
    if draws is None or draws.misshapen:
        return draws.misshapen if draws else "It returned nothing."
    if not draws.are_rows:
        stray = np.asarray(draws.results)[draws.rows < 0][0]
        return f"This is not a row of X: {format_value(stray)}."
    if draws.repeats:
        twice = next(row for rows in draws.sets for row in rows if rows.count(row) > 1)
        return f"One call returned the point {format_value(draws.X[twice])} more than once."
    if draws.odds and not fits(draws.sets, draws.odds):
        return _surprise(draws, draws.odds)
    if len(draws.sets) == 1 and draws.k < len(draws.X):
        return "Every call gave the same centroids."
    if not draws.is_repeatable:
        return "Two generators in the same state gave different results."
    return None


def _surprise(draws: Draws, odds: Tally) -> str:
    """A sentence on the set of rows whose count is furthest from what the odds promise."""
    n = len(draws.results)
    rows = max(odds, key=lambda rows: abs(draws.sets.get(rows, 0) / n - odds[rows]))
    return (
        f"In {n:,} calls, {format_value(draws.X[list(rows)])} came up "
        f"{draws.sets.get(rows, 0) / n:.0%} of the time{', in any order' * (draws.k > 1)}. "
        f"It should be about {odds[rows]:.0%}."
    )


def indices_returned(trial: Trial) -> bool:
    """Your result looks like row numbers. Return the rows of X that they stand for."""
    results, rows = trial.got.results, range(len(trial["X"]))
    return np.shape(results[0]) == (trial["k"],) and bool(np.isin(results, rows).all())


def not_rows(trial: Trial) -> bool:
    """Some of your centroids are not rows of X. This start picks among the points themselves, each
    one whole and unchanged."""
    return not trial.got.misshapen and not trial.got.are_rows


def first_rows(trial: Trial) -> bool | None:
    """Every call gives the first k rows of X. The draw should be among all its rows."""
    if trial["k"] in (1, len(trial["X"])):
        return None
    return trial.got.are_rows and list(trial.got.sets) == [tuple(range(trial["k"]))]


def fixed_seed(trial: Trial) -> bool | None:
    """Every call gives the same centroids, so a restart would find nothing new. Is a seed set
    inside the function? Draw from the `rng` that you are given."""
    return None if trial["k"] == 1 else trial.got.are_rows and len(trial.got.orders) == 1


def rng_ignored(trial: Trial) -> bool:
    """Two generators in the same state give different results, so nobody can repeat a run. Does
    some draw come from `np.random`, `random` or a new generator, and not from `rng`?"""
    return trial.got.are_rows and not trial.got.is_repeatable


EITHER_START = (indices_returned, not_rows, first_rows, fixed_seed, rng_ignored)
