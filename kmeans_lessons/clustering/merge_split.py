"""What merging two clusters would cost in inertia, and what splitting one would gain.

Both come from one formula, Ward's. If two groups have ``n_a`` and ``n_b`` points, with means
``c_a`` and ``c_b``, then giving them a single centroid raises the inertia by

    n_a * n_b / (n_a + n_b) * ‖c_a - c_b‖²
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .kernels import cheapest_merges, far_sides, summarise
from .result import Clustering

SPLIT_ROUNDS = 3
SHORTLIST = 6

Swap = tuple[int, int]  # The cluster to merge with its partner, and the cluster to split.


class Prospects(NamedTuple):
    """For each cluster, the best way to merge it and the best way to split it."""

    sizes: np.ndarray
    partners: np.ndarray  # The cluster that it is cheapest to merge with,
    costs: np.ndarray  # and how much the inertia would rise.
    halves: np.ndarray  # Two centroids to put in its place,
    gains: np.ndarray  # and how much the inertia would fall.

    def is_clear(self, factor: float) -> bool:
        """Say whether the groups are clear: merges cost over ``factor`` times what splits gain."""
        return bool(self.costs.min() > factor * self.gains.max())


def prospects_of(X: np.ndarray, run: Clustering) -> Prospects:
    """Price a merge and a split of every cluster.

    To split a cluster, run k-means inside it with two centroids, ``far`` and ``near``, measured
    from the cluster's own. ``far`` starts at the farthest member. ``near`` has two tries: opposite
    it, which finds equal halves, and at the centroid, which finds a small group far out.
    The prices are exact if the run has converged, and estimates if not.
    """
    clusters = summarise(X, run.labels, run.centroids)
    sizes = clusters.sizes
    reach = clusters.farthest - run.centroids  # From each centroid to its farthest member.
    # All k clusters and both tries are worked on at once, so these have the shape (2, k, d).
    far, near = np.array([reach, reach]), np.array([-reach, 0 * reach])

    for _ in range(SPLIT_ROUNDS):
        # Assign: count the members that are nearer to `far` than to `near`, and add them up.
        n_far, sums = far_sides(X, run.labels, run.centroids, far, near)
        n_near = sizes - n_far
        # Update. Measured from their mean, all the members add up to 0, so the rest add to -sums.
        far = sums / np.maximum(n_far, 1)[..., None]
        near = -sums / np.maximum(n_near, 1)[..., None]

    gains = n_far * n_near / sizes * ((far - near) ** 2).sum(axis=2)  # Ward's formula.
    best_try = gains.argmax(axis=0), np.arange(len(sizes))  # Picks each cluster's better try.
    halves = run.centroids[:, None] + np.stack([far[best_try], near[best_try]], axis=1)
    partners, costs = cheapest_merges(run.centroids, sizes)  # Ward's formula, for every pair.
    return Prospects(sizes, partners, costs, halves, gains[best_try])


def likeliest_first(prospects: Prospects) -> Iterator[list[Swap]]:
    """Yield the swaps to try: those with the cheapest merges and the most gainful splits first."""
    partners, costs, gains = (
        values.tolist() for values in (prospects.partners, prospects.costs, prospects.gains)
    )
    clusters = range(len(costs))
    # Two clusters that are each other's partner make one merge, not two.
    merges = [a for a in clusters if a <= partners[a] or partners[partners[a]] != a]
    merges.sort(key=lambda a: costs[a])
    splits = sorted((c for c in clusters if gains[c] > 0), key=lambda c: -gains[c])

    # Swaps that gain more than they cost, and share no cluster, can all be made at once.
    sure: list[Swap] = []
    taken: set[int] = set()
    for a, c in zip(merges, splits, strict=False):
        if gains[c] > costs[a] and len({a, partners[a], c} - taken) == 3:
            sure.append((a, c))
            taken |= {a, partners[a], c}
    if len(sure) > 1:
        yield sure

    # Others may still pay, once Lloyd's algorithm has moved the neighbours.
    shortlist = [(a, c) for a in merges[:SHORTLIST] for c in splits[:SHORTLIST]]
    while shortlist:
        a, c = min(shortlist, key=lambda swap: costs[swap[0]] / gains[swap[1]])
        shortlist.remove((a, c))
        yield [(a, c)]
        costs[a], gains[c] = costs[a] * 1.5, gains[c] / 1.5  # It failed, so favour other clusters.
