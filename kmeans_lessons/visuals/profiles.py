"""Plots of a prepared table and its clusters, in the table's own units and names."""

from __future__ import annotations

import os
import re
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import ipywidgets
import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.ticker import EngFormatter, NullFormatter

from .. import clustering
from .clusters import plot_clusters
from .explorer import Explorer, slider
from .style import GREY, axes_or_new, colours, panels

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from ..data import Prepared

MOST_PANELS = 12
PANELS_ACROSS = 4
TITLE_WIDTH, TITLE_LINES = 22, 3


def plot_features(
    prepared: Prepared, names: Sequence[str] | None = None, *, axes: Any = None
) -> Sequence[Axes]:
    """Draw histograms on the scale that k-means sees, by default of the first twelve features."""
    names = names or prepared.features.columns[:MOST_PANELS].tolist()
    axes = _panels_for(prepared, names) if axes is None else np.ravel(axes)
    for ax, name in zip(axes, names, strict=True):
        values = prepared.features[name].to_numpy()
        if _set_scale(ax, "x", prepared, name):
            ax.hist(values, np.geomspace(values.min(), values.max(), 25).tolist(), color=GREY)
        else:
            ax.hist(values, _bins(values, name in prepared.logged), color=GREY)
        ax.set(xlabel="value", ylabel="rows")
    return axes


def plot_profiles(prepared: Prepared, row_labels: pd.Series, *, axes: Any = None) -> Sequence[Axes]:
    """Draw each feature by cluster: median, middle half and middle 90%.

    A feature with one median in all clusters gets bars of its means. Of more than twelve
    features, those that differ most between the clusters are drawn.
    """
    labels = prepared.used_labels(row_labels)
    names = _most_telling(prepared, labels)
    axes = _panels_for(prepared, names) if axes is None else np.ravel(axes)
    groups, tied = prepared.features.groupby(labels), prepared.tied_medians(row_labels)
    clusters = np.unique(labels)
    palette = colours(clusters).tolist()
    for ax, name in zip(axes, names, strict=True):
        if name in tied:
            ax.bar(clusters, groups[name].mean(), color=palette)
        else:
            cuts = groups[name].quantile(np.array([0.05, 0.25, 0.5, 0.75, 0.95])).unstack()
            least, low, median, high, most = cuts.to_numpy().T
            ax.vlines(clusters, least, most, colors=palette)
            ax.vlines(clusters, low, high, colors=palette, linewidth=9)
            ax.plot(clusters, median, "o", color="black", markersize=4)
            _set_scale(ax, "y", prepared, name)
        ax.set(xlabel="cluster", ylabel="mean" if name in tied else "value", xticks=clusters)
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
    names, fonts = _titles(prepared, [across, up])
    plot_clusters(points, labels, title=title, features=names, equal=False, ax=ax)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_fontfamily(fonts)
    ax.legend(ax.collections, np.unique(labels), title="cluster", fontsize="small", ncols=2)
    _set_scale(ax, "x", prepared, across)
    _set_scale(ax, "y", prepared, up)
    return ax


def explore_preparations(options: Mapping[str, Prepared], across: str, up: str) -> Explorer:
    """Cluster one table as prepared in several ways, always drawn on the first way's axes."""
    first = next(iter(options.values()))

    def draw(ax: Axes, option: str, k: int) -> None:
        labels = clustering.kmeans(options[option].X, k, random_state=0).labels
        title = f"{_escape(option)}, k = {k}"
        plot_two_features(first, options[option].row_labels(labels), across, up, title=title, ax=ax)

    return Explorer(
        draw,
        caption="The same rows, clustered after different preparations.",
        option=ipywidgets.Dropdown(options=list(options), description="Preparation"),
        k=slider("k", range(2, 9), 4),
    )


def _most_telling(prepared: Prepared, labels: NDArray[np.int64]) -> list[str]:
    """Return the features with the most variance between the clusters, in the table's order."""
    members = [prepared.X[labels == cluster] for cluster in np.unique(labels)]
    between = np.sum([len(rows) * rows.mean(axis=0) ** 2 for rows in members], axis=0)
    best = np.argsort(-between, kind="stable")[:MOST_PANELS]
    return prepared.features.columns[np.sort(best)].tolist()


def _bins(values: NDArray[np.float64], is_logged: bool) -> Any:
    """Give each of a few whole numbers a bar of its own, so that no bar is empty by accident."""
    low, high = values.min(), values.max()
    if high - low <= 48 and not (values % 1).any():
        return np.arange(low - 0.5, high + 1)
    return np.geomspace(1, high + 1, 25) - 1 if is_logged else 24


def _panels_for(prepared: Prepared, names: Sequence[str]) -> Sequence[Axes]:
    across = min(len(names), PANELS_ACROSS)
    grid = panels(across, -(-len(names) // across), height=2.8, squeeze=False).ravel()
    for spare in grid[len(names) :]:
        spare.remove()
    titles, fonts = _titles(prepared, names)
    for ax, title in zip(grid, titles, strict=False):
        ax.set_title(title, fontsize=11, fontfamily=fonts)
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


def _titles(prepared: Prepared, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return a short title for each feature, no two alike, and the fonts that draw them.

    A feature that cannot have one is called by its number, and the key is printed.
    """
    titles, fonts = [], list(rcParams["font.family"])
    shortened = [_shorten(name, names) for name in names]
    for name, title in zip(names, shortened, strict=True):
        needed = [_font_with(character) for character in title if not character.isascii()]
        if None in needed or shortened.count(title) > 1:
            title = f"feature {prepared.features.columns.tolist().index(name) + 1}"
            print(f"In the figure, {title} is {name}")
        else:
            fonts += [font for font in dict.fromkeys(needed) if font and font not in fonts]
        titles.append(_escape(title))
    return titles, fonts


def _shorten(name: str, names: Sequence[str]) -> str:
    """Wrap a name. If it is too long, drop the opening that others share, and then its middle."""
    is_wide = any(unicodedata.east_asian_width(character) in "WF" for character in name)
    width = TITLE_WIDTH // 2 if is_wide else TITLE_WIDTH
    if len(textwrap.wrap(name, width)) > TITLE_LINES:
        shared = [os.path.commonprefix([name, other]) for other in names if other != name]
        openings = [opening for opening in shared if len(opening) > width]
        if openings:
            name = "…" + name[len(re.sub(r"[A-Za-z0-9]+$", "", min(openings, key=len))) :]
    lines = textwrap.wrap(name, width)
    if len(lines) > TITLE_LINES:
        lines = [*lines[: TITLE_LINES - 1], "…" + name[1 - width :].lstrip()]
    return "\n".join(lines)


@cache
def _font_with(character: str) -> str | None:
    """Return the family of an installed font that has this character, the usual one if it does."""
    usual = font_manager.findfont(font_manager.FontProperties())
    for path in [usual, *sorted({font.fname for font in font_manager.fontManager.ttflist})]:
        font = font_manager.get_font(path)
        # Matplotlib's Last Resort font has a box for every character.
        if font.get_char_index(ord(character)) and "Last Resort" not in font.family_name:
            return font.family_name
    return None


def _escape(text: str) -> str:
    """Keep Matplotlib from reading dollar signs as a formula."""
    return text.replace("$", r"\$")
