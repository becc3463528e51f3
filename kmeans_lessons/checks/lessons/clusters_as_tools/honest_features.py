"""Keeping the test set out of the features."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ... import geometry
from ...compare import difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, has_ties, lloyd_path, means, nearest
from ...units import in_deviations, rescaled

Pair = tuple[Array, Array]
PARTS = ("train_features", "test_features")


def _scaled(X_train: Array, X_test: Array, known: Array) -> Pair:
    return in_deviations(X_train, known), in_deviations(X_test, known)


def _distances(train: Array, test: Array, centroids: Array) -> Pair:
    return geometry.squared(train, centroids) ** 0.5, geometry.squared(test, centroids) ** 0.5


def _clustered(train: Array, test: Array, start: Array) -> Pair:
    """The features of two sets as they stand, with k-means fitted on the first."""
    return _distances(train, test, lloyd_path(train, start)[-1])


def _features(X_train: Array, X_test: Array, start: Array) -> Pair:
    return _clustered(*_scaled(X_train, X_test, X_train), start)


def _is_plain_run(X: Array, start: Array) -> bool:
    """Whether Lloyd's algorithm meets no tie and no empty cluster, where libraries differ."""
    return not any(
        has_ties(X, centroids) or len(set(nearest(X, centroids))) < len(start)
        for centroids in lloyd_path(X, start)
    )


def _split(rng: Generator, n: int, m: int, k: int, d: int) -> Case:
    """Two sets that give a plain run whichever rows are scaled and clustered, leaky or not."""
    while True:
        rows = (rng.normal(size=(n + m, d)) * rng.uniform(2, 30, size=d) + 40).round(1)
        train, test = rows[:n], rows[n:]
        start = in_deviations(train)[:k].round(1)
        uses = [(part, known) for part in (train, test, rows) for known in (train, rows, part)]
        if all(_is_plain_run(in_deviations(*use), start) for use in uses):
            return train, test, start


def _splits(rng: Generator) -> Iterator[Case]:
    for size in ((6, 4, 2, 1), (7, 5, 2, 3), (8, 8, 3, 2), (20, 9, 3, 2)):
        yield _split(rng, *size)
    X_train, X_test, start = _split(rng, 12, 3, 2, 2)
    yield X_train, X_test[:1], start
    shift = rng.integers(9)
    # This start settles on a clustering that is not the best, so other ways of starting show.
    yield np.c_[[0.0, 2, 14, 16, 28, 33]] + shift, np.c_[[1.0, 30]] + shift, np.c_[[0.0, -1]]
    # The first moves are within scikit-learn's usual tolerance, and yet they change a label.
    yield np.c_[[0.0, 18, 28, 38, 43]] + shift, np.c_[[1.0, 45]] + shift, np.c_[[-0.65, 0.99]]
    # The same, with moves that even np.allclose overlooks.
    X_train = np.c_[[0, 2, 4.00001, 5, 7]] + shift
    start = means(in_deviations(X_train), [0, 0, 0, 1, 1], np.zeros((2, 1))) + 5e-6
    yield X_train, np.c_[[1.0, 6, 8]] + shift, start
    # All the centroids start at one end of a line, and take over thirty rounds to settle.
    X_train = np.c_[np.arange(60.0) ** 1.1].round(2) + shift
    yield X_train, X_train + 0.3, in_deviations(X_train)[:8].round(3)


honest_features = Exercise(
    name="honest_features",
    reference=_features,
    returns=PARTS,
    examples=[(np.c_[[0.0, 2, 6, 8]], np.c_[[1.0, 3, 13]], np.c_[[-1.0, 1]])],
    cases=_splits,
    tolerance=1e-5,
    hints=(
        "Two things are fitted in the leaky function. Which rows does each of them see?",
        "`fit` and `fit_transform` learn from their rows. `transform` learns nothing.",
        "Fit the scaler on the training set, and k-means on the scaled training set. Then send "
        "each set through the `transform` of both.",
    ),
)


@honest_features.mistake
def both_leak(X_train: Array, X_test: Array, start: Array) -> Pair:
    """Your features are the leaky ones: the test set affects both the scaling and the centroids.
    Which rows does each `fit` see?"""
    train, test = _scaled(X_train, X_test, np.r_[X_train, X_test])
    return _distances(train, test, lloyd_path(np.r_[train, test], start)[-1])


@honest_features.mistake
def scaler_leaks(X_train: Array, X_test: Array, start: Array) -> Iterator[Pair]:
    """The test set still affects the units of your features. Does the scaler learn its means and
    spreads from the training set alone?"""
    for known in (np.r_[X_train, X_test], X_test):
        yield _clustered(*_scaled(X_train, X_test, known), start)


