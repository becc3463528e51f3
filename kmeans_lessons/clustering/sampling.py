"""Draw row numbers.

Every draw in this package comes from ``Generator.random``, the plainest stream that NumPy has,
so that a seed is as likely as it can be to give the same clusters after an upgrade.
"""

import numpy as np
from numpy.typing import ArrayLike


def draw_below(
    limit: ArrayLike, shape: int | tuple[int, ...], rng: np.random.Generator
) -> np.ndarray:
    """Draw whole numbers from 0 up to ``limit``, with replacement."""
    return (rng.random(shape) * np.asarray(limit)).astype(np.intp)


def sample_rows(n: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw ``size`` different row numbers below n (or all n), and return them in order."""
    if size >= n:
        return np.arange(n)
    if 4 * size > n:
        return np.sort(rng.random(n).argsort()[:size])
    rows = np.empty(0, np.intp)
    while len(rows) < size:
        rows = np.union1d(rows, draw_below(n, size - len(rows), rng))
    return rows
