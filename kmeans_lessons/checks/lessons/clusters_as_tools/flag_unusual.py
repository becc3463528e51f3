"""Flagging points that are far from every centroid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers, difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, gaps, points_and_centroids, squared


def _score(X: Array, centroids: Array) -> Array:
    return np.sqrt(squared(X, centroids).min(1))


def _threshold(X: Array, centroids: Array, share: float) -> float:
    return np.quantile(_score(X, centroids), share)


def _flags(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    return _score(X_new, centroids) > _threshold(X_train, centroids, share)


def _is_clear(X_train: Array, X_new: Array, centroids: Array, share: float) -> bool:
    """Whether rounding decides no flag: no score is at the threshold, or the sums are all exact."""
    numbers = (X_train, X_new, centroids, _score(X_train, centroids), 4 * share)
    is_exact = not any(np.any(each % 1) for each in numbers)
    return is_exact or not on_threshold(X_train, X_new, centroids, share)


def _batch(rng: Generator, n: int, m: int, k: int, d: int, share: float) -> Case:
    """New points from very near a centroid to far away, some of them close to the threshold."""
    while True:
        X_train, centroids = points_and_centroids(rng, n, k, d)
        reach = np.concatenate([[0.01, 0.98, 1.0002, 1.02, 9], rng.uniform(0.1, 2.2, size=m - 5)])
        heading = rng.normal(size=(m, d))
        heading /= np.linalg.norm(heading, axis=1, keepdims=True)
        steps = _threshold(X_train, centroids, share) * reach[:, None] * heading
        X_new = rng.permutation(rng.choice(centroids, m) + steps).round(4)
        if _is_clear(X_train, X_new, centroids, share):
            return X_train, X_new, centroids, share


def _batches(rng: Generator) -> Iterator[Case]:
    for size in ((6, 8, 2, 1, 0.8), (9, 12, 1, 2, 0.5), (12, 20, 3, 2, 0.9), (40, 60, 4, 3, 0.95)):
        yield _batch(rng, *size)
    for share in (0.3, 0.75, 1.0):
        yield _batch(rng, 25, 40, 3, 5, share)
    *arrays, share = _batch(rng, 15, 20, 2, 2, 0.7)
    for scale in (1e-3, 1e9):
        yield *(array * scale for array in arrays), share
    # The training scores are 1, 2 and 10, so the thresholds are 6, 8.4, 10, 1, 2 and 2.
    shift = rng.integers(3, 9)
    X_train, centroids = np.c_[[1, 30, -2]] + shift, np.c_[[0, 20]] + shift
    for new, share in (
        ([5, 7, 26], 0.75),
        ([8.3, 8.5], 0.9),
        ([10, 31, 3, -11, 20, 9, -10], 1),
        ([0, 21, 2, 20, -1, 9, 18], 0),
        ([20, 0, 1], 0.5),
        ([9, 40, -3], 0.5),
    ):
        yield X_train, np.c_[new] + shift, centroids, share
    # Here the threshold is 0.0073328, and rounding it changes a flag.
    yield X_train / 1000, (np.c_[[7.332, 7.334]] + shift) / 1000, centroids / 1000, 0.8333


flag_unusual = Exercise(
    name="flag_unusual",
    reference=_flags,
    examples=[(np.c_[[1.0, 23, 16, 5]], np.c_[[3.0, 10, 21, 26]], np.c_[[0.0, 20]], 0.5)],
    cases=_batches,
    valid=_is_clear,
    shapes={"X_train": "train d", "X_new": "new d"},
    hints=(
        "You need the same score twice: for the training points, and for the new ones.",
        "A point's score is the smallest entry in its row of the table of distances.",
        "The threshold is one number, a quantile of the training scores. Compare the new "
        "scores with it.",
    ),
)


@flag_unusual.trait
def on_threshold(X_train: Array, X_new: Array, centroids: Array, share: float) -> bool:
    """A new point's score equals the threshold."""
    threshold = _threshold(X_train, centroids, share)
    return bool(np.isclose(_score(X_new, centroids), threshold, rtol=1e-5, atol=0).any())


@flag_unusual.trait
def extreme_share(X_train: Array, X_new: Array, centroids: Array, share: float) -> bool:
    """`share` is 0 or 1."""
    return share in (0, 1)


@flag_unusual.mistake
def threshold_from_new(
    X_train: Array, X_new: Array, centroids: Array, share: float
) -> Iterator[Array]:
    """Your flags match a threshold that the new points help to set, so a batch full of outliers
    would raise it. Is the quantile taken of the training scores alone?"""
    for known in (X_new, np.r_[X_train, X_new]):
        yield _flags(known, X_new, centroids, share)


