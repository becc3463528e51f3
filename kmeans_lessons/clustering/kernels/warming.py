"""Compile the kernels before anyone is waiting for them."""

import numpy as np

from .assignment import Assignment, nearest_centroids
from .clusters import cheapest_merges, cluster_sizes, far_sides, removal_costs, summarise
from .hartigan import Partition
from .pairs import distance_sums, distances, largest_magnitude
from .seeds import SeedDistances


def warm_up() -> None:
    """Load every kernel into this process, compiling and caching any that are new.

    Nothing is compiled or read from the cache later. It starts no thread, so the process may fork.
    """
    X = np.sqrt(np.arange(24.0)).reshape(12, 2)
    X.setflags(write=False)
    largest_magnitude(X)
    for coarse in False, True:
        seeds = SeedDistances(X, 2, coarse=coarse)
        seeds.add_best(np.array([0]))
        seeds.draw(np.zeros(1))

    clusters = Assignment(X, X[[0, 11]])
    labels, centroids = clusters.labels, clusters.means()
    clusters.inertia()
    for measure in nearest_centroids, removal_costs, distances:
        measure(X, centroids)
    summarise(X, labels, centroids)
    cheapest_merges(centroids, cluster_sizes(labels, 2))
    far_sides(X, labels, centroids, centroids[None], -centroids[None])
    list(distance_sums(X, [labels]))

    partition = Partition(X, labels, 2)
    partition.restart(0, 0)
    partition.settle()
