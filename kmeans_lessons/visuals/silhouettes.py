"""Pictures for choosing k: the elbow, the silhouette diagram, valleys and a widget for k."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import clustering
from .clusters import plot_clusters, plot_curve
from .explorer import Explorer, slider
from .style import GREY, PALETTE, axes_or_new, colours, mark_centroids

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def plot_by_k(ks: ArrayLike, values: ArrayLike, measure: str, **options: Any) -> Axes:
    """A measure against the number of clusters. The options are those of `plot_curve`."""
    return plot_curve(ks, values, xlabel="number of clusters, k", ylabel=measure, **options)


def plot_elbow(ks: ArrayLike, inertias: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Inertia against rising k, the line that joins its ends, and the deepest drop below that."""
    x, y = np.asarray(ks), np.asarray(inertias, dtype=float)
    bend = clustering.elbow(x, y)
    title = f"k from {x[0]} to {x[-1]}: " + ("no elbow" if bend is None else f"elbow at {bend}")
    ax = plot_by_k(x, y, "inertia", title=title, ax=ax)
    ends = x[[0, -1]], y[[0, -1]]
    ax.plot(*ends, color=GREY, linestyle="--")
    if bend is not None:
        heights = np.interp(bend, x, y), np.interp(bend, *ends)
        ax.plot([bend, bend], heights, color=PALETTE[5], linewidth=2.5)
    return ax


def plot_silhouettes(X: ArrayLike, labels: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A silhouette diagram: a thin bar for each point, sorted within its cluster."""
    ax, groups = axes_or_new(ax), np.asarray(labels)
    values = clustering.silhouette_samples(X, groups)
    names, middles, bottom = np.unique(groups), [], 0.0
    for name in names:
        bars = np.sort(values[groups == name])
        edges = bottom + np.arange(len(bars) + 1)
        ax.fill_betweenx(edges, [*bars, bars[-1]], step="post", color=colours(name).item(), lw=0)
        middles.append(edges.mean())
        bottom = edges[-1] + 0.02 * len(values)
    ax.axvline(values.mean(), color="black", linestyle="--", linewidth=1)
    ax.set_yticks(middles, [str(name) for name in names])
    ax.set(xlim=(min(-0.2, values.min() - 0.05), 1), xlabel="silhouette", ylabel="cluster")
    ax.set_title(f"k = {len(names)}: mean silhouette {values.mean():.2f}", fontsize=11)
    return ax


def plot_along_line(X: ArrayLike, centroids: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A histogram of the points' places along the line through two centroids."""
    ax, ends = axes_or_new(ax), np.asarray(centroids, dtype=float)
    if len(ends) != 2:
        raise ValueError(f"Give two centroids, not {len(ends)}.")
    order = ends.sum(axis=1).argsort()
    start, stop = ends[order]
    length = np.linalg.norm(stop - start)
    places = (np.asarray(X, dtype=float) - start) @ (stop - start) / length
    halves = [places[places <= length / 2], places[places > length / 2]]
    ax.hist(halves, bins=20, stacked=True, color=colours(order).tolist())
    mark_centroids(ax, np.array([[0, 0], [length, 0]]))
    ax.collections[-1].set_clip_on(False)
    ax.set(xlabel="distance along the line", ylabel="points")
    return ax


def explore_k(X: ArrayLike, ks: Iterable[int] = range(2, 11)) -> Explorer:
    """The clusters of two-feature data beside their silhouette diagram, for a chosen k."""

    def draw(left: Axes, right: Axes, k: int) -> None:
        fit = clustering.kmeans(X, k, random_state=0)
        title = f"k = {k}: inertia {fit.inertia:,.1f}"
        plot_clusters(X, fit.labels, fit.centroids, title=title, ax=left)
        plot_silhouettes(X, fit.labels, ax=right)

    caption = "The clusters and their silhouettes, for any k."
    return Explorer(draw, caption=caption, columns=2, k=slider("Clusters, k", ks))
