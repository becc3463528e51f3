"""The quantities of k-means in plain NumPy: short enough to read, and too slow for large data.

    X           x_i   n points, each with d features    shape (n, d)
    centroids   c_j   k centroids                       shape (k, d)
    labels      l_i   each point's cluster, 0 to k - 1  shape (n,)

The algorithms call faster versions, from ``kernels/``. Each of those says in these terms what it
computes, and is tested against that. The exercises' checks use these functions as they are.
"""

import numpy as np
from numpy.typing import ArrayLike


def differences(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Return ``x_i - c_j`` for each point and each centroid, as floats of shape (n, k, d)."""
    return np.asarray(X, dtype=float)[:, None] - np.asarray(centroids, dtype=float)


def squared_distances(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Return ``‖x_i - c_j‖²`` for each point and each centroid, with shape (n, k)."""
    apart = differences(X, centroids)
    return np.vecdot(apart, apart)


def nearest(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Return the number of each point's nearest centroid. A tie goes to the lower number."""
    return np.argmin(squared_distances(X, centroids), axis=1)


def membership(labels: ArrayLike, k: int) -> np.ndarray:
    """Return a mask for each cluster: entry ``[j, i]`` says whether point i has the label j."""
    return np.equal.outer(np.arange(k), np.asarray(labels))


def means(X: ArrayLike, labels: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Return the mean of each cluster's points. An empty cluster keeps its centroid."""
    centroids = np.asarray(centroids)
    members = membership(labels, len(centroids))
    sums, sizes = members @ np.asarray(X, dtype=float), members.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, sums / np.maximum(sizes, 1), centroids)
