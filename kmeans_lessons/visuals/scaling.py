"""What the scale of one feature does to a clustering."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

from .explorer import Explorer, slider
from .known_groups import plot_scored

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

FACTORS = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10)


def plot_scaled(
    table: pd.DataFrame, groups: ArrayLike, factor: float, axes: Sequence[Axes]
) -> None:
    """Standardise two columns, multiply the second by ``factor``, and cluster them.

    The first Axes show the points as k-means is given them, the second in their own units.
    There are as many clusters as groups.
    """
    seen = scale(table) * [1, factor]
    labels = KMeans(len(np.unique(groups)), n_init=10, random_state=0).fit_predict(seen)
    left, right = axes
    across, up = table.columns
    features = [f"{across}, standardised", f"{up}, standardised × {factor:g}"]
    plot_scored(seen, labels, groups, "", features=features, ax=left)
    reach = 1.08 * np.abs(seen).max()
    left.set(xlim=(-reach, reach), ylim=(-reach, reach))
    left.set_title("What k-means sees", fontsize=11)
    plot_scored(table, labels, groups, "In the original units", equal=False, ax=right)


def explore_scaling(table: pd.DataFrame, groups: ArrayLike) -> Explorer:
    """Choose the factor of `plot_scaled` with a slider."""
    return Explorer(
        lambda *axes, factor: plot_scaled(table, groups, factor, axes),
        caption="Scaling one feature.",
        columns=2,
        factor=slider(f"Multiply {table.columns[1]} by", FACTORS, 1),
    )
