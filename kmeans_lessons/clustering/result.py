"""The answer that every way of clustering returns."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_table
from .labelling import label_table
from .units import UNCHANGED, Units


@dataclass(frozen=True, eq=False)
class Clustering:
    """Centroids, with the labels and inertia that they give.

    Attributes
    ----------
    centroids : array of shape (k, d)
    labels : array of shape (n,)
        Each point's nearest centroid. A tie goes to the lower number.
    inertia : float
        The sum of squared distances from the points to those centroids.
    n_iter : int
        The number of updates in the run that ended here.
    converged : bool
        Whether that run stopped by itself, not at its limit.
    columns : tuple
        The column names, if the data was a DataFrame.
    """

    centroids: np.ndarray
    labels: np.ndarray
    inertia: float
    n_iter: int
    converged: bool
    columns: tuple[Any, ...] = field(default=(), repr=False)

    def in_units(self, units: Units) -> Self:
        """Return the same clustering at the caller's scale, and with their column names."""
        if units == UNCHANGED:
            return self
        centroids, inertia = units.restore(self.centroids), units.restore_inertia(self.inertia)
        return replace(self, centroids=centroids, inertia=inertia, columns=units.columns)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of the nearest centroid to each row of ``X``.

        That is ``((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)``.
        """
        given = tuple(getattr(X, "columns", ()))
        if given and self.columns and given != self.columns:
            raise ValueError(
                f"X has the columns {list(given)}, but the clusters were found on others or in "
                f"another order. Pass X[{list(self.columns)}]."
            )
        return label_table(as_table(X), self.centroids)
