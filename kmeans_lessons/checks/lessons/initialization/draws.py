"""The two random functions: a uniform start and a k-means++ start."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np
from numpy.random import Generator

from ...chance import is_plausible
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array
from .odds import Draws, Tally, draw, fits, fits_closely, likelihood, odds_of, surprise, unordered
from .weights import WRONG_WEIGHTS, right_weights


def _even(table: Array) -> Array:
    return np.ones(len(table))


def _judge(find_odds: Callable[[Array, int], Tally], trial: Trial) -> str | None:
    draws: Draws | None = trial.got
    if draws is None or draws.misshapen:
        return draws.misshapen if draws else "It returned nothing."
    if (draws.rows < 0).any():
        return f"This is not a row of X: {np.asarray(draws.results)[draws.rows < 0][0].tolist()}."
    if draws.repeats:
        twice = next(rows for rows in draws.rows.tolist() if len(set(rows)) < draws.k)
        return f"One call took rows {twice}, which has a row twice."
    if draws.is_countable:
        odds = unordered(find_odds(draws.X, draws.k))
        if not fits(draws.sets, odds):
            return surprise(draws.sets, odds)
    if len(draws.sets) == 1 and draws.k < len(draws.X):
        return "Every call gave the same centroids."
    return (
        None if draws.is_repeatable else "Two generators in the same state gave different results."
    )


def _judge_uniform(trial: Trial) -> str | None:
    if problem := _judge(partial(odds_of, _even, skip_taken=True), trial):
        return problem
    counts = np.bincount(trial.got.rows.ravel(), minlength=len(trial["X"]))
    if is_plausible(counts, np.full(len(counts), trial["k"] / len(counts)), len(trial.got.rows)):
        return None
    return f"Rows should be taken about equally often, but their counts were {counts.tolist()}."


def _only_set(trial: Trial) -> tuple[int, ...]:
    """The rows that every call took, or nothing if calls differ."""
    draws: Draws = trial.got
    return () if draws.misshapen or len(draws.sets) > 1 else next(iter(draws.sets))


_EITHER_START = [
    Mistake(
        "indices-returned",
        "You return row numbers. Return the rows of X that they stand for.",
        when=lambda t: (
            np.shape(t.got.results[0]) == (t["k"],)
            and np.isin(t.got.results, range(len(t["X"]))).all()
        ),
    ),
    Mistake(
        "not-rows",
        "Your centroids are not rows of X. This start picks among the points themselves, "
        "each one whole.",
        when=lambda t: not t.got.misshapen and (t.got.rows < 0).any(),
    ),
    Mistake(
        "first-rows",
        "You always take the first k rows. Draw the rows at random.",
        when=lambda t: None if t["k"] == 1 else _only_set(t) == tuple(range(t["k"])),
    ),
    Mistake(
        "fixed-seed",
        "Every call gives the same centroids, so a restart would find nothing new. Draw from the "
        "`rng` that you are given, and set no seed inside the function.",
        when=lambda t: None if t["k"] == 1 else bool(_only_set(t)),
    ),
    Mistake(
        "rng-ignored",
        "Your draws do not come from `rng`, so nobody can repeat a run. Use its methods, not "
        "`np.random`, `random` or a new generator.",
        when=lambda t: "same state" in str(t.problem),
    ),
]


def _spread(rng: Generator, n: int, d: int) -> Array:
    """Points with no coordinate in common."""
    return (rng.permutation(n * d).reshape(n, d) - n) * 1.25 + 0.1


def _uniform_cases(rng: Generator) -> Iterator[Case]:
    for n, k, d in ((4, 1, 3), (5, 3, 2), (4, 4, 1), (14, 3, 2), (120, 60, 4)):
        yield _spread(rng, n, d), k, rng.spawn(1)[0]
    yield (_spread(rng, 20, 2) * 8).astype(np.int64), 3, rng.spawn(1)[0]


random_centroids = Exercise(
    name="random_centroids",
    reference=lambda X, k, rng: rng.permutation(X)[:k],
    examples=[
        (np.array([[0.5, 9.0], [1.0, 7.0], [3.0, 8.0], [6.0, 2.0]]), 2, np.random.default_rng(0))
    ],
    cases=_uniform_cases,
    observe=draw,
    judge=_judge_uniform,
    from_scratch=True,
    hints=(
        "Draw k row numbers first, and then use them to index X.",
        "`rng.choice(n, size=k)` draws k numbers below n, but may draw the same one twice.",
        "The `replace` option of `rng.choice` rules out repeats.",
    ),
    mistakes=[
        *_EITHER_START,
        Mistake(
            "with-replacement",
            "The same row can be drawn twice, which wastes a centroid. Draw without replacement.",
            when=lambda t: not t.got.misshapen and t.got.repeats,
        ),
        Mistake(
            "rows-left-out",
            "Some rows are never drawn. Every row, from the first to the last, needs its chance.",
            when=lambda t: None if t.error else len(np.unique(t.got.rows)) < len(t["X"]),
        ),
    ],
)


def _rival_odds(X: Array, k: int) -> Iterator[tuple[str, Tally]]:
    named = [(name, rule) for name, (_, rules) in WRONG_WEIGHTS.items() for rule in rules]
    for name, rule in [*named, ("uniform", _even)]:
        yield from ((name, odds_of(rule, X, k, skip_taken=skip)) for skip in (False, True))
    yield from (("greedy", odds_of(right_weights, X, k, tries=tries)) for tries in (2, 3, 4))
    to_origin = np.vecdot(X, X)
    yield "unfilled-rows", odds_of(lambda table: np.minimum(table.min(1), to_origin), X, k)


@lru_cache(maxsize=8)
def _likeliest(draws: Draws) -> set[str]:
    """The wrong ways of drawing that explain these draws best, if they explain them well."""
    scores = [
        (likelihood(draws.orders, odds), name)
        for name, odds in _rival_odds(draws.X, draws.k)
        if fits_closely(draws.orders, odds)
    ]
    return {name for score, name in scores if score > max(scores)[0] - 1e-6}


def _draws_like(name: str, trial: Trial) -> bool | None:
    if not trial.got.is_countable or trial["k"] == 1:
        return None
    return name in _likeliest(trial.got)


def _first_is_uneven(trial: Trial) -> bool | None:
    if trial["k"] > 1:
        return None
    return not trial.got.misshapen and trial.got.rows.min() >= 0


# Placed so that the right odds for two and for three centroids are far from every rival's.
FOR_TWO = np.array([[0, 0, 0], [11, 6, -5], [11, 7, 0]])
FOR_THREE = np.array([[4, 0], [11, 9], [8, 5], [9, 10]])
CROWDS = np.repeat([[0], [4], [-5]], [7, 4, 4], axis=0)


def _plusplus_cases(rng: Generator) -> Iterator[Case]:
    yield _spread(rng, 4, 1), 1, rng.spawn(1)[0]
    for k, shape in ((2, FOR_TWO), (3, FOR_THREE), (2, CROWDS)):
        yield rng.permutation(shape) * (rng.integers(-9, 9) + 0.5), k, rng.spawn(1)[0]
    X = (_spread(rng, 14, 4) * 8).astype(np.int64)
    yield np.vstack([X, X[:6]]), 6, rng.spawn(1)[0]
    yield _spread(rng, 6, 2) * 1e6, 6, rng.spawn(1)[0]


plusplus_centroids = Exercise(
    name="plusplus_centroids",
    inputs=("X", "k", "rng"),
    cases=_plusplus_cases,
    observe=draw,
    judge=partial(_judge, partial(odds_of, right_weights)),
    uses=["seeding_probabilities", "random_centroids"],
    from_scratch=True,
    hints=(
        "Keep a list of the row numbers chosen so far. It starts with one, drawn uniformly.",
        "Each new draw needs fresh probabilities, from all the rows chosen so far.",
        "`rng.choice(len(X), p=chances)` draws one row number. Repeat until you have k, and "
        "index X with the list.",
    ),
    mistakes=[
        *_EITHER_START,
        Mistake(
            "first-not-uniform",
            "Your first centroid is not drawn uniformly. Every point should have the same chance.",
            when=_first_is_uneven,
        ),
        Mistake(
            "extra-axis",
            "Your result has an axis too many. One row drawn as a table, of shape (1, d), is not "
            "yet a point, of shape (d,).",
            when=lambda t: None if t.error else np.ndim(t.got.results[0]) == 3,
        ),
        Mistake(
            "wrong-count",
            "You return one centroid too many or too few. The first one counts towards k.",
            when=lambda t: None if t.error else abs(len(t.got.results[0]) - t["k"]) == 1,
        ),
        *(
            Mistake(name, message, when=partial(_draws_like, name))
            for name, (message, _) in WRONG_WEIGHTS.items()
        ),
        Mistake(
            "not-normalised",
            "The chances that you draw with do not add up to 1. Divide the weights by their total.",
            when=lambda t: "do not sum to 1" in str(t.error),
        ),
        Mistake(
            "unfilled-rows",
            "Points near the origin are avoided, as if a centroid were there. Do you measure to "
            "rows of zeros that are not filled in yet?",
            when=partial(_draws_like, "unfilled-rows"),
        ),
        Mistake(
            "uniform",
            "Near and far points are drawn equally often: the D² weights do not reach the draw.",
            when=partial(_draws_like, "uniform"),
        ),
        Mistake(
            "greedy",
            "You seem to draw several candidates and keep the best. That is greedy k-means++; "
            "this exercise asks for the plain form, with one draw for each centroid.",
            when=partial(_draws_like, "greedy"),
        ),
    ],
)
