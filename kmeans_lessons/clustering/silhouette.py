"""The silhouette (lesson 4): how much nearer a point is to its own cluster than to the next."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_partition
from .kernels import distance_sums
from .units import as_points


def silhouettes_from(sums: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return some points' silhouettes, given their labels and the size of every cluster.

    ``sums[j, i]`` is the sum of the distances from point i to all the points of cluster j.
    """
    own = labels, np.arange(len(labels))  # sums[own] holds sums[labels[i], i] for each point i.
    n_others = sizes[labels] - 1
    a = sums[own] / np.maximum(n_others, 1)  # The mean distance to the rest of its own cluster.
    mean_distances = sums / sizes[:, None]
    mean_distances[own] = np.inf
    b = mean_distances.min(axis=0)  # The mean distance to the nearest other cluster.
    larger = np.maximum(a, b)
    s = (b - a) / np.where(larger > 0, larger, 1)  # If a and b are both 0, so is the silhouette.
    return np.where(n_others > 0, s, 0)  # A point that is alone in its cluster scores 0.


def silhouette_samples(X: ArrayLike, labels: ArrayLike) -> np.ndarray:
    """Return each point's silhouette, ``(b - a) / max(a, b)``, from -1 to 1 (Rousseeuw, 1987).

    ``a`` is its mean distance to the rest of its cluster, and ``b`` its mean distance to the
    nearest other cluster. A point alone in its cluster scores 0. Labels may be numbers or text.
    To read how they are worked out:

        from kmeans_lessons.clustering import silhouette
        silhouette??
    """
    return _silhouettes(X, [labels])[0]


def silhouette_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean silhouette of all the points, from -1 to 1. Higher is better.

    A point's silhouette is ``(b - a) / max(a, b)``. To read how it is worked out:

        from kmeans_lessons.clustering import silhouette
        silhouette??
    """
    return float(silhouette_samples(X, labels).mean())


def silhouette_scores(X: ArrayLike, labelings: Iterable[ArrayLike]) -> np.ndarray:
    """Return the mean silhouette of each of several labelings, measuring each distance once.

    To read how a silhouette is worked out:

        from kmeans_lessons.clustering import silhouette
        silhouette??
    """
    return _silhouettes(X, labelings).mean(axis=1)


def _silhouettes(X: ArrayLike, labelings: Iterable[ArrayLike]) -> np.ndarray:
    """Return a row of silhouettes for each labeling."""
    X, _ = as_points(X)
    partitions = [as_partition(labels, len(X), "The silhouette") for labels in labelings]
    silhouettes = np.empty((len(partitions), len(X)))
    # Compiled code gives the sums for some rows at a time, and never stores all n × n distances.
    # For one point i and one cluster j, they are
    #   np.sqrt(((X[labels == j] - X[i]) ** 2).sum(axis=1)).sum()
    for rows, all_sums in distance_sums(X, [labels for labels, _ in partitions]):
        for s, sums, (labels, sizes) in zip(silhouettes, all_sums, partitions, strict=True):
            s[rows] = silhouettes_from(sums, labels[rows], sizes)
    return silhouettes
