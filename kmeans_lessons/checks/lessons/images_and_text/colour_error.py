"""A repair: the difference between two photos, in a type with room for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise
from ...geometry import Array
from .inputs import SIDES, is_photo, random_photo


def _pairs(rng: Generator) -> Iterator[Case]:
    for sides in SIDES:
        yield random_photo(rng, sides), random_photo(rng, sides)
    photo = random_photo(rng, (2, 4))
    yield photo, photo.copy()
    yield photo, photo // 8 * 8
    yield photo // 8, 255 - photo // 8
    yield 255 - photo // 16, photo // 16


def _apart(photo: Array, repainted: Array, kind: Any = float) -> Array:
    return np.subtract(photo.astype(kind), repainted.astype(kind))


def _root_mean_square(differences: Array) -> Any:
    return np.square(differences).mean() ** 0.5


def _error(photo: Array, repainted: Array) -> Any:
    return _root_mean_square(_apart(photo, repainted))


colour_error = Exercise(
    name="colour_error",
    reference=_error,
    examples=[(np.array([[[20, 60, 10]]], np.uint8), np.array([[[30, 10, 80]]], np.uint8))],
    cases=_pairs,
    tolerance=1e-5,
    valid=lambda photo, repainted: is_photo(photo) and is_photo(repainted),
    shapes={"photo": "height width channel", "repainted": "height width channel"},
    hints=(
        "Work out `photo - repainted` and its square for one pixel. Which entries are wrong?",
        "Both the subtraction and the square need a type with room for their results.",
        "`astype(float)` makes a copy with that room. Use it before any arithmetic.",
    ),
)


@colour_error.trait
def has_several_pixels(photo: Array, repainted: Array) -> bool:
    """There is more than one pixel."""
    return photo.size > 3


@colour_error.trait
def is_not_square(photo: Array, repainted: Array) -> bool:
    """The height and the width differ."""
    return photo.shape[0] != photo.shape[1]


@colour_error.trait
def has_negative_difference(photo: Array, repainted: Array) -> bool:
    """Some value is higher in `repainted` than in `photo`."""
    return bool((repainted > photo).any())


@colour_error.mistake
def wraps_round(photo: Array, repainted: Array) -> Any:
    """Your result is what comes of squares that wrap round above 255, as they do in `uint8`. Is the
    type changed before any arithmetic, and is the changed copy the one that you use?"""
    return _root_mean_square(photo - repainted)


@colour_error.mistake
def converted_too_late(photo: Array, repainted: Array) -> Iterator[Any]:
    """Your result is what comes of negative differences that wrap round to large positive ones. Is
    the type changed only after the subtraction?"""
    for wrapped in (photo - repainted, repainted - photo):
        yield _root_mean_square(wrapped.astype(float))


@colour_error.mistake
def type_too_small(photo: Array, repainted: Array) -> Iterator[Any]:
    """Your result is what comes of arithmetic in a type with too little room. Can yours hold
    negative differences, and squares as large as 255² = 65,025, exactly?"""
    for kind in (np.int16, np.int8, np.float16):
        yield _root_mean_square(_apart(photo, repainted, kind))


@colour_error.mistake
def rescaled(photo: Array, repainted: Array) -> Any:
    """Your error is on a scale from 0 to 1. Keep the photo's own scale, from 0 to 255."""
    return _error(photo, repainted) / 255


@colour_error.mistake
def no_root(photo: Array, repainted: Array) -> Any:
    """Your result is the mean of the squares. Its square root is back in the photo's own units."""
    return _error(photo, repainted) ** 2


@colour_error.mistake
def absolute_differences(photo: Array, repainted: Array) -> Iterator[Any]:
    """Your result is a mean of plain distances, between values or between pixels. Is a root taken
    before the mean? The mean of all the squares comes first, and one root last."""
    differences = _apart(photo, repainted)
    yield np.abs(differences).mean()
    yield np.linalg.norm(differences, axis=2).mean()
    yield np.sqrt((differences**2).mean(2)).mean()


@colour_error.mistake
def averaged_before_squaring(photo: Array, repainted: Array) -> Any:
    """Your result is the size of the mean difference, in which those of opposite sign cancel. Is
    each difference squared before the mean is taken?"""
    return abs(_apart(photo, repainted).mean())


@colour_error.mistake
def sum_for_mean(photo: Array, repainted: Array) -> Iterator[Any]:
    """Your result is what comes of dividing the sum of the squares by too small a count, or by
    none. Is there one mean, over every channel of every pixel?"""
    for count in (photo.size / 3, len(photo), 1):
        yield _error(photo, repainted) * (photo.size / count) ** 0.5
