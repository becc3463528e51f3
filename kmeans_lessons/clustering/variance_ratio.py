"""The Calinski-Harabasz index (lesson 4), also called the variance ratio."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_partition
from .units import as_points


def calinski_harabasz(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the spread between clusters, B, against the spread within them, J. Higher is better.

    The index is ``(B / (k - 1)) / (J / (n - k))``, which charges for each cluster.
    """
    X, _ = as_points(X)
    labels, sizes = as_partition(labels, len(X), "The Calinski-Harabasz score")
    B = J = 0.0
    for feature in X.T:  # A squared distance is a sum over the features.
        x = feature - feature[0]  # This changes no distance, and keeps the digits that matter.
        c = np.bincount(labels, weights=x) / sizes  # The mean of each cluster.
        B += float((sizes * (c - x.mean()) ** 2).sum())
        J += float(((x - c[labels]) ** 2).sum())
    return variance_ratio(B, J, len(X), len(sizes))


def variance_ratio(B: float, J: float, n: int, k: int) -> float:
    """Return the Calinski-Harabasz index from its two sums of squares."""
    if J == 0:
        return np.inf if B else 0.0
    return B / J * (n - k) / (k - 1)
