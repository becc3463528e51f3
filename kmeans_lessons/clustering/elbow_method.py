"""The elbow method (lesson 4): where does one more cluster stop lowering the inertia by much?"""

import numpy as np
from numpy.typing import ArrayLike

LEAST_DEPTH = 0.05  # As a share of the curve's whole fall.


def elbow(ks: ArrayLike, inertias: ArrayLike) -> int | None:
    """Return the k where the inertia curve bends most, or None if it has no elbow.

    That is the point farthest below the straight line from the curve's first point to its last.
    A curve has no elbow if it does not fall, or sags by less than 5% of its fall.
    The answer moves with the range of ``ks``, so treat it as a hint.
    """
    k, J = _as_curve(ks, inertias)  # Check them, and put them in order of k.
    fall = J[0] - J[-1]
    if fall <= 0:
        return None
    line = J[0] - fall * ((k - k[0]) / (k[-1] - k[0]))
    depth = line - J
    return int(k[depth.argmax()]) if depth.max() / fall >= LEAST_DEPTH else None


def _as_curve(ks: ArrayLike, inertias: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    try:
        k, J = np.array([np.asarray(ks), np.asarray(inertias)], dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError("Give ks and inertias as two lists of numbers of equal length.") from None
    if k.ndim != 1 or not k.size or not np.isfinite([k, J]).all():
        raise ValueError("Give one finite inertia for each k, with no NaN or infinity.")
    if (k % 1).any() or len(np.unique(k)) < len(k):
        raise ValueError("ks must be whole numbers, each given once.")
    return np.sort(k), J[k.argsort()]
