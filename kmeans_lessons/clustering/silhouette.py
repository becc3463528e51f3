"""The silhouette (Rousseeuw, 1987): how much nearer a point is to its cluster than to the next."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_partition, as_table
from .kernels.pairs import write_silhouettes
from .kernels.running import run_in_parts
from .points import Points


def silhouette_samples(X: ArrayLike, labels: ArrayLike) -> np.ndarray:
    """Return each point's silhouette, ``(b - a) / max(a, b)``, from -1 to 1.

    ``a`` is its mean distance to the rest of its cluster, and ``b`` its mean distance to the
    nearest other cluster. A point alone in its cluster scores 0. Labels may be numbers or text.
    """
    return _silhouettes(X, [labels])[0]


def silhouette_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean silhouette of all the points."""
    return float(silhouette_samples(X, labels).mean())


def silhouette_scores(X: ArrayLike, labelings: Iterable[ArrayLike]) -> np.ndarray:
    """Return the mean silhouette of each of several labelings, measuring each distance once."""
    return _silhouettes(X, labelings).mean(axis=1)


def _silhouettes(X: ArrayLike, labelings: Iterable[ArrayLike]) -> np.ndarray:
    points = Points(as_table(X))
    coded = [as_partition(labels, points.n, "The silhouette") for labels in labelings]
    out = np.empty((len(coded), points.n))
    if not coded:
        return out
    sizes = np.concatenate([sizes for _, sizes in coded])
    bounds = np.cumsum([0] + [len(sizes) for _, sizes in coded])
    clusters = np.column_stack([codes for codes, _ in coded]) + bounds[:-1]

    def write(start: int, stop: int, _: int) -> None:
        write_silhouettes(points.values, clusters, bounds, sizes, out, start, stop)

    run_in_parts(write, points.n, points.n**2 * (points.d + 4 + len(coded)))
    return out
