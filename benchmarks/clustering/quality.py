"""Rows in which the contenders search as they see fit, and are judged on what they find."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine

from kmeans_lessons.clustering import kmeans, lloyd, minibatch_kmeans

from . import datasets, peers
from .race import OURS, Outcome, Verdict, no_worse, race

Fit = Callable[[np.ndarray, int, int], float]
Case = tuple[np.ndarray, int, float]


def _ours(X: np.ndarray, k: int, seed: int) -> float:
    return kmeans(X, k, random_state=seed).inertia


def _ten_starts(X: np.ndarray, k: int, seed: int) -> float:
    return KMeans(k, n_init=10, random_state=seed).fit(X).inertia_


def _breathing(X: np.ndarray, k: int, seed: int) -> float:
    model = peers.bkmeans.BKMeans(n_clusters=k, random_state=seed)
    model.fit(X)
    return model.inertia_


def _mean_race(
    title: str,
    target: float | None,
    fits: dict[str, Fit],
    X: np.ndarray,
    k: int,
    n_seeds: int,
    slack: float,
) -> Outcome:
    """Require our mean inertia over the seeds to be within ``slack`` of the best peer's."""

    def mean_inertia(fit: Fit) -> float:
        return np.mean([fit(X, k, seed) for seed in range(n_seeds)])

    contenders = {name: partial(mean_inertia, fit) for name, fit in ({OURS: _ours} | fits).items()}
    return race(f"{title}, k={k}, time per fit", target, contenders, no_worse(slack), n_seeds)


def small_table(k: int) -> Outcome:
    rival = {"scikit-learn n_init=10": _ten_starts}
    return _mean_race("default kmeans, wine 178×13", 2, rival, load_wine().data, k, 20, 1e-9)


def many_clusters(kind: str, k: int) -> Outcome:
    rivals = {"scikit-learn n_init=10": _ten_starts}
    rivals |= {"bkmeans": _breathing} if peers.bkmeans else {}
    X = datasets.without_groups(kind)
    return _mean_race(f"default kmeans, {kind} 5,000×2", 2, rivals, X, k, 5, 0)


def outlier() -> Outcome:
    X = datasets.blobs(50_000, 2, 5)
    X[len(X) // 2] = 1e9
    fits: dict[str, Fit] = {
        OURS: lambda X, k, seed: minibatch_kmeans(X, k, random_state=seed).inertia,
        "scikit-learn KMeans": lambda X, k, seed: KMeans(k, random_state=seed).fit(X).inertia_,
    }
    return _mean_race("mini-batch, 50,000×2 with one point at 1e9", None, fits, X, 6, 10, 1)


def _search_race(
    title: str,
    target: float,
    fits: dict[str, Fit],
    cases: list[Case],
    n_seeds: int,
    slack: float,
    share: float,
) -> Outcome:
    """Require ``share`` of our fits to end within ``slack`` of their case's goal.

    An infinite goal stands for the least inertia that any contender reaches.
    """

    def fit_all(fit: Fit) -> np.ndarray:
        return np.array([[fit(X, k, seed) for seed in range(n_seeds)] for X, k, _ in cases])

    def judge(inertias: dict[str, np.ndarray]) -> Verdict:
        goals = np.array([goal for *_, goal in cases])
        goals = np.where(goals < np.inf, goals, np.min(list(inertias.values()), axis=(0, 2)))
        hits = {name: found <= goals[:, None] * (1 + slack) for name, found in inertias.items()}
        counts = ", ".join(f"{name} {hit.sum()}" for name, hit in hits.items())
        return hits[OURS].mean() >= share, f"of {hits[OURS].size}: {counts}"

    contenders = {name: partial(fit_all, fit) for name, fit in ({OURS: _ours} | fits).items()}
    title += f": {len(cases)} cases × {n_seeds} seeds, time per fit"
    return race(title, target, contenders, judge, len(cases) * n_seeds)


def true_clusters(folder: Path | None) -> Outcome:
    cases = []
    for X, labels in datasets.labelled_sets(folder):
        centres = pd.DataFrame(X).groupby(labels).mean()
        cases.append((X, len(centres), lloyd(X, centres).inertia))
    rival = {"bkmeans": _breathing} if peers.bkmeans else {"scikit-learn n_init=10": _ten_starts}
    return _search_race("within 1% of the true centres' inertia", 5, rival, cases, 20, 0.01, 1)


def optima(folder: Path | None) -> Outcome:
    title = "proven optimum hit" if folder else "best known inertia hit"
    rival = {"scikit-learn n_init=10": _ten_starts}
    return _search_race(title, 1, rival, datasets.small_cases(folder), 10, 1e-9, 0.98)


ROWS: dict[str, Callable[[], Outcome]] = {
    "minibatch-outlier": outlier,
    "wine-3": partial(small_table, 3),
    "wine-4": partial(small_table, 4),
    "many-uniform": partial(many_clusters, "uniform", 100),
    "many-normal": partial(many_clusters, "normal", 50),
    "many-spiral": partial(many_clusters, "spiral", 75),
    "many-map": partial(many_clusters, "map", 120),
}
REFERENCE_ROWS = {"true-clusters": true_clusters, "optima": optima}
