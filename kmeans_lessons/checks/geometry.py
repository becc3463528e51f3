"""Distances, means and inputs that the exercises of several lessons share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..clustering import definitions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Array = NDArray[Any]

gaps = definitions.differences
squared = definitions.squared_distances
nearest = definitions.nearest
means = definitions.means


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
