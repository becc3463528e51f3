"""Swap search (lesson 3): move a centroid from where it is little missed to where it is needed.

Lloyd's algorithm only slides centroids, so it cannot mend a start that put two in one group and
left two other groups to share one. A swap can. The swap ``(a, c)`` merges cluster a with a
neighbour, which frees a centroid, and uses that to split cluster c. ``merge_split.py`` works out
what each merge costs and what each split gains.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from .kernels import round_cost
from .merge_split import Prospects, prospects_of
from .restarts import lloyd_with_no_empty
from .result import Clustering

TRIAL_ROUNDS = 10  # A good swap has shown its worth by then.
LEAST_GAIN = 0.005  # To be kept, a swap must save this share of an average cluster's inertia.
BUDGET = 15_000_000  # Operations to spend on swaps that fail. Seconds would not repeat.
SHORTLIST = 6

Swap = tuple[int, int]


def swap_search(X: np.ndarray, run: Clustering, max_iter: int) -> tuple[Clustering, bool]:
    """Keep each swap that lowers the inertia, until several in a row have failed.

    Also return whether the groups are clear, so that more searching is unlikely to pay.
    """
    k, first_inertia, is_clear = len(run.centroids), run.inertia, True
    while k > 1 and run.inertia > 0:
        prospects = prospects_of(X, run)
        is_clear = prospects.is_clear(factor=5)
        patience = min(max(3, BUDGET // round_cost(X, k)), 4 if is_clear else 12)
        for swaps in islice(likeliest_first(prospects), patience):
            centroids = after_swaps(run.centroids, swaps, prospects)
            trial = lloyd_with_no_empty(X, centroids, min(TRIAL_ROUNDS, max_iter))
            if trial.inertia < run.inertia * (1 - LEAST_GAIN / k):
                run = trial
                break
            del trial  # Free its labels before the next trial makes its own.
        else:
            break  # No swap helped.
    if run.inertia < first_inertia and not run.converged:
        run = lloyd_with_no_empty(X, run.centroids, max_iter)
    return run, is_clear


def after_swaps(centroids: np.ndarray, swaps: list[Swap], prospects: Prospects) -> np.ndarray:
    """Return the centroids after merging each a into its partner b, and splitting each c."""
    centroids, n = centroids.copy(), prospects.sizes
    for a, c in swaps:
        b = prospects.partners[a]
        centroids[b] += n[a] / (n[a] + n[b]) * (centroids[a] - centroids[b])  # The mean of both.
        freed = b if c == a else a
        centroids[freed], centroids[c] = prospects.halves[c]
    return centroids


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
