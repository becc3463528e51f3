"""Each point's squared distance to its nearest seed, with one pass over the data for each seed.

``weights`` holds those distances, a tile to a row. It may run one seed behind: the newest is folded
in during the pass that scores the next candidates. ``totals`` has each tile's sum, up to date.
"""

import math

import numpy as np

from .coarse import CoarseCopy
from .lanes import LANES, gather, load, minimum, store, total
from .running import kernel, run_in_parts
from .tiles import (
    count_from,
    count_tiles,
    fill_tile,
    list_rows,
    place_of,
    prefetch_next,
    squared_distance,
    tile_distances,
)

# A coarse copy repays its making with so many values, features and seeds.
COARSE_VALUES, COARSE_FEATURES, COARSE_SEEDS = 2**20, 12, 16


class SeedDistances:
    """``D2``: the squared distance from each point to the nearest of the ``rows`` chosen so far.

    ``k`` (how many will be chosen) and ``coarse`` (whether to use a coarse copy) affect only speed.

    In NumPy:
        D2 = squared_distances(X, X[rows]).min(axis=1, initial=np.inf)
    """

    def __init__(self, X: np.ndarray, k: int, coarse: bool | None = None) -> None:
        self._X, self._newest, self._sum = X, -1, math.inf
        self._weights = np.zeros((count_tiles(len(X)), LANES))
        self._weights.ravel()[: len(X)] = np.inf
        self._totals = np.empty(len(self._weights))
        if coarse is None:
            coarse = X.size >= COARSE_VALUES and X.shape[1] >= COARSE_FEATURES and k >= COARSE_SEEDS
        self._coarse = CoarseCopy(X) if coarse else None

    def sum(self) -> float:
        """Return the inertia of the rows chosen so far.

        In NumPy:
            D2.sum()
        """
        return self._sum

    def add_best(self, candidates: np.ndarray) -> int:
        """Choose the candidate row that leaves least inertia, or the first such, and return it.

        In NumPy:
            candidates[np.minimum(D2, squared_distances(X[candidates], X)).sum(axis=1).argmin()]
        """
        X, weights = self._X, self._weights
        if self._coarse is None:
            best = self._score_exactly(candidates)
        else:
            clear_best, nearer = self._coarse.compare(candidates, weights, self._sum)
            best = self._score_exactly(candidates) if clear_best is None else clear_best
            arguments = X, int(candidates[best]), nearer[best], weights, self._totals
            run_in_parts(_fold_in, arguments, len(X), 2 * X.size)
            self._sum = float(self._totals.sum())
        self._newest = int(candidates[best])
        return self._newest

    def draw(self, uniforms: np.ndarray) -> np.ndarray:
        """Turn uniform random numbers into rows, each with a chance in proportion to its ``D2``.

        In NumPy:
            np.searchsorted(D2.cumsum(), uniforms * D2.sum(), side="right")
        """
        rows = np.zeros(len(uniforms), np.intp)
        _draw(self._X, self._weights, self._totals, self._sum, self._newest, uniforms, rows)
        return rows

    def _score_exactly(self, candidates: np.ndarray) -> int:
        """Return the place of the best candidate, and take its totals."""
        X, totals = self._X, np.empty((len(candidates), len(self._weights)))
        arguments = X, self._weights, self._newest, candidates, totals
        run_in_parts(_score_candidates, arguments, len(X), X.size * (len(candidates) + 4))
        best, self._sum = _least_row(totals)
        self._totals = totals[best]
        return best


@kernel
def _score_candidates(
    X: np.ndarray,
    weights: np.ndarray,
    newest: int,
    candidates: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> None:
    """Write in ``totals[c, t]`` the weight that tile t would have if candidate c were a seed."""
    tile, rows = np.empty((X.shape[1], LANES), np.float64), np.empty(LANES, np.intp)
    for t in range(start // LANES, (stop + LANES - 1) // LANES):
        fill_tile(tile, rows, X, t * LANES)
        weight = load(weights, t)
        if newest >= 0:
            weight = minimum(weight, tile_distances(tile, X, newest))
            store(weights, t, weight)
        for c in range(candidates.shape[0]):
            totals[c, t] = total(minimum(weight, tile_distances(tile, X, candidates[c])))


@kernel
def _least_row(totals: np.ndarray) -> tuple[int, float]:
    """Return the row with the least sum, and that sum."""
    best, least = 0, np.inf
    for c in range(totals.shape[0]):
        left = 0.0
        for t in range(totals.shape[1]):
            left += totals[c, t]
        if left < least * (1 - 1e-12):  # A tie goes to the first, however it was rounded.
            best, least = c, left
    return best, least


@kernel
def _draw(
    X: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    whole: float,
    newest: int,
    uniforms: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Let each of ``uniforms`` pick a tile by its total weight, and then a point within it."""
    for c in range(uniforms.shape[0]):
        target, tile = uniforms[c] * whole, 0
        for t in range(totals.shape[0]):
            if totals[t] > 0:
                tile = t
                if target < totals[t]:
                    break
                target -= totals[t]
        for lane in range(LANES):
            if weights[tile, lane] > 0:
                weight = squared_distance(X, tile * LANES + lane, X, newest)
                if weight > 0:
                    rows[c] = tile * LANES + lane
                    target -= weight if weight < weights[tile, lane] else weights[tile, lane]
                    if target < 0:
                        break


@kernel
def _fold_in(
    X: np.ndarray,
    seed: int,
    mask: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> None:
    """Bring weights and totals up to date with a seed that can be nearer only to masked points."""
    d, first_tile, last_tile = X.shape[1], start // LANES, (stop - 1) // LANES
    tile, rows = np.empty((d + 1, LANES), np.float64), np.empty(stop - start + 2 * LANES, np.intp)
    n_rows = 0
    for t in range(first_tile, last_tile + 1):
        n_rows = list_rows(rows, n_rows, np.int64(mask[t]), t * LANES, stop)
    count_from(rows[n_rows : n_rows + 2 * LANES], stop, stop)

    for first in range(0, n_rows, LANES):
        some = rows[first:]
        for feature in range(d):
            store(tile, feature, gather(X, some, feature))
        prefetch_next(X, some)
        store(tile, d, tile_distances(tile, X, seed))
        for lane in range(LANES):
            place = place_of(some[lane])
            weights[place] = tile[d, lane] if tile[d, lane] < weights[place] else weights[place]
    for t in range(first_tile, last_tile + 1):
        totals[t] = total(load(weights, t))
