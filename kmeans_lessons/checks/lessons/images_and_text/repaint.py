"""Painting a photo with any palette."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array, gaps, has_ties, nearest, squared
from .inputs import SIDES, is_photo, random_photo

PIXELS = np.array([[[90, 20, 10], [30, 40, 80]]], dtype=np.uint8)


def _choices(photo: Array, palette: Array) -> Array:
    return nearest(photo.reshape(-1, 3), palette).reshape(photo.shape[:2])


def _paint(palette: Array, choices: Array) -> Array:
    return np.rint(np.take(palette, choices, axis=0)).astype(np.uint8)


def _repainted(photo: Array, palette: Array) -> Array:
    return _paint(palette, _choices(photo, palette))


def _is_clear(photo: Array, palette: Array) -> bool:
    """Whether no pixel is halfway between two colours, and no value between two whole numbers."""
    is_allowed = is_photo(photo) and palette.min() >= 0 and palette.max() <= 255
    has_halves = np.isclose(palette % 1, 0.5).any()
    return is_allowed and not (has_halves or has_ties(photo.reshape(-1, 3), palette))


def _photo_and_palette(rng: Generator, sides: tuple[int, int], k: int, whole: bool) -> Case:
    while True:
        photo = random_photo(rng, sides)
        levels = rng.integers(255, size=(k, 3), dtype=np.uint8)
        palette = levels if whole else levels + rng.choice([0.1, 0.4, 0.6, 0.9], size=(k, 3))
        if _is_clear(photo, palette):
            return photo, palette


def _palettes(rng: Generator) -> Iterator[Case]:
    for sides, k in zip(SIDES, (2, 1, 4, 3, 5, 9), strict=True):
        yield _photo_and_palette(rng, sides, k, whole=False)
    for sides, k in (((2, 2), 3), ((3, 4), 2), ((6, 5), 7)):
        yield _photo_and_palette(rng, sides, k, whole=True)
    photo, palette = _photo_and_palette(rng, (6, 8), 300, whole=False)
    photo[0, 0] = palette[-1].round()
    yield photo, palette
    yield random_photo(rng, (4, 2)) // 64 * 85, np.array([[0.0, 0.0, 0.0], [255.0, 255.0, 255.0]])
    # The first colour is the nearer, but would not be if the palette were rounded first.
    yield np.full((1, 1, 3), 5, np.uint8), np.array([[7.6, 5, 5], [2.6, 3.6, 5]])
    # Both colours are so far away that their squared distances overflow 16 bits.
    yield np.zeros((1, 1, 3), np.uint8), np.array([[200, 200, 0], [0, 0, 180]], np.uint8)


def _judge_repainting(trial: Trial) -> str | None:
    if problem := difference(trial.got, trial.expected):
        return problem
    kind = np.asarray(trial.got).dtype
    return None if kind == np.uint8 else f"The result has the type {kind}, not uint8."


repaint = Exercise(
    name="repaint",
    reference=_repainted,
    judge=_judge_repainting,
    examples=[
        (PIXELS, np.array([[4.2, 50, 90], [80, 9.7, 20]])),
        (PIXELS, np.array([[10, 50, 90], [95, 30, 20]], dtype=np.uint8)),
    ],
    cases=_palettes,
    valid=_is_clear,
    shapes={"photo": "height width channel", "palette": "colours channel"},
    hints=(
        "This is lesson 2's assignment step, with pixels for points and colours for centroids.",
        "Make a float table with a row for each pixel, and find each row's nearest colour. "
        "Indexing the palette with those labels gives a colour for each pixel.",
        "Three things remain: round, convert to `np.uint8`, and give the table the photo's shape.",
    ),
)


@repaint.trait
def is_not_square(photo: Array, palette: Array) -> bool:
    """The height and the width differ."""
    return photo.shape[0] != photo.shape[1]


@repaint.trait
def has_many_colours(photo: Array, palette: Array) -> bool:
    """The palette has more than 256 colours."""
    return len(palette) > 256


@repaint.mistake
def truncated(photo: Array, palette: Array) -> Iterator[Array]:
    """Your colours have their fractions cut off, and not rounded. Converting to an integer type
    does that: is there a rounding before it?"""
    yield _paint(np.floor(palette), _choices(photo, palette))
    yield _repainted(photo, np.floor(palette))


@repaint.mistake
def not_rounded(photo: Array, palette: Array) -> Array:
    """Your pixels have the palette's colours as floats, fractions and all. Round them, and convert
    them to `uint8`."""
    return palette[_choices(photo, palette)]


@repaint.mistake
def rounded_first(photo: Array, palette: Array) -> Array:
    """Each pixel gets the colour that is nearest once the palette is rounded, which can be another
    one. Choose by the palette as it is given, and round afterwards."""
    return _repainted(photo, np.rint(palette))


@repaint.mistake
def wraps_round(photo: Array, palette: Array) -> Iterator[Array]:
    """Some pixels get the colour that seems nearest when differences or squares wrap round in a
    small integer type. The palette may be `uint8` too: do you convert to floats first?"""
    for colours in (palette, np.rint(palette).astype(np.uint8), palette.astype(np.uint8)):
        apart = photo[:, :, None] - colours
        for differences in (apart, 1.0 * apart, 1.0 * -apart):
            yield _paint(colours, np.square(differences).sum(3).argmin(2))
    yield _paint(palette, np.square(photo[:, :, None].astype(np.int16) - palette).sum(3).argmin(2))


@repaint.mistake
def still_a_table(photo: Array, palette: Array) -> Array:
    """Your result is a table with a row for each pixel. Give it the photo's shape."""
    return _repainted(photo, palette).reshape(-1, 3)


@repaint.mistake
def sides_swapped(photo: Array, palette: Array) -> Iterator[Array]:
    """Your result has its height and width the wrong way round. A photo's shape is (height, width,
    3)."""
    result = _repainted(photo, palette)
    yield from (result.reshape(photo.shape[1], -1, 3), result.swapaxes(0, 1))


@repaint.mistake
def labels_for_colours(photo: Array, palette: Array) -> Iterator[Array]:
    """Your result holds each pixel's label. Look the labels up in the palette to get colours."""
    yield from (_choices(photo, palette), _choices(photo, palette).ravel())


@repaint.mistake
def farthest(photo: Array, palette: Array) -> Array:
    """Each pixel gets the farthest colour, not the nearest."""
    return _paint(palette, squared(photo.reshape(-1, 3), palette).argmax(1)).reshape(photo.shape)


@repaint.mistake
def manhattan(photo: Array, palette: Array) -> Array:
    """Each pixel gets the colour that is nearest by Manhattan distance, which adds up absolute
    differences. Use the Euclidean distance, as k-means does."""
    choices = np.abs(gaps(photo.reshape(-1, 3), palette)).sum(2).argmin(1)
    return _paint(palette, choices).reshape(photo.shape)


@repaint.mistake
def unchanged(photo: Array, palette: Array) -> Array:
    """Your result is the photo as it was. Are the palette's colours put into the array that you
    return?"""
    return photo


@repaint.symptom
def not_uint8(trial: Trial) -> bool:
    """The values are right, but the result is not an array of type `uint8`, as a photo is."""
    return np.array_equal(trial.got, trial.expected) and not trial.is_right
