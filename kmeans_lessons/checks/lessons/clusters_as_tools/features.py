"""Features made from centroids, and keeping the test set out of them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Mistake
from ...geometry import Array, gaps, has_ties, lloyd_path, nearest, points_and_centroids, squared
from ...units import in_deviations


def _widths(rng: Generator) -> Iterator[Case]:
    for size in ((3, 2, 1), (4, 3, 2), (3, 3, 3), (1, 2, 4), (5, 1, 2), (15, 6, 5)):
        yield *points_and_centroids(rng, *size), round(rng.uniform(6, 15), 1)
    X, centroids = points_and_centroids(rng, 5, 3, 2, whole=True)
    yield np.vstack([X, centroids[:1]]), centroids, 7
    yield X / 100, centroids / 100, 0.08


def _similarities(X: Array, centroids: Array, width: float) -> Array:
    return np.sqrt(np.e) ** -squared(X / width, centroids / width)


similarity_features = Exercise(
    name="similarity_features",
    reference=_similarities,
    examples=[(np.array([[0.0, 0.0], [2.0, 0.0], [3.0, 4.0]]), np.array([[0.0, 0.0], [3, 2]]), 3)],
    cases=_widths,
    hints=(
        "Start from the table of squared distances. `cdist` can make it.",
        "Arithmetic and `np.exp` act on every entry of a table at once. Mind the minus sign, "
        "the square on the width, and the brackets.",
    ),
    mistakes=[
        Mistake(
            "distance-not-squared",
            "The exponent holds the distance where the formula has its square.",
            like=(
                lambda X, C, width: np.exp(-np.sqrt(squared(X, C)) / (2 * width**2)),
                lambda X, C, width: np.exp(-np.sqrt(squared(X, C)) / (2 * width)),
            ),
        ),
        Mistake(
            "wrong-width",
            "Your bells have the right shape but the wrong width. Divide the squared distance "
            "by twice the square of `width`: look at the 2, the square and the brackets.",
            like=(
                lambda X, C, width: _similarities(X, C, width**0.5),
                lambda X, C, width: _similarities(X, C, width * 2**0.5),
                lambda X, C, width: _similarities(X, C, width / 2**0.5),
                lambda X, C, width: _similarities(X, C, 1 / width),
                lambda X, C, width: _similarities(X, C, 1),
            ),
        ),
        Mistake(
            "sign-lost",
            "Your features grow with the distance. The minus sign is missing, or is squared away.",
            like=lambda *case: 1 / _similarities(*case),
        ),
        Mistake(
            "transposed",
            "Your table is on its side: it needs a row for each point and a column for each "
            "centroid.",
            like=lambda X, C, width: _similarities(C, X, width),
        ),
        Mistake(
            "nearest-only",
            "You keep only the nearest centroid. Every centroid gives a feature.",
            like=lambda *case: _similarities(*case).max(1),
        ),
        Mistake(
            "summed-before-squaring",
            "You add the differences and then square the total. Square each one first.",
            like=lambda X, C, width: np.exp(-np.square(gaps(X, C).sum(2) / width) / 2),
        ),
    ],
)


def _features(
    X_train: Array,
    X_test: Array,
    start: Array,
    scaler: str = "train",
    clusters: str = "train",
) -> tuple[Array, Array]:
    """Distance features, where ``scaler`` and ``clusters`` say which rows each step learns from.

    "train" is right. "all" is both sets together, and "own" is each set for itself.
    """

    def learnt_from(source: str, train: Array, test: Array) -> list[Array]:
        together = np.vstack([train, test])
        return {"train": [train] * 2, "all": [together] * 2, "own": [train, test]}[source]

    scaled = list(map(in_deviations, (X_train, X_test), learnt_from(scaler, X_train, X_test)))
    centroids = [lloyd_path(rows, start)[-1] for rows in learnt_from(clusters, *scaled)]
    train, test = map(squared, scaled, centroids)
    return np.sqrt(train), np.sqrt(test)


def _test_unscaled(X_train: Array, X_test: Array, start: Array) -> tuple[Array, Array]:
    return _features(X_train, X_test * X_train.std(0) + X_train.mean(0), start)


def _is_plain_run(X: Array, start: Array) -> bool:
    """Whether Lloyd's algorithm meets no tie and no empty cluster, where libraries differ."""
    return not any(
        has_ties(X, centroids) or len(set(nearest(X, centroids))) < len(start)
        for centroids in lloyd_path(X, start)
    )


def _split(rng: Generator, n: int, m: int, k: int, d: int) -> Case:
    while True:
        rows = (rng.normal(size=(n + m, d)) * rng.uniform(2, 30, size=d) + 40).round(1)
        scaled = [in_deviations(part, like) for part, like in _uses(rows[:n], rows[n:])]
        start = scaled[0][:k].round(1)
        if all(_is_plain_run(part, start) for part in scaled):
            return rows[:n], rows[n:], start


def _uses(train: Array, test: Array) -> list[tuple[Array, Array]]:
    """Each set of rows that a right or a leaky answer clusters, with the rows that scale it."""
    together = np.vstack([train, test])
    return [(rows, like) for rows in (train, test, together) for like in (train, together, rows)]


def _splits(rng: Generator) -> Iterator[Case]:
    for size in ((6, 4, 2, 1), (7, 5, 2, 3), (8, 8, 3, 2), (20, 9, 3, 2)):
        yield _split(rng, *size)


honest_features = Exercise(
    name="honest_features",
    reference=_features,
    inputs=("X_train", "X_test", "start"),
    returns=("train_features", "test_features"),
    examples=[
        (
            np.array([[0.0], [2.0], [6.0], [8.0]]),
            np.array([[1.0], [3.0], [13.0]]),
            np.array([[-1.0], [1.0]]),
        )
    ],
    cases=_splits,
    tolerance=1e-5,
    hints=(
        "Two things are fitted in the leaky function. Which rows does each of them see?",
        "`fit` and `fit_transform` learn from their rows. `transform` learns nothing.",
        "Fit the scaler on the training set, and k-means on the scaled training set. Then send "
        "each set through the `transform` of both.",
    ),
    mistakes=[
        Mistake(
            "both-leak",
            "The scaler and k-means both still learn from the test set.",
            like=partial(_features, scaler="all", clusters="all"),
        ),
        Mistake(
            "scaler-leaks",
            "K-means now sees only the training set, but the scaler still learns its means and "
            "spreads from the test set too.",
            like=partial(_features, scaler="all"),
        ),
        Mistake(
            "centroids-leak",
            "The scaler now sees only the training set, but the test set still helps to place "
            "the centroids.",
            like=partial(_features, clusters="all"),
        ),
        Mistake(
            "test-rescaled",
            "You fit a scaler again on the test set, so the two sets are in different units. "
            "Apply the training set's scaler to both.",
            like=partial(_features, scaler="own"),
        ),
        Mistake(
            "test-reclustered",
            "You fit k-means again on the test set, so its columns measure to other centroids "
            "than those the classifier learnt about. Fit once, on the training set.",
            like=(
                partial(_features, clusters="own"),
                partial(_features, scaler="own", clusters="own"),
            ),
        ),
        Mistake(
            "test-not-scaled",
            "The centroids are in scaled units, but you measure from test points that are not.",
            like=_test_unscaled,
        ),
        Mistake(
            "squared",
            "These are squared distances. The features are the distances themselves.",
            like=lambda *case: tuple(np.square(part) for part in _features(*case)),
        ),
        Mistake(
            "swapped",
            "You return the test set's features first. The training set's come first.",
            like=lambda *case: _features(*case)[::-1],
        ),
    ],
)
