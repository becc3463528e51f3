"""How the inputs of an exercise fit together, so that they can be described and cut down.

A shape names the axes of an input. ``n`` counts points, ``k`` clusters and ``d`` features, and any
other word is an axis too.

==============  =====================================================================
``"n d"``       an array, or nested lists, with these axes
``"n -> k"``    labels: each of the n entries is a position along the axis k
``"= k"``       a whole number, the length of the axis k, whether or not an array has it
``""``          one number
``None``        anything else. It is never altered.
==============  =====================================================================
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

STANDARD = {"X": "n d", "points": "n d", "centroids": "k d", "labels": "n -> k", "k": "= k"}


@dataclass(frozen=True)
class Shape:
    """The axes of one input. With none of the three, it is a single number."""

    axes: tuple[str, ...] = ()
    labels_of: str = ""
    length_of: str = ""

    @property
    def is_data(self) -> bool:
        """Whether its entries are measurements, and not labels or a length."""
        return not (self.labels_of or self.length_of)


def shapes_of(inputs: Sequence[str], declared: Mapping[str, str | None]) -> dict[str, Shape]:
    """The shape of each input that has one, by declaration or by its standard name."""
    if unknown := declared.keys() - set(inputs):
        raise ValueError(f"There is a shape for {min(unknown)!r}, which is not one of {inputs}.")
    texts = {**STANDARD, **declared}
    return {name: _parse(text) for name in inputs if (text := texts.get(name)) is not None}


def _parse(text: str) -> Shape:
    if text.startswith("="):
        return Shape(length_of=text[1:].strip())
    axes, _, labels_of = text.partition("->")
    return Shape(tuple(axes.split()), labels_of.strip())


def lengths(shapes: Mapping[str, Shape], inputs: Mapping[str, Any]) -> dict[str, int]:
    """The length of each axis. One that only labels refer to ends at the highest label."""
    found: dict[str, int] = {}
    for name, shape in shapes.items():
        if shape.labels_of:
            found[shape.labels_of] = int(np.max(inputs[name], initial=0)) + 1
    for name, shape in shapes.items():
        found.update(zip(shape.axes, np.shape(inputs[name]), strict=False))
        if shape.length_of:
            found[shape.length_of] = int(inputs[name])
    return found


def numbers_in(value: Any) -> list[float]:
    """Every number that a learner sees when this input is shown."""
    value = getattr(value, "cluster_centers_", value)
    if isinstance(value, list | tuple):
        return [number for item in value for number in numbers_in(item)]
    array = np.asarray(value.select_dtypes("number") if hasattr(value, "select_dtypes") else value)
    return array.astype(float).ravel().tolist() if array.dtype.kind in "biuf" else []
