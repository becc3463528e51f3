"""``choose_k``: the comparison of numbers of clusters, with its plot and a line of progress."""

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..clustering import Choice, compare_ks
from ..clustering.inputs import Seed
from .style import GREY, PALETTE, as_png, panels

QUIET_SECONDS = 2.0
KEY = "The dashed line is the chosen k. Bars show the gap's chance error (one standard error)."
PANELS = {
    "inertia": ("Inertia: look for a bend", "inertia"),
    "silhouette": ("Silhouette: higher is better", "mean silhouette"),
    "calinski_harabasz": ("Calinski-Harabasz: higher is better", "CH index"),
    "gap": ("Gap statistic: above 0 beats noise", "gap"),
}


class PlottedChoice(Choice):
    """A ``Choice`` that a notebook shows as a plot, with the reason as its title."""

    def plot(self, axes: Any = None) -> Any:
        """Draw each criterion against k on four Axes (by default new ones), and return them."""
        axes = panels(2, 2, height=2.8) if axes is None else axes
        for ax, (column, (title, label)) in zip(np.ravel(axes), PANELS.items(), strict=True):
            values = self.table[column].replace(np.inf, np.nan)
            ax.plot(values.index, values, marker="o", markersize=4, color=PALETTE[0])
            if column == "gap":
                ax.errorbar(values.index, values, self.table["gap_error"], fmt="none")
                ax.axhline(0, color=GREY, linewidth=1)
            ax.axvline(self.best_k, color=PALETTE[5], linestyle="--", label=f"k = {self.best_k}")
            ax.set(title=title, xlabel="number of clusters, k", ylabel=label)
            ax.set_xlim(min(self.best_k, values.index[0]) - 0.5, values.index[-1] + 0.5)
            ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        np.ravel(axes)[0].legend()
        return axes

    def __repr__(self) -> str:
        return self.reason

    def _repr_png_(self) -> tuple[str, dict[str, str]]:
        figure = Figure(figsize=(9.6, 5.6), layout="constrained")
        self.plot(figure.subplots(2, 2))
        figure.suptitle(self.reason, fontsize="medium", wrap=True)
        figure.supxlabel(KEY, fontsize="small")
        alt = f"Inertia, silhouette, Calinski-Harabasz and gap against k. {self.reason}"
        return as_png(figure), {"alt": alt}


def choose_k(
    X: ArrayLike, ks: Iterable[int] = range(1, 11), *, random_state: Seed = None
) -> PlottedChoice:
    """Cluster ``X`` at each k, and say which k is best and why.

    The result has ``best_k`` (1 means no clusters), a one-line ``reason`` and a ``table`` of the
    criteria. In a notebook it shows as a plot. Scale the columns first if their units differ.
    """
    progress = _Progress()
    try:
        choice = compare_ks(X, ks, random_state=random_state, on_progress=progress.update)
    finally:
        progress.erase()
    return PlottedChoice(choice.best_k, choice.reason, choice.table)


class _Progress:
    """A line that appears only once a sweep has proved slow, and is gone when it ends."""

    def __init__(self) -> None:
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._line = ""
        self._handle: DisplayHandle | None = None

    def update(self, done: int, total: int) -> None:
        if time.monotonic() >= self._quiet_until:
            self._show(f"Choosing k: {done} of {total} tried")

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
