"""Labels, and summaries by label, that the exercises of this lesson share."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from ...exercise import Function
from ...geometry import Array


def uneven_labels(rng: Generator, k: int, smallest: int) -> Array:
    """Labels in no order, for k clusters that all differ in size."""
    return rng.permutation(np.repeat(np.arange(k), rng.permutation(k) * 2 + smallest))


def none_empty(labels: Array) -> bool:
    """Whether the labels run from 0 with no number left out."""
    return bool(np.bincount(labels).all())


def by_label(summary: Function, values: Array, labels: Array) -> Array:
    """One summary of the values for each label, in increasing order of label."""
    return np.array([summary(values[labels == j], axis=0) for j in np.unique(labels)])


def all_vary(X: Array) -> bool:
    """Whether every column varies by more than rounding error."""
    return bool((X.std(0) > 1e-6 * np.abs(X).max(0)).all())
