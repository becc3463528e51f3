"""Running sums of each cluster's points, which do not drift as points come and go.

A sum is a pair of floats: the rounded total, and what rounding lost. With about 106 bits between
them, a mean depends neither on the order of the additions nor on how far the data is from zero.
``sums`` has shape (threads, clusters, 2, features), and ``counts`` (threads, clusters).
"""

import numpy as np

from .running import helper, kernel


@helper
def _two_sum(a: float, b: float) -> tuple[float, float]:
    """Return ``a + b`` and the exact error of rounding it (Knuth's algorithm)."""
    rounded = a + b
    b_kept = rounded - a
    return rounded, (a - (rounded - b_kept)) + (b - b_kept)


@helper
def add_point(
    sums: np.ndarray, counts: np.ndarray, thread: int, label: int, X: np.ndarray, i: int, sign: int
) -> None:
    """Add ``X[i]`` to a cluster (``sign`` 1), or take it out (``sign`` -1)."""
    own, cluster, row = np.uintp(thread), np.uintp(label), np.uintp(i)
    counts[own, cluster] += sign
    for feature in range(X.shape[1]):
        rounded, lost = _two_sum(sums[own, cluster, 0, feature], sign * X[row, feature])
        sums[own, cluster, 0, feature] = rounded
        sums[own, cluster, 1, feature] += lost


@kernel
def write_means(sums: np.ndarray, counts: np.ndarray, centroids: np.ndarray) -> None:
    """Overwrite the centroid of each cluster that has points with their mean."""
    for cluster in range(centroids.shape[0]):
        count = 0
        for thread in range(counts.shape[0]):
            count += counts[thread, cluster]
        for feature in range(centroids.shape[1] if count else 0):
            high = low = 0.0
            for thread in range(counts.shape[0]):
                high, lost = _two_sum(high, sums[thread, cluster, 0, feature])
                low += lost + sums[thread, cluster, 1, feature]
            high, low = _two_sum(high, low)
            # Cut to 22 bits, a quotient times any count is exact, and so is the remainder.
            quotient = high / count
            stretched = quotient * (2.0**31 + 1)
            coarse = stretched - (stretched - quotient)
            centroids[cluster, feature] = coarse + ((high - coarse * count) + low) / count
