"""Distances, means and inputs that the exercises of several lessons share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Array = NDArray[Any]


def gaps(X: Any, centroids: Any) -> Array:
    """Each point minus each centroid, as floats of shape (n, k, d)."""
    return np.asarray(X, dtype=float)[:, None] - np.asarray(centroids, dtype=float)


def squared(X: Any, centroids: Any) -> Array:
    """Squared distances, of shape (n, k)."""
    apart = gaps(X, centroids)
    return np.vecdot(apart, apart)


def nearest(X: Any, centroids: Any) -> Array:
    """The index of each point's nearest centroid."""
    return squared(X, centroids).argmin(1)


def means(X: Any, labels: Any, centroids: Any) -> Array:
    """The mean of each cluster, or its old centroid where it has no points."""
    belongs = np.equal.outer(np.arange(len(centroids)), np.asarray(labels))
    sizes = belongs.sum(1, keepdims=True)
    return np.where(sizes, belongs @ np.asarray(X, dtype=float) / np.maximum(sizes, 1), centroids)


def lloyd_path(
    X: Any, start: Any, rounds: int = 300, stop: Callable[[Array], Any] = lambda move: False
) -> list[Array]:
    """The centroids at the start and after each update, until they rest or ``stop(move)``."""
    path = [np.asarray(start, dtype=float)]
    while len(path) <= rounds:
        path.append(means(X, nearest(X, path[-1]), path[-1]))
        move = path[-1] - path[-2]
        if not move.any() or stop(move):
            break
    return path


def has_ties(X: Any, centroids: Any) -> bool:
    """Whether some point is so nearly as close to two centroids that rounding could decide."""
    ranked = np.sort(squared(X, centroids))
    return ranked.shape[1] > 1 and bool(np.any(ranked[:, 1] - ranked[:, 0] <= 1e-5 * ranked[:, 1]))


def points_and_centroids(
    rng: np.random.Generator, n: int, k: int, d: int, *, whole: bool = False
) -> tuple[Array, Array]:
    """Scattered points and centroids with short digits, no point halfway between two centroids."""
    while True:
        both = rng.normal(scale=6, size=(n + k, d))
        both = both.round().astype(np.int64) if whole else both.round(2)
        if not has_ties(both[:n], both[n:]):
            return both[:n], both[n:]


def draw_clusters(ax: Axes, X: Any, labels: Any, centroids: Any) -> None:
    """A small picture of a clustering: each point tied to the centroid of its label."""
    from ..visuals.clusters import plot_clusters

    centres, groups = np.asarray(centroids, dtype=float), np.ravel(labels)
    if not np.isin(groups, range(len(centres))).all() or centres.shape[1:] != (2,):
        raise ValueError("These labels and centroids do not belong together.")
    plot_clusters(X, groups, centres, ax=ax)
    ends = np.stack([np.asarray(X), centres[groups.astype(int)]])
    ax.plot(ends[..., 0], ends[..., 1], color="grey", linewidth=0.8, zorder=1)
