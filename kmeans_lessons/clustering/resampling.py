"""Do the same clusters come back when the data changes a little?"""

import numpy as np
from numpy.typing import ArrayLike

from .fitting import kmeans
from .inputs import Seed, as_codes, as_count, as_generator, as_table, distinct_rows
from .sampling import draw_below


def adjusted_rand_index(labels: ArrayLike, other_labels: ArrayLike) -> float:
    """Return how well two labelings agree: 1 for the same groups, and about 0 by chance.

    It counts the pairs of points that both put together (Hubert and Arabie, 1985),
    so the names of the clusters do not matter.
    """
    codes, sizes = as_codes(labels)
    other_codes, other_sizes = as_codes(other_labels, len(codes))
    _, shared_sizes = np.unique(codes * len(other_sizes) + other_codes, return_counts=True)
    both, first, second = (int((s * (s - 1)).sum()) for s in (shared_sizes, sizes, other_sizes))
    if both == first == second:
        return 1.0
    by_chance = first * second / (len(codes) * (len(codes) - 1))
    return (both - by_chance) / ((first + second) / 2 - by_chance)


def stability(
    X: ArrayLike, n_clusters: int, *, n_resamples: int = 20, random_state: Seed = None
) -> float:
    """Return how well the clusters survive resampling: 1 if they always come back the same.

    Each resample draws n rows with replacement and is clustered afresh. Its centroids label all of
    ``X``, and the adjusted Rand index compares that with the clustering of ``X`` itself. The result
    is the mean index. Stable need not mean real: a long cloud is always cut in the same place.
    """
    table, rng = as_table(X), as_generator(random_state)
    n_resamples = as_count(n_resamples, "n_resamples")
    whole = kmeans(table, n_clusters, random_state=rng)
    agreements = []
    for _ in range(n_resamples):
        resample = table[draw_below(len(table), len(table), rng)]
        fit = kmeans(resample, len(distinct_rows(resample, n_clusters)), random_state=rng)
        agreements.append(adjusted_rand_index(whole.labels, fit.predict(table)))
    return float(np.mean(agreements))
