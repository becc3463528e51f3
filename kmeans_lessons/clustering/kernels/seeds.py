"""The two halves of a k-means++ step, which between them read the data once.

``weights`` holds, a tile to a row, each point's squared distance to its nearest seed. It runs one
seed behind: the newest is folded in during the pass that scores the next candidates.
"""

import numpy as np

from .distances import fill_tile, squared_distance, tile_distances
from .lanes import LANES, load, minimum, store, total
from .running import kernel


@kernel
def score_candidates(
    X: np.ndarray,
    weights: np.ndarray,
    newest: int,
    candidates: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Write in ``totals[c, t]`` the weight that tile t would have if candidate c were a seed."""
    tile, rows = np.empty((X.shape[1], LANES), np.float64), np.empty(LANES, np.intp)
    for t in range(start // LANES, (stop + LANES - 1) // LANES):
        fill_tile(tile, rows, X, t * LANES)
        weight = minimum(load(weights, t), tile_distances(tile, X, newest))
        store(weights, t, weight)
        for c in range(candidates.shape[0]):
            totals[c, t] = total(minimum(weight, tile_distances(tile, X, candidates[c])))


@kernel
def keep_best_and_draw(
    X: np.ndarray,
    weights: np.ndarray,
    candidates: np.ndarray,
    totals: np.ndarray,
    uniforms: np.ndarray,
) -> tuple[int, float]:
    """Return the candidate that leaves least weight, and that weight; draw new ones in place.

    Each of ``uniforms`` picks a tile by its total weight, then a point within it.
    """
    best, least = 0, np.inf
    for c in range(candidates.shape[0]):
        left = 0.0
        for t in range(totals.shape[1]):
            left += totals[c, t]
        if left < least * (1 - 1e-12):  # A tie goes to the first, however it was rounded.
            best, least = c, left
    winner = candidates[best]

    for c in range(candidates.shape[0]):
        target, tile = uniforms[c] * least, 0
        for t in range(totals.shape[1]):
            if totals[best, t] > 0:
                tile = t
                if target < totals[best, t]:
                    break
                target -= totals[best, t]
        for lane in range(LANES):
            if weights[tile, lane] > 0:
                weight = squared_distance(X, tile * LANES + lane, X, winner)
                if weight > 0:
                    candidates[c] = tile * LANES + lane
                    target -= weight if weight < weights[tile, lane] else weights[tile, lane]
                    if target < 0:
                        break
    return winner, least
