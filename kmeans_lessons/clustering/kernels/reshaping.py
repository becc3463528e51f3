"""What swap search needs to know: the cost of merging clusters, and the gain from splitting one."""

import numpy as np

from .distances import squared_distance
from .running import kernel


@kernel
def find_merges(
    centroids: np.ndarray,
    sizes: np.ndarray,
    partners: np.ndarray,
    costs: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Write each cluster's cheapest partner, and the inertia that their merger adds (Ward's)."""
    for a in range(start, stop):
        partners[a], costs[a] = a, np.inf
        for b in range(centroids.shape[0]):
            weight = sizes[a] * sizes[b] / (sizes[a] + sizes[b])
            cost = weight * squared_distance(centroids, a, centroids, b)
            if b != a and cost < costs[a]:
                partners[a], costs[a] = b, cost


@kernel
def sum_beyond_planes(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
    normals: np.ndarray,
    offsets: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Count and add up the members beyond each cluster's planes, relative to its centroid.

    The last four arrays are indexed by plane, then cluster.
    """
    for i in range(X.shape[0]):
        own = np.uint32(labels[i])
        for plane in range(normals.shape[0]):
            height = 0.0
            for feature in range(X.shape[1]):
                height += (X[i, feature] - centroids[own, feature]) * normals[plane, own, feature]
            beyond = np.float64(height > offsets[plane, own])
            counts[plane, own] += beyond
            for feature in range(X.shape[1]):
                sums[plane, own, feature] += (X[i, feature] - centroids[own, feature]) * beyond
