"""Keeping the best of several runs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Trial
from ...geometry import Array, has_ties, lloyd_path, nearest, points_and_centroids, squared
from .symptoms import not_copied

LINE = np.c_[[0.0, 9, 12, 24]]
# From the lowest final inertia to the highest. The best of them looks the worst at first.
STARTS = np.array([[14.0, 30], [9, 12], [0, 9]])[..., None]


def _inertia(X: Array, centroids: Array) -> float:
    return float(squared(X, centroids).min(1).sum())


def _ends(X: Array, starts: Array) -> tuple[Array, Array]:
    """The final centroids of each start, and their inertias."""
    ends = np.array([lloyd_path(X, start)[-1] for start in starts])
    return ends, np.array([_inertia(X, end) for end in ends])


def _lowest(X: Array, starts: Array) -> Array:
    ends, inertias = _ends(X, starts)
    return ends[inertias.argmin()]


def _is_steady(X: Array, start: Array) -> bool:
    """Whether the run meets no tie and no empty cluster, which Lloyd's algorithm leaves open."""
    path = lloyd_path(X, start)
    return not any(has_ties(X, each) or len(set(nearest(X, each))) < len(start) for each in path)


def _is_clear(X: Array, starts: Array) -> bool:
    ends, inertias = _ends(X, starts)
    winners = ends[inertias <= inertias.min() * (1 + 1e-5)]
    return bool((winners == winners[0]).all()) and all(_is_steady(X, start) for start in starts)


def _contest(rng: Generator, ranks: list[int], d: int) -> Case:
    """Starts whose runs finish in these places. The winner needs several rounds."""
    while True:
        X = points_and_centroids(rng, 12, 1, d)[0]
        drawn = (rng.permutation(X)[:4] for _ in range(8))
        starts = np.array([start for start in drawn if _is_steady(X, start)])
        different = np.unique(_ends(X, starts)[1].round(), return_index=True)[1]
        if len(different) > max(ranks) and len(lloyd_path(X, starts[different[0]])) > 3:
            return X, starts[different[ranks]]


def _contests(rng: Generator) -> Iterator[Case]:
    shift = rng.integers(9)
    X, starts = LINE + shift, STARTS + shift
    for order in permutations(starts):
        yield X, np.array(order)
    # Two runs that end alike, as winners and as losers.
    yield X, np.array([starts[1], starts[0], starts[0] - 1])
    yield X, np.array([starts[1], starts[1] + 1, starts[0], starts[2]])
    yield X.astype(int), starts[[1, 0, 2]].astype(int)
    yield X / 1e3, starts[[1, 0, 2]] / 1e3
    yield X * 1e6, starts[[1, 0, 2]] * 1e6
    yield _contest(rng, [0], 2)
    yield _contest(rng, [3, 0, 2, 1], 3)


best_restart = Exercise(
    name="best_restart",
    reference=_lowest,
    examples=[(LINE, STARTS[[1, 0, 2]])],
    cases=_contests,
    valid=_is_clear,
    shapes={"starts": "runs k d"},
    hints=(
        "`lloyd(X, start)` returns a result with `.centroids` and `.inertia`.",
        "Run every start to its end first, and only then compare.",
        "Collect the results in a list. `min` takes a `key` function that says what to compare.",
    ),
)
best_restart.symptom(not_copied)


@best_restart.trait
def has_one_start(X: Array, starts: Array) -> bool:
    """There is just one start."""
    return len(starts) == 1


@best_restart.trait
def has_a_draw(X: Array, starts: Array) -> bool:
    """Two runs end with the same inertia."""
    return len(set(_ends(X, starts)[1])) < len(starts)


@best_restart.trait
def first_wins(X: Array, starts: Array) -> bool:
    """The first run is the best."""
    return _ends(X, starts)[1].argmin() == 0


@best_restart.trait
def last_wins(X: Array, starts: Array) -> bool:
    """The last run is the best."""
    return _ends(X, starts)[1].argmin() == len(starts) - 1


@best_restart.mistake
def highest_kept(X: Array, starts: Array) -> Array:
    """Your result is from the run with the highest inertia. Lower is better."""
    ends, inertias = _ends(X, starts)
    return ends[inertias.argmax()]


@best_restart.mistake
def last_kept(X: Array, starts: Array) -> Array:
    """Your result is from the last run, whatever its inertia. Is the lowest inertia so far kept up
    to date? Is it the best run that you return, or the latest?"""
    return _lowest(X, starts[-1:])


@best_restart.mistake
def first_kept(X: Array, starts: Array) -> Array:
    """Your result is from the first run, whatever its inertia. Is there a `return` inside the loop?
    Does each start get a run, and can a later run take the lead?"""
    return _lowest(X, starts[:1])


@best_restart.mistake
def wrong_bar(X: Array, starts: Array) -> Iterator[Array]:
    """Your result is from a run that beats the first or the previous one, but not always all the
    others. Is each run compared with the best so far?"""
    ends, inertias = _ends(X, starts)
    for bar in (inertias[:-1], inertias[0]):
        yield ends[np.r_[True, inertias[1:] < bar]][-1]


@best_restart.mistake
def start_returned(X: Array, starts: Array) -> Iterator[Array]:
    """Your result is one of the starts, unchanged. Return the centroids that the best run ends
    with."""
    yield starts[_ends(X, starts)[1].argmin()]
    yield min(starts, key=lambda start: _inertia(X, start))


@best_restart.mistake
def judged_at_the_start(X: Array, starts: Array) -> Array:
    """Your result is from the start that has the lowest inertia before any round. A start that
    looks worse may end better."""
    return lloyd_path(X, min(starts, key=lambda start: _inertia(X, start)))[-1]


@best_restart.mistake
def wrong_part(X: Array, starts: Array) -> Iterator[Any]:
    """Your result is the best run's inertia, its labels or its number. Return its centroids."""
    ends, inertias = _ends(X, starts)
    yield from (inertias.min(), nearest(X, ends[inertias.argmin()]), inertias.argmin())


@best_restart.symptom
def underscore(trial: Trial) -> bool:
    """The result of `lloyd` has `inertia` and `centroids`. Names that end with an underscore, such
    as `inertia_` and `cluster_centers_`, are scikit-learn's."""
    error = trial.error
    is_missing = isinstance(error, AttributeError) and hasattr(error.obj, "centroids")
    return is_missing and str(getattr(error, "name", "")).endswith("_")


@best_restart.symptom
def whole_result(trial: Trial) -> bool:
    """Your result is all that `lloyd` returns for a run. Return only the centroids."""
    return hasattr(trial.got, "centroids")


@best_restart.symptom
def draw_raises(trial: Trial) -> bool:
    """A comparison raises an error when two runs end with the same inertia. Are pairs such as
    (inertia, centroids) compared? On a tie, Python goes on to their second items."""
    is_comparison = any(sign in str(trial.error) for sign in ("truth value", "supported between"))
    return is_comparison and has_a_draw(*trial.inputs.values())
