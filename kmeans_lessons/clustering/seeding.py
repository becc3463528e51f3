"""Choose the starting centroids.

Every draw in this package comes from ``Generator.random``, the plainest stream that NumPy has,
so that a seed is as likely as it can be to give the same clusters after an upgrade.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Seed, as_cluster_count, as_generator, as_table, too_few_distinct
from .kernels.lanes import LANES
from .kernels.running import run_in_parts
from .kernels.seeds import keep_best_and_draw, score_candidates
from .points import Points

Seeding = Callable[[Points, int, np.random.Generator], np.ndarray]


def kmeans_plusplus(
    X: ArrayLike, n_clusters: int, *, greedy: bool = True, random_state: Seed = None
) -> np.ndarray:
    """Return ``n_clusters`` different rows of ``X``, well spread out, to start k-means from.

    The first is drawn uniformly. Each later one is drawn with probability in proportion to its
    squared distance from the nearest so far (Arthur and Vassilvitskii, 2007). The ``greedy`` form
    draws ``2 + ln(n_clusters)`` candidates each time, and keeps the one that lowers inertia most.
    """
    points = Points(as_table(X))
    k = as_cluster_count(n_clusters, points.n)
    return points.unscaled(plusplus_seeds(points, k, as_generator(random_state), greedy))


def plusplus_seeds(
    points: Points, k: int, rng: np.random.Generator, greedy: bool = True
) -> np.ndarray:
    """Return k-means++ seeds."""
    X, n_candidates = points.values, 2 + int(math.log(k)) if greedy else 1
    weights = np.zeros((-(-points.n // LANES), LANES))
    weights.reshape(-1)[: points.n] = np.inf
    totals = np.empty((n_candidates, len(weights)))
    newest = int(rng.random() * points.n)
    candidates = np.full(n_candidates, newest)

    def score(start: int, stop: int, _: int) -> None:
        score_candidates(X, weights, newest, candidates, totals, start, stop)

    seeds = []
    for uniforms in rng.random((k, n_candidates)):
        run_in_parts(score, points.n, X.size * (n_candidates + 4))
        newest, weight_left = keep_best_and_draw(X, weights, candidates, totals, uniforms)
        seeds.append(newest)
        if weight_left == 0 and len(seeds) < k:
            raise too_few_distinct(len(seeds), k)
    return X[seeds]


def random_seeds(points: Points, k: int, rng: np.random.Generator) -> np.ndarray:
    """Return k rows drawn uniformly."""
    return points.values[sample_rows(points.n, k, rng)]


def seeding_named(init: str) -> Seeding:
    """Return the seeding that an ``init`` argument names."""
    seedings: dict[str, Seeding] = {"k-means++": plusplus_seeds, "random": random_seeds}
    if init not in seedings:
        raise ValueError(f'init must be "k-means++", "random" or an array, not {init!r}.')
    return seedings[init]


def draw_below(
    limit: ArrayLike, shape: int | tuple[int, ...], rng: np.random.Generator
) -> np.ndarray:
    """Draw whole numbers from 0 up to ``limit``, with replacement."""
    return (rng.random(shape) * np.asarray(limit)).astype(np.intp)


def sample_rows(n: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw ``size`` different row numbers below n (or all n), and return them in order."""
    if size >= n:
        return np.arange(n)
    if 4 * size > n:
        return np.sort(rng.random(n).argsort()[:size])
    rows = np.empty(0, np.intp)
    while len(rows) < size:
        rows = np.union1d(rows, draw_below(n, size - len(rows), rng))
    return rows
