"""Plots of a prepared table and its clusters, in the table's own units and names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import ipywidgets
import numpy as np
from matplotlib.ticker import EngFormatter, NullFormatter

from .. import clustering
from .clusters import plot_clusters
from .explorer import Explorer, slider
from .style import GREY, axes_or_new, colours, panels

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from ..data import Prepared

MOST_PANELS = 12
PANELS_ACROSS = 4


def plot_features(
    prepared: Prepared, names: Sequence[str] | None = None, *, axes: Any = None
) -> Sequence[Axes]:
    """Draw histograms on the scale that k-means sees, by default of the first twelve features."""
    names = names or _first_names(prepared)
    axes = _panels_for(names) if axes is None else np.ravel(axes)
    for ax, name in zip(axes, names, strict=True):
        values = prepared.features[name].to_numpy()
        if _set_scale(ax, "x", prepared, name):
            ax.hist(values, np.geomspace(values.min(), values.max(), 25).tolist(), color=GREY)
        else:
            ax.hist(values, 24, color=GREY)
        ax.set(xlabel="value", ylabel="rows")
    return axes


def plot_profiles(prepared: Prepared, row_labels: pd.Series, *, axes: Any = None) -> Sequence[Axes]:
    """Draw each of the first twelve features by cluster: median, middle half and middle 90%."""
    names = _first_names(prepared)
    axes = _panels_for(names) if axes is None else np.ravel(axes)
    groups = prepared.features.groupby(prepared.used_labels(row_labels))
    for ax, name in zip(axes, names, strict=True):
        cuts = groups[name].quantile(np.array([0.05, 0.25, 0.5, 0.75, 0.95])).unstack()
        clusters, (least, low, median, high, most) = cuts.index, cuts.to_numpy().T
        ax.vlines(clusters, least, most, colors=colours(clusters).tolist())
        ax.vlines(clusters, low, high, colors=colours(clusters).tolist(), linewidth=9)
        ax.plot(clusters, median, "o", color="black", markersize=4)
        _set_scale(ax, "y", prepared, name)
        ax.set(xlabel="cluster", ylabel="value", xticks=clusters)
        ax.set_xlim(clusters[0] - 0.6, clusters[-1] + 0.6)
    return axes


def plot_two_features(
    prepared: Prepared,
    row_labels: pd.Series,
    across: str,
    up: str,
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Scatter two of the features, coloured by cluster."""
    ax = axes_or_new(ax)
    points, labels = prepared.features[[across, up]], prepared.used_labels(row_labels)
    names = [_plain(across), _plain(up)]
    plot_clusters(points, labels, title=title, features=names, equal=False, ax=ax)
    ax.legend(ax.collections, np.unique(labels), title="cluster", fontsize="small", ncols=2)
    _set_scale(ax, "x", prepared, across)
    _set_scale(ax, "y", prepared, up)
    return ax


def explore_preparations(options: Mapping[str, Prepared], across: str, up: str) -> Explorer:
    """Cluster one table as prepared in several ways, always drawn on the first way's axes."""
    first = next(iter(options.values()))

    def draw(ax: Axes, option: str, k: int) -> None:
        labels = clustering.kmeans(options[option].X, k, random_state=0).labels
        title = f"{_plain(option)}, k = {k}"
        plot_two_features(first, options[option].row_labels(labels), across, up, title=title, ax=ax)

    return Explorer(
        draw,
        caption="The same rows, clustered after different preparations.",
        option=ipywidgets.Dropdown(options=list(options), description="Preparation"),
        k=slider("k", range(2, 9), 4),
    )


def _first_names(prepared: Prepared) -> list[str]:
    return prepared.features.columns[:MOST_PANELS].tolist()


def _panels_for(names: Sequence[str]) -> Sequence[Axes]:
    across = min(len(names), PANELS_ACROSS)
    grid = panels(across, -(-len(names) // across), height=2.8, squeeze=False).ravel()
    for spare in grid[len(names) :]:
        spare.remove()
    for ax, name in zip(grid, names, strict=False):
        ax.set_title(_plain(name), fontsize=11)
    return grid[: len(names)]


def _set_scale(ax: Axes, which: str, prepared: Prepared, name: str) -> bool:
    """Give a logged feature a logarithmic axis, and say whether that axis is purely one."""
    if name not in prepared.logged:
        return False
    is_positive = bool(prepared.features[name].min() > 0)
    ax.set(**{f"{which}scale": "log" if is_positive else "symlog"})
    axis = ax.xaxis if which == "x" else ax.yaxis
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())
    return is_positive


def _plain(name: str) -> str:
    """Shorten a column's name, and keep Matplotlib from reading its dollar signs as a formula."""
    return (name if len(name) <= 32 else name[:29] + "...").replace("$", r"\$")
