"""A property of inputs that matters to several exercises of this lesson."""

from __future__ import annotations

import numpy as np

from ...geometry import Array, squared


def stale_labels(X: Array, labels: Array, centroids: Array) -> bool:
    """Some point's label is not that of its nearest centroid."""
    table = squared(X, centroids)
    return bool((table[np.arange(len(X)), labels] > table.min(1)).any())
