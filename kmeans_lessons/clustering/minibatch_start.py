"""Running means cannot mend a bad start. So choose it with care, and look for what it missed."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_centroids, distinct_rows, require_distinct
from .kernels import cheapest_merges
from .labelling import Survey, survey
from .restarts import best_of_restarts
from .sampling import sample_rows
from .swaps import swap_search
from .units import as_points

ROUNDS = 10

Fit = tuple[Survey, int, bool]  # Where the batches ended, how many they were, and if they calmed.


def best_fit(
    fit_from: Callable[[np.ndarray], Fit],
    table: np.ndarray,
    k: int,
    init: str | ArrayLike,
    n_init: int,
    batch_size: int,
    rng: np.random.Generator,
) -> Fit:
    """Fit from ``init`` if it is an array, and otherwise from a clustering of a sample.

    A sample can miss a rare, far row that is worth a centroid. If so, add that row and try again.
    """
    if not isinstance(init, str):
        fit = fit_from(as_centroids(init, table, k))
        if not fit[0].sizes.all():
            require_distinct(table, k)
        return fit

    sample, best = draw_sample(table, k, batch_size, rng), None
    while True:
        end, n_batches, converged = fit_from(cluster_sample(sample, k, init, n_init, rng))
        end = with_no_empty(table, end)
        if best is not None and end.root_inertia >= best[0].root_inertia:
            return best
        best, missed = (end, n_batches, converged), rows_worth_a_centroid(end)
        if len(missed) == 0:
            return best
        sample = np.concatenate([sample, missed])


def draw_sample(table: np.ndarray, k: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw three batches' worth of rows, and make sure that k of them differ."""
    sample = table[sample_rows(len(table), 3 * max(batch_size, k), rng)]
    if len(distinct_rows(sample, k)) < k:
        return np.concatenate([sample, require_distinct(table, k)])
    return sample


def cluster_sample(
    sample: np.ndarray, k: int, init: str, n_init: int, rng: np.random.Generator
) -> np.ndarray:
    """Return the centroids that a quick swap search finds."""
    X, units = as_points(sample)
    run, _ = swap_search(X, best_of_restarts(X, k, init, n_init, ROUNDS, rng), ROUNDS)
    return units.restore(run.centroids)


def rows_worth_a_centroid(end: Survey) -> np.ndarray:
    """Return rows that each add more to the inertia than merging two clusters would."""
    centroids, units = as_points(end.centroids)
    _, costs = cheapest_merges(centroids.copy(), end.sizes)
    return end.farthest[end.radii > units.restore(np.sqrt(costs.min()))]


def with_no_empty(table: np.ndarray, end: Survey) -> Survey:
    """Move each centroid that has no rows to the row that is worst served."""
    while not end.sizes.all():
        if not end.radii.any():
            raise ValueError(
                "The rows of X are too alike to fill every cluster. Use fewer clusters."
            )
        centroids = end.centroids.copy()
        centroids[end.sizes.argmin()] = end.farthest[end.radii.argmax()]
        end = survey(table, centroids)
    return end
