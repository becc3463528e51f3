"""Mini-batch k-means a step at a time, and a widget for the batch size."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .. import clustering
from .clusters import plot_clusters, plot_curve
from .explorer import Explorer, slider
from .style import GREY, PALETTE, colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

BATCH_SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500)
N_STEPS = 30


@dataclass(frozen=True)
class Walk:
    """Mini-batch steps on some points.

    ``batches[s]`` holds the rows of step ``s + 1``. ``centroids`` and ``inertias`` (over all the
    points) have an entry for the start, and one after each step.
    """

    points: np.ndarray
    batches: np.ndarray
    centroids: np.ndarray
    inertias: np.ndarray


def walk_batches(X: ArrayLike, start: ArrayLike, batch_size: int, n_steps: int = N_STEPS) -> Walk:
    """Take steps from these centroids. The batches are random, and the same in every call."""
    points, path = np.asarray(X, dtype=float), [np.asarray(start, dtype=float)]
    batches = np.random.default_rng(0).integers(len(points), size=(n_steps, batch_size))
    model = clustering.MiniBatchKMeans(len(path[0]), init=path[0])
    path += [model.partial_fit(points[rows]).cluster_centers_.copy() for rows in batches]
    inertias = [_squared(points, centroids).min(axis=1).sum() for centroids in path]
    return Walk(points, batches, np.array(path), np.array(inertias))


def _squared(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return np.square(points[:, None] - centroids).sum(axis=2)


def plot_step(walk: Walk, number: int, *, ax: Axes | None = None) -> Axes:
    """Step ``number``, from 1: its batch in colour among the other points, and the paths so far."""
    batch = walk.points[walk.batches[number - 1]]
    labels = _squared(batch, walk.centroids[number - 1]).argmin(axis=1)
    title = f"Step {number}: inertia {walk.inertias[number]:,.1f}"
    ax = plot_clusters(walk.points, centroids=walk.centroids[number], title=title, ax=ax)
    others, crosses = ax.collections
    others.set_alpha(0.25)
    crosses.set(sizes=[60], zorder=5 if len(batch) <= 50 else 7)  # A crowd would hide them.
    x, y = batch.T
    ax.scatter(x, y, s=20, c=colours(labels), edgecolors="white", linewidths=0.4, zorder=6)
    paths = walk.centroids[: number + 1]
    ax.plot(paths[:, :, 0], paths[:, :, 1], color="black", linewidth=1, zorder=4)
    return ax


def plot_progress(walk: Walk, *, ax: Axes | None = None) -> Axes:
    """The inertia after each step, with its rises marked, above the level that Lloyd reaches."""
    title = f"Batches of {walk.batches.shape[1]}"
    steps = range(len(walk.inertias))
    ax = plot_curve(
        steps, walk.inertias, xlabel="step", ylabel="inertia of all points", title=title, ax=ax
    )
    level = clustering.lloyd(walk.points, walk.centroids[0]).inertia
    ax.axhline(level, color=GREY, linestyle="--", label=f"Lloyd from the same start: {level:,.1f}")
    rises = np.flatnonzero(np.diff(walk.inertias) > 0) + 1
    label = f"steps that raised it: {len(rises)}"
    ax.scatter(rises, walk.inertias[rises], marker="^", color=PALETTE[5], zorder=3, label=label)
    ax.set_ylim(0, 1.2 * walk.inertias.max())
    ax.legend(loc="upper right")
    return ax


def plot_by_batch_size(
    values: Mapping[int, float], lloyd: float, *, ylabel: str, title: str, ax: Axes | None = None
) -> Axes:
    """A measurement at each batch size, beside its value for Lloyd's algorithm."""
    sizes, heights = list(values), list(values.values())
    ax = plot_curve(
        sizes, heights, xlabel="batch size", ylabel=ylabel, title=title, label="mini-batch", ax=ax
    )
    ax.axhline(lloyd, color=GREY, linestyle="--", label="Lloyd")
    ax.set_xscale("log")
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.minorticks_off()
    ax.update_datalim([(sizes[0], 0)])
    ax.autoscale()
    ax.legend()
    return ax


def explore_batch_size(X: ArrayLike, start: ArrayLike) -> Explorer:
    """Take the same number of steps from the same start, with batches of a chosen size."""

    def draw(left: Axes, right: Axes, batch_size: int) -> None:
        walk = walk_batches(X, start, batch_size)
        plot_step(walk, N_STEPS, ax=left)
        plot_progress(walk, ax=right)

    caption = f"{N_STEPS} mini-batch steps, with batches of any size."
    return Explorer(
        draw, caption=caption, columns=2, batch_size=slider("Batch size", BATCH_SIZES, 5)
    )
