"""K-means++ (lesson 3): a start whose centroids are spread over the data."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Seed, as_cluster_count, as_generator, too_few_distinct
from .kernels import SeedDistances
from .units import as_points


def kmeans_plusplus(
    X: ArrayLike, n_clusters: int, *, greedy: bool = True, random_state: Seed = None
) -> np.ndarray:
    """Return ``n_clusters`` different rows of ``X``, well spread out, to start k-means from.

    The first is drawn uniformly. Each later one is drawn with chances in proportion to D², the
    squared distance from a point to its nearest centroid so far (Arthur and Vassilvitskii, 2007).
    The ``greedy`` form draws a few candidates each time, and keeps the best.
    ``SeedDistances`` keeps D² and does the sums fast. The comments give the same in NumPy.
    """
    X, units = as_points(X)  # Check it, and convert it to floats.
    k, rng = as_cluster_count(n_clusters, len(X)), as_generator(random_state)
    n_candidates = 2 + int(math.log(k)) if greedy else 1

    rows: list[int] = []
    D2 = SeedDistances(X, k)  # One for each point. With no centroid yet, all are infinite.
    candidates = np.array([int(rng.random() * len(X))])

    # One turn for each centroid. `uniforms` has a random number from 0 to 1 for each candidate.
    for uniforms in rng.random((k, n_candidates)):
        if D2.sum() == 0:  # Every point is a centroid already.
            raise too_few_distinct(len(rows), k)

        # With row c as one more centroid, D² would become
        #   np.minimum(D2, ((X - X[c]) ** 2).sum(axis=1))
        # Its sum is the inertia. Keep the candidate for which that is least, and its D².
        rows.append(D2.add_best(candidates))

        # Draw the next candidates: point i has the chance p[i] = D2[i] / D2.sum(). As `rng.choice`
        # does, lay the chances end to end from 0 to 1, and see where each random number falls.
        #   candidates = np.searchsorted(p.cumsum(), uniforms)
        candidates = D2.draw(uniforms)

    return units.restore(X[rows])