@flag_unusual.mistake
def training_flagged(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    """Your flags are those of the training points. Return one for each new point."""
    return _flags(X_train, X_train, centroids, share)


@flag_unusual.mistake
def percentile(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    """Your flags match a threshold near the lowest training score. Does `share` go to
    `np.percentile`, which counts from 0 to 100? `np.quantile` counts from 0 to 1."""
    return _flags(X_train, X_new, centroids, share / 100)


@flag_unusual.mistake
def wrong_tail(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    """Your flags match the quantile at 1 - `share`. But `share` is the part of the training points
    that lies within the threshold, not the part beyond it."""
    return _flags(X_train, X_new, centroids, 1 - share)


@flag_unusual.mistake
def share_of_highest(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    """Your flags match a threshold of `share` times the highest training score. It should be the
    `share` quantile of the training scores."""
    return _score(X_new, centroids) > share * _score(X_train, centroids).max()


@flag_unusual.mistake
def fixed_threshold(
    X_train: Array, X_new: Array, centroids: Array, share: float
) -> Iterator[Array]:
    """Your flags match a threshold that does not follow the training scores. Are the new scores
    compared with their quantile, or with a fixed number or a variable from the notebook?"""
    for threshold in (share, 0, 0.5, 1, 2, 3, 4):
        yield _score(X_new, centroids) > threshold


@flag_unusual.mistake
def inverted(X_train: Array, X_new: Array, centroids: Array, share: float) -> Iterator[Array]:
    """Your result is True for the ordinary points. True should mean unusual."""
    yield ~_flags(X_train, X_new, centroids, share)
    yield _score(X_new, centroids) < _threshold(X_train, centroids, share)


@flag_unusual.mistake
def not_the_nearest(
    X_train: Array, X_new: Array, centroids: Array, share: float
) -> Iterator[Array]:
    """Your flags match scores, or a threshold, in which other centroids than the nearest count. For
    both sets, is a point's score the smallest of its distances?"""
    train, new = np.sqrt(squared(X_train, centroids)), np.sqrt(squared(X_new, centroids))
    for summary in (np.max, np.mean):
        yield summary(new, axis=1) > np.quantile(summary(train, axis=1), share)
    yield (new**2).mean(1) > np.quantile((train**2).mean(1), share)
    yield new.min(1) > np.quantile(train, share)


@flag_unusual.mistake
def mixed_units(X_train: Array, X_new: Array, centroids: Array, share: float) -> Iterator[Array]:
    """Your flags match a comparison of distances with squared distances. Are both sets measured in
    the same way?"""
    train, new = _score(X_train, centroids), _score(X_new, centroids)
    yield new > np.quantile(train**2, share)
    yield new**2 > np.quantile(train, share)


@flag_unusual.mistake
def on_the_threshold(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    """A point whose score equals the threshold is flagged. Flag only greater scores."""
    return _score(X_new, centroids) >= _threshold(X_train, centroids, share)


@flag_unusual.mistake
def manhattan(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    """Your flags follow the Manhattan distance, which adds up absolute differences. K-means squares
    each difference, and a distance is the square root of their sum."""
    train, new = (np.abs(gaps(X, centroids)).sum(2).min(1) for X in (X_train, X_new))
    return new > np.quantile(train, share)


@flag_unusual.mistake
def not_a_mask(X_train: Array, X_new: Array, centroids: Array, share: float) -> Iterator[Array]:
    """You return the unusual points, or their row numbers. Return True or False for every new
    point."""
    flags = _flags(X_train, X_new, centroids, share)
    yield from (np.flatnonzero(flags), X_new[flags])


# Other wrong thresholds often agree with the next two wherever these go wrong. So they are not
# imitations but symptoms, which must explain most of an answer's failures.
@flag_unusual.symptom
def quantile_of_squares(trial: Trial) -> bool:
    """Points a little beyond the threshold are not flagged. Is the quantile taken of squared
    distances? Where it falls between two scores, that puts it too high."""
    train, new = (_score(trial[name], trial["centroids"]) for name in ("X_train", "X_new"))
    return difference(trial.got, new**2 > np.quantile(train**2, trial["share"])) is None


@flag_unusual.symptom
def not_interpolated(trial: Trial) -> bool:
    """Your flags match a threshold that is one of the training scores. Is it picked from a sorted
    list? `np.quantile` can fall between two of them."""
    train, new = (_score(trial[name], trial["centroids"]) for name in ("X_train", "X_new"))
    place = trial["share"] * (len(train) - 1)
    if place % 1 == 0:
        return False
    either_side = np.sort(train)[int(place) :][:2]
    return any(difference(trial.got, new > threshold) is None for threshold in either_side)


@flag_unusual.symptom
def other_threshold(trial: Trial) -> bool | None:
    """Your flags follow the new points' scores, but with another threshold. Is it the `share`
    quantile, of one score for each training point?"""
    flags, scores = np.asarray(as_numbers(trial.got, 1)), _score(trial["X_new"], trial["centroids"])
    if flags.shape != scores.shape or not np.isin(flags, (0, 1)).all():
        return False
    return scores[flags == 0].max() < scores[flags == 1].min() if np.ptp(flags) else None
