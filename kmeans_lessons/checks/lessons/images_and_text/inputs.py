"""Photos and word counts that the exercises of this lesson share."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from ...geometry import Array

SIDES = ((1, 2), (2, 1), (2, 3), (3, 3), (5, 4), (7, 12))


def random_photo(rng: Generator, sides: tuple[int, int]) -> Array:
    """A photo of this height and width."""
    return rng.integers(256, size=(*sides, 3), dtype=np.uint8)


def is_photo(array: Array) -> bool:
    """Whether it has a photo's type and three channels."""
    return array.dtype == np.uint8 and array.shape[2] == 3


def word_counts(rng: Generator, n: int, d: int) -> Array:
    """Word counts with many zeros, in which every document has a word and every word is used."""
    while True:
        counts = rng.integers(1, 7, size=(n, d)) * (rng.random((n, d)) < 0.55)
        if counts.any(0).all() and counts.any(1).all() and not counts.all():
            return counts
