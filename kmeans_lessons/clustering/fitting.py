"""K-means as a whole: seed, run Lloyd's algorithm, search for better, and keep the best start."""

from functools import partial

from numpy.typing import ArrayLike

from .inputs import (
    Seed,
    as_centroids,
    as_cluster_count,
    as_count,
    as_generator,
    as_table,
)
from .lloyd import lloyd
from .points import Points, require_distinct
from .result import Clustering, empty_clusters
from .runs import best_run
from .swaps import directed_swaps, random_swaps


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
    table = as_table(X)
    k = as_cluster_count(n_clusters, len(table))
    n_init, max_iter = as_count(n_init, "n_init"), as_count(max_iter, "max_iter")
    rng = as_generator(random_state)
    if not isinstance(init, str):
        result = lloyd(table, as_centroids(init, table, k), max_iter=max_iter)
        if empty_clusters(result.labels, k).size:
            require_distinct(table, k)
        return result.named_like(X)

    best_start = partial(best_run, Points(table), k, init, n_init, max_iter, rng)
    if swap:
        return (
            random_swaps(directed_swaps(best_start(), max_iter), max_iter, rng)
            .result()
            .named_like(X)
        )
    return best_start().result().named_like(X)
