"""A k-means++ start."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake, Trial
from ...geometry import Array
from . import seeding_probabilities as weights
from .draws import EITHER_START, FEW_POINTS, Draws, draw, judge_draws, spread
from .odds import Rule, Tally, evenly, fits, likelihood, odds_of, p_value
from .seeding_probabilities import right_chances
from .symptoms import not_copied

# Placed so that the right odds for two and for three centroids are far from every rival's.
FOR_TWO = np.array([[0, 0, 0], [11, 6, -5], [11, 7, 0]])
FOR_THREE = np.array([[4, 0], [11, 9], [8, 5], [9, 10]])
# One side lies along an axis and two do not, which tells ways of measuring distance apart.
SLANTED = np.array([[0, 0, 0], [0, 0, 6], [3, 3, 3]])
# A crowd of near points balances one far point only if the power of D is 2.
CROWDS = np.repeat([[0], [5], [20]], [12, 12, 1], axis=0)
# The first row and the last are equally likely, unless a row's place in X counts.
BALANCE = np.repeat([[0], [10], [20]], [1, 6, 1], axis=0)


def _point_sets(rng: Generator) -> Iterator[Case]:
    cases = [(spread(rng, 2, 1), 1), (spread(rng, 4, 2), 1)]
    for k, shape in ((3, FOR_THREE), (2, FOR_TWO), (2, SLANTED)):
        cases += [(rng.permutation(shape) * float(rng.integers(1, 4)), k)]
    cases += [(shape * float(rng.integers(1, 4)), 2) for shape in (CROWDS, BALANCE)]
    X = spread(rng, 14, 4).astype(np.int64)
    cases += [(np.vstack([X, X[:6]]), 6), (spread(rng, 6, 2) * 1e6, 6)]
    cases += [(spread(rng, 7, 3) / 70 - 0.2, 3)]
    return ((X, k, rng.spawn(1)[0]) for X, k in cases)


def _observe(answer: Function, X: Array, k: int, rng: Generator) -> Draws | None:
    """Only a few points have outcomes to count, and the two tests of a bias get most calls."""
    is_few = len(np.unique(X, axis=0)) <= FEW_POINTS
    calls = 1500 if len(X) == 2 else 2000 if X.shape == BALANCE.shape else 400
    return draw(answer, X, k, rng, right_chances, calls if is_few else 20)


plusplus_centroids = Exercise(
    name="plusplus_centroids",
    inputs=("X", "k", "rng"),
    cases=_point_sets,
    observe=_observe,
    judge=judge_draws,
    uses=["seeding_probabilities", "random_centroids"],
    from_scratch=True,
    hints=(
        "Keep a list of the row numbers chosen so far. It starts with one, drawn uniformly.",
        "Each new draw needs fresh probabilities, from all the rows chosen so far.",
        "`rng.choice(len(X), p=chances)` draws one row number. Repeat until you have k, and "
        "index X with the list.",
    ),
)
for symptom in (*EITHER_START, not_copied):
    plusplus_centroids.symptom(symptom)

# The mistakes of the last exercise that give each point a chance, and so can be drawn with.
WRONG_WEIGHTS = [
    mistake
    for mistake in weights.seeding_probabilities.mistakes
    if mistake.like not in ((), weights.cumulative, weights.wrong_axis)
]


def _forms(mistake: Mistake, X: Array, centroids: Array) -> list[Array]:
    return list(mistake.imitate(Trial({"X": X, "centroids": centroids})))


def _one_form(mistake: Mistake, form: int) -> Rule:
    return lambda X, centroids: _forms(mistake, X, centroids)[form]


def _to_the_power(power: float) -> Rule:
    return lambda X, centroids: right_chances(X, centroids) ** (power / 2)


def _rival_odds(X: Array, k: int) -> Iterator[tuple[str, Tally]]:
    named = [
        (mistake.id, _one_form(mistake, form))
        for mistake in WRONG_WEIGHTS
        for form in range(len(_forms(mistake, X, X[:1])))
    ]
    for name, rule in [*named, ("uniform", evenly)]:
        yield from ((name, odds_of(rule, X, k, skip_taken=skip)) for skip in (False, True))
    yield from (("wrong-power", odds_of(_to_the_power(power), X, k)) for power in (1.5, 2.5, 3))
    yield from (("greedy", odds_of(right_chances, X, k, tries=tries)) for tries in (2, 3, 4))
    yield "unfilled-rows", odds_of(lambda X, C: right_chances(X, np.vstack([C, 0 * X[0]])), X, k)


@lru_cache(maxsize=16)
def _likeliest(draws: Draws) -> dict[str, float]:
    """The wrong ways of drawing that explain these draws well, and nearly as well as any."""
    scores = sorted(
        (likelihood(draws.orders, odds), name)
        for name, odds in _rival_odds(draws.X, draws.k)
        if p_value(draws.orders, odds) > 1e-4
    )
    return {name: score for score, name in scores if score > scores[-1][0] - 3}


def _draws_like(name: str, trial: Trial) -> bool | None:
    """None where this way of drawing and one with other odds explain the draws about as well."""
    if trial.got.odds is None or trial["k"] == 1:
        return None
    scores = _likeliest(trial.got)
    return name in scores and (True if np.ptp(list(scores.values())) < 1e-6 else None)


@plusplus_centroids.trait
def has_crowds(X: Array, k: int, rng: Generator) -> bool:
    """The points lie in a few heaps, where a slight error in the chances shows."""
    return len(X) > 2 * len(np.unique(X, axis=0))


@plusplus_centroids.symptom
def first_not_uniform(trial: Trial) -> bool | None:
    """With k = 1, some points come up more often than others. Every point should have the same
    chance of being the first centroid."""
    return (
        None if trial["k"] > 1 else trial.got.are_rows and not fits(trial.got.sets, trial.got.odds)
    )


@plusplus_centroids.symptom
def extra_axis(trial: Trial) -> bool | None:
    """Your result has an axis too many. Is a row drawn as a table, of shape (1, d), where a point
    of shape (d,) is needed?"""
    return None if trial.error else np.ndim(trial.got.results[0]) == 3


@plusplus_centroids.symptom
def wrong_count(trial: Trial) -> bool | None:
    """Your result has one centroid too many or too few. Does the first one count towards k?"""
    k, d = trial["k"], trial["X"].shape[1]
    return None if trial.error else np.shape(trial.got.results[0]) in ((k - 1, d), (k + 1, d))


@plusplus_centroids.symptom
def not_normalised(trial: Trial) -> bool:
    """A draw was given chances that do not add up to 1. Are the weights divided by their total,
    after the last change to them?"""
    return "do not sum to 1" in str(trial.error)


plusplus_centroids.mistakes.extend(
    Mistake(
        mistake.id,
        f"To judge by what comes up, {mistake.message[0].lower()}{mistake.message[1:]}",
        when=partial(_draws_like, mistake.id),
    )
    for mistake in WRONG_WEIGHTS
)


@plusplus_centroids.symptom
def unfilled_rows(trial: Trial) -> bool | None:
    """Points near the origin come up too seldom, as if a centroid were there. Are distances
    measured to rows of zeros that are not filled in yet?"""
    return _draws_like("unfilled-rows", trial)


@plusplus_centroids.symptom
def uniform(trial: Trial) -> bool | None:
    """Near and far points come up equally often. Do the D² chances reach the draw, as its `p`?"""
    return _draws_like("uniform", trial)


@plusplus_centroids.symptom
def wrong_power(trial: Trial) -> bool | None:
    """Far points are favoured, but by more or by less than they should be. Are the chances in
    proportion to D², exactly?"""
    return _draws_like("wrong-power", trial)


@plusplus_centroids.symptom
def greedy(trial: Trial) -> bool | None:
    """Points that lower the inertia most come up too often. Is the best of several candidates kept?
    That is greedy k-means++, and this exercise asks for one draw for each centroid."""
    return _draws_like("greedy", trial)


@plusplus_centroids.symptom
def wrong_odds(trial: Trial) -> bool | None:
    """Your centroids are rows of X, but not with the odds that k-means++ gives them. Is each later
    one a single draw, with chances worked out afresh from all the centroids so far?"""
    if trial.got.odds is None:
        return None
    return trial.got.are_rows and not fits(trial.got.sets, trial.got.odds)
