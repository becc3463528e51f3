"""Plots for data whose true groups are known: the groups by name, and clusters scored on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score

from .clusters import plot_cells, plot_clusters
from .style import panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def plot_named_groups(
    X: ArrayLike, names: ArrayLike, *, order: Sequence[str] = (), **options: Any
) -> Axes:
    """Colour points by a name each, with a legend. The options are those of `plot_clusters`.

    The names take their colours in the given ``order``, or else in alphabetical order.
    """
    texts = np.asarray(names, dtype=str).tolist()
    distinct = list(order) or sorted(set(texts))
    ax = plot_clusters(X, [distinct.index(text) for text in texts], **options)
    bottom, top = ax.get_ylim()
    ax.set_ylim(bottom, top + 0.12 * (top - bottom))
    for dots, name in zip(ax.collections, distinct, strict=False):
        dots.set_label(name)
    ax.legend(loc="upper center", ncols=len(distinct), fontsize=9, handletextpad=0, columnspacing=1)
    return ax


def plot_scored(
    X: ArrayLike,
    labels: ArrayLike,
    groups: ArrayLike,
    name: str,
    *,
    centroids: ArrayLike | None = None,
    **options: Any,
) -> Axes:
    """Plot clusters, with their adjusted Rand index against the true groups in the title.

    A cluster takes the colour of the group that it best matches, so that differences stand out.
    Centroids come with their Voronoi cells. The options are those of `plot_clusters`.
    """
    numbers = np.asarray(labels, dtype=int)
    partners = _partners(numbers, np.unique(groups, return_inverse=True)[1])
    title = f"{name}: ARI {adjusted_rand_score(groups, numbers):z.2f}"
    renumbered = np.where(numbers < 0, -1, partners[numbers])
    ax = plot_clusters(X, renumbered, centroids, title=title, **options)
    if centroids is not None:
        plot_cells(np.asarray(centroids)[np.argsort(partners[: numbers.max() + 1])], ax=ax)
    return ax


def plot_score_table(
    scores: Mapping[str, Sequence[float]], methods: Sequence[str], *, ax: Axes | None = None
) -> Axes:
    """A shaded table of adjusted Rand indices: a named row for each data set, a column a method."""
    ax = panels(height=3.2) if ax is None else ax
    table = np.array(list(scores.values()))
    ax.imshow(table, cmap="Blues", vmin=0, vmax=1.1, aspect="auto")
    for (row, column), score in np.ndenumerate(table):
        ink = "white" if score > 0.65 else "black"
        ax.text(column, row, f"{score:z.2f}", color=ink, ha="center", va="center")
    ax.set_xticks(range(len(methods)), methods)
    ax.set_yticks(range(len(scores)), list(scores))
    ax.set(xlabel="method", ylabel="data")
    ax.set_title("Adjusted Rand index", fontsize=11)
    return ax


def _partners(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A different group number for each cluster, so that as many points as possible agree."""
    size = max(labels.max(), groups.max()) + 1
    shared = np.zeros((size, size))
    np.add.at(shared, (labels[labels >= 0], groups[labels >= 0]), 1)
    return linear_sum_assignment(shared, maximize=True)[1]
