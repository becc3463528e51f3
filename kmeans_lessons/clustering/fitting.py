"""K-means as a whole: choose a start, run Lloyd's algorithm, and search for something better."""

from numpy.typing import ArrayLike

from .breathing import breathe
from .inputs import (
    Seed,
    as_centroids,
    as_cluster_count,
    as_count,
    as_generator,
    as_table,
    require_distinct,
)
from .kernels import cluster_sizes
from .lloyd_algorithm import lloyd
from .random_swaps import random_swaps
from .restarts import best_of_restarts
from .result import Clustering
from .swaps import swap_search
from .units import Units, as_points

MANY_CLUSTERS = 32


def kmeans(
    X: ArrayLike,
    n_clusters: int,
    *,
    init: str | ArrayLike = "k-means++",
    n_init: int = 1,
    swap: bool = True,
    max_iter: int = 300,
    random_state: Seed = None,
) -> Clustering:
    """Split the rows of ``X`` into clusters with as little inertia as can be found.

    Each stage has a file of its own. To read one, such as the swap search:

        from kmeans_lessons.clustering import swaps
        swaps??

    Parameters
    ----------
    X : array or DataFrame of shape (n, d)
    n_clusters : int
    init : "k-means++", "random" or an array of shape (n_clusters, d)
        Where to start. An array means plain ``lloyd`` from those centroids, once, with no swaps.
        With the other two, no cluster comes back empty.
    n_init : int
        How many starts to try.
    swap : bool
        Whether to escape local minima by moving centroids to where they are needed more.
        For one seed, the result is never worse than without.
    max_iter : int
        The most updates in any one run of Lloyd's algorithm.
    random_state : None, int, Generator or RandomState
    """
    n_init, max_iter = as_count(n_init, "n_init"), as_count(max_iter, "max_iter")
    rng = as_generator(random_state)
    if not isinstance(init, str):
        return _from_given_start(X, n_clusters, init, max_iter)
    X, units = as_points(X)  # Check it, and convert it to floats.
    k = as_cluster_count(n_clusters, len(X))

    # restarts.py: draw a start as `init` says, run `lloyd`, and keep the best of n_init.
    def best_run() -> Clustering:  # A variable would keep its labels in memory through the swaps.
        return best_of_restarts(X, k, init, n_init, max_iter, rng)

    if not swap:
        return best_run().in_units(units)

    # swaps.py: merge two clusters and split another, for as long as that lowers the inertia.
    run, has_clear_groups = swap_search(X, best_run(), max_iter)
    if k > MANY_CLUSTERS and not has_clear_groups:
        # breathing.py: add several centroids, then remove those that are least missed.
        run = breathe(X, run, max_iter, rng)
    # random_swaps.py: if the data is small, try many more swaps, blindly.
    run = random_swaps(X, run, max_iter, rng)
    return run.in_units(units)


def _from_given_start(X: ArrayLike, n_clusters: int, init: ArrayLike, max_iter: int) -> Clustering:
    """Run plain ``lloyd``, but refuse data that no start could give so many clusters."""
    table = as_table(X)
    k = as_cluster_count(n_clusters, len(table))
    run = lloyd(table, as_centroids(init, table, k), max_iter=max_iter)
    if not cluster_sizes(run.labels, k).all():
        require_distinct(table, k)
    return run.in_units(Units.of(X))
