"""Colour quantisation: its error, the repainting and the size of the result."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array, gaps, has_ties, nearest
from ...questions import choice

PHOTO = np.array([[[250, 20, 10], [30, 40, 200], [90, 80, 120]]], dtype=np.uint8)
SHAPES = ((1, 2), (2, 1), (2, 3), (3, 3), (5, 4), (7, 12))


def _photo(rng: Generator, shape: tuple[int, int]) -> Array:
    return rng.integers(256, size=(*shape, 3), dtype=np.uint8)


def _pairs(rng: Generator) -> Iterator[Case]:
    for shape in SHAPES:
        yield _photo(rng, shape), _photo(rng, shape)
    photo = _photo(rng, (2, 4))
    yield photo, photo.copy()
    yield photo, photo // 8 * 8
    yield photo // 8, 255 - photo // 8
    yield 255 - photo // 16, photo // 16


def _apart(photo: Array, repainted: Array, kind: Any = float) -> Array:
    return np.subtract(photo.astype(kind), repainted.astype(kind))


def _typical(differences: Array) -> Any:
    return np.square(differences).mean() ** 0.5


def _error(photo: Array, repainted: Array) -> Any:
    return _typical(_apart(photo, repainted))


colour_error = Exercise(
    name="colour_error",
    reference=_error,
    examples=[(PHOTO[:, :1], np.array([[[50, 40, 10]]], dtype=np.uint8))],
    cases=_pairs,
    tolerance=1e-5,
    hints=(
        "Work out `photo - repainted` and its square for one pixel. Which entries are wrong?",
        "Both the subtraction and the square need a type with room for their results.",
        "`astype(float)` makes a copy with that room. Use it before any arithmetic.",
    ),
    mistakes=[
        Mistake(
            "wraps-round",
            "Your squares are still `uint8`, so any above 255 wrap round and the error comes out "
            "too small. Change the type before you do any arithmetic.",
            like=lambda a, b: _typical(a - b),
        ),
        Mistake(
            "converted-too-late",
            "You change the type after subtracting. By then each negative difference has "
            "wrapped round to a large positive one.",
            like=(
                lambda a, b: _typical((a - b).astype(float)),
                lambda a, b: _typical((b - a).astype(float)),
            ),
        ),
        Mistake(
            "type-too-small",
            "The type that you convert to is still too small. It must hold negative differences, "
            "and squares as large as 255² = 65,025.",
            like=(
                lambda a, b: _typical(_apart(a, b, np.int16)),
                lambda a, b: _typical(_apart(a, b, np.int8)),
                lambda a, b: _typical(_apart(a, b, np.float16)),
            ),
        ),
        Mistake(
            "rescaled",
            "Your error is on a scale from 0 to 1. Keep the photo's own scale, from 0 to 255.",
            like=lambda a, b: _error(a, b) / 255,
        ),
        Mistake(
            "no-root",
            "That is the mean of the squares. Its square root is back in the photo's own units.",
            like=lambda a, b: _error(a, b) ** 2,
        ),
        Mistake(
            "absolute-differences",
            "You average the sizes of the differences. Average their squares, then take the root.",
            like=lambda a, b: np.abs(_apart(a, b)).mean(),
        ),
        Mistake(
            "sum-for-mean",
            "You add up squares that should be averaged. Take one mean, over every channel of "
            "every pixel.",
            like=(
                lambda a, b: _error(a, b) * 3**0.5,
                lambda a, b: _error(a, b) * a.size**0.5,
            ),
        ),
    ],
)


def _photo_and_palette(rng: Generator, shape: tuple[int, int], k: int, whole: bool) -> Case:
    """A pair whose result is the same whether the palette is rounded first or last."""
    while True:
        photo = _photo(rng, shape)
        levels = rng.integers(255, size=(k, 3), dtype=np.uint8)
        palette = levels if whole else levels + rng.choice([0.1, 0.4, 0.6, 0.9], size=(k, 3))
        pixels, rounded = photo.reshape(-1, 3), np.rint(palette)
        is_clear = not (has_ties(pixels, palette) or has_ties(pixels, rounded))
        if is_clear and np.array_equal(nearest(pixels, palette), nearest(pixels, rounded)):
            return photo, palette


def _palettes(rng: Generator) -> Iterator[Case]:
    for shape, k in zip(SHAPES, (2, 1, 4, 3, 5, 9), strict=True):
        yield _photo_and_palette(rng, shape, k, whole=False)
    for shape, k in (((2, 2), 3), ((3, 4), 2), ((6, 5), 7)):
        yield _photo_and_palette(rng, shape, k, whole=True)
    yield _photo_and_palette(rng, (6, 8), 300, whole=False)
    yield _photo(rng, (4, 2)) // 64 * 85, np.array([[0.0, 0.0, 0.0], [255.0, 255.0, 255.0]])


def _choices(photo: Array, palette: Array) -> Array:
    return nearest(photo.reshape(-1, 3), palette).reshape(photo.shape[:2])


def _paint(palette: Array, choices: Array) -> Array:
    return np.rint(np.take(palette, choices, axis=0)).astype(np.uint8)


def _repainted(photo: Array, palette: Array) -> Array:
    return _paint(palette, _choices(photo, palette))


def _judge_repainting(trial: Trial) -> str | None:
    if problem := difference(trial.got, trial.expected):
        return problem
    kind = np.asarray(trial.got).dtype
    return None if kind == np.uint8 else f"The result has the type {kind}, not uint8."


repaint = Exercise(
    name="repaint",
    reference=_repainted,
    judge=_judge_repainting,
    examples=[(PHOTO, np.array([[20.2, 59.7, 180.0], [239.6, 30.1, 25.9]]))],
    cases=_palettes,
    hints=(
        "This is lesson 2's assignment step, with pixels for points and colours for centroids.",
        "Make a float table with a row for each pixel, and find each row's nearest colour. "
        "Indexing the palette with those labels gives a colour for each pixel.",
        "Three things remain: round, convert to `np.uint8`, and give the table the photo's shape.",
    ),
    mistakes=[
        Mistake(
            "truncated",
            "Some values are one too low. Converting to an integer type cuts off the fraction, "
            "so round first.",
            like=lambda photo, palette: _repainted(photo, np.floor(palette)),
        ),
        Mistake(
            "not-rounded",
            "Your pixels still have fractions. Round them, and convert them to `uint8`.",
            like=lambda photo, palette: palette[_choices(photo, palette)],
        ),
        Mistake(
            "wraps-round",
            "Some pixels get the wrong colour because distances were worked out in `uint8`, "
            "which wraps round. The palette may be `uint8` too, so convert before you subtract.",
            like=(
                lambda a, P: _paint(P, np.square(a[:, :, None] - P).sum(3).argmin(2)),
                lambda a, P: _paint(P, np.square(1.0 * (a[:, :, None] - P)).sum(3).argmin(2)),
                lambda a, P: _paint(P, np.square(1.0 * (P - a[:, :, None])).sum(3).argmin(2)),
            ),
        ),
        Mistake(
            "still-a-table",
            "Your result is still a table with a row for each pixel. Give it the photo's shape.",
            like=lambda photo, palette: _repainted(photo, palette).reshape(-1, 3),
        ),
        Mistake(
            "sides-swapped",
            "Your result has its height and width the wrong way round. A photo's shape is "
            "(height, width, 3).",
            like=lambda a, P: _repainted(a, P).reshape(a.shape[1], a.shape[0], 3),
        ),
        Mistake(
            "labels-for-colours",
            "You return each pixel's label. Look the labels up in the palette to get colours.",
            like=(_choices, lambda photo, palette: _choices(photo, palette).ravel()),
        ),
        Mistake(
            "manhattan",
            "You choose colours by the sum of the absolute differences. Use the Euclidean "
            "distance, as k-means does.",
            like=lambda a, P: _paint(
                P, np.abs(gaps(a.reshape(-1, 3), P)).sum(2).argmin(1).reshape(a.shape[:2])
            ),
        ),
        Mistake(
            "not-uint8",
            "The values are right, but the array is not of type `uint8`, as a photo's is.",
            when=lambda t: np.array_equal(t.got, t.expected),
        ),
    ],
)

palette_cost = choice(
    "palette_cost",
    right="a",
    because="A label grows from 4 bits to 8, and the palette is tiny beside a million labels.",
    wrong={
        "b": "Sixteen times the colours is 4 more bits for each label, not 4 times the bits.",
        "c": "Only the palette grows 16 times, and it is stored once. Nearly all the space goes "
        "on the labels, and each extra bit doubles the colours that a label can name.",
        "d": "There are as many labels as before, but each must now tell 256 colours apart, "
        "which takes more bits than 16 did.",
    },
    hints=(
        "How many bits does a label need to tell 16 colours apart? And 256?",
        "b bits can name 2ᵇ colours. Count the bits of all the labels, then those of the palette.",
    ),
)
