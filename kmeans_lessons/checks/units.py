"""Rescaling features, which the exercises of several lessons share."""

from __future__ import annotations

from typing import Any

import numpy as np

from .geometry import Array


def rescaled(X: Array, shift: Any, unit: Any) -> Array:
    """X less ``shift``, counted in ``unit``. A unit of zero leaves its feature as it is."""
    return np.subtract(X, shift) / np.where(unit, unit, 1)


def in_deviations(X: Array, known: Array | None = None) -> Array:
    """X standardised by the means and standard deviations of ``known``, or by its own."""
    known = X if known is None else known
    return rescaled(X, known.mean(0), known.std(0))
