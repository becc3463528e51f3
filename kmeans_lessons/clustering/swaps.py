"""Swap search: move a centroid from where it is least needed, and keep the move if inertia falls.

Lloyd's algorithm only slides centroids, so it cannot mend a start that put two in one cluster and
left another two clusters to share one. A swap can.
"""

from itertools import islice

import numpy as np

from .kernels.hartigan import try_swaps
from .kernels.lanes import LANES
from .prospects import Prospects
from .runs import Run, run_from
from .seeding import draw_below

TRIAL_ROUNDS = 10  # A good swap has shown its worth by then.
WORTHWHILE = 0.005  # The least gain, as a share of an average cluster's inertia, to search on for.
# Effort is counted in steps, never in seconds, so that a seed repeats on any machine.
PATIENCE_STEPS = 15_000_000
SMALL_SWEEP_STEPS = 250_000
RANDOM_SWAP_STEPS = 3_000_000


def directed_swaps(run: Run, max_iter: int) -> Run:
    """Try promising swaps until several in a row fail: more if the data is small or blurred."""
    k, has_swapped = len(run.centroids), False
    searching = k > 1
    while searching and run.inertia > 0:
        searching, prospects = False, Prospects(run)
        most = 4 if prospects.is_settled(factor=5) else 12
        patience = min(max(3, PATIENCE_STEPS // run.points.steps(k)), most)
        for centroids in islice(prospects.swaps(), patience):
            trial = run_from(run.points, centroids, min(TRIAL_ROUNDS, max_iter))
            if trial.inertia < run.inertia * (1 - WORTHWHILE / k):
                run, searching, has_swapped = trial, True, True
                break
            del trial  # Free its labels before the next trial makes its own.
    if has_swapped and not run.converged:
        return run_from(run.points, run.centroids, max_iter)
    return run


def random_swaps(run: Run, max_iter: int, rng: np.random.Generator) -> Run:
    """Hunt for the very best clustering with hundreds of blind swaps, if the data is small."""
    (k, d), n = run.centroids.shape, run.points.n
    n_tiles = -(-n // LANES)
    sweep_steps = n_tiles * LANES * (k + 2) * (d + 3)
    if k == 1 or run.inertia == 0 or sweep_steps > SMALL_SWEEP_STEPS:
        return run
    n_sweeps = RANDOM_SWAP_STEPS * min(k + 3, 13) // sweep_steps
    if sweep_steps > SMALL_SWEEP_STEPS / 10 and Prospects(run).is_settled(factor=10):
        n_sweeps //= 8

    origin = run.points.frame[0]
    X = run.points.values - origin
    tiles = np.resize(X, (n_tiles, LANES, d)).transpose(0, 2, 1).copy()
    sums = np.zeros((k, d))
    np.add.at(sums, run.labels, X)
    means = sums / run.sizes[:, None]
    state = np.concatenate([means.ravel(), run.sizes, np.resize(run.labels, n_tiles * LANES)])
    views = state[: k * d].reshape(k, d), state[k * d :][:k], state[k * d + k :].reshape(-1, LANES)
    best = state.copy()
    swaps = draw_below((k, n), (min(60 * k, n * k), 2), rng)
    try_swaps(X, tiles, best, state, *views, swaps, n_sweeps)
    return run.or_better(run_from(run.points, best[: k * d].reshape(k, d) + origin, max_iter))
