"""Flagging points that are far from every centroid."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array, points_and_centroids, squared
from ...questions import choice


def _score(X: Array, centroids: Array) -> Array:
    return squared(X, centroids).min(1) ** 0.5


def _beyond(score: Function, X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    return np.greater(score(X_new, centroids), np.quantile(score(X_train, centroids), share))


def _flags(X_train: Array, X_new: Array, centroids: Array, share: float) -> Array:
    return _beyond(_score, X_train, X_new, centroids, share)


def _batch(rng: Generator, n: int, m: int, k: int, d: int, share: float) -> Case:
    """New points from very near a centroid to far away, some of them close to the threshold.

    A quantile of squared distances falls a little higher than one of distances. Both are right,
    so no point lies between the two.
    """
    X_train, centroids = points_and_centroids(rng, n, k, d)
    scores = _score(X_train, centroids)
    low, high = np.quantile(scores, share), np.quantile(scores**2, share) ** 0.5
    reach = low * np.concatenate([[0.01, 0.97, 1.05], rng.uniform(0.1, 2.2, size=m - 4), [9]])
    heading = rng.normal(size=(m, d))
    heading /= np.linalg.norm(heading, axis=1, keepdims=True)
    X_new = rng.permutation(rng.choice(centroids, m) + reach[:, None] * heading).round(2)
    scores = _score(X_new, centroids)
    return X_train, X_new[(scores < low * 0.999) | (scores > high * 1.001)], centroids, share


def _batches(rng: Generator) -> Iterator[Case]:
    for size in ((6, 8, 2, 1, 0.8), (9, 12, 1, 2, 0.5), (12, 20, 3, 2, 0.9), (40, 60, 4, 3, 0.95)):
        yield _batch(rng, *size)
    for share in (0.3, 0.75, 1.0):
        yield _batch(rng, 25, 40, 3, 5, share)
    *arrays, share = _batch(rng, 15, 20, 2, 2, 0.7)
    yield *(array / 1000 for array in arrays), share
    X_train, centroids = points_and_centroids(rng, 7, 2, 2, whole=True)
    yield X_train, np.vstack([X_train, [[90, -70]]]), centroids, 1.0


def _with_threshold(
    threshold: Function, X_train: Array, X_new: Array, centroids: Array, share: float
) -> Array:
    return _score(X_new, centroids) > threshold(_score(X_train, centroids), share)


flag_unusual = Exercise(
    name="flag_unusual",
    reference=_flags,
    examples=[
        (
            np.array([[1.0], [-2.0], [23.0], [16.0], [5.0]]),
            np.array([[3.5], [10.0], [20.5], [24.5], [-30.0]]),
            np.array([[0.0], [20.0]]),
            0.75,
        )
    ],
    cases=_batches,
    hints=(
        "You need the same score twice: for the training points, and for the new ones.",
        "A point's score is the smallest entry in its row of the table of distances.",
        "The threshold is one number, a quantile of the training scores. Compare the new "
        "scores with it.",
    ),
    mistakes=[
        Mistake(
            "threshold-from-new",
            "The new points help to set your threshold, so a batch full of outliers raises it. "
            "Take it from the training points alone.",
            like=(
                lambda X, new, C, share: _flags(new, new, C, share),
                lambda X, new, C, share: _flags(np.vstack([X, new]), new, C, share),
            ),
        ),
        Mistake(
            "percentile",
            "Your threshold is far too low. `np.percentile` counts from 0 to 100, but `share` "
            "runs from 0 to 1, as in `np.quantile`.",
            like=partial(_with_threshold, np.percentile),
        ),
        Mistake(
            "wrong-tail",
            "`share` is the part of the training points that lies within the threshold, not the "
            "part beyond it.",
            like=lambda X, new, C, share: _flags(X, new, C, 1 - share),
        ),
        Mistake(
            "inverted",
            "You flag the ordinary points. True should mean unusual.",
            like=(
                lambda *case: ~_flags(*case),
                lambda X, new, C, share: _score(new, C) < np.quantile(_score(X, C), share),
            ),
        ),
        Mistake(
            "not-the-nearest",
            "Your score depends on centroids other than the nearest. A point is ordinary if it "
            "is close to any one of them.",
            like=(
                partial(_beyond, lambda X, C: squared(X, C).max(1) ** 0.5),
                partial(_beyond, lambda X, C: np.sqrt(squared(X, C)).mean(1)),
                partial(_beyond, lambda X, C: squared(X, C).mean(1)),
                lambda X, new, C, share: _score(new, C) > np.quantile(squared(X, C) ** 0.5, share),
            ),
        ),
        Mistake(
            "mixed-units",
            "You compare a distance with a squared distance. Measure both sets in the same way.",
            like=(
                partial(_with_threshold, lambda scores, share: np.quantile(scores**2, share)),
                partial(_with_threshold, lambda scores, share: np.quantile(scores, share) ** 0.5),
            ),
        ),
        Mistake(
            "on-the-threshold",
            "You flag a point whose score equals the threshold. Flag only greater scores.",
            like=partial(_with_threshold, lambda scores, share: np.quantile(scores, share) - 1e-12),
        ),
        Mistake(
            "not-a-mask",
            "You return the unusual points, or their row numbers. Return True or False for "
            "every new point.",
            like=(
                lambda *case: np.flatnonzero(_flags(*case)),
                lambda X, new, C, share: new[_flags(X, new, C, share)],
            ),
        ),
    ],
)

repeated_fault = choice(
    "repeated_fault",
    right="d",
    because="The score says how far a point is from what was seen in training, good or bad.",
    wrong={
        "a": "The score is the distance to the nearest centroid, not to the healthy points. "
        "Where will k-means put a spare centroid, if 40 far points add so much to the inertia?",
        "b": "That would be a useful test, but it is not ours. The score is a distance, and is "
        "the same whether the nearest cluster is large or small.",
        "c": "That would need the faults to have large scores in training. With a centroid to "
        "spare, do they?",
    },
    hints=(
        "K-means places centroids where they lower the inertia most. Where does the sixth go?",
        "Once the centroids are placed, how far is a new fault from the nearest of them?",
    ),
)
