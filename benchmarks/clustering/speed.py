"""Rows in which every contender does the same work."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster import vq
from sklearn import cluster, metrics
from sklearn.datasets import load_digits, load_iris

from kmeans_lessons import clustering as ours

from . import datasets, peers
from .race import FLOAT32, OURS, Contenders, Outcome, Verdict, no_worse, race, same

MAX_ITER = 1000


def _ten_starts() -> dict[str, Callable[..., Any]]:
    makers = {name: partial(model, tol=0) for name, model in peers.ESTIMATORS.items()}
    makers[OURS] = partial(ours.KMeans, swap=False)
    return {name: partial(make, n_init=10) for name, make in makers.items()}


def restarts(name: str, X: np.ndarray, k: int) -> Outcome:
    seeds = range(10)

    def fit(make: Callable[..., Any]) -> float:
        return np.median([make(k, random_state=seed).fit(X).inertia_ for seed in seeds])

    contenders = {name: partial(fit, make) for name, make in _ten_starts().items()}
    return race(f"{name}, k={k}, 10 starts, no swaps", 2, contenders, no_worse(0.001), len(seeds))


def sweep() -> Outcome:
    X = datasets.blobs(1000, 2, 5)

    def best_silhouette(make: Callable[..., Any], score: Callable[..., float]) -> float:
        return max(score(X, make(k, random_state=0).fit(X).labels_) for k in range(2, 11))

    contenders = {
        name: partial(best_silhouette, make, (ours if name == OURS else metrics).silhouette_score)
        for name, make in _ten_starts().items()
    }
    title = "1,000×2, k=2..10, 10 starts, with silhouettes"
    return race(title, 4, contenders, same("best silhouette", 1e-3))


def choosing() -> Outcome:
    X = datasets.blobs(150_000, 9, 6)

    def best_silhouette() -> int:
        def score(k: int) -> float:
            labels = cluster.KMeans(k, n_init=10, random_state=0).fit(X).labels_
            return metrics.silhouette_score(X, labels, sample_size=10_000, random_state=0)

        return max(range(2, 11), key=score)

    contenders: Contenders = {
        OURS: lambda: ours.compare_ks(X, random_state=0).best_k,
        "scikit-learn": best_silhouette,
    }
    return race("choose_k, 150,000×9", 5, contenders, same("k", 0))


def lloyd(name: str, X: np.ndarray, k: int, target: float) -> Outcome:
    start = datasets.random_rows(X, k)
    n_iter = ours.lloyd(X, start, max_iter=MAX_ITER).n_iter

    def fit(model: Callable[..., Any]) -> float:
        return model(k, init=start, n_init=1, tol=0, max_iter=MAX_ITER).fit(X).inertia_

    def scipy() -> float:
        centroids, labels = vq.kmeans2(X, start.copy(), n_iter + 1, minit="matrix")
        return ((X - centroids[labels]) ** 2).sum()

    contenders: Contenders = {name: partial(fit, model) for name, model in peers.ESTIMATORS.items()}
    contenders |= {OURS: lambda: ours.lloyd(X, start, max_iter=MAX_ITER).inertia, "SciPy": scipy}
    if peers.faiss:
        contenders[FLOAT32] = partial(peers.faiss_lloyd, X.astype(np.float32), start, n_iter)
    return race(
        f"Lloyd, {name}, k={k} ({n_iter} rounds)", target, contenders, same("inertia", 1e-6)
    )


def silhouette(d: int, target: float) -> Outcome:
    X = datasets.blobs(20_000, d, 10)
    labels = ours.kmeans(X, 10, random_state=0).labels
    contenders: Contenders = {
        OURS: lambda: ours.silhouette_score(X, labels),
        "scikit-learn": lambda: metrics.silhouette_score(X, labels),
    }
    return race(f"silhouette, 20,000×{d}", target, contenders, same("score", 1e-9))


def silhouettes() -> Outcome:
    X = datasets.blobs(20_000, 2, 10)
    labelings = [ours.kmeans(X, k, random_state=0).labels for k in range(2, 11)]
    contenders: Contenders = {
        OURS: lambda: ours.silhouette_scores(X, labelings).sum(),
        "scikit-learn": lambda: sum(metrics.silhouette_score(X, labels) for labels in labelings),
    }
    return race("silhouettes of 9 labelings, 20,000×2", 15, contenders, same("scores", 1e-9))


def seeding() -> Outcome:
    X, k = datasets.overlapping_blobs(200_000), 50
    contenders: Contenders = {
        OURS: lambda: ours.kmeans_plusplus(X, k, random_state=0),
        "scikit-learn": lambda: cluster.kmeans_plusplus(X, k, random_state=0)[0],
    }
    if peers.intelex_seeding:
        contenders["intelex"] = lambda: peers.intelex_seeding.kmeans_plusplus(X, k, random_state=0)[
            0
        ]

    def judge(seeds: dict[str, np.ndarray]) -> Verdict:
        inertias = {name: ours.lloyd(X, start, max_iter=0).inertia for name, start in seeds.items()}
        return no_worse(0.05)(inertias)

    return race("k-means++, 200,000×32, k=50", 2, contenders, judge)


def applying(method: str) -> Outcome:
    X, k = datasets.blobs(400_000, 9, 17), 17
    start = ours.kmeans(X[:10_000], k, random_state=0).centroids
    models = {OURS: ours.KMeans, "scikit-learn": cluster.KMeans}
    contenders: Contenders = {
        name: partial(getattr(model(k, init=start, n_init=1).fit(start), method), X)
        for name, model in models.items()
    }

    def same_labels(labels: dict[str, np.ndarray]) -> Verdict:
        n_different = np.count_nonzero(labels[OURS] != labels["scikit-learn"])
        return n_different == 0, f"{n_different} labels differ"

    judge = same_labels if method == "predict" else same("score", 1e-9)
    return race(f"{method}, 400,000×9, k=17", 2, contenders, judge)


def minibatch() -> Outcome:
    X, k = datasets.blobs(1_000_000, 16, 50, spread=3.0), 50

    def partial_fits() -> float:
        rng, model = np.random.default_rng(0), cluster.MiniBatchKMeans(k, random_state=0)
        model.set_params(compute_labels=False)
        for _ in range(100):
            model.partial_fit(X[rng.integers(len(X), size=1024)])
        return -model.score(X)

    contenders: Contenders = {
        OURS: lambda: ours.minibatch_kmeans(X, k, random_state=0).inertia,
        "scikit-learn (100 partial_fit calls)": partial_fits,
    }
    return race("mini-batch, 1,000,000×16, k=50", 2, contenders, no_worse(0))


def new_process() -> Outcome:
    def run(imports: str, labels: str, **environment: str) -> float:
        code = f"import numpy; {imports}; X = numpy.array({load_iris().data.tolist()})\n"
        code += f"print(silhouette_score(X, {labels}))"
        inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        command = [sys.executable, "-c", code]
        return float(subprocess.check_output(command, env=inherited | environment))

    run_ours = partial(
        run, "from kmeans_lessons import kmeans, silhouette_score", "kmeans(X, 3).labels"
    )
    run_theirs = partial(
        run,
        "from sklearn.cluster import KMeans; from sklearn.metrics import silhouette_score",
        "KMeans(3, n_init=10, random_state=0).fit(X).labels_",
    )
    with tempfile.TemporaryDirectory() as empty_cache:
        start = time.perf_counter()
        run_ours(NUMBA_CACHE_DIR=empty_cache)
        first = time.perf_counter() - start
    contenders: Contenders = {OURS: run_ours, "scikit-learn": run_theirs}
    outcome = race(
        "new process: import, fit iris, silhouette", 1.5, contenders, same("score", 1e-9)
    )
    verdict = "under 8 s" if first < 8 else "MISSED 8 s"
    return replace(outcome, note=f"{outcome.note}; first ever compile {first:.1f} s ({verdict})")


ROWS: dict[str, Callable[[], Outcome]] = {
    "restarts-iris": lambda: restarts("iris", load_iris().data, 3),
    "restarts-digits": lambda: restarts("digits", load_digits().data, 10),
    "sweep": sweep,
    "choose-k": choosing,
    "lloyd-pixels-16": lambda: lloyd("273,280 pixels", datasets.pixels(), 16, 3),
    "lloyd-pixels-64": lambda: lloyd("273,280 pixels", datasets.pixels(), 64, 5),
    "lloyd-blobs": lambda: lloyd("200,000×32 blobs", datasets.overlapping_blobs(200_000), 50, 2),
    "lloyd-noise": lambda: lloyd("50,000×128 noise", datasets.noise(50_000), 100, 2),
    "silhouette-2": lambda: silhouette(2, 8),
    "silhouette-32": lambda: silhouette(32, 3),
    "silhouettes": silhouettes,
    "seeding": seeding,
    "predict": lambda: applying("predict"),
    "score": lambda: applying("score"),
    "minibatch": minibatch,
    "new-process": new_process,
}
