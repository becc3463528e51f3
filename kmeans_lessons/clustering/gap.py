"""The gap statistic: are these clusters tighter than those that k-means finds in a single cloud?

Tibshirani, Walther and Hastie (2001) compare the data with uniform noise, which any skewed cloud
beats. Here each reference cloud has the data's own values in every column, and its correlations,
but no other structure (a Gaussian copula; compare Helgeson, Vock and Bair, 2021).
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from .inputs import distinct_rows
from .restarts import best_of_restarts
from .swaps import swap_search
from .units import as_points

# The gap that counts, in standard errors. Two groups are the simplest claim, so k = 2 may take
# most of the risk of a false alarm. All larger k share the rest.
ERRORS_AT_TWO, ERRORS_ABOVE_TWO = 2.25, 4.5
LEAST_GAP = 0.01  # Clusters that are 1% tighter are not worth a mention, however sure.
FEWEST_CLOUDS, MOST_CLOUDS, MOST_CLOUD_ROWS = 10, 200, 100_000
TAIL = 0.01  # The share of each column, at each end, that is pulled in to the next value.
CORRECTIONS = 4
MAX_ROUNDS = 30


class Gap(NamedTuple):
    """The gap at one k, its standard error, and the gap that is more than chance."""

    gap: float
    gap_error: float
    gap_needed: float


class GapStatistic:
    """Some data, and single clouds like it to measure it against."""

    def __init__(self, X: np.ndarray, rng: np.random.Generator) -> None:
        # Inertia is a sum of squares, so a few extreme rows would otherwise decide the matter.
        ordered, tail = np.sort(X, axis=0), round(TAIL * len(X))
        X = X.clip(ordered[tail], ordered[-1 - tail]) - ordered[len(X) // 2]
        self._rng, self._data = rng, as_points(X)[0]
        varying = self._data[:, np.ptp(X, axis=0) > 0]
        self._cloud = cache(lambda number: as_points(single_cloud(varying, rng))[0])

    def at(self, k: int, *, settle: bool = True) -> Gap:
        """Measure the gap at k. It is NaN if k clusters could fit a single cloud exactly.

        To ``settle`` it is to draw more clouds for as long as they might change the verdict.
        """
        if k == 1:
            return Gap(0.0, 0.0, np.nan)
        if not self._data.any():
            return Gap(np.nan, np.nan, np.nan)
        observed = self._log_inertia(self._data, k)
        errors = ERRORS_AT_TWO if k == 2 else ERRORS_ABOVE_TWO
        most = min(MOST_CLOUDS, MOST_CLOUD_ROWS // len(self._data)) if settle else 0
        expected: list[float] = []
        while True:
            numbers = range(len(expected), len(expected) + FEWEST_CLOUDS)
            expected += [self._log_inertia(self._cloud(number), k) for number in numbers]
            if not np.isfinite(expected).all():
                return Gap(np.nan, np.nan, np.nan)
            gap = float(np.mean(expected) - observed)
            error = float(np.std(expected, ddof=1) * np.sqrt(1 + 1 / len(expected)))
            needed = max(errors * error, LEAST_GAP)
            # How far gap - needed would move with as many new clouds, as a standard deviation.
            doubt = error * np.sqrt((1 + errors**2 / 2) / len(expected))
            if abs(gap - needed) >= 3 * doubt or len(expected) >= most:
                return Gap(gap, error, needed)

    def _log_inertia(self, X: np.ndarray, k: int) -> float:
        """Cluster data and references with the same modest effort, so that neither is favoured."""
        if len(distinct_rows(X, k + 1)) <= k:
            return -np.inf
        run = best_of_restarts(X, k, "k-means++", 1, MAX_ROUNDS, self._rng)
        return float(np.log(swap_search(X, run, MAX_ROUNDS)[0].inertia))


def single_cloud(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Deal each column's values out again, in the order of a cloud of correlated normal points.

    Ties and skew weaken a correlation on the way, so that of the normal points is corrected a few
    times by what the result lacks. No column may be constant.
    """
    normal = ndtri(rng.random(X.shape).clip(1e-300))
    # Remove the draw's chance correlations, so that it has only those that it is given.
    u, _, vt = np.linalg.svd(normal - normal.mean(axis=0), full_matrices=False)
    normal = u @ vt
    ordered, wanted = np.sort(X, axis=0), _correlations(X)
    given, cloud = wanted.copy(), np.empty_like(X)
    for _ in range(1 + CORRECTIONS):
        variances, axes = np.linalg.eigh(given)
        correlated = normal @ ((axes * np.sqrt(variances.clip(0))) @ axes.T)
        np.put_along_axis(cloud, correlated.argsort(axis=0), ordered, axis=0)
        given += wanted - _correlations(cloud)
    return cloud


def _correlations(X: np.ndarray) -> np.ndarray:
    return np.atleast_2d(np.corrcoef(X / np.abs(X).max(axis=0), rowvar=False))
