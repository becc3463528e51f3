"""Regions of the plane: a classifier's, those that count as usual, and those that are safe."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.patches import Circle
from scipy.spatial.distance import cdist

from .clusters import plot_cells, plot_clusters
from .explorer import Explorer, slider
from .style import GREY, PALETTE, axes_or_new, colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike, NDArray

SHARES = (0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 1.0)
ALARM = PALETTE[5]


def plot_border(
    classifier: Any,
    X: ArrayLike,
    classes: ArrayLike,
    landmarks: ArrayLike | None = None,
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Points of classes 0 and 1, over the regions where a fitted classifier predicts each.

    ``landmarks`` are centroids, marked with small crosses since there may be many.
    """
    ax = plot_clusters(X, classes, landmarks, title=title, ax=ax)
    if landmarks is not None:
        ax.collections[-1].set(sizes=[50], linewidth=0.6)
    across, up = np.meshgrid(np.linspace(*ax.get_xlim(), 80), np.linspace(*ax.get_ylim(), 80))
    grid = np.column_stack([across.ravel(), up.ravel()])
    chance = classifier.predict_proba(grid)[:, 1].reshape(across.shape)
    ax.contourf(across, up, chance, [-1, 0.5, 2], colors=PALETTE[:2], alpha=0.14, zorder=1)
    ax.contour(across, up, chance, [0.5], colors="black", linewidths=1)
    return ax


def _scores(X: ArrayLike, centroids: ArrayLike) -> NDArray[np.float64]:
    return cdist(np.asarray(X), np.asarray(centroids)).min(axis=1)


def plot_flags(
    healthy: ArrayLike,
    faults: ArrayLike,
    centroids: ArrayLike,
    threshold: float,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Healthy points as dots and faults as triangles, in colour where they are flagged.

    A point is flagged if it lies outside every disc of radius ``threshold`` about a centroid.
    """
    ax = plot_clusters(healthy, None, centroids, ax=ax)
    false_alarms = _scores(healthy, centroids) > threshold
    caught = _scores(faults, centroids) > threshold
    for centroid in np.asarray(centroids):
        ax.add_patch(Circle(centroid, threshold, color=PALETTE[0], alpha=0.14, linewidth=0))
    x, y = np.asarray(healthy)[false_alarms].T
    ax.scatter(x, y, s=16, color=ALARM, linewidths=0, zorder=3)
    shades = np.where(caught, ALARM, "white")
    x, y = np.transpose(faults)
    ax.scatter(x, y, marker="^", s=44, c=shades, edgecolors="black", zorder=4)
    title = f"Faults flagged: {caught.sum()} of {len(caught)}. False alarms: {false_alarms.sum()}"
    ax.set_title(title, fontsize=11)
    return ax


def plot_scores(
    X: ArrayLike, centroids: ArrayLike, threshold: float, *, ax: Axes | None = None
) -> Axes:
    """A histogram of the training points' distances to their centroids, and the threshold."""
    ax = axes_or_new(ax)
    ax.stairs(*np.histogram(_scores(X, centroids), bins=30), fill=True, color=GREY)
    ax.axvline(threshold, color=ALARM)
    ax.set(xlabel="distance to the nearest centroid", ylabel="training points")
    ax.set_title(f"Training scores, and a threshold of {threshold:.2f}", fontsize=11)
    return ax


def explore_threshold(
    X_train: ArrayLike, healthy: ArrayLike, faults: ArrayLike, centroids: ArrayLike
) -> Explorer:
    """Flag new points, with a slider for the share of training points inside the threshold."""
    scores = _scores(X_train, centroids)

    def draw(left: Axes, right: Axes, share: float) -> None:
        threshold = float(np.quantile(scores, share))
        plot_scores(X_train, centroids, threshold, ax=left)
        plot_flags(healthy, faults, centroids, threshold, ax=right)

    share = slider("Quantile", [(f"{share:g}", share) for share in SHARES], 0.99)
    return Explorer(draw, caption="The threshold, and what it flags.", columns=2, share=share)


def _safe_radii(centroids: NDArray[np.float64]) -> NDArray[np.float64]:
    if len(centroids) < 2:
        raise ValueError("A safe disc is set by the next centroid, so there must be at least two.")
    return np.partition(cdist(centroids, centroids), 1)[:, 1] / 2


def safe_share(X: ArrayLike, centroids: ArrayLike) -> float:
    """The share of the points that lie inside some centroid's safe disc."""
    centres = np.asarray(centroids, dtype=float)
    return float((cdist(np.asarray(X), centres) < _safe_radii(centres)).any(axis=1).mean())


def plot_safe_discs(X: ArrayLike, centroids: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Each centroid's Voronoi cell, and the disc that reaches halfway to its nearest neighbour."""
    centres = np.asarray(centroids, dtype=float)
    title = f"{safe_share(X, centres):.0%} of the points are in a safe disc"
    ax = plot_clusters(X, None, centres, title=title, ax=ax)
    edges = colours(range(len(centres)))
    for centre, radius, edge in zip(centres, _safe_radii(centres), edges, strict=True):
        ax.add_patch(Circle(centre, radius, fill=False, edgecolor=edge, linewidth=2, zorder=3))
    ax.autoscale_view()
    return plot_cells(centres, ax=ax)
