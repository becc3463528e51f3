"""Choose the starting centroids.

Every draw in this package comes from ``Generator.random``, the plainest stream that NumPy has,
so that a seed is as likely as it can be to give the same clusters after an upgrade.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Seed, as_cluster_count, as_generator, as_table, too_few_distinct
from .kernels.lanes import LANES
from .kernels.running import run_in_parts
from .kernels.seeds import keep_best_and_draw, score_candidates
from .points import Points

Seeding = Callable[[], np.ndarray]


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
    uniforms = _draw_uniforms(k, as_generator(random_state), greedy)
    return points.unscaled(_plusplus_seeds(points, k, uniforms))


def _draw_uniforms(k: int, rng: np.random.Generator, greedy: bool = True) -> np.ndarray:
    """Draw all the chance that k-means++ needs: one number, then one for each candidate."""
    return rng.random(1 + k * (2 + int(math.log(k)) if greedy else 1))


def _plusplus_seeds(points: Points, k: int, uniforms: np.ndarray) -> np.ndarray:
    X, n_candidates = points.values, (len(uniforms) - 1) // k
    weights = np.zeros((-(-points.n // LANES), LANES))
    weights.reshape(-1)[: points.n] = np.inf
    totals = np.empty((n_candidates, len(weights)))
    newest = int(uniforms[0] * points.n)
    candidates = np.full(n_candidates, newest)
    steps = X.size * (n_candidates + 4)

    def score(start: int, stop: int, _: int) -> None:
        score_candidates(X, weights, newest, candidates, totals, start, stop)

    seeds = []
    for draws in uniforms[1:].reshape(k, n_candidates):
        run_in_parts(score, points.n, steps)
        newest, weight_left = keep_best_and_draw(X, weights, candidates, totals, draws)
        seeds.append(newest)
        if weight_left == 0 and len(seeds) < k:
            raise too_few_distinct(len(seeds), k)
    return X[seeds]


def plan_seeding(points: Points, k: int, init: str, rng: np.random.Generator) -> Seeding:
    """Draw a seeding's random numbers now, and return the rest of the job, for any thread to do."""
    if init == "k-means++":
        return partial(_plusplus_seeds, points, k, _draw_uniforms(k, rng))
    if init == "random":
        return partial(points.values.take, sample_rows(points.n, k, rng), axis=0)
    raise ValueError(f'init must be "k-means++", "random" or an array, not {init!r}.')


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
