"""Judging a random function by how often it gives each outcome."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

# For one outcome. A check counts under a thousand, so it is wrong less than once in a million.
FALSE_ALARM = 1e-9


def is_plausible(counts: ArrayLike, chances: ArrayLike, draws: int | None = None) -> bool:
    """Whether independent draws with these chances could have given these counts.

    Chernoff's bound says that a share of ``p`` or further from its chance ``q`` turns up in ``n``
    draws with probability at most ``exp(-n * KL(p, q))``, on either side.
    Give ``draws`` where one draw can add to several counts.
    """
    observed = np.asarray(counts, dtype=float).ravel()
    draws = observed.sum() if draws is None else draws
    p, q = observed / draws, np.asarray(chances, dtype=float).ravel()
    with np.errstate(divide="ignore", invalid="ignore"):
        hits = np.where(p > 0, p * np.log(p / q), 0)
        misses = np.where(p < 1, (1 - p) * np.log((1 - p) / (1 - q)), 0)
    return bool(np.all(draws * (hits + misses) < np.log(2 / FALSE_ALARM)))