@honest_features.mistake
def centroids_leak(X_train: Array, X_test: Array, start: Array) -> Iterator[Pair]:
    """Your scaling is right, but the test set still affects where the centroids are. Is k-means
    fitted on the training set alone?"""
    train, test = _scaled(X_train, X_test, X_train)
    for rows in (np.r_[train, test], test):
        yield _distances(train, test, lloyd_path(rows, start)[-1])


@honest_features.mistake
def test_rescaled(X_train: Array, X_test: Array, start: Array) -> Pair:
    """Your test points are standardised by their own means and spreads, so the two sets are in
    different units. Is a scaler fitted a second time? `fit_transform` fits too."""
    return _clustered(in_deviations(X_train), in_deviations(X_test), start)


@honest_features.mistake
def test_reclustered(X_train: Array, X_test: Array, start: Array) -> Iterator[Pair]:
    """Your test features measure to centroids of the test set, not to those of the training set. Is
    k-means fitted a second time? `fit_transform` fits too."""
    train_features, _ = _features(X_train, X_test, start)
    for test in (in_deviations(X_test, X_train), in_deviations(X_test)):
        yield train_features, _clustered(test, test, start)[1]


@honest_features.mistake
def test_not_scaled(X_train: Array, X_test: Array, start: Array) -> Pair:
    """Your test features measure from unscaled points to centroids in scaled units. Is the test set
    scaled, with the means and spreads that the training set had before its own scaling?"""
    return _clustered(in_deviations(X_train), X_test, start)


@honest_features.mistake
def neither_scaled(X_train: Array, X_test: Array, start: Array) -> Pair:
    """Your centroids are right, but both sets' features measure to them from unscaled points. Is it
    the scaled points that go to `transform`?"""
    return _distances(X_train, X_test, lloyd_path(in_deviations(X_train), start)[-1])


@honest_features.mistake
def sample_deviation(X_train: Array, X_test: Array, start: Array) -> Pair:
    """Your features are in units of a standard deviation that divides by n - 1, as that of pandas
    does. `StandardScaler` divides by n."""
    centre, unit = X_train.mean(0), X_train.std(0, ddof=1)
    return _clustered(rescaled(X_train, centre, unit), rescaled(X_test, centre, unit), start)


@honest_features.mistake
def never_moved(X_train: Array, X_test: Array, start: Array) -> Pair:
    """These are distances to `start` itself. Measure to the centroids at which k-means ends."""
    return _distances(*_scaled(X_train, X_test, X_train), start)


@honest_features.mistake
def squared(X_train: Array, X_test: Array, start: Array) -> Pair:
    """These are squared distances. The features are the distances themselves."""
    train, test = _features(X_train, X_test, start)
    return train**2, test**2


@honest_features.mistake
def labels_for_features(X_train: Array, X_test: Array, start: Array) -> Pair:
    """These are labels, as `predict` gives. The features are each point's distances to all the
    centroids, as `transform` gives."""
    train, test = _features(X_train, X_test, start)
    return train.argmin(1), test.argmin(1)


@honest_features.mistake
def swapped(X_train: Array, X_test: Array, start: Array) -> Pair:
    """You return the test set's features first. The training set's come first."""
    return _features(X_train, X_test, start)[::-1]


def _measures_to(trial: Trial, centroids: Array) -> bool:
    """Whether the result would be right if k-means had ended at these centroids."""
    scaled = _scaled(trial["X_train"], trial["X_test"], trial["X_train"])
    return honest_features.difference(trial.got, _distances(*scaled, centroids)) is None


@honest_features.symptom
def stopped_early(trial: Trial) -> bool:
    """Your features measure to centroids from a round before the labels had settled. Does k-means
    run until no label changes? `KMeans` stops once the moves are small, unless it has `tol=0`."""
    path = lloyd_path(in_deviations(trial["X_train"]), trial["start"])
    return any(_measures_to(trial, centroids) for centroids in path[1:-1])


@honest_features.symptom
def other_start(trial: Trial) -> bool:
    """Your features measure to the means of clusters, but not to those that `start` leads to, in
    its order. Does k-means begin from `start` just as it is given? It is already scaled."""
    labels = np.argmin(trial.got[0], axis=1)
    return _measures_to(trial, means(in_deviations(trial["X_train"]), labels, trial["start"]))


@honest_features.symptom
def test_features_only(trial: Trial) -> bool:
    """Your training features are right, and your test features are not. Does the test set go
    through the same scaling, and measure to the same centroids, as the training set?"""
    train, _ = trial.got
    return difference(train, trial.expected[0], tolerance=honest_features.tolerance) is None
