"""The exact odds that a way of drawing gives each choice of rows, and how counts fit them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from ...chance import is_plausible
from ...geometry import Array, squared

Tally = Mapping[tuple[int, ...], float]  # Row numbers, and their count or their chance.
Rule = Callable[[Array, Array], Array]  # From the points and the centroids so far, to weights.


def evenly(X: Array, centroids: Array) -> Array:
    """The rule that gives every point the same weight."""
    return np.ones(len(X))


def odds_of(rule: Rule, X: Array, k: int, *, skip_taken: bool = False, tries: int = 1) -> Tally:
    """The chance of each sequence of rows, when the first is uniform and ``rule`` weights the rest.

    Equal rows count as the first of them. With ``tries=2``, each later row is the better of two
    draws, as in greedy k-means++.
    """
    table = squared(X, X)
    first_copy = (table == 0).argmax(1)

    def extended(path: tuple[int, ...], weights: Array) -> Tally:
        totals = np.bincount(first_copy, weights)
        return {(*path, row): totals[row] for row in np.flatnonzero(totals).tolist()}

    paths = extended((), np.full(len(X), 1 / len(X)))
    for _ in range(k - 1):
        longer: dict[tuple[int, ...], float] = {}
        for path, chance in paths.items():
            weights = rule(X, X[list(path)])
            weights[list(path)] *= not skip_taken
            chances = weights / weights.sum()
            if tries > 1:
                chances = _best_of(tries, chances, np.minimum(table, table[:, path].min(1)).sum(1))
            longer |= extended(path, chance * chances)
        paths = longer
    return paths


def _best_of(tries: int, chances: Array, scores: Array) -> Array:
    """The chance that each row is the first with the lowest score among several draws."""
    tied = np.isclose(scores[:, None], scores, rtol=1e-9, atol=0)
    same, worse = tied @ chances, (~tied & (scores > scores[:, None])) @ chances
    return chances / np.maximum(same, 1e-300) * ((same + worse) ** tries - worse**tries)


def unordered(tally: Tally) -> Tally:
    """The same tally, with the orders of each set of rows added together."""
    totals: dict[tuple[int, ...], float] = defaultdict(float)
    for rows, amount in tally.items():
        totals[tuple(sorted(rows))] += amount
    return dict(totals)


def fits(counts: Tally, odds: Tally) -> bool:
    """Whether these odds could have given these counts. A no is beyond doubt."""
    outcomes = list({*odds, *counts})
    chances = np.clip([odds.get(rows, 0) for rows in outcomes], 0, 1)
    return is_plausible([counts.get(rows, 0) for rows in outcomes], chances)


def p_value(counts: Tally, odds: Tally) -> float:
    """How often these odds give counts that fit them as badly as these do, by the G-test."""
    from scipy.special import chdtrc

    n = sum(counts.values())
    own_odds = {rows: count / n for rows, count in counts.items()}
    deviance = 2 * (likelihood(counts, own_odds) - likelihood(counts, odds))
    return float(chdtrc(max(len(odds) - 1, 1), max(deviance, 0)))


def likelihood(counts: Tally, odds: Tally) -> float:
    """The logarithm of the chance of these counts."""
    return sum(count * np.log(odds.get(rows, 0)) for rows, count in counts.items())
