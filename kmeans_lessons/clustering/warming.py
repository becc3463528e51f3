"""Compile the kernels before anyone is waiting for them."""

import numpy as np

from .fitting import kmeans
from .result import centroid_distances
from .silhouette import silhouette_score


def warm_up() -> None:
    """Load every kernel into this process, compiling and caching any that are new.

    It starts no thread, so the process may fork afterwards.
    """
    X = np.sqrt(np.arange(24.0)).reshape(12, 2)
    result = kmeans(X, 3, random_state=0)
    silhouette_score(X, result.labels)
    centroid_distances(X, result.centroids)
