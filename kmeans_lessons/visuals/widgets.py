"""Widgets for a first look at k-means, and at Lloyd's rounds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ipywidgets

from .. import clustering
from .clusters import plot_clusters, plot_curve, plot_round
from .explorer import Explorer, slider
from .style import PALETTE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def explore_clusters(X: ArrayLike) -> Explorer:
    """Cluster two-feature data with a number of clusters and a seed of your choice."""

    def draw(ax: Axes, k: int, seed: int) -> None:
        found = clustering.kmeans(X, k, random_state=seed)
        title = f"k = {k}: inertia {found.inertia:,.1f}"
        plot_clusters(X, found.labels, found.centroids, title=title, ax=ax)

    return Explorer(
        draw,
        caption="The clusters for each k and seed.",
        seed=slider("Seed", range(10)),
        k=slider("k", range(1, 11), 5),
    )


def explore_rounds(X: ArrayLike, centroids: ArrayLike) -> Explorer:
    """Play Lloyd's algorithm from these centroids, or step through it a round at a time."""
    steps = list(clustering.lloyd_steps(X, centroids))
    inertias = [step.inertia for step in steps]

    def draw(left: Axes, right: Axes, number: int) -> None:
        plot_round(X, steps, number, ax=left)
        rounds = range(len(steps))
        plot_curve(rounds, inertias, xlabel="round", ylabel="inertia", title="Inertia", ax=right)
        right.plot(number, inertias[number], marker="o", markersize=11, color=PALETTE[1])

    number = ipywidgets.IntSlider(max=len(steps) - 1, description="Round")
    play = ipywidgets.Play(max=number.max, interval=700)
    ipywidgets.link((play, "value"), (number, "value"))
    explorer = Explorer(draw, caption="Lloyd's rounds, one by one.", columns=2, number=number)
    explorer.toolbar.children = (play, number)
    return explorer
