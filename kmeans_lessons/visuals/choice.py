"""``choose_k``: the comparison of numbers of clusters, with its plot and a line of progress."""

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..clustering import Choice, compare_ks
from ..clustering.inputs import Seed
from ..clustering.verdict import weigh
from .style import GREY, PALETTE, panels, roomy_layout, show

QUIET_SECONDS = 2.0
KEY = (
    "Above, the two tests. Below, three measures of each k. "
    "Large dots mark the values of k that the tests allow, if any."
)
PANELS = {
    "inertia": ("Inertia: look for a bend", "inertia"),
    "silhouette": ("Silhouette: higher is better", "mean silhouette"),
    "calinski_harabasz": ("Calinski-Harabasz: higher is better", "CH index"),
    "gap": ("Gap statistic: tighter than one cloud?", "gap"),
    "groups": ("Valleys: do they part any groups?", "separate groups"),
}
HEADLINES = {"separate": "Separate groups", "overlapping": "Overlapping groups"}


class PlottedChoice(Choice):
    """A ``Choice`` that a notebook shows as its reason, in text, and then a plot."""

    def plot(self, axes: Any = None) -> Any:
        """Draw the criteria against k, and return the Axes.

        Four Axes (by default new ones) show inertia, the silhouette, Calinski-Harabasz and the gap
        statistic. A fifth, if given, shows the groups that valleys part.
        """
        axes = panels(2, 2, height=2.8) if axes is None else axes
        if np.size(axes) not in (4, 5):
            raise ValueError(f"Give four or five Axes, not {np.size(axes)}.")
        for ax, column in zip(np.ravel(axes), PANELS, strict=False):
            self._draw(ax, column)
        np.ravel(axes)[0].legend()
        return axes

    def _draw(self, ax: Axes, column: str) -> None:
        values, ks = self.table[column].replace(np.inf, np.nan), self.table.index
        ax.use_sticky_edges = False
        ax.plot(ks, values, marker="o", markersize=3, color=PALETTE[0])
        if column == "silhouette":
            ax.plot(values.loc[weigh(self.table)[1]], "o", markersize=8, color=PALETTE[0])
        elif column == "gap":
            needed = self.table["gap_needed"].dropna()
            ax.bar(needed.index, needed, 1, color=GREY, alpha=0.3, label="too small to count")
            ax.axhline(0, color=GREY, linewidth=1)
            if len(needed):
                bottom, top = ax.get_ylim()
                ax.set_ylim(bottom, top + 0.25 * (top - bottom))  # Room for the legend.
                ax.legend(loc="upper left")
        elif column == "groups":
            ax.set_ylim(0.5, np.fmax(values.max(), 2) + 0.5)
            ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        name = "best cut" if self.evidence == "none" else "best k"
        ax.axvline(self.split_k, color=PALETTE[5], linestyle="--", label=f"{name}: {self.split_k}")
        title, label = PANELS[column]
        ax.set(title=title, xlabel="number of clusters, k", ylabel=label)
        ax.set_xlim(ks[0] - 0.5, ks[-1] + 0.5)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))

    def __repr__(self) -> str:
        return self.reason

    def _ipython_display_(self) -> None:
        """Show the two tests above the three measures, with the reason as text before them."""
        figure = Figure(figsize=(10, 5.8), layout=roomy_layout())
        tests, measures = figure.subfigures(2, squeeze=False).flat
        valleys, gap = tests.subplots(1, 2)
        self.plot([*measures.subplots(1, 3), gap, valleys])
        for ax in figure.axes:
            ax.title.set_fontsize("medium")
        headline = HEADLINES.get(self.evidence)
        figure.suptitle(f"{headline}: k = {self.best_k}" if headline else "No clusters")
        display({"text/markdown": self.reason, "text/plain": self.reason}, raw=True)
        show(KEY, figure, alt=f"Five criteria against k. {self.reason}")


def choose_k(
    X: ArrayLike, ks: Iterable[int] = range(1, 11), *, random_state: Seed = None
) -> PlottedChoice:
    """Cluster ``X`` at each k, and say whether there are clusters, how many, and why.

    The result has ``evidence`` ("separate", "overlapping" or "none"), ``best_k`` (1 for "none"),
    ``split_k`` (the best k above 1, whatever the evidence), a ``reason`` and a ``table`` of the
    criteria. A notebook shows the reason and a plot. Scale the columns first if their units differ.

    To read how it decides:

        from kmeans_lessons.clustering import compare_ks
        compare_ks??
    """
    progress = _Progress()
    try:
        choice = compare_ks(X, ks, random_state=random_state, on_progress=progress.update)
    finally:
        progress.erase()
    return PlottedChoice(**vars(choice))


class _Progress:
    """A line that appears only once a sweep has proved slow, and is gone when it ends."""

    def __init__(self) -> None:
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._line = ""
        self._handle: DisplayHandle | None = None

    def update(self, done: int, total: int) -> None:
        if time.monotonic() >= self._quiet_until:
            self._show(f"Choosing k: {done / total:.0%} done")

    def erase(self) -> None:
        if self._line:
            self._show("")

    def _show(self, line: str) -> None:
        shell: Any = get_ipython()
        if not hasattr(shell, "kernel"):
            print(line.ljust(len(self._line)), end="\r", file=sys.stderr, flush=True)
        elif shell.get_parent().get("content", {}).get("allow_stdin"):
            # Someone is watching. Tools that run a notebook unattended allow no input.
            self._handle = self._handle or display({}, raw=True, display_id=True)
            self._handle.update({"text/plain": line} if line else {}, raw=True)
        self._line = line
