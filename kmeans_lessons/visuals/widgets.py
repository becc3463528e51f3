"""Widgets about Lloyd's rounds and where they start."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ipywidgets

from .. import clustering
from .clusters import plot_curve, plot_round
from .explorer import Explorer
from .style import PALETTE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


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
