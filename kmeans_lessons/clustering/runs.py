"""One run of Lloyd's algorithm that leaves no cluster empty, in a form that is cheap to compare."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .assignment import Assignment
from .inputs import too_few_distinct
from .kernels.distances import find_farthest
from .kernels.running import STEPS_WORTH_A_THREAD, map_in_threads, thread_count
from .lloyd import run_rounds
from .points import Points
from .result import Clustering
from .seeding import plan_seeding

# Starts run side by side when a round is too short to share out, but outweighs Python.
SIDE_BY_SIDE = range(300_000, 2 * STEPS_WORTH_A_THREAD)
ROUNDS = 20


@dataclass(frozen=True)
class Run:
    """Where a run ended, in the units of its ``points``."""

    points: Points
    centroids: np.ndarray
    labels: np.ndarray
    sizes: np.ndarray
    inertia: float
    n_iter: int
    converged: bool

    def or_better(self, other: Self) -> Self:
        """Return ``other`` if it has less inertia, by more than rounding, and else this run."""
        return other if other.inertia < self.inertia * (1 - 1e-12) else self

    def result(self) -> Clustering:
        """Return the run in the caller's units."""
        centroids = self.points.unscaled(self.centroids)
        inertia = self.points.unscaled_inertia(self.inertia)
        return Clustering(centroids, self.labels, inertia, self.n_iter, self.converged)


def best_run(
    points: Points, k: int, init: str, n_init: int, max_iter: int, rng: np.random.Generator
) -> Run:
    """Return the best of ``n_init`` runs, each from its own seeds."""
    seedings = [plan_seeding(points, k, init, rng) for _ in range(n_init)]
    steps = points.steps(k)
    threads = min(thread_count(ROUNDS * steps * n_init), n_init) if steps in SIDE_BY_SIDE else 1
    runs = map_in_threads(lambda seeds: run_from(points, seeds(), max_iter), seedings, threads)
    return min(runs, key=lambda run: run.inertia)


def run_from(points: Points, centroids: np.ndarray, max_iter: int) -> Run:
    """Run Lloyd's algorithm. Restart any cluster that ends empty from the worst-served point."""
    clusters = Assignment(points, centroids)
    n_iter, converged = run_rounds(clusters, max_iter)
    while not (sizes := clusters.sizes()).all():
        members, errors = farthest_members(points, clusters.labels, clusters.centroids)
        if not errors.any():
            raise too_few_distinct(int(np.count_nonzero(sizes)), len(sizes))
        centroids = clusters.centroids.copy()
        centroids[sizes.argmin()] = members[errors.argmax()]
        clusters.assign_to_nearest(centroids)
        more, converged = run_rounds(clusters, max_iter - n_iter)
        n_iter += more
    inertia = clusters.inertia()
    return Run(points, clusters.centroids, clusters.labels, sizes, inertia, n_iter, converged)


def farthest_members(
    points: Points, labels: np.ndarray, centroids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's farthest point and its squared distance, which is 0 if it has none."""
    rows, errors = np.zeros(len(centroids), np.intp), np.zeros(len(centroids))
    find_farthest(points.values, labels, centroids, rows, errors)
    return points.values[rows], errors
