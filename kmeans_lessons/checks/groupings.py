"""Judging labels whose numbering is free."""

from __future__ import annotations

from typing import Any

import numpy as np

from .geometry import Array, means, nearest


def same_groups(labels: Any, others: Any) -> bool:
    """Whether two sets of labels keep the same points together, under whatever numbers."""
    return np.array_equal(np.equal.outer(labels, labels), np.equal.outer(others, others))


def is_settled(X: Array, labels: Array, *, share: float = 1.0, fitted: int | None = None) -> bool:
    """Whether k-means on X could end with these labels: each point is nearest to its own mean.

    ``share`` of the points is enough, for a fit that stopped early. With ``fitted``, only that
    many leading points make the means.
    """
    names, numbers = np.unique(labels, return_inverse=True)
    centroids = means(X[:fitted], numbers[:fitted], X[: len(names)])
    return len(names) > 1 and bool(np.mean(nearest(X, centroids) == numbers) >= share)
