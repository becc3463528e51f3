"""Two quick guides to the number of clusters, both read from inertia."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_partition, as_table
from .points import Points

LEAST_BEND = 0.05


def elbow(ks: ArrayLike, inertias: ArrayLike) -> int | None:
    """Return the k where the inertia curve bends most, or None if it has no elbow.

    That is the point farthest below the straight line from the curve's first point to its last.
    A curve has no elbow if it does not fall, or sags by less than 5% of its fall.
    The answer moves with the range of ``ks``, so treat it as a hint.
    """
    try:
        x, y = np.array([np.asarray(ks), np.asarray(inertias)], dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError("Give ks and inertias as two lists of numbers of equal length.") from None
    if x.ndim != 1 or not x.size or not np.isfinite([x, y]).all():
        raise ValueError("Give one finite inertia for each k, with no NaN or infinity.")
    if (x % 1).any() or len(np.unique(x)) < len(x):
        raise ValueError("ks must be whole numbers, each given once.")
    x, y = np.sort(x), y[x.argsort()]
    if y[0] <= y[-1]:
        return None
    sag = (x[-1] - x) / (x[-1] - x[0]) - (y - y[-1]) / (y[0] - y[-1])
    return int(x[sag.argmax()]) if sag.max() >= LEAST_BEND else None


def calinski_harabasz(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the spread between clusters over the spread within them. Higher is better.

    Each is a sum of squares, divided by its degrees of freedom: ``k - 1`` and ``n - k``.
    """
    points = Points(as_table(X))
    codes, sizes = as_partition(labels, points.n, "The Calinski-Harabasz score")
    within = between = 0.0
    for feature in points.values.T:
        values = feature - feature[0]
        means = np.bincount(codes, values) / sizes
        within += float(((values - means[codes]) ** 2).sum())
        between += float((sizes * (means - values.mean()) ** 2).sum())
    return variance_ratio(between, within, points.n, len(sizes))


def variance_ratio(between: float, within: float, n: int, k: int) -> float:
    """Return the Calinski-Harabasz score from its two sums of squares."""
    if within == 0:
        return np.inf if between else 0.0
    return between / within * (n - k) / (k - 1)
