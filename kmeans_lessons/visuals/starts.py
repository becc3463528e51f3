"""Plots and a widget about where Lloyd's algorithm starts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import ipywidgets
import numpy as np

from .. import clustering
from .clusters import plot_clusters, plot_round
from .explorer import Explorer, slider
from .style import PALETTE, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def plot_start_and_end(
    X: ArrayLike, start: ArrayLike, left: Axes, right: Axes
) -> tuple[Axes, Axes]:
    """A start, beside the clustering that Lloyd's algorithm reaches from it."""
    steps = list(clustering.lloyd_steps(X, start))
    return plot_round(X, steps, 0, ax=left), plot_round(X, steps, -1, ax=right)


def plot_weights(
    X: ArrayLike, centroids: ArrayLike, *, title: str = "", ax: Axes | None = None
) -> Axes:
    """Each point with a disc whose area is its chance of being the next k-means++ centroid."""
    points = np.asarray(X, dtype=float)
    labels = clustering.lloyd(points, centroids, max_iter=0).labels
    weights = ((points - np.asarray(centroids)[labels]) ** 2).sum(axis=1)
    ax = plot_clusters(points, centroids=centroids, title=title, ax=ax)
    areas = 12_000 * weights / weights.sum()
    x, y = points.T
    ax.scatter(x, y, s=areas, color=PALETTE[5], alpha=0.35, linewidths=0, zorder=3)
    return ax


def plot_outcomes(inertias: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """For each method, the inertias of its runs from lowest to highest."""
    ax = axes_or_new(ax)
    for (name, values), colour, dashes in zip(
        inertias.items(), PALETTE, ("-", "--", ":", "-."), strict=False
    ):
        ranked = np.sort(values)
        edges = np.linspace(0, 100, len(ranked) + 1)
        ax.stairs(ranked, edges, baseline=None, label=name, color=colour, ls=dashes, linewidth=2)
    ax.set(xlabel="share of the runs, best first (%)", ylabel="final inertia")
    ax.set_title("Where the runs end", fontsize=11)
    ax.grid(alpha=0.25)
    ax.legend()
    return ax


def explore_starts(X: ArrayLike, k: int) -> Explorer:
    """Try one start after another, drawn uniformly or by plain k-means++."""
    points = np.asarray(X, dtype=float)

    def draw(left: Axes, right: Axes, seed: int, method: str) -> None:
        if method == "random":
            start = np.random.default_rng(seed).permutation(points)[:k]
        else:
            start = clustering.kmeans_plusplus(points, k, greedy=False, random_state=seed)
        plot_start_and_end(points, start, left, right)

    return Explorer(
        draw,
        caption="A start, and where it ends.",
        columns=2,
        seed=slider("Seed", range(30)),
        method=ipywidgets.ToggleButtons(options=["random", "k-means++"]),
    )
