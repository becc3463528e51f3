"""Plots of points, clusters and curves. Each draws on the Axes it is given and returns them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import MaxNLocator

from .style import GREY, PALETTE, axes_or_new, colours, mark_centroids

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from ..clustering import Clustering


def plot_clusters(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    centroids: ArrayLike | None = None,
    *,
    title: str = "",
    features: Sequence[str] | None = None,
    equal: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Scatter points of two features, coloured by label, with the centroids marked.

    ``features`` names the axes; a DataFrame's columns are the default. With ``equal``, a unit is
    as long on both axes, so the eye sees the same distances as k-means does.
    """
    points = np.asarray(X, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"This plot needs points with two features, not shape {points.shape}.")
    ax = axes_or_new(ax)
    groups = np.full(len(points), -1) if labels is None else np.asarray(labels).ravel()
    size = float(np.clip(220 / np.sqrt(len(points)), 3, 60))
    for group in np.unique(groups):
        x, y = points[groups == group].T
        ax.scatter(x, y, s=size, color=colours(group).item(), linewidths=0, zorder=2)
    if centroids is not None:
        mark_centroids(ax, centroids)
    across, up = features or getattr(X, "columns", ("feature 1", "feature 2"))
    ax.set(xlabel=across, ylabel=up)
    ax.set_title(title, fontsize=11)
    ax.margins(0.08)
    if equal:
        ax.set_aspect("equal", adjustable="box")
    return ax


def plot_cells(centroids: ArrayLike, *, ax: Axes) -> Axes:
    """Tint each centroid's Voronoi cell, over the region that the Axes already show."""
    centres = np.asarray(centroids, dtype=float)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    frame = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    tints = to_rgba_array(colours(range(len(centres))), alpha=0.14)
    for centre, tint in zip(centres, tints, strict=True):
        cell = frame
        for other in centres:
            cell = _nearer_part(cell, centre, other)
        ax.fill(*cell.T, facecolor=tint, edgecolor=GREY, linewidth=0.7, zorder=1)
    ax.set(xlim=(left, right), ylim=(bottom, top))
    return ax


def _nearer_part(polygon: np.ndarray, centre: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The part of a convex polygon that is at least as near to ``centre`` as to ``other``."""
    beyond = (polygon - (centre + other) / 2) @ (other - centre)
    corners = []
    for i in range(len(polygon)):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            share = beyond[i - 1] / (beyond[i - 1] - beyond[i])
            corners.append(polygon[i - 1] + share * (polygon[i] - polygon[i - 1]))
        if beyond[i] <= 0:
            corners.append(polygon[i])
    return np.reshape(corners, (-1, 2))


def plot_round(
    X: ArrayLike, steps: Sequence[Clustering], number: int, *, ax: Axes | None = None
) -> Axes:
    """One round of ``lloyd_steps``: its clusters, their cells and each centroid's path so far."""
    step = steps[number]
    name = f"Round {step.n_iter}" if step.n_iter else "Start"
    title = f"{name}: inertia {step.inertia:,.1f}"
    ax = plot_clusters(X, step.labels, step.centroids, title=title, ax=ax)
    ax.update_datalim(np.concatenate([each.centroids for each in steps]))
    paths = np.array([each.centroids for each in steps if each.n_iter <= step.n_iter])
    ax.plot(paths[:, :, 0], paths[:, :, 1], color="black", linewidth=1, marker=".", zorder=4)
    return plot_cells(step.centroids, ax=ax)


def plot_curve(
    x: ArrayLike,
    y: ArrayLike,
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A line with a dot at each value. Further curves on the same Axes take the next colour."""
    ax = axes_or_new(ax)
    colour = PALETTE[len(ax.lines) % len(PALETTE)]
    ax.plot(x, y, marker="o", markersize=4, color=colour, label=label)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    if title:
        ax.set_title(title, fontsize=11)
    ax.grid(alpha=0.25)
    if np.asarray(x).dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if label:
        ax.legend()
    return ax
