"""Random swaps: on small data a swap is so cheap that hundreds can be tried blindly.

Each is followed not by Lloyd's algorithm but by Hartigan's method, which moves one point at a
time, and counts the shift of both means. If point x goes from cluster a to cluster b, then

    a's inertia falls by   n_a / (n_a - 1) * ‖x - c_a‖²
    b's inertia rises by   n_b / (n_b + 1) * ‖x - c_b‖²

So a move can pay although ``c_a`` is the nearer centroid, where Lloyd's algorithm would be stuck.
"""

import numpy as np

from .kernels import Partition, sweep_cost
from .merge_split import prospects_of
from .restarts import better, lloyd_with_no_empty
from .result import Clustering
from .sampling import draw_below

SMALL = 250_000  # The most operations in a sweep, which looks once at every point.
BUDGET = 3_000_000  # Operations to spend, for each cluster. A time limit would vary by machine.


def random_swaps(
    X: np.ndarray, run: Clustering, max_iter: int, rng: np.random.Generator
) -> Clustering:
    """Move a random cluster to a random point, again and again, keeping the moves that help."""
    n, k = len(X), len(run.centroids)
    sweeps_left = _sweeps_to_spend(X, run)
    if sweeps_left == 0:
        return run

    clusters = Partition(X, run.labels, k)
    sweeps_left -= clusters.settle()  # Move single points until no move lowers the inertia.
    best, least, failures = clusters.save(), clusters.inertia, 0
    patience = 20 + 4 * k**2  # Failures in a row. More clusters have more local minima.

    swaps = draw_below((k, n), (min(60, n) * k, 2), rng)  # Each row is a cluster and a point.
    for j, i in swaps.tolist():
        if sweeps_left <= 0 or failures == patience:
            break
        clusters.restart(j, i)  # Hand cluster j's points to the others, and then give it point i.
        sweeps_left -= clusters.settle()
        if clusters.inertia < least * (1 - 1e-12):
            best, least, failures = clusters.save(), clusters.inertia, 0
        else:
            clusters.restore(best)
            failures += 1

    # The labels of a result must be the nearest of its centroids, so `lloyd` has the last word.
    return better(run, lloyd_with_no_empty(X, clusters.means(), max_iter))


def _sweeps_to_spend(X: np.ndarray, run: Clustering) -> int:
    """Allow none on large data, and few on middling data whose groups are very clear."""
    k = len(run.centroids)
    cost = sweep_cost(X, k)
    if k == 1 or run.inertia == 0 or cost > SMALL:
        return 0
    n_sweeps = BUDGET * min(k + 3, 13) // cost
    is_easy = cost > SMALL / 10 and prospects_of(X, run).is_clear(factor=10)
    return n_sweeps // 8 if is_easy else n_sweeps
