"""Which swaps look promising: merge the clusters that cost least, split those that gain most."""

from collections.abc import Iterator

import numpy as np

from .kernels.reshaping import find_merges, sum_beyond_planes
from .kernels.running import run_in_parts
from .runs import Run, farthest_members

SPLIT_ROUNDS = 3
SHORTLIST = 6


class Prospects:
    """For each cluster of a run, what merging it would cost and what splitting it would gain."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._partners, self._costs = _merges(run)
        self._halves, self._gains = _splits(run)

    def is_settled(self, factor: float) -> bool:
        """Say whether every merge costs over ``factor`` times what any split gains."""
        return bool(self._costs.min() > factor * self._gains.max())

    def swaps(self) -> Iterator[np.ndarray]:
        """Yield the centroids after one swap or another, best bet first.

        If several swaps are sure to pay and share no cluster, the first bet makes them all.
        """
        partners, costs, gains = self._partners, self._costs.copy(), self._gains.copy()
        clusters = np.arange(len(costs))
        is_repeat = (partners[partners] == clusters) & (partners < clusters)
        merges = [a for a in costs.argsort(kind="stable").tolist() if not is_repeat[a]]
        splits = [c for c in (-gains).argsort(kind="stable").tolist() if gains[c] > 0]

        sure: list[tuple[int, int]] = []
        taken: set[int] = set()
        for a, c in zip(merges, splits, strict=False):
            if gains[c] > costs[a] and len({a, partners[a], c} - taken) == 3:
                sure.append((a, c))
                taken |= {a, partners[a], c}
        if len(sure) > 1:
            yield self._swapped(sure)

        # Each try makes its merge and its split look less likely, so that the bets are spread.
        bets = [(a, c) for a in merges[:SHORTLIST] for c in splits[:SHORTLIST]]
        while bets:
            a, c = min(bets, key=lambda bet: costs[bet[0]] / gains[bet[1]])
            bets.remove((a, c))
            yield self._swapped([(a, c)])
            costs[a] *= 1.5
            gains[c] /= 1.5

    def _swapped(self, swaps: list[tuple[int, int]]) -> np.ndarray:
        """Merge each a into its partner, and use the freed centroid to split c."""
        centroids, sizes = self.run.centroids.copy(), self.run.sizes
        for a, c in swaps:
            b = self._partners[a]
            centroids[b] += sizes[a] / (sizes[a] + sizes[b]) * (centroids[a] - centroids[b])
            centroids[[b if c == a else a, c]] = self._halves[c]
        return centroids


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
