"""Swap search (lesson 3): move a centroid from where it is little missed to where it is needed.

Lloyd's algorithm only slides centroids, so it cannot mend a start that put two in one group and
left two other groups to share one. A swap can. Lesson 3 removes a centroid and gives its points to
the others. Here they all go to one neighbour, which is quicker to price. So the swap ``(a, c)``
merges cluster a with a neighbour, and uses the freed centroid to split cluster c.
``merge_split.py`` works out what each merge costs and each split gains, and so what to try first.
"""

from itertools import islice

import numpy as np

from .kernels import round_cost
from .merge_split import Prospects, Swap, likeliest_first, prospects_of
from .restarts import lloyd_with_no_empty
from .result import Clustering

TRIAL_ROUNDS = 10  # A good swap has shown its worth by then.
LEAST_GAIN = 0.005  # To be kept, a swap must save this share of an average cluster's inertia.
BUDGET = 15_000_000  # Operations to spend on swaps that fail. A time limit would vary by machine.


def swap_search(X: np.ndarray, run: Clustering, max_iter: int) -> tuple[Clustering, bool]:
    """Keep each swap that lowers the inertia enough, until several in a row have failed.

    Also return whether the groups are clear: every merge costs over five times what any split
    gains, so more searching is unlikely to pay.
    """
    k, first_inertia, is_clear = len(run.centroids), run.inertia, True
    while k > 1 and run.inertia > 0:
        prospects = prospects_of(X, run)  # The cost of each merge, and the gain of each split.
        is_clear = prospects.is_clear(factor=5)
        # How many may fail in a row: fewer if the data is large, or its groups are clear.
        patience = min(max(3, BUDGET // round_cost(X, k)), 4 if is_clear else 12)
        for swaps in islice(likeliest_first(prospects), patience):  # One swap, or a few at once.
            centroids = after_swaps(run.centroids, swaps, prospects)
            trial = lloyd_with_no_empty(X, centroids, min(TRIAL_ROUNDS, max_iter))
            if trial.inertia < run.inertia * (1 - LEAST_GAIN / k):
                run = trial
                break  # Keep it, and work out the prospects afresh.
            del trial  # Free its labels before the next trial makes its own.
        else:
            break  # The `for` loop ended with no `break`: no swap helped.
    if run.inertia < first_inertia and not run.converged:
        run = lloyd_with_no_empty(X, run.centroids, max_iter)  # Finish the trial that was kept.
    return run, is_clear


def after_swaps(centroids: np.ndarray, swaps: list[Swap], prospects: Prospects) -> np.ndarray:
    """Return the centroids after merging each a into its partner b, and splitting each c."""
    centroids, n = centroids.copy(), prospects.sizes
    for a, c in swaps:
        b = prospects.partners[a]
        centroids[b] += n[a] / (n[a] + n[b]) * (centroids[a] - centroids[b])  # The mean of both.
        freed = b if c == a else a  # If c is a or b, the pair's centroids go to c's halves.
        centroids[freed], centroids[c] = prospects.halves[c]
    return centroids
