"""Repeated draws of a start, and the exact odds that a way of drawing gives each set of rows."""

from __future__ import annotations

import copy
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from ...chance import is_plausible
from ...compare import as_numbers, shape_problem
from ...exercise import Function
from ...geometry import Array, squared
from .weights import Rule, shares

Tally = Mapping[tuple[int, ...], float]  # Row numbers, and their count or their chance.

FEW_POINTS = 5


@dataclass(eq=False)
class Draws:
    """What many calls of a seeding function returned."""

    X: Array
    k: int
    results: list[Any]
    is_repeatable: bool

    @cached_property
    def misshapen(self) -> str | None:
        shape = (self.k, self.X.shape[1])
        odd = (result for result in self.results if getattr(result, "shape", None) != shape)
        return next(filter(None, (shape_problem(result, shape) for result in odd)), None)

    @cached_property
    def rows(self) -> Array:
        """The row of X that each centroid is, or -1, of shape (draws, k)."""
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
    def is_countable(self) -> bool:
        """Whether there are few enough outcomes to compare each one's count with its chance."""
        return len(np.unique(self.X, axis=0)) <= FEW_POINTS

    @property
    def repeats(self) -> bool:
        return any(len(set(rows)) < self.k for rows in self.sets)

    def __repr__(self) -> str:
        shown = (getattr(result, "tolist", lambda r=result: r)() for result in self.results[:3])
        return "\n".join(f"call {number}: {result}" for number, result in enumerate(shown, 1))


def _calls_needed(n: int, k: int) -> int:
    """Only a few points have few enough outcomes to count each, so those get most calls."""
    if k == n or n > 3 * FEW_POINTS:
        return 40
    return 1000 if n <= FEW_POINTS and k > 1 else 400


def draw(answer: Function, X: Array, k: int, rng: Generator) -> Draws | None:
    """Call the answer many times, and then replay the first calls with a copy of ``rng``."""
    points, twin = X.copy(), copy.deepcopy(rng)
    results = []
    for _ in range(_calls_needed(len(X), k)):
        if (result := answer(X, k, rng)) is None:
            return None
        results.append(result if (numbers := as_numbers(result)) is None else numbers)
    again = points.copy()
    replay = [repr(as_numbers(answer(again, k, twin))) for _ in range(4)]
    return Draws(points, k, results, replay == [repr(as_numbers(r)) for r in results[:4]])


def odds_of(rule: Rule, X: Array, k: int, *, skip_taken: bool = False, tries: int = 1) -> Tally:
    """The chance of each sequence of rows, when the first is uniform and ``rule`` weights the rest.

    With ``tries=2``, each later row is the better of two draws, as in greedy k-means++.
    """
    table = squared(X, X)
    paths: Tally = {(row,): 1 / len(X) for row in range(len(X))}
    for _ in range(k - 1):
        longer = {}
        for path, chance in paths.items():
            weights = rule(table[:, path]).astype(float)
            weights[list(path)] *= not skip_taken
            inertias = np.minimum(table, table[:, path].min(1)).sum(1)
            for row, share in enumerate(_best_of(tries, shares(weights), inertias)):
                longer[(*path, row)] = chance * share
        paths = longer
    first_copy = (table == 0).argmax(1)
    return _regrouped(paths, lambda rows: first_copy[list(rows)].tolist())


def unordered(tally: Tally) -> Tally:
    """The same tally, with the orders of each set of rows added together."""
    return _regrouped(tally, sorted)


def _regrouped(tally: Tally, rename: Function) -> Tally:
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for rows, amount in tally.items():
        totals[tuple(rename(rows))] += amount
    return dict(totals)


def fits(counts: Tally, odds: Tally) -> bool:
    """Whether these odds could have given these counts."""
    outcomes = list({*odds, *counts})
    chances = np.clip([odds.get(rows, 0) for rows in outcomes], 0, 1)
    return is_plausible([counts.get(rows, 0) for rows in outcomes], chances)


def fits_closely(counts: Tally, odds: Tally) -> bool:
    """A stricter test (the G-test), since a doubt here withholds only a diagnosis."""
    n = sum(counts.values())
    own_odds = {rows: count / n for rows, count in counts.items()}
    deviance = 2 * (likelihood(counts, own_odds) - likelihood(counts, odds))
    return bool(deviance < len(counts) + 6 * np.sqrt(2 * len(counts)))


def likelihood(counts: Tally, odds: Tally) -> float:
    """The logarithm of the chance of these counts."""
    return sum(count * np.log(odds.get(rows, 0)) for rows, count in counts.items())


def surprise(counts: Tally, odds: Tally) -> str:
    """A sentence on the set of rows whose count is furthest from what the odds promise."""
    n = sum(counts.values())
    rows = max(odds, key=lambda rows: abs(counts.get(rows, 0) / n - odds[rows]))
    return (
        f"In {n:,.0f} calls, the choice of rows {list(rows)} came up {counts.get(rows, 0) / n:.0%} "
        f"of the time. It should be about {odds[rows]:.0%}."
    )


def _best_of(tries: int, chances: Array, scores: Array) -> Array:
    """The chance that each row is the first with the lowest score among several draws."""
    tied = np.isclose(scores[:, None], scores, rtol=1e-9, atol=0)
    same, worse = tied @ chances, (~tied & (scores > scores[:, None])) @ chances
    return chances / np.maximum(same, 1e-300) * ((same + worse) ** tries - worse**tries)
