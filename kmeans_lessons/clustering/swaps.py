"""Swap search: move a centroid from where it is least needed, and keep the move if inertia falls.

Lloyd's algorithm only slides centroids, so it cannot mend a start that put two in one cluster and
left another two clusters to share one. A swap can.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from .kernels.hartigan import try_swaps
from .kernels.lanes import LANES
from .kernels.reshaping import find_merges, sum_beyond_planes
from .kernels.running import run_in_parts
from .runs import Run, farthest_members, run_from
from .seeding import draw_below

TRIAL_ROUNDS = 10  # A good swap has shown its worth by then.
WORTHWHILE = 0.02  # The least gain, as a share of an average cluster's inertia, to search on for.
SPLIT_ROUNDS = 3
RANDOM_SWAP_STEPS = 25_000_000  # A few milliseconds.


def directed_swaps(run: Run, max_iter: int) -> Run:
    """Try the most promising swaps, until several in a row fail. Small data affords more tries."""
    k, best = len(run.centroids), run
    patience = int(np.clip(30_000_000 // (run.points.values.size * k), 3, 6))
    searching = k > 1
    while searching and best.inertia > 0:
        searching = False
        for centroids in islice(promising_swaps(best), patience):
            enough = best.inertia * (1 - WORTHWHILE / k)
            trial = run_from(run.points, centroids, min(TRIAL_ROUNDS, max_iter))
            if trial.inertia < enough:
                best, searching = trial, True
                break
            del trial
    return best if best is run or best.converged else run_from(run.points, best.centroids, max_iter)


def promising_swaps(run: Run) -> Iterator[np.ndarray]:
    """Yield centroids in which two clusters are merged and another is split, best bet first.

    If several swaps are sure to pay and share no cluster, the first bet makes them all.
    """
    partners, costs = _merges(run)
    halves, gains = _splits(run)
    clusters = np.arange(len(costs))
    is_repeat = (partners[partners] == clusters) & (partners < clusters)
    merges = [a for a in costs.argsort(kind="stable") if not is_repeat[a]]
    splits = [c for c in (-gains).argsort(kind="stable") if gains[c] > 0]

    def swapped(swaps: list[tuple[int, int]]) -> np.ndarray:
        centroids = run.centroids.copy()
        for a, c in swaps:
            b = partners[a]
            share = run.sizes[a] / (run.sizes[a] + run.sizes[b])
            centroids[b] += share * (centroids[a] - centroids[b])
            centroids[[a, c]] = halves[c]
        return centroids

    sure: list[tuple[int, int]] = []
    taken: set[int] = set()
    for a, c in zip(merges, splits, strict=False):
        if gains[c] <= costs[a]:
            break
        if len({a, partners[a], c} - taken) == 3:
            sure.append((a, c))
            taken |= {a, partners[a], c}
    if len(sure) > 1:
        yield swapped(sure)

    # Each try makes its merge and its split look less likely, so that the bets are spread.
    bets = [(a, c) for a in merges[:6] for c in splits[:6] if c not in (a, partners[a])]
    while bets:
        a, c = min(bets, key=lambda bet: costs[bet[0]] / gains[bet[1]])
        bets.remove((a, c))
        yield swapped([(a, c)])
        costs[a] *= 1.5
        gains[c] /= 1.5


def _merges(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's cheapest partner to merge with, and the inertia that would add."""
    k = len(run.centroids)
    partners, costs = np.empty(k, np.intp), np.empty(k)
    run_in_parts(
        lambda start, stop, _: find_merges(run.centroids, run.sizes, partners, costs, start, stop),
        k,
        10 * k * run.centroids.size,
    )
    return partners, costs


def _splits(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Return two centroids for each cluster, and the inertia that they would save.

    It runs 2-means inside every cluster from two cuts, both facing the farthest member. One goes
    through the centroid, and finds equal halves. One is half-way out, and finds a small far group.
    """
    reach = farthest_members(run.points, run.labels, run.centroids)[0] - run.centroids
    far, near = np.stack([reach, reach]), np.stack([-reach, 0 * reach])
    for _ in range(SPLIT_ROUNDS):
        normals, offsets = far - near, (far * far - near * near).sum(axis=2) / 2
        sums, counts = np.zeros_like(normals), np.zeros_like(offsets)
        sum_beyond_planes(
            run.points.values, run.labels, run.centroids, normals, offsets, sums, counts
        )
        others = run.sizes - counts
        far = sums / np.maximum(counts, 1)[..., None]
        near = -sums / np.maximum(others, 1)[..., None]
    gains = counts * others / run.sizes * ((far - near) ** 2).sum(axis=2)
    better = gains.argmax(axis=0), np.arange(len(reach))
    return run.centroids[:, None] + np.stack([far[better], near[better]], axis=1), gains[better]


def random_swaps(run: Run, max_iter: int, rng: np.random.Generator) -> Run:
    """Hunt for the very best clustering with hundreds of blind swaps, if the data is small."""
    (k, d), n = run.centroids.shape, run.points.n
    n_tiles = -(-n // LANES)
    n_sweeps = RANDOM_SWAP_STEPS // (n_tiles * LANES * (k + 2) * (d + 3))
    if k == 1 or run.inertia == 0 or n_sweeps < 100:
        return run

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
