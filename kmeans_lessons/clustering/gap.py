"""The gap statistic: are these clusters tighter than those that k-means finds in even noise?

After Tibshirani, Walther and Hastie (2001). Their noise fills a box along the data's principal
axes. Here the box takes the data's variance along each axis, not its range, so one outlier cannot
stretch it. The gap is then 0 at k = 1, and above 0 only where the data is lumpier than noise.
"""

import numpy as np

from .points import Points, distinct_rows
from .runs import best_run
from .swaps import directed_swaps

REFERENCE_ROWS = 6_000  # Small sets of noise vary most, so they get more copies.
FEWEST_REFERENCES, MOST_REFERENCES = 10, 30
MAX_ROUNDS = 30


class GapStatistic:
    """Some data, and sets of noise with the same size and spread to measure it against."""

    def __init__(self, X: np.ndarray, rng: np.random.Generator) -> None:
        centred = X - X[0]
        centred -= centred.mean(axis=0)
        centred /= np.abs(centred).max() or 1
        spreads = np.linalg.svd(centred, compute_uv=False)
        spreads = spreads[: max(1, np.count_nonzero(spreads > 1e-9 * spreads[0]))]
        self.n_rows = len(X)
        self._rng, self._data = rng, Points(centred)
        copies = min(max(FEWEST_REFERENCES, REFERENCE_ROWS // len(X)), MOST_REFERENCES)
        self._references = [Points(_noise(len(X), spreads, rng)) for _ in range(copies)]

    def at(self, k: int) -> tuple[float, float]:
        """Return the gap at k, and its standard error."""
        if k == 1:
            return 0.0, 0.0
        if k >= self.n_rows:
            return np.nan, np.nan
        noise = np.log([self._inertia(reference, k) for reference in self._references])
        error = float(noise.std(ddof=1) * np.sqrt(1 + 1 / len(noise)))
        if len(distinct_rows(self._data.values, k + 1)) <= k:
            return np.inf, error
        return float(noise.mean() - np.log(self._inertia(self._data, k))), error

    def _inertia(self, points: Points, k: int) -> float:
        """Cluster data and noise with the same modest effort, so that neither is favoured."""
        run = best_run(points, k, "k-means++", 1, MAX_ROUNDS, self._rng)
        return directed_swaps(run, MAX_ROUNDS).inertia


def _noise(n: int, spreads: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return uniform noise whose columns are uncorrelated and have exactly these lengths."""
    box = rng.random((n, len(spreads)))
    return np.linalg.qr(box - box.mean(axis=0))[0] * spreads
